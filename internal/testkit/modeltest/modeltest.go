// Package modeltest is a scripted model provider on loopback. It speaks the
// Anthropic messages, OpenAI responses, OpenAI chat completions and Gemini
// APIs, so one script serves the built-in agent and every real agent program.
package modeltest

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// maxBody is the largest request that the server reads.
const maxBody = 64 << 20

// Script answers one request. It may block, and may be called concurrently.
type Script func(Request) Reply

// Reply is the model's answer to a request.
type Reply struct {
	Thinking string
	Text     string // streamed in two pieces, before any Calls
	Calls    []Call
	// Truncated says that the reply ran into the model's limit.
	Truncated bool

	// InputTokens and OutputTokens default to 10 and 5.
	InputTokens, OutputTokens int

	// Status, if set, makes the reply that HTTP status with Header and Body.
	Status int
	Header http.Header
	Body   string

	// Hang sends nothing until the client gives up or the test ends.
	Hang bool
}

// Say returns a script that always answers with text.
func Say(text string) Script {
	return func(Request) Reply { return Reply{Text: text} }
}

// Server is a running provider.
type Server struct {
	// URL has no path. OpenAI clients take URL + "/v1" as their base.
	URL string

	t   testing.TB
	ids atomic.Int64

	mu       sync.Mutex
	script   Script
	requests []Request
}

// New starts a provider that lasts until the test ends.
func New(t testing.TB, script Script) *Server {
	t.Helper()
	s := &Server{t: t, script: script}
	ctx, release := context.WithCancel(context.Background())
	web := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	web.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	web.Start()
	t.Cleanup(func() {
		release()
		web.Close()
	})
	s.URL = web.URL
	return s
}

// SetScript replaces the script for later requests.
func (s *Server) SetScript(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Requests returns what the script has been asked, oldest first. Side requests,
// such as an agent's request for a title, reach neither the script nor this list.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the newest of Requests, and fails the test if there is none.
func (s *Server) Last() Request {
	s.t.Helper()
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("the model was never asked")
	}
	return requests[len(requests)-1]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/count_tokens") || strings.HasSuffix(r.URL.Path, ":countTokens") {
		writeJSON(w, object{"input_tokens": 10, "totalTokens": 10})
		return
	}
	dialect := dialectOf(r.URL.Path)
	if dialect == "" || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	req, err := parse(dialect, r.URL.Path, r.Header, body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	switch reply := s.answer(req); {
	case reply.Hang:
		<-r.Context().Done()
	case reply.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		for name, values := range reply.Header {
			w.Header()[http.CanonicalHeaderKey(name)] = values
		}
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body)
	default:
		s.write(w, req, reply)
	}
}

func (s *Server) answer(req Request) Reply {
	reply := Reply{Text: "Untitled"}
	if !req.side() {
		s.mu.Lock()
		s.requests = append(s.requests, req)
		script := s.script
		s.mu.Unlock()
		reply = script(req)
	}
	reply.InputTokens = cmp.Or(reply.InputTokens, 10)
	reply.OutputTokens = cmp.Or(reply.OutputTokens, 5)
	return reply
}
