package claude

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
)

const standInArg = "stand-in"

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, standInArg) {
		serveStandIn()
	}
	goleak.VerifyTestMain(m)
}

func TestSuite(t *testing.T) {
	agenttest.Run(t, agenttest.Fixture{
		New: func(t *testing.T, dir string) agent.Agent { return New(agenttest.Launch(t, dir, standInArg)) },
		Missing: func(_ *testing.T, dir string) agent.Agent {
			return New(agent.Launch{Command: []string{"no-such-claude"}, Dir: dir})
		},
		Can: agenttest.Everything,
	})
}

func openStandIn(t *testing.T) agent.Session {
	t.Helper()
	a := New(agenttest.Launch(t, t.TempDir(), standInArg))
	t.Cleanup(func() { _ = a.Close() })
	s, err := a.Open(t.Context(), agent.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSessionOutlivesItsProcess(t *testing.T) {
	s, seen := openStandIn(t), new(agenttest.Recorder)
	if _, err := agenttest.Ask(t.Context(), s, "{crash}", seen); !errors.Is(err, agent.ErrCrashed) {
		t.Fatal(err)
	}
	if _, err := agenttest.Ask(t.Context(), s, "{turns}", seen); err != nil || seen.Answer() != "turns=1;" {
		t.Errorf("the next turn gives %q, %v", seen.Answer(), err)
	}
}

func TestCostIsNotARunningTotal(t *testing.T) {
	s := openStandIn(t)
	for range 2 {
		out, err := agenttest.Ask(t.Context(), s, "hello", new(agenttest.Recorder))
		if want := (agent.Usage{InputTokens: 100, OutputTokens: 20, CostUSD: 0.25}); err != nil || out.Usage != want {
			t.Errorf("got %+v, %v; want %+v", out.Usage, err, want)
		}
	}
}

func TestAllNeverAsks(t *testing.T) {
	seen := new(agenttest.Recorder)
	p := agent.Prompt{Messages: []agent.Message{{Text: "{request=make}"}}, Permissions: agent.All}
	if _, err := openStandIn(t).Ask(t.Context(), p, seen); err != nil || seen.Answer() != "allowed;" || len(seen.Requests()) > 0 {
		t.Errorf("got %q, %v, and the requests %+v", seen.Answer(), err, seen.Requests())
	}
}

// replay feeds lines to a turn, and returns its answer and how it ended.
func replay(t *testing.T, lines ...string) (string, error) {
	t.Helper()
	conn := openStandIn(t).(*session).current().conn
	seen, p := new(agenttest.Recorder), &process{conn: conn}
	turn := &turn{Turn: stdio.NewTurn(t.Context(), seen), id: "mine"}
	p.turn.Store(turn)
	for _, line := range lines {
		p.handle([]byte(line))
	}
	_, err := turn.Wait(conn, func() { turn.End(nil) })
	return seen.Answer(), err
}

func TestLongRetryIsReportedAtOnce(t *testing.T) {
	_, err := replay(t, `{"type":"system","subtype":"api_retry","error":"rate_limit","error_status":429,"retry_delay_ms":50000}`)
	if e, ok := errors.AsType[*failure.Error](err); !ok || e.Class != failure.RateLimit || e.RetryAfter != 50*time.Second {
		t.Errorf("the error is %v", err)
	}
}

func TestErrorsAreNotAnswers(t *testing.T) {
	answer, err := replay(t,
		`{"type":"assistant","error":"authentication_failed","message":{"content":[{"type":"text","text":"Nope"}]}}`,
		`{"type":"result","subtype":"success","is_error":true,"result":"Nope"}`)
	if answer != "" || failure.ClassOf(err) != failure.Auth {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestResultOfAnotherTurnIsPassedOver(t *testing.T) {
	answer, err := replay(t,
		`{"type":"command_lifecycle","command_uuid":"mine","state":"queued"}`,
		`{"type":"result","result":"A background task has finished."}`,
		`{"type":"command_lifecycle","command_uuid":"mine","state":"started"}`,
		`{"type":"result","result":"The answer."}`)
	if answer != "The answer." || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestOnlySkills(t *testing.T) {
	p := &process{skills: map[string]bool{"study": true, "clear": false}}
	for text, want := range map[string]string{
		"/study 駅": "/study 駅", "/clear\n\nIt is noon.": "／clear\n\nIt is noon.", " /hidden": "／hidden", "a /clear": "a /clear",
	} {
		if got := p.onlySkills(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		name, input string
		kind        agent.ToolKind
		server      string
	}{
		{"Agent", `{}`, agent.Meta, ""},
		{"Agent", `{"isolation":"worktree"}`, agent.Unknown, ""},
		{"NextYearsTool", `{}`, agent.Unknown, ""},
		{"Bash", `{"command":7}`, agent.Execute, ""},
		{"mcp__wegate__send_file", `{}`, agent.MCP, "wegate"},
		{"mcp__wegate__x__run", `{}`, agent.MCP, "wegate__x"},
	} {
		if got := describe("1", c.name, []byte(c.input), dir, dir); got.Kind != c.kind || got.Server != c.server {
			t.Errorf("%s %s is %+v", c.name, c.input, got)
		}
	}
	if got := describe("1", "Write", []byte(`{"file_path":"~/x"}`), dir, dir); strings.HasPrefix(got.Paths[0], dir) {
		t.Errorf("a file in the home passes for %s", got.Paths[0])
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Edit","input":{"file_path":"a"}}]}}`)
	f.Add(`{"type":"user","message":{"content":"plain text"}}`)
	f.Add(`{"type":"result","is_error":true,"result":"API Error: 402","api_error_status":402}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		var e event
		if !stdio.Decode([]byte(line), &e) {
			return
		}
		seen := new(agenttest.Recorder)
		turn := &turn{Turn: stdio.NewTurn(t.Context(), seen), dir: dir}
		turn.follow(e)
		turn.finish(e)
		for _, call := range seen.Calls() {
			if slices.ContainsFunc(call.Paths, func(p string) bool { return !filepath.IsAbs(p) }) {
				t.Errorf("a path is relative: %+v", call)
			}
		}
	})
}
