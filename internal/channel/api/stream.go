package api

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"wegate/internal/chat"
)

// maxLabelBytes is the longest text before the drafts that counts as a label.
const maxLabelBytes = 80

// stream answers with server-sent events. The status is held back until there
// is something to send, so that an early failure still gets its own.
func (h *handler) stream(w http.ResponseWriter, m chat.Message, waiter *waiter) *refusal {
	s := &events{w: w, m: m}
	quiet := time.NewTicker(h.keepAlive)
	defer quiet.Stop()
	for s.err == nil {
		select {
		case <-waiter.drafted:
			s.show(*waiter.draft.Load())
		case <-quiet.C:
			s.write(": keep-alive\n\n")
		case out := <-waiter.answer:
			if out.Failure != "" {
				return s.fail(turnFailed(out))
			}
			s.show(out.Text)
			s.chunk(choice{Delta: &content{}, FinishReason: new("stop")})
			s.write("data: [DONE]\n\n")
			return nil
		case <-h.stopping:
			return s.fail(stopped())
		case <-waiter.request.Done():
			return nil
		}
	}
	return nil
}

// events is a stream that is being written.
type events struct {
	w       http.ResponseWriter
	m       chat.Message
	started bool
	shown   string // the newest version of the answer, all of which has been sent
	err     error  // of the first write that failed
}

// show sends what a new version of the answer adds. White space at its ends is
// held back, because the final answer may be trimmed.
func (s *events) show(text string) {
	text = strings.TrimRightFunc(strings.TrimLeft(text, "\r\n"), unicode.IsSpace)
	if text == "" {
		return
	}
	if delta := addition(s.shown, text); delta != "" {
		s.chunk(choice{Delta: &content{Content: delta}})
	}
	s.shown = text
}

// addition returns what to send after shown so that the client has all of text.
// Nothing can be taken back, so text that differs follows as new paragraphs.
func addition(shown, text string) string {
	if rest, ok := strings.CutPrefix(text, strings.TrimSpace(shown)); ok {
		return rest
	}
	if rest, ok := strings.CutPrefix(text, shown); ok {
		return rest
	}
	// A label in front is not worth saying everything twice.
	if label, rest, ok := strings.Cut(text, shown); ok && len(label) <= min(maxLabelBytes, len(shown)) {
		return rest + "\n\n" + strings.TrimSpace(label)
	}
	same := 0
	for same < min(len(shown), len(text)) && shown[same] == text[same] {
		same++
	}
	// Begin again at the paragraph that differs, unless that is inside code.
	if i := strings.LastIndex(text[:same], "\n\n"); i >= 0 && strings.Count(text[:i], "```")%2 == 0 {
		return text[i:]
	}
	return "\n\n" + text
}

// fail returns e if it can still be the response, and else ends the stream with it.
func (s *events) fail(e *refusal) *refusal {
	if !s.started {
		return e
	}
	s.data(errorBody{e})
	return nil
}

func (s *events) chunk(c choice) { s.data(newCompletion(s.m, "chat.completion.chunk", c)) }

func (s *events) data(event any) {
	encoded, err := json.Marshal(event)
	if err != nil {
		s.err = err
	}
	s.write("data: " + string(encoded) + "\n\n")
}

func (s *events) write(text string) {
	if !s.started {
		s.started = true
		s.w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		s.w.Header().Set("Cache-Control", "no-cache")
		s.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
		s.chunk(choice{Delta: &content{Role: "assistant"}})
	}
	control := http.NewResponseController(s.w)
	if s.err == nil {
		s.err = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	}
	if s.err == nil {
		_, s.err = io.WriteString(s.w, text)
	}
	if s.err == nil {
		s.err = control.Flush()
	}
}
