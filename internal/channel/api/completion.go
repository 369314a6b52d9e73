package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"wegate/internal/chat"
)

// completion is a whole response, or one chunk of a stream.
type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
}

type choice struct {
	Index        int      `json:"index"`
	Message      *content `json:"message,omitempty"`
	Delta        *content `json:"delta,omitempty"`
	FinishReason *string  `json:"finish_reason"`
}

type content struct {
	Role    string `json:"role,omitempty"`
	Content string `json:"content"`
}

func newCompletion(m chat.Message, object string, c choice) completion {
	return completion{"chatcmpl-" + m.ID, object, m.SentAt.Unix(), cmp.Or(m.Model, anyProject), []choice{c}}
}

func (h *handler) complete(w http.ResponseWriter, r *http.Request, client chat.Conversation) *refusal {
	m, streamed, e := h.readMessage(w, r, client)
	if e != nil {
		return e
	}
	waiter := h.waiters.add(r.Context(), m)
	defer h.waiters.forget(m.ID)
	if err := h.inbox.Receive(context.WithoutCancel(r.Context()), chat.Batch{Messages: []chat.Message{m}}); err != nil {
		h.uploads.drop(m.ID)
		return h.notStored("message", client, err)
	}
	if streamed {
		return h.stream(w, m, waiter)
	}
	select {
	case out := <-waiter.answer:
		if out.Failure != "" {
			return turnFailed(out)
		}
		whole := choice{Message: &content{"assistant", out.Text}, FinishReason: new("stop")}
		writeJSON(w, http.StatusOK, newCompletion(m, "chat.completion", whole))
	case <-h.stopping:
		return stopped()
	case <-r.Context().Done():
	}
	return nil
}

func (h *handler) readMessage(w http.ResponseWriter, r *http.Request, client chat.Conversation) (m chat.Message, streamed bool, e *refusal) {
	body, e := readBody(w, r, maxChatBytes)
	if e != nil {
		return m, false, e
	}
	req, e := parseRequest(body)
	if e != nil {
		return m, false, e
	}
	m = chat.Message{
		ID: rand.Text(), Conversation: client, Sender: client, SentAt: time.Now(),
		Text: req.text, Model: req.model, Unreadable: req.unreadable,
	}
	var ok bool
	if m.Attachments, ok = h.uploads.hold(m.ID, req.uploads); !ok {
		return m, false, refuse(http.StatusServiceUnavailable, "busy", "%d MB of files are waiting for their turns. Send this again shortly.", maxHeldBytes>>20)
	}
	return m, req.stream, nil
}

func stopped() *refusal {
	e := refuse(http.StatusServiceUnavailable, "shutting_down", "wegate is stopping or reloading. The message is stored and will run; `wegate turns` will show its answer.")
	e.final = true
	return e
}
