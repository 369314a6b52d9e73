package codex

import (
	"context"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

type session struct {
	driver *driver

	// Only Open and Ask use these.
	setup    agent.Setup
	standing stdio.Standing
	level    agent.Level // of the last turn

	mu     sync.Mutex
	closed bool
	thread *thread
}

func (s *session) current() (th *thread, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.thread, s.closed
}

func (s *session) ID() string {
	th, _ := s.current()
	return th.id
}

func (s *session) Close() error {
	s.mu.Lock()
	s.closed = true
	th := s.thread
	s.mu.Unlock()
	if t := th.turn.Load(); t != nil {
		t.GiveUp(agent.ErrCutOff)
		<-t.done // its end is announced only to a subscriber
	}
	th.server.release(th)
	return nil
}

// load gives the session a thread that is ready for a turn.
func (s *session) load(ctx context.Context) error {
	server, err := s.driver.connect(ctx)
	if err != nil {
		return err
	}
	th, err := server.open(ctx, s.setup)
	if err != nil {
		return err
	}
	s.standing = stdio.NewStanding(s.setup)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.thread = th
	if s.closed {
		server.release(th)
	}
	return nil
}

// refresh replaces a thread whose server has died since the last turn, or that
// was warmed up with a briefing that has changed since.
func (s *session) refresh(ctx context.Context, prompt agent.Prompt) error {
	th, closed := s.current()
	if closed || !th.server.conn.Ended() && !s.standing.Outdated(prompt) {
		return nil
	}
	s.setup.Briefing = prompt.Briefing
	if !s.standing.Unasked() {
		s.setup.Resume = th.id
	}
	if err := s.load(ctx); err != nil {
		return err
	}
	th.server.release(th)
	return nil
}

func (s *session) begin(ctx context.Context, level agent.Level, o agent.Observer) (*turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, agent.ErrCutOff
	}
	t := &turn{Turn: stdio.NewTurn(ctx, o), thread: s.thread, level: level, done: make(chan struct{})}
	s.thread.turn.Store(t)
	return t, nil
}

func (s *session) Ask(ctx context.Context, prompt agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return agent.Outcome{}, err
	}
	if err := s.refresh(ctx, prompt); err != nil {
		return agent.Outcome{}, err
	}
	t, err := s.begin(ctx, prompt.Permissions, o)
	if err != nil {
		return agent.Outcome{}, err
	}
	if s.level != "" && s.level != t.level {
		// The model could type into a shell that was left open at the other level.
		t.endCommands()
	}
	s.level = t.level
	system, text := s.standing.Tell(prompt, false) // Codex keeps the newer user messages when it compacts
	inputs := []input{{Type: "text", Text: text}}
	for _, picture := range stdio.Pictures(prompt) {
		inputs = append(inputs, input{Type: "localImage", Path: picture.Path})
	}
	usage, err := t.run(inputs)
	return agent.Outcome{Usage: usage, Sent: agent.Paragraphs(system, text)}, err
}
