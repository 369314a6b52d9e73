package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/failure"
	"wegate/internal/testkit/modeltest"
)

var listing = calls("list_files", "{}")

func TestHistoryIsReplayedOrConverted(t *testing.T) {
	r := newRig(t, Options{Model: "glm-5"})
	r.prompt.Briefing, r.prompt.Header = "RULES", "It is Monday."
	r.must(r.ask(
		delta(`"reasoning_content":"WHY","content":"<think>INNER</think>Looking.","reasoning_details":[{"type":"reasoning.text","text":"DE"}]`)+
			delta(`"reasoning_details":[{"type":"reasoning.text","text":"TAIL"}]`)+
			delta(`"tool_calls":[{"id":"functions.list_files:0","function":{"name":"list_files"},"extra_content":{"google":{"thought_signature":"SIG"}}}]`)+stop,
		says("Empty.")))
	r.wantAnswer("Looking.\n\nEmpty.")
	if u := r.outcome.Usage; u.InputTokens != 20 || u.OutputTokens != 10 {
		t.Errorf("the usage is %+v", u)
	}
	own := []string{`"reasoning_content":"WHY"`, "INNER", "DETAIL", "SIG", "functions.list_files:0", `"clear_thinking":false`}
	r.wantSent(true, own...)
	prefix, _, _ := strings.Cut(r.last().body, `],"tools"`)

	r.remember()
	r.prompt.Header = "It is Tuesday."
	r.must(r.ask(says("ok")))
	if !strings.HasPrefix(r.last().body, prefix) {
		t.Errorf("a prompt cache would miss:\n%s\n%s", prefix, r.last().body)
	}

	other := newRig(t, Options{Model: "gemini-3"})
	other.prompt.History = append(r.prompt.History,
		agent.Exchange{At: time.Date(2026, 6, 2, 9, 0, 0, 0, time.UTC), Text: "to claude", Answer: "from claude", Transcript: json.RawMessage(`[1]`)})
	other.must(other.ask(says("ok")))
	other.wantSent(false, own...)
	other.wantSent(true, "Looking.", "skip_thought_signature_validator", "[2026-06-02 09:00] to claude", "from claude")
}

func TestQuirksAreLearnt(t *testing.T) {
	r := newRig(t, Options{})
	r.prompt.History = []agent.Exchange{{Text: "a", Answer: "b"}}
	r.must(r.ask("400 The reasoning_content in the thinking mode must be passed back to the API.", "422 extra field stream_options", says("hm</think>a")))
	r.must(r.ask(says("hm</think>b")))
	r.wantAnswer("b")
	r.wantSent(true, `"reasoning_content":" "`)
	r.wantSent(false, "stream_options")
	if err := r.ask("400 stream_options"); err == nil || len(r.requests) != 1 {
		t.Errorf("%v after %d requests", err, len(r.requests))
	}
}

func TestHistoryIsTrimmed(t *testing.T) {
	r := newRig(t, Options{ContextTokens: 6000})
	for i := range 50 {
		r.prompt.History = append(r.prompt.History, agent.Exchange{Text: fmt.Sprintf("turn %d.", i), Answer: strings.Repeat("长", 300)})
	}
	const tooLong = "400 maximum context length is 10"
	r.must(r.ask(tooLong, says("ok")))
	if first, second := size(r.requests[0].Messages...), size(r.last().Messages...); first > 6000*bytesPerToken || second > first/2 {
		t.Errorf("the requests had %d and %d bytes", first, second)
	}
	r.wantSent(true, "turn 49.")
	if err := r.ask(tooLong); failure.ClassOf(err) != failure.ContextLength || len(r.requests) != 2 {
		t.Errorf("%v after %d requests", err, len(r.requests))
	}

	r.must(os.WriteFile(r.path("big"), []byte(strings.Repeat("line\n", 9000)), 0o644))
	r.must(r.ask(calls("read_file", `{"path":"big"}`), says("ok")))
	r.wantSent(true, "left out for length")
	r.wantSent(false, "turn 49.")
}

func TestTemporaryErrorsAreRetriedOnlyAfterToolsActed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{})
		r.must(r.ask(listing, "503", "429", says("ok")))
		r.wantAnswer("ok")
		for requests, responses := range map[int][]string{
			1:              {"503"},
			2:              {listing, "402"},
			3:              {listing, "503", delta(`"content":"half"`)},
			2 + maxRetries: {listing, "503"},
		} {
			if err := r.ask(responses...); err == nil || len(r.requests) != requests {
				t.Errorf("%v after %d requests, want %d", err, len(r.requests), requests)
			}
		}
	})
}

func TestLoopsEnd(t *testing.T) {
	r := newRig(t, Options{MaxSteps: 8})
	if err := r.ask(listing); !errors.Is(err, agent.ErrTooManySteps) || len(r.requests) != maxRepeats+1 {
		t.Errorf("%v after %d requests", err, len(r.requests))
	}
	if err := r.ask(calls("write_file", `{"path":"a","content":"x","append":true}`, "read_file", `{"path":"a"}`)); !errors.Is(err, agent.ErrTooManySteps) || len(r.requests) != 8 {
		t.Errorf("%v after %d requests", err, len(r.requests))
	}
}

func TestUnfinishedAnswers(t *testing.T) {
	r := newRig(t, Options{})
	r.must(r.ask(says("<minimax:tool_call>list"), listing, stop, says("ok")))
	r.wantAnswer("ok")
	r.wantSent(true, leakReminder, emptyReminder)
	r.must(r.ask(strings.Replace(says("so"), `"stop"`, `"length"`, 1)))
	r.wantAnswer("so")
	if !r.outcome.Truncated {
		t.Error("an answer that ran into the limit is not marked")
	}
}

func TestCancelledTurnCanBeReplayed(t *testing.T) {
	r := newRig(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := &agenttest.Recorder{Decide: func(context.Context, agent.ToolCall) bool { cancel(); return true }}
	err := r.askWith(ctx, seen, calls("write_file", `{"path":"a","content":""}`, "list_files", "{}"))
	if _, statErr := os.Stat(r.path("a")); !errors.Is(err, context.Canceled) || statErr == nil {
		t.Errorf("the error is %v, and of the file %v", err, statErr)
	}
	r.remember()
	r.must(r.ask(says("ok")))
	r.wantSent(true, "stopped before this call ran", noAnswer)
}

func TestPictures(t *testing.T) {
	const refusal, url = "400 unknown variant `image_url`", "data:image/png;base64,"
	withPicture := func(vision *bool) *rig {
		r := newRig(t, Options{Vision: vision})
		r.must(os.WriteFile(r.path("a.png"), []byte("\x89PNG\r\n\x1a\n"), 0o644))
		r.prompt.Messages = []agent.Message{{Text: "look", Files: []string{r.path("a.png"), r.path("b.pdf")}}}
		return r
	}
	r := withPicture(nil)
	r.must(r.ask(refusal, says("ok")))
	r.wantSent(false, url)
	r.wantSent(true, "cannot see")
	r.must(r.ask(says("ok")))
	r.wantSent(false, "cannot see")
	r.remember()
	r.prompt.Messages = nil
	r.must(r.ask(says("ok")))
	r.wantSent(true, url)

	r = withPicture(new(false))
	r.must(r.ask(says("ok")))
	r.wantSent(false, url)
	if withPicture(new(true)).ask(refusal, says("ok")) == nil {
		t.Error("the pictures were dropped although the model is said to take them")
	}
}

func TestKeyIsNotPassedOn(t *testing.T) {
	r := newRig(t, Options{})
	r.must(os.WriteFile(r.path("a"), []byte(key), 0o644))
	r.must(r.ask(calls("read_file", `{"path":"a"}`, "run_command", `{"command":"echo `+key+`"}`), says("It is "+key)))
	if all := fmt.Sprint(r.seen.Answer(), r.seen.Calls(), r.last().results(), string(r.outcome.Transcript)); strings.Contains(all, key) {
		t.Errorf("the key is in %s", all)
	}
	if got := newClient(Options{APIKey: "lm-studio"}).hideKey("use lm-studio"); got != "use lm-studio" {
		t.Errorf("a placeholder was taken for a secret: %q", got)
	}
}

// BenchmarkTurn includes the work of the provider, which runs in this process.
func BenchmarkTurn(b *testing.B) {
	a := New(Options{BaseURL: modeltest.New(b, modeltest.Say("ok")).URL + "/v1", Model: "m", Dir: b.TempDir()})
	defer a.Close()
	s, err := a.Open(b.Context(), agent.Setup{})
	b.ReportAllocs()
	for err == nil && b.Loop() {
		_, err = agenttest.Ask(b.Context(), s, "hello", new(agenttest.Recorder))
	}
	if err != nil {
		b.Fatal(err)
	}
}
