package claude

import (
	"context"
	"os"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

type session struct {
	driver *driver

	// Only Open and Ask use these.
	setup    agent.Setup
	standing stdio.Standing

	mu      sync.Mutex
	closed  bool
	process *process
}

func (s *session) current() *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.process
}

func (s *session) ID() string { return s.current().sessionID() }

func (s *session) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.driver.stop(s.current().conn)
	return nil
}

func (s *session) start(id string) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, agent.ErrCutOff
	}
	p, err := s.driver.start(id, s.setup)
	if err == nil {
		s.process = p
	}
	return p, err
}

// load gives the session a process that is ready for a turn.
func (s *session) load(ctx context.Context, id string) error {
	p, err := s.start(id)
	if err != nil {
		return err
	}
	s.standing = stdio.NewStanding(s.setup)
	if err := p.initialize(ctx, s.setup); err != nil {
		p.conn.Kill(err)
		s.driver.stop(p.conn)
		return err
	}
	return nil
}

// refresh replaces a process that has died since the last turn, or that was
// warmed up with a briefing that has changed since.
func (s *session) refresh(ctx context.Context, prompt agent.Prompt) error {
	p := s.current()
	if !p.conn.Ended() && !s.standing.Outdated(prompt) {
		return nil
	}
	s.driver.stop(p.conn)
	s.setup.Briefing = prompt.Briefing
	if !s.standing.Unasked() {
		s.setup.Resume = p.sessionID()
	}
	return s.load(ctx, p.sessionID())
}

func (s *session) Ask(ctx context.Context, prompt agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return agent.Outcome{}, err
	}
	if err := s.refresh(ctx, prompt); err != nil {
		return agent.Outcome{}, err
	}
	p := s.current()
	if err := p.setLevel(ctx, prompt); err != nil {
		return agent.Outcome{}, err
	}
	if err := p.setModel(ctx, prompt.Model); err != nil {
		return agent.Outcome{}, err
	}
	system, text := s.standing.Tell(prompt, !prompt.Verbatim() && p.compacted.Swap(false))
	if !prompt.Trusted {
		text = p.onlySkills(text)
	}
	outcome, err := p.run(ctx, prompt, content(prompt, text), o)
	outcome.Sent = agent.Paragraphs(system, text)
	return outcome, err
}

// Models implements agent.ModelLister.
func (s *session) Models(context.Context) ([]agent.Model, error) { return s.current().models, nil }

// onlySkills lets text start with a call of a skill, but not of one of Claude's
// own commands: those change settings and history, and are not tool calls that
// Permit could refuse.
func (p *process) onlySkills(text string) string {
	rest, isCall := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !isCall {
		return text
	}
	name := rest
	if end := strings.IndexAny(rest, " \t\r\n"); end >= 0 {
		name = rest[:end]
	}
	if p.skills[name] {
		return text
	}
	return "／" + rest
}

// content puts the text last, where Claude looks for a /command.
func content(prompt agent.Prompt, text string) []inputBlock {
	var blocks []inputBlock
	for _, picture := range stdio.Pictures(prompt) {
		if data, err := os.ReadFile(picture.Path); err == nil {
			blocks = append(blocks, inputBlock{Type: "image", Source: &imageSource{"base64", picture.MediaType, data}})
		}
	}
	return append(blocks, inputBlock{Type: "text", Text: text})
}
