package acp

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
)

const (
	maxAnswer  = 8 << 20 // bytes in one turn
	maxCalls   = 10_000  // tool calls in one turn
	maxMessage = 4 << 10 // bytes kept of the last message, in case it is an error
)

// turn stands between the agent and the Observer of one Ask.
type turn struct {
	conn     *conn
	observer agent.Observer
	put      agent.Put
	attended bool // a person can answer put
	steering agent.Steering
	ctx      context.Context
	stop     context.CancelCauseFunc
	work     sync.WaitGroup // open permission requests, and the watch
	underway chan struct{}  // closed when the agent first says or does something
	printed  string         // the end of the agent's standard error before the turn

	mu        sync.Mutex // after end, the fields no longer change
	over      bool
	active    bool      // underway is closed
	heard     time.Time // when the agent last said or did something
	said      int       // bytes of answer
	message   []byte    // the start of the last message
	messageID string
	paused    bool // a tool call has come since the last text
	faulty    bool // the agent has flagged the reply as an error
	denied    bool
	calls     map[string]*toolCall // those that run, by the agent's id
	ended     map[string]bool      // the agent's ids of the others
	begun     int                  // calls
	usage     agent.Usage
	context   agent.ContextUse
}

func newTurn(ctx context.Context, c *conn, p agent.Prompt, o agent.Observer) *turn {
	t := &turn{
		conn: c, observer: o, put: p.Putter(o), attended: p.Consult != nil, steering: p.Steering,
		calls: map[string]*toolCall{}, ended: map[string]bool{}, heard: time.Now(), underway: make(chan struct{}),
	}
	if c.options.Failed != nil {
		t.printed = c.proc.Stderr()
	}
	t.ctx, t.stop = context.WithCancelCause(ctx)
	return t
}

// enter counts in work that end waits for. It reports false if the turn is ending.
func (t *turn) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := !t.over && t.ctx.Err() == nil
	if open {
		t.work.Add(1)
	}
	return open
}

// end returns once nothing more can reach the observer.
func (t *turn) end() {
	t.mu.Lock()
	t.over = true
	for _, c := range t.calls {
		c.reported.OutputUnknown = true // the agent has not reported its end
		t.observer.Tool(c.reported)
	}
	t.mu.Unlock()
	t.stop(nil)
	t.work.Wait()
}

func (t *turn) update(u *update, spent float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over {
		return
	}
	t.usage.CostUSD += spent
	t.usage.InputTokens += u.Meta.Usage.InputTokens
	t.usage.OutputTokens += u.Meta.Usage.OutputTokens
	if used := u.Meta.Usage; used.InputTokens > 0 && u.Meta.ParentToolCallID == "" {
		t.context.Used = used.InputTokens + used.OutputTokens
	}
	if strings.HasPrefix(u.SessionUpdate, "agent_") || strings.HasPrefix(u.SessionUpdate, "tool_") {
		t.heard = time.Now()
		if !t.active {
			t.active = true
			close(t.underway)
		}
	}
	switch u.SessionUpdate {
	case "agent_message_chunk":
		if u.Meta.ParentToolCallID == "" {
			t.sayLocked(u.text(), u.MessageID)
		}
	case "agent_thought_chunk":
		if giveUp := t.conn.options.GiveUp; giveUp != nil {
			if err := giveUp(u.text()); err != nil {
				t.stop(err)
			}
		}
	case "tool_call", "tool_call_update":
		t.mergeLocked(u)
	case "usage_update":
		t.context = agent.ContextUse{Used: u.Used, Size: u.Size}
	case "session_info_update":
		t.faulty = t.faulty || u.Meta.Codex.ThreadStatus.Type == "systemError"
	}
}

// sayLocked adds to the answer. Agents put nothing between two messages, so a
// tool call or a new message id starts a new paragraph.
func (t *turn) sayLocked(text, messageID string) {
	if text == "" {
		return
	}
	if t.said+len(text) > maxAnswer {
		t.stop(fmt.Errorf("%w: its answer ran past %d MiB", agent.ErrCrashed, maxAnswer>>20))
		return
	}
	if t.said > 0 && (t.paused || messageID != "" && t.messageID != "" && messageID != t.messageID) {
		t.message = t.message[:0]
		text = "\n\n" + strings.TrimLeft(text, "\n")
	}
	t.said += len(text)
	t.paused, t.messageID = false, messageID
	t.message = append(t.message, text[:min(len(text), maxMessage-len(t.message))]...)
	t.observer.Text(text)
}

// mergeLocked adds u to what is known of its call. It returns nil if that has
// ended, and past maxCalls.
func (t *turn) mergeLocked(u *update) *toolCall {
	c := t.calls[u.ToolCallID]
	if c == nil {
		c = t.beginLocked(u)
	}
	if c == nil {
		return nil
	}
	c.merge(u)
	if t.conn.options.CallsInProse {
		c.readProse(u)
	}
	t.reportLocked(c)
	return c
}

func (t *turn) beginLocked(u *update) *toolCall {
	id := u.ToolCallID
	if t.ended[id] {
		if u.SessionUpdate == "tool_call_update" {
			return nil // as when the agent goes on to call a denied call failed
		}
		// An id may be used again, and a new call must not be judged by an old one.
		id = fmt.Sprintf("%s#%d", id, t.begun)
	}
	t.begun++
	if t.begun > maxCalls {
		t.stop(agent.ErrTooManySteps)
		return nil
	}
	c := &toolCall{id: id, agentID: u.ToolCallID, place: t.begun, shell: t.conn.options.Shell, status: agent.Running, startedAt: time.Now()}
	t.calls[c.agentID] = c
	t.paused = true
	return c
}

// reportLocked tells the observer of a call that has changed, and forgets one
// that has ended.
func (t *turn) reportLocked(c *toolCall) {
	l := t.conn.launch
	now := c.describe(l)
	now.DirUnknown = now.Kind == agent.Execute && (t.conn.options.CallsInProse || c.command == "" && !c.inOwnFolder)
	if t.conn.options.ShellReads && now.Kind == agent.Execute {
		if plain := permission.ShellCall(c.shell, c.command, absolute(l, c.dir), l.Dir); plain.Kind == agent.Read {
			now.Kind, now.Paths = agent.Read, plain.Paths
		}
	}
	if c.status != agent.Running {
		c.addResult(&now)
		delete(t.calls, c.agentID)
		t.ended[c.agentID] = true
	}
	if !sameCall(now, c.reported) {
		c.reported = now
		t.observer.Tool(now)
	}
}
