// Package model is the built-in agent: a tool loop over any OpenAI-compatible
// chat completions endpoint. It keeps no history; each turn brings its own.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"wegate/internal/agent"
)

const (
	defaultContextTokens = 64_000
	defaultMaxSteps      = 40
	// defaultStallTimeout allows for a local model to load, for a remote one to think,
	// and for a long tool call, which some servers send only when it is whole.
	defaultStallTimeout = 3 * time.Minute
	maxTurnTime         = 30 * time.Minute
)

// Options describe a model and the project in which it works.
type Options struct {
	Name    string // the agent's name in the config
	BaseURL string // the part before /chat/completions
	Model   string
	APIKey  string   // may be empty
	Dir     string   // the project's absolute folder
	Env     []string // the whole environment of commands and MCP servers
	// Vision says whether the model takes pictures. If it is nil they are sent,
	// and left out once refused.
	Vision        *bool
	ContextTokens int                           // the model's window; default 64,000
	MaxSteps      int                           // requests to the model in one turn; default 40
	StallTimeout  time.Duration                 // the longest silence; default 3 minutes
	Headers       map[string]string             // for each request; they overrule wegate's own
	ExtraBody     map[string]json.RawMessage    // likewise, fields of the body
	Skills        func() []Skill                // the project's skills as they are now; may be nil
	Documents     func(sender string) Documents // may be nil
}

// Documents gives the text of files that are not plain text.
type Documents interface {
	Reads(path string) bool
	NeedsConverter(path string) bool
	Text(ctx context.Context, path string) (string, error)
}

// Skill is a skill that the model may load. It may read the skill's whole folder.
type Skill struct {
	Name string
	Path string // of its SKILL.md, absolute
}

// New returns an agent. It connects to nothing until a turn needs it.
func New(o Options) agent.Agent {
	o.ContextTokens = cmp.Or(o.ContextTokens, defaultContextTokens)
	o.MaxSteps = cmp.Or(o.MaxSteps, defaultMaxSteps)
	if o.Skills == nil {
		o.Skills = func() []Skill { return nil }
	}
	m := &model{Options: o, client: newClient(o), servers: servers{dir: o.Dir, env: o.Env}}
	m.open, m.cutOff = context.WithCancel(context.Background())
	return m
}

type model struct {
	Options
	client  *client
	servers servers

	mu     sync.Mutex      // orders the start of a turn against Close
	open   context.Context // ends at Close
	cutOff context.CancelFunc
	turns  sync.WaitGroup
}

func (m *model) Open(_ context.Context, s agent.Setup) (agent.Session, error) {
	switch {
	case m.open.Err() != nil:
		return nil, agent.ErrCutOff
	case s.Resume != "":
		return nil, agent.ErrSessionLost
	}
	return &session{model: m, setup: s}, nil
}

func (m *model) Close() error {
	m.mu.Lock()
	m.cutOff()
	m.mu.Unlock()
	m.turns.Wait()
	m.client.http.CloseIdleConnections()
	return m.servers.close()
}

// admit counts a turn in, unless the agent is closed.
func (m *model) admit() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open.Err() != nil {
		return false
	}
	m.turns.Add(1)
	return true
}

type session struct {
	model *model
	setup agent.Setup
}

func (s *session) ID() string   { return "" }
func (s *session) Close() error { return nil }

func (s *session) Ask(parent context.Context, p agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	if err := parent.Err(); err != nil {
		return agent.Outcome{}, err
	}
	m := s.model
	if !m.admit() {
		return agent.Outcome{}, agent.ErrCutOff
	}
	defer m.turns.Done()
	ctx, cancel := context.WithTimeout(parent, maxTurnTime)
	defer cancel()
	defer context.AfterFunc(m.open, cancel)()

	t := m.newTurn(ctx, s.setup, p, o)
	err := t.run(ctx)
	switch {
	case err == nil:
	case parent.Err() != nil:
		err = parent.Err()
	case m.open.Err() != nil:
		err = agent.ErrCutOff
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("%s had not finished after %v: %w", m.Name, maxTurnTime, ctx.Err())
	}
	return t.outcome(), err
}
