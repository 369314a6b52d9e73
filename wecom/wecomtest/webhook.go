package wecomtest

import (
	"io"
	"net/http"
)

// Group is the chat in which a [Webhook] posts.
const Group = "group"

// Webhook is a group's webhook.
type Webhook struct {
	Screen
	Key string

	sends rate
}

// NewWebhook makes a webhook with a new key.
func (s *Server) NewWebhook() *Webhook {
	defer s.lock()()
	w := &Webhook{Screen: newScreen(s), Key: newID("key")}
	s.webhooks[w.Key] = w
	return w
}

func (s *Server) webhookAPI(handle func(*Webhook, *http.Request) answer) http.Handler {
	return s.api(func(r *http.Request) answer {
		if w := s.webhooks[r.URL.Query().Get("key")]; w != nil {
			return handle(w, r)
		}
		return refuse(93000)
	})
}

func (w *Webhook) upload(r *http.Request) answer { return w.server.receiveUpload(w.Key, r) }

func (w *Webhook) send(r *http.Request) answer {
	body, _ := io.ReadAll(r.Body) // already in memory
	p, ok := parsePost(body)
	if !ok {
		return refuse(40008)
	}
	b, code := w.bubble(p)
	if code != 0 {
		return refuse(code)
	}
	if !w.sends.allow(w.server.now(), 20, 20*60) {
		return refuse(45009)
	}
	w.show(Group, b)
	return answer{}
}

func (w *Webhook) bubble(p post) (Bubble, int) {
	switch p.Type {
	case "text":
		return textBubble(p, 2048)
	case "markdown", "markdown_v2":
		return textBubble(p, 4096)
	case "file", "voice":
		return w.server.mediaBubble(w.Key, p)
	case "image":
		f := file{kind: "image", data: p.payload.Base64}
		switch {
		case len(f.data) > 2<<20:
			return Bubble{}, 40009
		case checksum(f.data) != p.payload.MD5:
			return Bubble{}, CodeInvented
		}
		return f.bubble(), f.code()
	}
	return Bubble{}, 40008
}
