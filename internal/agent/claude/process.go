package claude

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// process is one running Claude Code.
type process struct {
	conn      *stdio.Conn
	dir       string
	turn      atomic.Pointer[turn] // nil between turns
	compacted atomic.Bool
	plans     string      // the folder in which Claude drafts plans
	planning  atomic.Bool // it is in plan mode
	planOpen  atomic.Bool // the last turn ended on a plan that nobody answered

	// Only Open and Ask use these.
	skills       map[string]bool
	noSkillShell bool
	models       []agent.Model
	model        string // the one that wegate has set, if any

	// Only handle uses these.
	cwd       string // of Claude's shell, which keeps it between commands
	totalCost float64

	mu sync.Mutex
	id string // /clear changes it
}

func (p *process) sessionID() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.id
}

func (p *process) control(ctx context.Context, c control, result any) error {
	return p.conn.Call(ctx, func(id int64) any {
		return controlRequest{"control_request", strconv.FormatInt(id, 10), c}
	}, result)
}

// initialize returns when Claude has loaded the project and reached the tool servers.
func (p *process) initialize(ctx context.Context, setup agent.Setup) error {
	var loaded struct {
		Commands []struct {
			Name    string `json:"name"`
			Builtin bool   `json:"builtin"`
		} `json:"commands"`
		Models []struct{ Value, DisplayName string }
	}
	err := p.control(ctx, control{
		Subtype:            "initialize",
		AppendSystemPrompt: setup.Briefing,
		Hooks:              map[string][]hook{beforeTool: {{[]string{"wegate"}, hookSeconds}}},
	}, &loaded)
	if err != nil {
		return err
	}
	p.skills = map[string]bool{}
	for _, c := range loaded.Commands {
		p.skills[c.Name] = !c.Builtin
	}
	for _, m := range loaded.Models {
		p.models = append(p.models, agent.Model{ID: m.Value, Name: m.DisplayName, Default: m.Value == "default"})
	}
	if len(setup.MCP) == 0 {
		return nil
	}
	servers := map[string]mcpServer{}
	for _, m := range setup.MCP {
		server := mcpServer{Type: "http", URL: m.URL, Headers: m.Headers, AlwaysLoad: true}
		if len(m.Command) > 0 {
			server = mcpServer{Type: "stdio", Command: m.Command[0], Args: m.Command[1:], Env: m.Env, AlwaysLoad: true}
		}
		servers[m.Name] = server
	}
	return p.control(ctx, control{Subtype: "mcp_set_servers", Servers: servers}, nil)
}

func (p *process) setModel(ctx context.Context, model string) error {
	if model == "" || model == p.model {
		return nil
	}
	if err := p.control(ctx, control{Subtype: "set_model", Model: model}, nil); err != nil {
		return err
	}
	p.model = model
	return nil
}

// run sends a message and waits for its result.
func (p *process) run(ctx context.Context, prompt agent.Prompt, content []inputBlock, o agent.Observer) (agent.Outcome, error) {
	m := newUserMessage(content)
	t := &turn{Turn: stdio.NewTurn(ctx, o), id: m.UUID, dir: p.dir, guard: guardFor(prompt), limits: prompt.Limits, put: prompt.Putter(o)}
	p.turn.Store(t)
	defer p.turn.Store(nil)
	p.conn.Send(m)
	t.Go(func(ctx context.Context) {
		prompt.Steering.Forward(ctx, func(words string) bool { return t.steer(p.conn, words) })
	})
	return t.Wait(p.conn, func() {
		p.conn.Send(controlRequest{"control_request", "interrupt-" + t.id, control{Subtype: "interrupt", CancelQueued: true}})
	})
}

func newUserMessage(content []inputBlock) userMessage {
	m := userMessage{Type: "user", UUID: uuid.NewString()}
	m.Message.Role, m.Message.Content = "user", content
	return m
}

func (p *process) handle(line []byte) bool {
	var e event
	if !stdio.Decode(line, &e) || e.Type == "" {
		return false
	}
	t := p.turn.Load()
	switch {
	case e.Type == "control_response":
		p.resolve(e)
	case e.Type == "control_request":
		p.answer(t, e.RequestID, e.Request)
	case e.Type == "result":
		p.finish(t, e)
	case e.Subtype == "compact_boundary", e.Type == "conversation_reset":
		p.compacted.Store(true)
		if t != nil {
			t.Note(func(o *agent.Outcome) { o.Context.Used = e.Compaction.TokensLeft })
		}
	case e.Type == "system" && e.Mode != "":
		p.planning.Store(e.Mode == planMode)
	case t != nil:
		t.follow(e)
	}
	return true
}

func (p *process) resolve(e event) {
	answer := stdio.Answer{Result: e.Response.Response}
	if e.Response.Subtype == "error" {
		answer.Err = fmt.Errorf("claude refused a request, and may need an update: %s", e.Response.Error)
	}
	id, _ := strconv.ParseInt(e.Response.ID, 10, 64)
	p.conn.Resolve(id, answer)
}

func (p *process) finish(t *turn, e event) {
	// Claude has no code for this, only the words.
	if why := strings.Join(e.Errors, "; "); t == nil && strings.Contains(why, "No conversation found") {
		p.conn.Kill(fmt.Errorf("%w: %s", agent.ErrSessionLost, why))
		return
	}
	if e.SessionID != "" {
		p.mu.Lock()
		p.id = e.SessionID
		p.mu.Unlock()
	}
	usage := usageOf(e, p.totalCost)
	p.totalCost = e.TotalCost
	if t != nil {
		t.Spend(usage)
		t.finish(e)
	}
}

// usageOf returns what one result used. The figures by model include subagents
// and compaction, but not every version gives them.
func usageOf(e event, costBefore float64) agent.Usage {
	if e.ModelUsage == nil {
		return agent.Usage{
			InputTokens:  e.Usage.allInput(),
			OutputTokens: e.Usage.Output,
			CostUSD:      max(e.TotalCost-costBefore, 0),
		}
	}
	var u agent.Usage
	for _, m := range e.ModelUsage {
		u.InputTokens += m.Input + m.CacheWrite + m.CacheRead
		u.OutputTokens += m.Output
		u.CostUSD += m.Cost
	}
	return u
}
