package codex

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// carryOutPlan is what the model is told when the user agrees to its plan.
const carryOutPlan = "The user has agreed to the plan. Carry it out."

// session keeps its thread loaded only during a turn. While it is loaded no
// terminal can resume it, and loading it anew reads what a terminal has added.
type session struct {
	driver *driver

	// Only Open and Ask use these.
	setup    agent.Setup
	standing stdio.Standing
	loaded   bool        // at least once
	level    agent.Level // of the last turn
	planOpen bool        // the last turn ended on a plan that nobody answered

	mu     sync.Mutex
	closed bool
	id     string
	thread *thread // nil while it is not loaded
}

func (s *session) current() (th *thread, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.thread, s.closed
}

func (s *session) ID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.id
}

func (s *session) Close() error {
	s.mu.Lock()
	s.closed = true
	th := s.thread
	s.mu.Unlock()
	if th == nil {
		return nil
	}
	if t := th.turn.Load(); t != nil {
		t.GiveUp(agent.ErrCutOff)
		<-t.done // its end is announced only to a subscriber
	}
	th.server.release(th)
	return nil
}

// Models implements agent.ModelLister.
func (s *session) Models(ctx context.Context) ([]agent.Model, error) {
	th, _ := s.current()
	if th == nil {
		return nil, agent.ErrUnsupported
	}
	var listed struct {
		Data []struct{ Model, DisplayName string }
	}
	err := th.server.call(ctx, "model/list", struct{}{}, &listed)
	models := []agent.Model{{ID: th.model, Default: true}} // another provider's is not listed
	for _, m := range listed.Data {
		if m.Model != th.model {
			models = append(models, agent.Model{ID: m.Model, Name: m.DisplayName})
		}
	}
	return models, err
}

// load gives the session a thread that is ready for a turn.
func (s *session) load(ctx context.Context, fork bool) error {
	server, err := s.driver.connect(ctx)
	if err != nil {
		return err
	}
	th, err := server.open(ctx, s.setup, fork)
	if err != nil {
		return err
	}
	if !s.loaded {
		s.standing = stdio.NewStanding(s.setup)
		s.loaded = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.thread, s.id = th, th.id
	if s.closed {
		server.release(th)
	}
	return nil
}

// unload lets go of the thread, unless it has had no turn and so is not yet stored.
func (s *session) unload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.thread != nil && !s.standing.Unasked() {
		s.setup.Resume = s.id
		s.thread.server.release(s.thread)
		s.thread = nil
	}
}

// prepare loads the thread. It replaces one that was warmed up in a server that has
// died, or with a briefing that has changed. If a terminal has the thread open, it
// takes a copy, which has the same history under a new id.
func (s *session) prepare(ctx context.Context, prompt agent.Prompt) (forked bool, err error) {
	th, closed := s.current()
	if closed {
		return false, agent.ErrCutOff
	}
	if th != nil && !th.server.conn.Ended() && !s.standing.Outdated(prompt) {
		return false, nil
	}
	if th != nil {
		defer th.server.release(th)
		s.setup.Briefing = prompt.Briefing
		s.loaded = false
	}
	err = s.load(ctx, false)
	if errors.Is(err, errOpenElsewhere) {
		return true, s.load(ctx, true)
	}
	return false, err
}

func (s *session) Ask(ctx context.Context, prompt agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return agent.Outcome{}, err
	}
	forked, err := s.prepare(ctx, prompt)
	if err != nil {
		return agent.Outcome{}, err
	}
	defer s.unload()
	if prompt.Verbatim() && agent.CommandName(prompt.Words()) == "compact" {
		outcome, _, err := s.run(ctx, "thread/compact/start", turnParams{}, prompt, o)
		outcome.Forked = forked
		return outcome, err
	}
	system, text := s.standing.Tell(prompt, false) // Codex keeps the newer user messages when it compacts
	inputs := textInput(text)
	for _, picture := range stdio.Pictures(prompt) {
		inputs = append(inputs, input{Type: "localImage", Path: picture.Path})
	}
	outcome, err := s.converse(ctx, inputs, prompt, o)
	outcome.Forked = forked
	outcome.Sent = agent.Paragraphs(system, text)
	return outcome, err
}

func textInput(text string) []input { return []input{{Type: "text", Text: text}} }

// converse runs one of Codex's turns, and another for each answer to a plan.
func (s *session) converse(ctx context.Context, inputs []input, prompt agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	agreed := s.planOpen && prompt.Agrees
	s.planOpen = false
	var spent agent.Usage
	for {
		p := turnParams{Input: inputs, Model: prompt.Model}
		if agreed {
			th, _ := s.current()
			p.Mode = &collaborationMode{Mode: "default"}
			p.Mode.Settings.Model = cmp.Or(prompt.Model, th.model)
		}
		outcome, plan, err := s.run(ctx, "turn/start", p, prompt, o)
		spent.Add(outcome.Usage)
		outcome.Usage = spent
		if err != nil || plan == "" {
			return outcome, err
		}
		answer, err := prompt.Putter(o)(ctx, agent.Question{Plan: true, Text: plan})
		if err != nil {
			s.planOpen = true
			return outcome, ctx.Err()
		}
		agreed = answer.Agreed
		inputs = textInput(answer.Feedback())
		if agreed {
			inputs = textInput(carryOutPlan)
		}
	}
}

// run runs one of Codex's turns, and returns the plan that it proposes, if any.
func (s *session) run(ctx context.Context, method string, p turnParams, prompt agent.Prompt, o agent.Observer) (agent.Outcome, string, error) {
	t, err := s.begin(ctx, prompt, o)
	if err != nil {
		return agent.Outcome{}, "", err
	}
	if s.level != "" && s.level != t.level {
		// The model could type into a shell that was left open at the other level.
		t.endCommands()
	}
	s.level = t.level
	outcome, err := t.run(method, p, prompt.Steering)
	return outcome, t.proposedPlan(), err
}

func (s *session) begin(ctx context.Context, prompt agent.Prompt, o agent.Observer) (*turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, agent.ErrCutOff
	}
	t := &turn{Turn: stdio.NewTurn(ctx, o), thread: s.thread, level: prompt.Permissions, put: prompt.Putter(o), done: make(chan struct{})}
	s.thread.turn.Store(t)
	return t, nil
}
