package codex

import (
	"context"
	"strconv"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// unloadTime outlasts the ten seconds that Codex gives a thread to shut down.
const unloadTime = 12 * time.Second

// server is one running `codex app-server`.
type server struct {
	conn     *stdio.Conn
	dir      string
	greeted  chan struct{} // closed once greetErr is set
	greetErr error

	mu      sync.Mutex
	threads map[string]*thread       // by id, the ids of their subagents included
	closing map[string]chan struct{} // threads that are released and still loaded
	keeps   bool                     // this version of Codex has kept a released thread loaded
}

func startServer(l agent.Launch) (*server, error) {
	conn, err := stdio.Start(l)
	if err != nil {
		return nil, err
	}
	s := &server{conn: conn, dir: l.Dir, greeted: make(chan struct{}), threads: map[string]*thread{}, closing: map[string]chan struct{}{}}
	conn.Serve(s.handle)
	go s.greet()
	return s, nil
}

// greet runs apart from any one Open, since all of them wait for it.
func (s *server) greet() {
	defer close(s.greeted)
	var p initializeParams
	p.Client.Name, p.Client.Version = "wegate", "1"
	p.Capabilities.Experimental = true // for ending background commands
	// Whole messages are read instead, so a retried stream repeats nothing.
	p.Capabilities.OptOut = []string{
		"item/agentMessage/delta", "item/reasoning/textDelta", "item/reasoning/summaryTextDelta",
		"item/commandExecution/outputDelta", "item/fileChange/outputDelta", "turn/diff/updated",
	}
	if s.greetErr = s.call(context.Background(), "initialize", p, nil); s.greetErr != nil {
		s.conn.Kill(s.greetErr)
		return
	}
	s.conn.Send(message{Method: "initialized"})
}

func (s *server) close() {
	s.conn.Close()
	<-s.greeted
}

func (s *server) call(ctx context.Context, method string, params, result any) error {
	return s.conn.Call(ctx, func(id int64) any { return message{ID: id, Method: method, Params: params} }, result)
}

// tell makes a request whose answer does not matter.
func (s *server) tell(method string, t target) {
	s.conn.Send(message{ID: method + " " + t.ThreadID, Method: method, Params: t})
}

func (s *server) handle(line []byte) bool {
	var m incoming
	if !stdio.Decode(line, &m) || m.Method == "" && m.ID == nil {
		return false
	}
	if m.Method == "" {
		answer := stdio.Answer{Result: m.Result}
		if m.Error != nil {
			answer.Err = m.Error
		}
		id, _ := strconv.ParseInt(string(m.ID), 10, 64)
		s.conn.Resolve(id, answer)
		return true
	}
	s.mu.Lock()
	th := s.threads[m.Params.ThreadID]
	s.mu.Unlock()
	switch {
	case m.ID != nil && th != nil:
		s.answer(th.turn.Load(), m)
	case m.ID != nil:
		s.answer(nil, m)
	case m.Method == "thread/closed":
		s.unloaded(m.Params.ThreadID)
	case th != nil:
		th.follow(m.Method, m.Params)
	}
	return true
}

// route sends the events of the thread with that id to th.
func (s *server) route(id string, th *thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.threads[id] = th
}

// adopt is route for a subagent. It never takes over another session's thread.
func (s *server) adopt(id string, th *thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id != "" && s.threads[id] == nil {
		s.threads[id] = th
	}
}

// release lets Codex unload a thread, unless a later session has resumed it.
func (s *server) release(th *thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, other := range s.threads {
		if other == th {
			delete(s.threads, id)
			s.closing[id] = make(chan struct{})
			s.tell("thread/unsubscribe", target{ThreadID: id})
		}
	}
}

// unloaded notes that Codex has let go of a released thread.
func (s *server) unloaded(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if done := s.closing[id]; done != nil {
		close(done)
		delete(s.closing, id)
	}
}

// awaitUnload waits for a released thread to be unloaded. Older versions keep it,
// so it waits in vain only once.
func (s *server) awaitUnload(ctx context.Context, id string) {
	s.mu.Lock()
	done, keeps := s.closing[id], s.keeps
	s.mu.Unlock()
	if done == nil || keeps {
		return
	}
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(unloadTime):
		s.mu.Lock()
		s.keeps = true
		s.mu.Unlock()
	}
}
