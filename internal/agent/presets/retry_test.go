package presets

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent/acp"
	"wegate/internal/agent/failure"
)

const (
	broke = "429 You exceeded your current quota, please check your plan and billing details."
	busy  = "503 The server is overloaded."
)

var silence = acp.Silence{Session: "s", Since: time.Date(2026, 6, 2, 12, 0, 0, 0, time.UTC)}

func qwenEvent(clock, name, prompt, message string) string {
	return fmt.Sprintf(`{"timestamp":"2026-06-02T%s:00.000Z","systemPayload":{"uiEvent":{"event.name":"qwen-code.%s","prompt_id":%q,"error_message":%q}}}`+"\n",
		clock, name, prompt, message)
}

func opencodeLine(clock, session, message string) string {
	return fmt.Sprintf("timestamp=2026-06-02T%s:00.000Z level=ERROR message=\"stream error\" session.id=%s small=false agent=build error.error=%q\n", clock, session, message)
}

func TestFailuresAreSeenEarly(t *testing.T) {
	qwen := func(lines ...string) error {
		d := newDesk(t, nil)
		d.write(tree{".qwen/projects/" + slug(d.path("repo/p")) + "/chats/s.jsonl": strings.Repeat("x", qwenTail) + "\n" + strings.Join(lines, "")})
		return d.entry("qwen", "").qwenStuck(silence)
	}
	opencode := func(log string) error {
		return opencodeStuck(acp.Silence{Session: "s", Since: silence.Since, Stderr: log})
	}
	qwenBusy := qwenEvent("12:01", "api_error", "s########1", busy)
	for name, c := range map[string]struct {
		err  error
		want failure.Class // empty to go on
	}{
		"qwen, no money":            {qwen(qwenEvent("12:01", "api_error", "s########1", broke)), failure.Billing},
		"qwen, an earlier turn":     {qwen(qwenEvent("11:59", "api_error", "s########1", broke)), ""},
		"qwen, a side request":      {qwen(qwenEvent("12:01", "api_error", "side", broke)), ""},
		"qwen, busy once":           {qwen(qwenBusy), ""},
		"qwen, busy twice":          {qwen(qwenBusy, qwenBusy), failure.Overloaded},
		"qwen, recovered":           {qwen(qwenBusy, qwenBusy, qwenEvent("12:02", "api_response", "s########1", "")), ""},
		"opencode, no money":        {opencode(opencodeLine("12:01", "s", broke)), failure.Billing},
		"opencode, not this turn":   {opencode(opencodeLine("12:01", "s2", broke) + opencodeLine("11:59", "s", broke)), ""},
		"opencode, busy twice":      {opencode(strings.Repeat(opencodeLine("12:01", "s", busy), 2)), ""},
		"opencode, busy thrice":     {opencode(strings.Repeat(opencodeLine("12:01", "s", busy), 3)), failure.Overloaded},
		"gemini, a thought":         {geminiGiveUp("2/3] " + broke), ""},
		"gemini, busy once":         {geminiGiveUp("[Retry 1/10] " + busy + ". Retrying in 5s..."), ""},
		"gemini, busy twice":        {geminiGiveUp("[Retry 2/10] " + busy + ". Retrying in 9s..."), failure.Overloaded},
		"hermes, a reply":           {hermesFailed(acp.Ending{Reply: "HTTP 402: Insufficient Balance"}), failure.Billing},
		"hermes, an answer":         {hermesFailed(acp.Ending{Reply: "HTTP 402: it means Insufficient Balance", Counted: true}), ""},
		"hermes, its own command":   {hermesFailed(acp.Ending{Reply: "Conversation history cleared."}), ""},
		"hermes, only in its log":   {hermesFailed(acp.Ending{Reply: "Let me look.", Midway: true, Stderr: "[ERROR] agent.conversation_loop: HTTP " + busy + "\n"}), failure.Overloaded},
		"hermes, no reason":         {hermesFailed(acp.Ending{Reply: "Let me look.", Midway: true}), failure.Other},
		"hermes, one that it mends": {hermesFailed(acp.Ending{Reply: "Done.", Counted: true, Stderr: "[ERROR] agent.conversation_loop: x\n"}), ""},
	} {
		if (c.err == nil) != (c.want == "") || c.err != nil && failure.ClassOf(c.err) != c.want {
			t.Errorf("%s: got %v, want %q", name, c.err, c.want)
		}
	}
}

func FuzzRetries(f *testing.F) {
	f.Add(qwenEvent("12:01", "api_error", "s########1", broke))
	f.Add(opencodeLine("12:01", "s", broke))
	f.Add("[Retry 2/10] {}. Retrying in 5s...")
	f.Fuzz(func(t *testing.T, text string) {
		s := silence
		s.Stderr = text
		for _, err := range []error{qwenRefusal([]byte(text), s), opencodeStuck(s), geminiGiveUp(text), hermesFailed(acp.Ending{Reply: text, Midway: true, Stderr: text})} {
			if err != nil && failure.ClassOf(err) == "" {
				t.Errorf("%v has no class", err)
			}
		}
	})
}
