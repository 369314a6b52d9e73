package acp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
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
	ctx      context.Context
	stop     context.CancelCauseFunc
	work     sync.WaitGroup // open permission requests, and the watch
	printed  string         // the end of the agent's standard error before the turn

	mu        sync.Mutex // after end, the fields no longer change
	over      bool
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
}

func newTurn(ctx context.Context, c *conn, o agent.Observer) *turn {
	t := &turn{conn: c, observer: o, calls: map[string]*toolCall{}, ended: map[string]bool{}, heard: time.Now()}
	if c.options.Failed != nil {
		t.printed = c.proc.Stderr()
	}
	t.ctx, t.stop = context.WithCancelCause(ctx)
	return t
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
	if strings.HasPrefix(u.SessionUpdate, "agent_") || strings.HasPrefix(u.SessionUpdate, "tool_") {
		t.heard = time.Now()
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
	c := &toolCall{id: id, agentID: u.ToolCallID, place: t.begun, status: agent.Running, startedAt: time.Now()}
	t.calls[c.agentID] = c
	t.paused = true
	return c
}

// reportLocked tells the observer of a call that has changed, and forgets one
// that has ended.
func (t *turn) reportLocked(c *toolCall) {
	l := t.conn.launch
	now := c.describe(l)
	if t.conn.options.ShellReads && now.Kind == agent.Execute {
		if plain := stdio.ShellCall(c.command, absolute(l, c.dir), l.Dir); plain.Kind == agent.Read {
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

// permit puts a request to the observer. ctx ends if the agent withdraws it.
func (t *turn) permit(ctx context.Context, r permissionRequest) permissionResponse {
	c, asked := t.beginPermit(&r.ToolCall)
	if c == nil {
		return cancelled()
	}
	defer t.work.Done()
	waiting, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	// Never allow_always: that would take later calls out of the observer's hands.
	if t.observer.Permit(waiting, asked) && waiting.Err() == nil {
		if response, ok := r.choose(sdk.PermissionOptionKindAllowOnce); ok {
			t.permitted(c)
			return response
		}
	}
	t.deny(c)
	if waiting.Err() != nil {
		return cancelled()
	}
	response, _ := r.choose(sdk.PermissionOptionKindRejectOnce)
	return response
}

// permitted moves a call's start to now, past the wait for permission.
func (t *turn) permitted(c *toolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.startedAt = time.Now()
}

func (t *turn) deny(c *toolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over {
		return
	}
	t.denied = true
	c.status = agent.Denied
	t.reportLocked(c)
}

// beginPermit returns a nil call if the turn takes no more requests.
func (t *turn) beginPermit(u *update) (*toolCall, agent.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over || t.ctx.Err() != nil {
		return nil, agent.ToolCall{}
	}
	if t.conn.options.CallsInProse {
		t.matchLocked(u)
	}
	c := t.mergeLocked(u)
	if c == nil {
		return nil, agent.ToolCall{}
	}
	t.work.Add(1)
	c.asked = true
	asked := c.reported
	// Agents ask mostly about files outside the project, so a request that names
	// none must not pass for a harmless read or edit.
	if (asked.Kind == agent.Read || asked.Kind == agent.Edit) && len(asked.Paths) == 0 && asked.Command == "" {
		asked.Kind, asked.Name = agent.Unknown, cmp.Or(c.title, asked.Name)
	}
	return c, asked
}
