package turn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/changes"
	"wegate/internal/config"
	wegatehome "wegate/internal/daemon/home"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/turn/check"
	"wegate/internal/turn/prepare"
	"wegate/internal/turn/tools"
	"wegate/internal/util/redact"
)

func TestMain(m *testing.M) {
	agenttest.ServeACPIfAsked()
	os.Exit(m.Run())
}

const testSecret = "a-secret-of-wegates"

// newRunner returns a runner, and a request to the built-in agent, which follows script.
func newRunner(t *testing.T, script modeltest.Script) (*Runner, Request, *modeltest.Server) {
	t.Helper()
	model := modeltest.New(t, script)
	home := t.TempDir()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(home, "config.toml"), fmt.Sprintf(`language = "en"
[agents.model]
type = "model"
base_url = %q
model = "m"
[agents.scripted]
type = "acp"
command = [%q, "scripted-acp", %q]
[projects.notes]
dir = %q
agent = "model"
`, model.URL, self, t.TempDir(), t.TempDir()))
	cfg, err := config.Load(home, config.Env{UserHome: home, Vars: []string{"PATH=/usr/bin:/bin"}})
	if err != nil {
		t.Fatal(err)
	}
	secrets := &redact.Filter{}
	secrets.Learn(testSecret)
	snapshots := changes.NewService(filepath.Join(home, "snapshots"), changes.Options{})
	r := New(Options{Changes: snapshots, Secrets: secrets, ControlSocket: wegatehome.Dir(home).Socket("wegate.sock"), Log: slog.New(slog.DiscardHandler)})
	r.Configure(cfg)
	t.Cleanup(func() {
		if err := errors.Join(r.Close(), snapshots.Close()); err != nil {
			t.Error(err)
		}
	})
	return r, Request{
		Config:   cfg,
		Project:  cfg.Project("notes"),
		Agents:   []string{"model"},
		Level:    agent.Edits,
		Private:  true,
		Session:  Session{Key: "test", Turn: 1},
		Messages: []agent.Message{{Text: "the question"}},
	}, model
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// readThenSay reads data.txt, and then answers.
func readThenSay(answer string) modeltest.Script {
	return func(r modeltest.Request) modeltest.Reply {
		if len(r.Results) > 0 {
			return modeltest.Reply{Text: answer}
		}
		return modeltest.Reply{Calls: []modeltest.Call{{Name: "read_file", Args: `{"path":"data.txt"}`}}}
	}
}

func TestEventsFollowTheTurnAndHoldNoSecret(t *testing.T) {
	r, req, _ := newRunner(t, readThenSay("it is "+testSecret))
	writeFile(t, filepath.Join(req.Project.Dir, "data.txt"), "key="+testSecret)
	var seen []string
	var lastDraft string
	req.Subscribers = []Subscriber{func(event Event) {
		switch e := event.(type) {
		case Prompted:
			seen = append(seen, "prompted "+e.Agent)
		case CallChanged:
			seen = append(seen, fmt.Sprint("call ", e.Position, " ", e.Call.Status))
			if strings.Contains(e.Call.Output, testSecret) {
				t.Errorf("an event has the output %q", e.Call.Output)
			}
		case Drafted:
			seen = append(seen, "drafted")
			lastDraft = e.Text()
		}
	}}
	result, err := r.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"prompted model", "call 0 running", "call 0 completed", "drafted"}; !slices.Equal(slices.Compact(seen), want) {
		t.Errorf("events = %q, want %q", seen, want)
	}
	if lastDraft != "it is [redacted]" || result.Answer != lastDraft {
		t.Errorf("the last draft is %q, and the answer %q", lastDraft, result.Answer)
	}
	if output := result.Calls[0].Output; !strings.Contains(output, "key=[redacted]") {
		t.Errorf("the record has the output %q", output)
	}
}

func TestChecksSeeWholeResultsAndTheRecordDoesNot(t *testing.T) {
	r, req, _ := newRunner(t, readThenSay("done"))
	writeFile(t, filepath.Join(req.Project.Dir, "data.txt"), strings.Repeat("一行字\n", 1000)+"the end")
	var judged string
	r.checks = []check.Check{{Name: "test", Judge: func(_ context.Context, _ check.Turn, a check.Answer) check.Verdict {
		judged = a.Calls[0].Output
		return check.Verdict{}
	}}}
	result, err := r.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(judged, "the end") {
		t.Errorf("the check saw %d bytes", len(judged))
	}
	if c := result.Calls[0]; len(c.Output) > maxRecordedOutput || !c.OutputCut || !strings.HasPrefix(judged, c.Output) {
		t.Errorf("the record keeps %d bytes, and cut is %v", len(c.Output), c.OutputCut)
	}
}

func TestWhatACheckCanDo(t *testing.T) {
	refusal := &check.Refusal{Cause: errors.New("bad"), Text: "withheld"}
	for name, c := range map[string]struct {
		verdict  check.Verdict
		requests int
		shown    string
	}{
		"pass":                {check.Verdict{}, 1, "the answer"},
		"remark":              {check.Verdict{Remark: "careful"}, 1, "the answer\n\ncareful"},
		"refuse":              {check.Verdict{Refusal: refusal}, 1, "withheld"},
		"object, then remark": {check.Verdict{Objection: "try again", Remark: "careful"}, 2, "the answer\n\ncareful"},
		"object, then refuse": {check.Verdict{Objection: "try again", Refusal: refusal}, 2, "withheld"},
	} {
		t.Run(name, func(t *testing.T) {
			r, req, model := newRunner(t, modeltest.Say("the answer"))
			r.checks = []check.Check{{Name: "test", Judge: func(context.Context, check.Turn, check.Answer) check.Verdict { return c.verdict }}}
			result, err := r.Run(t.Context(), req)
			shown := agent.Paragraphs(result.Answer, result.Remarks(req))
			if err != nil {
				shown = result.FailureText(req, err)
			}
			if shown != c.shown || len(model.Requests()) != c.requests {
				t.Errorf("%q is shown after %d requests", shown, len(model.Requests()))
			}
			if !strings.Contains(model.Last().LastUser, c.verdict.Objection) {
				t.Errorf("the agent was last told %q", model.Last().LastUser)
			}
		})
	}
}

func TestAPreparerAddsTextFilesAndARemark(t *testing.T) {
	r, req, model := newRunner(t, modeltest.Say("the answer"))
	file := filepath.Join(req.Project.Dir, "extracted.txt")
	r.preparers = []prepare.Preparer{{Name: "test", Run: func(context.Context, prepare.Turn) (agent.Preparation, error) {
		return agent.Preparation{Text: "prepared with " + testSecret, Files: []string{file}, Remark: "one page was blank"}, nil
	}}}
	result, err := r.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	if told := model.Last().LastUser; !strings.Contains(told, "prepared with [redacted]") || !strings.Contains(told, "extracted.txt") {
		t.Errorf("the agent was told %q", told)
	}
	if remarks := result.Remarks(req); remarks != "one page was blank" {
		t.Errorf("remarks = %q", remarks)
	}
}

func TestTheUserIsToldWhenTheToolSocketCannotOpen(t *testing.T) {
	r, req, _ := newRunner(t, modeltest.Say("unused"))
	req.Agents = []string{"scripted"}
	req.Tools = &tools.Turn{Config: req.Config, Project: req.Project}
	inTheWay := filepath.Join(wegatehome.Dir(req.Config.Home).Socket("tools.sock"), "a")
	if err := os.MkdirAll(inTheWay, 0o700); err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(filepath.Dir(inTheWay))
	result, err := r.Run(t.Context(), req)
	if err != nil || result.Answer != "ok" {
		t.Fatalf("the answer is %q: %v", result.Answer, err)
	}
	if remarks := result.Remarks(req); !strings.Contains(remarks, "could not use wegate's own tools") || !strings.Contains(remarks, "tools.sock") {
		t.Errorf("remarks = %q", remarks)
	}
}

func TestATurnThatIsCutOffAgainIsToldOfBothAttempts(t *testing.T) {
	first := agent.ToolCall{Command: "pay the bill"}
	second := agent.ToolCall{Command: "send the receipt"}
	cutOff := &turn{req: Request{PriorAttempt: &Attempt{Calls: []agent.ToolCall{first}}}, result: Result{Calls: []agent.ToolCall{second}}}
	told := cutOff.interruptedAttempt().describe()
	if !strings.Contains(told, first.Command) || !strings.Contains(told, second.Command) {
		t.Errorf("the agent is told %q", told)
	}
}
