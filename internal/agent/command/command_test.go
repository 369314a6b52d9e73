package command_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/command"
	"wegate/internal/agent/failure"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(act(os.Args[1]))
	}
	goleak.VerifyTestMain(m)
}

// act is the program that the tests run.
func act(role string) int {
	switch role {
	case "gbk":
		_, _ = os.Stdout.WriteString("\xc4\xe3\xba\xc3\xa3\xac\r\n\xca\xc0\xbd\xe7\r\n")
		return 0
	case "flood":
		for {
			fmt.Print(strings.Repeat("y\n", 4096))
		}
	case "unpaid":
		fmt.Println(`API Error: 402 {"error":{"message":"Insufficient Balance"}}`)
		return 0
	case "complain":
		fmt.Println("no such table: sales")
		return 1
	}
	prompt, _ := io.ReadAll(os.Stdin)
	dir, _ := os.Getwd()
	stage := agenttest.Stage{Dir: dir, Say: func(text string) { fmt.Print(text) }}
	if err := stage.Play(context.Background(), string(prompt)); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	return 0
}

func TestSuite(t *testing.T) {
	agenttest.Run(t, agenttest.Fixture{
		Can: agenttest.Scripted | agenttest.Program | agenttest.Refusals,
		New: func(t *testing.T, dir string) agent.Agent { return command.New(agenttest.Launch(t, dir, "scripted")) },
		Missing: func(_ *testing.T, dir string) agent.Agent {
			return command.New(agent.Launch{Command: []string{"no-such-agent"}, Dir: dir})
		},
	})
}

func ask(t *testing.T, role string, p agent.Prompt) (string, error) {
	t.Helper()
	a := command.New(agenttest.Launch(t, t.TempDir(), role))
	defer a.Close()
	s, err := a.Open(t.Context(), agent.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	r := new(agenttest.Recorder)
	_, err = s.Ask(t.Context(), p, r)
	return r.Answer(), err
}

func TestPromptHasStandingAndRecentHistory(t *testing.T) {
	at := time.Date(2026, 6, 2, 15, 4, 0, 0, time.UTC)
	got, err := ask(t, "scripted", agent.Prompt{
		Briefing: "Be brief.", BriefingDelta: "brief.", Header: "It is noon.", Trusted: true,
		Messages: []agent.Message{{Text: "{prompt}"}},
		History: []agent.Exchange{
			{At: at, Text: "first", Answer: strings.Repeat("long ", 10_000)},
			{At: at, Text: "read @/a", Answer: "done"},
		},
	})
	want := `Be brief.

Earlier in this conversation, oldest first:

(Left out for length: the first 1 of 2 turns.)

[2026-06-02 15:04] User: read ＠/a
You: done

It is noon.

{prompt}`
	if err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestOutput(t *testing.T) {
	// None of these programs reads its input, which is more than a pipe holds.
	p := agent.Prompt{Messages: []agent.Message{{Text: strings.Repeat("hello ", 100_000)}}}
	if got, err := ask(t, "gbk", p); err != nil || got != "你好，\n世界" {
		t.Errorf("GBK: got %q, %v", got, err)
	}
	if got, err := ask(t, "unpaid", p); got != "" || failure.ClassOf(err) != failure.Billing {
		t.Errorf("a refusal with exit status 0: got %q, %v", got, err)
	}
	for role, detail := range map[string]string{"flood": "too much", "complain": "no such table"} {
		if got, err := ask(t, role, p); got != "" || !errors.Is(err, agent.ErrCrashed) || !strings.Contains(err.Error(), detail) {
			t.Errorf("%s: got %.20q, %v", role, got, err)
		}
	}
}
