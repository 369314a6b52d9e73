package codex

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"wegate/internal/agent"
)

// thread is a session as one server has loaded it.
type thread struct {
	server *server
	id     string
	model  string
	turn   atomic.Pointer[turn] // nil between turns
	total  tokens               // only follow uses it
}

// errOpenElsewhere means that another process, such as a terminal, has the thread loaded.
var errOpenElsewhere = errors.New("the session is open in a terminal")

// open starts, resumes or forks a thread, and returns when its tool servers are ready.
func (s *server) open(ctx context.Context, setup agent.Setup, fork bool) (*thread, error) {
	// Each turn sets its own level. Opening with more than read-only would let
	// Codex mark the project as trusted in the user's settings.
	p := threadParams{target: target{Cwd: s.dir}, ApprovalPolicy: askAlways, Sandbox: "read-only"}
	p.Config.OfferQuestions = setup.Attended
	p.Config.AllowQuestions = setup.Attended
	var err error
	if p.Instructions, err = s.instructions(ctx, setup.Briefing); err != nil {
		return nil, err
	}
	// Codex waits only for required servers, and fails without one. An answer
	// without wegate's tools is better than none.
	p.Config.Servers = mcpConfig(setup.MCP, true)
	th, err := s.load(ctx, setup.Resume, p, fork)
	if refused(err) && len(setup.MCP) > 0 {
		p.Config.Servers = mcpConfig(setup.MCP, false)
		return s.load(ctx, setup.Resume, p, fork)
	}
	return th, err
}

func refused(err error) bool {
	_, ok := errors.AsType[*rpcError](err)
	return ok
}

// instructions puts the user's own developer_instructions, which a thread's
// would otherwise replace, before the standing text.
func (s *server) instructions(ctx context.Context, standing string) (string, error) {
	if standing == "" {
		return "", nil
	}
	var own struct {
		Config struct {
			Instructions string `json:"developer_instructions"`
		} `json:"config"`
	}
	err := s.call(ctx, "config/read", target{Cwd: s.dir}, &own)
	return agent.Paragraphs(own.Config.Instructions, standing), err
}

func mcpConfig(servers []agent.MCPServer, required bool) map[string]mcpServer {
	config := map[string]mcpServer{}
	for _, m := range servers {
		server := mcpServer{URL: m.URL, Headers: m.Headers, Required: required}
		if len(m.Command) > 0 {
			server = mcpServer{Command: m.Command[0], Args: m.Command[1:], Env: m.Env, Required: required}
		}
		config[m.Name] = server
	}
	return config
}

func (s *server) load(ctx context.Context, id string, p threadParams, fork bool) (*thread, error) {
	if id == "" {
		return s.attach(ctx, "thread/start", p)
	}
	s.awaitUnload(ctx, id)
	p.ThreadID, p.ExcludeTurns = id, true
	if fork {
		return s.attach(ctx, "thread/fork", p)
	}
	th, err := s.resume(ctx, p)
	if refused(err) && strings.Contains(err.Error(), "active writer") {
		return nil, errOpenElsewhere
	}
	if refused(err) && saysLost(err.Error()) {
		return nil, fmt.Errorf("%w: %s", agent.ErrSessionLost, err.Error())
	}
	return th, err
}

// resume asks again while Codex says that the thread is closing, as it may do
// for a moment after announcing that the thread has closed.
func (s *server) resume(ctx context.Context, p threadParams) (*thread, error) {
	const pause = 20 * time.Millisecond
	deadline := time.Now().Add(unloadTime)
	for {
		th, err := s.attach(ctx, "thread/resume", p)
		closing := refused(err) && strings.Contains(err.Error(), "is closing")
		if !closing || time.Now().After(deadline) {
			return th, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// attach makes a request that loads a thread, and follows that thread.
func (s *server) attach(ctx context.Context, method string, p threadParams) (*thread, error) {
	var loaded struct {
		Thread struct {
			ID string `json:"id"`
		} `json:"thread"`
		Model string `json:"model"`
	}
	if err := s.call(ctx, method, p, &loaded); err != nil {
		return nil, err
	}
	if loaded.Thread.ID == "" {
		return nil, fmt.Errorf("%w: it loaded a thread without an id", agent.ErrCrashed)
	}
	th := &thread{server: s, id: loaded.Thread.ID, model: loaded.Model}
	s.route(th.id, th)
	return th, nil
}

// saysLost goes by words, since Codex gives a bad config file the same code.
func saysLost(text string) bool {
	for _, words := range []string{"rollout", "archived", "invalid session id", "invalid thread id", "thread not found"} {
		if strings.Contains(text, words) {
			return true
		}
	}
	return false
}

// follow takes a notification about the thread or one of its subagents.
func (th *thread) follow(method string, p params) {
	t, own := th.turn.Load(), p.ThreadID == th.id
	for _, id := range append(p.Item.Receivers, p.Item.Subagent) {
		th.server.adopt(id, th)
	}
	switch {
	case method == "thread/tokenUsage/updated":
		// Codex repeats its last figures, also on resuming.
		if t != nil && (!own || p.Usage.Total != th.total && p.TurnID == t.currentID()) {
			t.Spend(agent.Usage{InputTokens: p.Usage.Last.Input, OutputTokens: p.Usage.Last.Output})
		}
		if own {
			th.total = p.Usage.Total
		}
		if own && t != nil {
			use := agent.ContextUse{Used: p.Usage.Last.Input + p.Usage.Last.Output, Size: p.Usage.Window}
			t.Note(func(o *agent.Outcome) { o.Context = use })
		}
	case t == nil:
	case method == "item/started", method == "item/completed":
		t.step(p.Item, method == "item/completed", own)
	case own:
		t.follow(method, p)
	}
}
