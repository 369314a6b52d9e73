package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/textfile"
)

const (
	maxChatBytes  = 32 << 20 // clients send the whole history, pictures included
	maxEventBytes = 1 << 20
	// anyProject is the model that leaves the choice of project to routing.
	anyProject = "wegate"
)

// handler serves one Run.
type handler struct {
	opts      Options
	clients   []*client
	uploads   *uploads
	waiters   *waiters
	keepAlive time.Duration
	inbox     chat.Inbox
	stopping  <-chan struct{}
}

func (c *Channel) newHandler(in chat.Inbox, stopping <-chan struct{}) *handler {
	return &handler{
		opts: c.opts, clients: c.clients, uploads: &c.uploads, waiters: &c.waiters,
		keepAlive: c.keepAlive, inbox: in, stopping: stopping,
	}
}

// endpoint writes its response, unless it returns a refusal.
type endpoint func(http.ResponseWriter, *http.Request, chat.Conversation) *refusal

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e := h.serve(w, r); e != nil {
		e.write(w)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) *refusal {
	// A base URL with a final slash gives //, and a redirect would lose the POST.
	path := strings.TrimSuffix(strings.ReplaceAll(r.URL.Path, "//", "/"), "/")
	if path == "/healthz" {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
		return nil
	}
	cl := authenticate(h.clients, r)
	if cl == nil {
		return refuse(http.StatusUnauthorized, "invalid_api_key", "The token is missing or wrong. Send the header Authorization: Bearer TOKEN, with a token from api.clients.")
	}
	defer cl.open.Add(-1)
	if cl.open.Add(1) > maxOpenRequests {
		return refuse(http.StatusTooManyRequests, "rate_limit_exceeded", "This client has %d requests in progress. Wait for their answers.", maxOpenRequests)
	}
	if !cl.limiter.Allow() {
		e := refuse(http.StatusTooManyRequests, "rate_limit_exceeded", "This client may make %d requests a minute. Wait, or raise api.rate_limit.", h.opts.RateLimit)
		e.retryAfter = int(math.Ceil(60 / float64(h.opts.RateLimit)))
		return e
	}
	method, serve := h.route(path)
	if serve == nil {
		return refuse(http.StatusNotFound, "unknown_url", "There is nothing here. Use POST /v1/chat/completions, GET /v1/models or POST /v1/events/NAME; a client's base URL ends in /v1.")
	}
	if r.Method != method {
		w.Header().Set("Allow", method)
		return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "Use %s for this path.", method)
	}
	return serve(w, r, cl.conversation)
}

func (h *handler) route(path string) (method string, serve endpoint) {
	if event, ok := strings.CutPrefix(path, "/v1/events/"); ok {
		return http.MethodPost, h.emit(event)
	}
	switch path {
	case "/v1/chat/completions":
		return http.MethodPost, h.complete
	case "/v1/models":
		return http.MethodGet, h.models
	}
	return "", nil
}

// readBody returns a request's text as UTF-8. Windows scripts send other encodings.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, *refusal) {
	var body []byte
	err := error(&http.MaxBytesError{})
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "request_too_large", "The body is larger than %d MB. Send less.", limit>>20)
	} else if err != nil {
		return nil, refuse(http.StatusRequestTimeout, "incomplete_body", "The body did not arrive whole within %.0f seconds. Send it again.", readTimeout.Seconds())
	}
	if !isPlainUTF8(body) {
		text, _ := textfile.Decode(body)
		body = []byte(text)
	}
	return body, nil
}

func (h *handler) models(w http.ResponseWriter, _ *http.Request, client chat.Conversation) *refusal {
	type model struct {
		ID      string `json:"id"`
		Object  string `json:"object"`
		Created int64  `json:"created"`
		OwnedBy string `json:"owned_by"`
	}
	var names []string
	if h.opts.Projects != nil {
		names = h.opts.Projects(client)
	}
	// Many clients make the user pick from the list, so routing needs an entry.
	if len(names) > 1 && !slices.Contains(names, anyProject) {
		names = append([]string{anyProject}, names...)
	}
	models := make([]model, len(names))
	for i, name := range names {
		models[i] = model{ID: name, Object: "model", OwnedBy: "wegate"}
	}
	writeJSON(w, http.StatusOK, struct {
		Object string  `json:"object"`
		Data   []model `json:"data"`
	}{"list", models})
	return nil
}

func (h *handler) emit(event string) endpoint {
	return func(w http.ResponseWriter, r *http.Request, client chat.Conversation) *refusal {
		payload, e := readBody(w, r, maxEventBytes)
		if e != nil {
			return e
		}
		payload = bytes.TrimSpace(payload)
		if len(payload) > 0 && !json.Valid(payload) {
			return badRequest(`The body is not JSON. Send an object such as {"id": "TEST-12"}, or nothing.`)
		}
		const maxKey = 255
		key := r.Header.Get("Idempotency-Key")
		if len(key) > maxKey {
			return badRequest("The Idempotency-Key is over %d bytes. Send a shorter one, such as a UUID.", maxKey)
		}
		err := ErrNoSuchEvent
		if h.opts.Emit != nil {
			err = h.opts.Emit(context.WithoutCancel(r.Context()), client, event, payload, key)
		}
		switch {
		case errors.Is(err, ErrNoSuchEvent):
			return refuse(http.StatusNotFound, "unknown_event", "No job listens to this event. Check its name against the jobs' on_event.")
		case errors.Is(err, ErrForbidden):
			return refuse(http.StatusForbidden, chat.NotAdmitted, "This client does not reach the job's project. Add %q to that project's conversations.", client)
		case err != nil:
			return h.notStored("event", client, err)
		}
		writeJSON(w, http.StatusAccepted, map[string]string{"event": event, "status": "accepted"})
		return nil
	}
}

// notStored keeps the cause, which may name private paths, for the log.
func (h *handler) notStored(what string, client chat.Conversation, err error) *refusal {
	h.opts.Log.Error("an API "+what+" was not stored", "conversation", client, "error", err)
	return refuse(http.StatusServiceUnavailable, "not_stored", "wegate could not store the %s, so nothing ran. Send it again later; wegate's log has the cause.", what)
}
