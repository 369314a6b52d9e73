package stdio

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
)

// Turn stands between a program's output and the Observer of one Ask. Once Wait
// has returned, nothing more passes.
type Turn struct {
	asked    context.Context // Ask's own
	ctx      context.Context // also ends when the turn does
	stop     context.CancelCauseFunc
	observer agent.Observer
	ended    chan error
	work     sync.WaitGroup

	mu      sync.Mutex
	over    bool
	spoke   bool                      // since the last new call
	calls   map[string]agent.ToolCall // those that have ended keep only their ID and Status
	outcome agent.Outcome
}

// NewTurn begins a turn. The caller must call Wait.
func NewTurn(ctx context.Context, o agent.Observer) *Turn {
	t := &Turn{asked: ctx, observer: o, ended: make(chan error, 1), calls: map[string]agent.ToolCall{}}
	t.ctx, t.stop = context.WithCancelCause(ctx)
	return t
}

// Say adds one whole message to the answer. It parts messages that follow each
// other directly; the Observer sees for itself where a call came between.
func (t *Turn) Say(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over || strings.TrimSpace(text) == "" {
		return
	}
	if t.spoke {
		text = "\n\n" + text
	}
	t.spoke = true
	t.observer.Text(text)
}

// Tool reports a call, with the time of its first report as its start. One that
// was denied stays denied, although programs go on to report it as failed.
func (t *Turn) Tool(c agent.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before, known := t.calls[c.ID]
	if t.over || before.Status == agent.Denied {
		return
	}
	if !known {
		t.spoke = false
	}
	c.StartedAt = cmp.Or(before.StartedAt, c.EndedAt, time.Now())
	t.calls[c.ID] = c
	if c.Status != agent.Running {
		t.calls[c.ID] = agent.ToolCall{ID: c.ID, Status: c.Status}
	}
	t.observer.Tool(c)
}

// permitted moves a call's start to now, past the wait for permission.
func (t *Turn) permitted(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.calls[id]; c.Status == agent.Running {
		c.StartedAt = time.Now()
		t.calls[id] = c
	}
}

// Call returns what is known of a call.
func (t *Turn) Call(id string) (agent.ToolCall, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, ok := t.calls[id]
	return c, ok
}

// Permit asks the Observer about a call in the background, and hands the
// verdict to answer. A turn that is over or being cancelled permits nothing.
func (t *Turn) Permit(c agent.ToolCall, answer func(allowed bool)) {
	t.Tool(c)
	started := t.Go(func(ctx context.Context) {
		allowed := ctx.Err() == nil && t.observer.Permit(ctx, c) && ctx.Err() == nil
		if allowed {
			t.permitted(c.ID)
		} else {
			c.End(agent.Denied, "")
			t.Tool(c)
		}
		answer(allowed)
	})
	if !started {
		answer(false)
	}
}

// Spend adds to the turn's usage.
func (t *Turn) Spend(u agent.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcome.Usage.Add(u)
}

// Note changes what the turn's outcome says.
func (t *Turn) Note(change func(*agent.Outcome)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.outcome)
}

// Go runs f in the background, with a context that ends with the turn. It reports
// false if the turn is over.
func (t *Turn) Go(f func(context.Context)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.over {
		t.work.Go(func() { f(t.ctx) })
	}
	return !t.over
}

// End says that the program has finished the turn, with err if it failed.
func (t *Turn) End(err error) {
	select {
	case t.ended <- err:
	default:
	}
}

// GiveUp cancels the turn, which then fails with err.
func (t *Turn) GiveUp(err error) { t.stop(err) }

// Wait waits for the turn to end. To cancel it, Wait calls interrupt, which
// must not block, and kills a program that has not obeyed after CancelGrace.
func (t *Turn) Wait(c *Conn, interrupt func()) (agent.Outcome, error) {
	var err error
	select {
	case err = <-t.ended:
	case <-c.done:
		select {
		case err = <-t.ended:
		default:
			err = c.Err()
		}
	case <-t.ctx.Done():
		err = cmp.Or(t.asked.Err(), context.Cause(t.ctx))
		interrupt()
		t.awaitInterrupt(c)
	}
	t.mu.Lock()
	t.over = true
	for _, call := range t.calls {
		if call.Status == agent.Running {
			call.OutputUnknown = true
			t.observer.Tool(call)
		}
	}
	outcome := t.outcome
	t.mu.Unlock()
	t.stop(nil)
	t.work.Wait()
	return outcome, err
}

func (t *Turn) awaitInterrupt(c *Conn) {
	grace := time.NewTimer(agent.CancelGrace)
	defer grace.Stop()
	select {
	case <-t.ended: // an interrupted turn fails with the reason for the interrupt
	case <-c.done:
	case <-grace.C:
		c.Kill(agent.ErrCutOff)
	}
}
