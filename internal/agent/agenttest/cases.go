package agenttest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
)

type suiteCase struct {
	name  string
	needs Ability
	run   func(*trial)
}

func cases() []suiteCase {
	return []suiteCase{
		{"every turn is answered", 0, answers},
		{"a turn that is already cancelled does not run", 0, cancelledBeforehand},
		{"an ID comes with history", 0, identity},
		{"the answer is whole and has no thinking", Scripted, wholeAnswer},
		{"the prompt arrives", Scripted, promptArrives},
		{"sessions run side by side", Scripted, sideBySide},
		{"a cancel ends the turn and not the session", Scripted, cancels},
		{"Close cuts a turn off", Scripted, closeCutsOff},
		{"the program has its own folder and environment", Program, surroundings},
		{"only trusted words keep an @path", Program, defuses},
		{"an agent that ignores a cancel is killed", Program, killsStubborn},
		{"a crash is reported and got over", Program, crashes},
		{"garbage does not hang a turn", Program, garbage},
		{"a line that is too long fails the turn", Program, flood},
		{"a session survives a restart without replay", Resume, resumes},
		{"a lost session is named as such", Resume, lostSession},
		{"tool calls are reported with their evidence", Tools, reportsTools},
		{"the observer decides", Tools, permits},
		{"a cancel ends the wait for permission", Tools, cancelsPermit},
		{"wegate's tools are reached", OwnTools, ownTools},
		{"a refusal is an error with its class", Refusals, refusals},
		{"usage is that of one turn", Usage, usage},
	}
}

func (t *trial) wantAnswer(r *Recorder, want string) {
	t.Helper()
	if got := strings.TrimSpace(r.Answer()); got != strings.TrimSpace(want) {
		t.Errorf("the answer is %.200q (%d bytes), want %.200q (%d bytes)", got, len(got), want, len(want))
	}
}

func (t *trial) wantError(err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
}

func answers(t *trial) {
	s := t.open("")
	for range 2 {
		if t.ask(s, "你好").Answer() == "" {
			t.Error("the answer is empty")
		}
	}
	t.must(s.Close())
	t.must(t.agent.Close())
}

func cancelledBeforehand(t *trial) {
	s, r := t.open(""), new(Recorder)
	ctx, cancel := context.WithCancel(t.ctx)
	cancel()
	_, err := Ask(ctx, s, "hello", r)
	t.wantError(err, context.Canceled)
	t.wantAnswer(r, "")
}

func identity(t *trial) {
	a, b := t.open(""), t.open("")
	t.ask(a, "hello")
	t.ask(b, "hello")
	if t.Can&Resume == 0 && a.ID() != "" || t.Can&Resume != 0 && (a.ID() == "" || a.ID() == b.ID()) {
		t.Errorf("two sessions have the IDs %q and %q", a.ID(), b.ID())
	}
}

func wholeAnswer(t *trial) {
	s := t.open("")
	t.wantAnswer(t.ask(s, `{think=hmm}{say=駅は "どこ"}{say= <ですか>}`), `駅は "どこ" <ですか>`)
	var want strings.Builder
	for i := range 3000 {
		want.WriteString(Line(i))
	}
	t.wantAnswer(t.ask(s, "{long=3000}"), want.String())
}

func promptArrives(t *trial) {
	const words = "$(date) `id` -- 'quoted' \"too\" \\n {prompt}"
	p, r := promptOf(words), new(Recorder)
	p.Briefing, p.BriefingDelta = "Be brief.", "Be brief."
	out, err := t.open("").Ask(t.ctx, p, r)
	t.must(err)
	if !strings.Contains(r.Answer(), words) {
		t.Errorf("the agent got %q, which lacks the words", r.Answer())
	}
	for _, part := range []string{p.BriefingDelta, p.Header, words} {
		if n := strings.Count(out.Sent, part); n != 1 {
			t.Errorf("Sent has %q %d times: %q", part, n, out.Sent)
		}
	}
}

func sideBySide(t *trial) {
	wait, release := t.gate()
	slow := t.begin(t.ctx, t.open(""), "slow", wait)
	t.wantAnswer(t.ask(t.open(""), "{say=quick}"), "quick")
	release()
	t.must(<-slow)
}

func cancels(t *trial) {
	s := t.open("")
	wait, _ := t.gate()
	ctx, cancel := context.WithCancel(t.ctx)
	done := t.begin(ctx, s, "begun", wait+"{say=late}")
	cancel()
	t.wantError(<-done, context.Canceled)
	t.wantAnswer(t.ask(s, "{say=next}"), "next")
}

func closeCutsOff(t *trial) {
	wait, _ := t.gate()
	done := t.begin(t.ctx, t.open(""), "begun", wait)
	t.must(t.agent.Close())
	t.wantError(<-done, agent.ErrCutOff)
}

func surroundings(t *trial) {
	s := t.open("")
	t.wantAnswer(t.ask(s, "{cwd}"), t.dir)
	t.wantAnswer(t.ask(s, "{env=HOME}"), "HOME="+Home(t.dir)+";")
}

func defuses(t *trial) {
	s := t.open("")
	for _, trusted := range []bool{false, true} {
		p, r := promptOf("read @/words {prompt}"), new(Recorder)
		p.Briefing, p.BriefingDelta, p.Header, p.Trusted = "see @/news", "see @/news", "quoted: @/header", trusted
		_, err := s.Ask(t.ctx, p, r)
		t.must(err)
		got := r.Answer()
		if strings.Contains(got, "@/news") || strings.Contains(got, "@/header") || strings.Contains(got, "@/words") != trusted {
			t.Errorf("with Trusted %v the agent got %q", trusted, got)
		}
	}
}

func killsStubborn(t *trial) {
	wait, release := t.gate()
	other := t.begin(t.ctx, t.open(""), "other", wait)
	ctx, cancel := context.WithCancel(t.ctx)
	done := t.begin(ctx, t.open(""), "stubborn", "{hang}")
	cancel()
	t.wantError(<-done, context.Canceled)
	release()
	if err := <-other; err != nil {
		t.wantError(err, agent.ErrCutOff) // it shared the process
	}
	t.wantAnswer(t.ask(t.open(""), "{say=back}"), "back")
}

func crashes(t *trial) {
	s := t.open("")
	t.ask(s, "hello")
	_, err := Ask(t.ctx, s, "{crash}", new(Recorder))
	t.wantError(err, agent.ErrCrashed)
	if !strings.Contains(err.Error(), CrashWords) {
		t.Errorf("the error lacks the program's last words: %v", err)
	}
	t.must(s.Close())
	t.wantAnswer(t.ask(t.open(s.ID()), "{say=back}"), "back")
}

func garbage(t *trial) {
	r := new(Recorder)
	_, err := Ask(t.ctx, t.open(""), "{garbage}{say=fine}", r)
	t.must(t.ctx.Err())
	if err == nil && !strings.Contains(r.Answer(), "fine") {
		t.Errorf("no error, and the answer is %q", r.Answer())
	}
}

func flood(t *trial) {
	_, err := Ask(t.ctx, t.open(""), "{flood}{say=the rest}", new(Recorder))
	t.wantError(err, agent.ErrCrashed)
}

func missingProgram(t *trial) {
	s, err := t.agent.Open(t.ctx, agent.Setup{Permissions: agent.Ask})
	if err == nil {
		_, err = Ask(t.ctx, s, "hello", new(Recorder))
	}
	t.wantError(err, agent.ErrNotFound)
}

func resumes(t *trial) {
	s := t.open("")
	t.ask(s, "{say=old}")
	id := s.ID()
	t.must(s.Close())
	t.wantAnswer(t.ask(t.open(id), "{turns}"), "turns=1;")

	t.must(t.agent.Close())
	t.start()
	s = t.open(id)
	t.wantAnswer(t.ask(s, "{turns}"), "turns=2;")
	if s.ID() != id {
		t.Errorf("the ID went from %q to %q", id, s.ID())
	}
	t.wantAnswer(t.ask(t.open(""), "{turns}"), "turns=0;")
}

func lostSession(t *trial) {
	_, err := t.agent.Open(t.ctx, agent.Setup{Resume: "0b0e7a3c-5d1f-4c57-9a52-6f3f0c1d2e4b", Permissions: agent.Ask})
	t.wantError(err, agent.ErrSessionLost)
	t.wantAnswer(t.ask(t.open(""), "{say=afresh}"), "afresh")
}

// wantCall checks that calls is just one call, like want in all but its ID and name.
func (t *trial) wantCall(calls []agent.ToolCall, want agent.ToolCall) {
	t.Helper()
	if len(calls) != 1 {
		t.Fatalf("the calls are %+v, want one like %+v", calls, want)
	}
	got := calls[0]
	if got.ID == "" || got.Name == "" || got.Kind != want.Kind || got.Command != want.Command ||
		!slices.Equal(got.Paths, want.Paths) || want.Status != "" && got.Status != want.Status {
		t.Errorf("the call is %+v, want one like %+v", got, want)
	}
}

func reportsTools(t *trial) {
	s := t.open("")
	r := t.ask(s, "{result=42}{tool=echo $((6*7))}")
	t.wantCall(r.Calls(), agent.ToolCall{Kind: agent.Execute, Command: "echo $((6*7))", Status: agent.Completed})
	t.wantEvidence(r.Calls()[0], "6*7", "42")

	r = t.ask(s, "{error=42}{tool=echo $((6*7)); exit 1}")
	t.wantCall(r.Calls(), agent.ToolCall{Kind: agent.Execute, Command: "echo $((6*7)); exit 1", Status: agent.Failed})
	t.wantEvidence(r.Calls()[0], "exit 1", "42")
}

// wantEvidence checks that a call which has ended has its times, and parts of
// its arguments and output.
func (t *trial) wantEvidence(c agent.ToolCall, argument, output string) {
	t.Helper()
	if !json.Valid([]byte(c.Arguments)) || !strings.Contains(c.Arguments, argument) {
		t.Errorf("the arguments are %q, want JSON with %q", c.Arguments, argument)
	}
	if output != "" && (!strings.Contains(c.Output, output) || c.OutputUnknown || c.OutputCut) {
		t.Errorf("the call is %+v, want the whole output with %q", c, output)
	}
	if c.StartedAt.IsZero() || c.EndedAt.Before(c.StartedAt) {
		t.Errorf("the call ran from %v to %v", c.StartedAt, c.EndedAt)
	}
}

func permits(t *trial) {
	s, path := t.open(""), filepath.Join(t.dir, "note.md")
	for _, status := range []agent.ToolStatus{agent.Denied, agent.Completed} {
		allow := status == agent.Completed
		for words, want := range map[string]agent.ToolCall{
			"{request=echo 'a b' && echo c}": {Kind: agent.Execute, Command: "echo 'a b' && echo c"},
			"{write=note.md}":                {Kind: agent.Edit, Paths: []string{path}},
		} {
			r := &Recorder{Decide: func(context.Context, agent.ToolCall) bool { return allow }}
			_, err := Ask(t.ctx, s, words, r)
			t.must(err)
			t.wantCall(r.Requests(), want)
			want.Status = status
			t.wantCall(r.Calls(), want)
			t.wantEvidence(r.Calls()[0], "", "")
		}
		if _, err := os.Stat(path); (err == nil) != allow {
			t.Errorf("the write was %s, but Stat says %v", status, err)
		}
	}
}

func cancelsPermit(t *trial) {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	s := t.open("")
	r := &Recorder{Decide: func(ctx context.Context, _ agent.ToolCall) bool {
		cancel()
		<-ctx.Done()
		return false
	}}
	_, err := Ask(ctx, s, "{request=echo hello}", r)
	t.wantError(err, context.Canceled)
	t.seal(r)
	t.wantAnswer(t.ask(s, "{say=next}"), "next")
}

func ownTools(t *trial) {
	p, r := promptOf(`{mcp=wegate shout "text":"hello"}`), new(Recorder)
	p.Tools = []agent.Tool{shout()}
	s := t.open("", serveTool(t.T, shout()))
	_, err := s.Ask(t.ctx, p, r)
	t.must(err)
	t.wantAnswer(r, "HELLO")
	t.wantCall(r.Calls(), agent.ToolCall{Kind: agent.MCP, Status: agent.Completed})
	if c := r.Calls()[0]; c.Server != agent.OwnServer || c.Name != "shout" {
		t.Errorf("the call is to %q of %q", c.Name, c.Server)
	}
	t.wantEvidence(r.Calls()[0], "hello", "HELLO")

	p.Messages[0].Text, r = `{mcp=wegate shout "text":""}`, new(Recorder)
	_, err = s.Ask(t.ctx, p, r)
	t.must(err)
	t.wantCall(r.Calls(), agent.ToolCall{Kind: agent.MCP, Status: agent.Failed})
	t.wantEvidence(r.Calls()[0], "text", "nothing to shout")
}

func refusals(t *trial) {
	s := t.open("")
	for words, want := range map[string]failure.Class{"{fail=402}": failure.Billing, "{fail=401}": failure.Auth} {
		if _, err := Ask(t.ctx, s, words, new(Recorder)); failure.ClassOf(err) != want {
			t.Errorf("%s gives %v, want the class %s", words, err, want)
		}
	}
	t.wantAnswer(t.ask(s, "{say=paid}"), "paid")
}

func usage(t *trial) {
	s := t.open("")
	first, err := Ask(t.ctx, s, "hello", new(Recorder))
	t.must(err)
	second, err := Ask(t.ctx, s, "hello", new(Recorder))
	t.must(err)
	if u := first.Usage; u.InputTokens == 0 || u.OutputTokens == 0 || second.Usage.OutputTokens != u.OutputTokens {
		t.Errorf("two like turns used %+v and %+v", u, second.Usage)
	}
}
