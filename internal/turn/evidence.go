package turn

import (
	"context"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/turn/tools"
)

const (
	// reportDelay is how long before its report an agent's program may have begun a call.
	reportDelay = 250 * time.Millisecond
	// wholePrompt is the one long call of an agent that reports none.
	wholePrompt = "the whole prompt"
)

// evidence tells a turn's Watch when calls that may write begin and end. Each
// report waits until the Watch has looked at the files that the call can reach.
type evidence struct {
	ctx   context.Context // it outlasts the turn, since a stopped turn has a receipt too
	watch *changes.Watch
	// readOnly says that nothing may write, so that only a call which names a file counts.
	readOnly bool
	// allowsCommands says that the project has commands which run, and write, at every level.
	allowsCommands bool
	reserved       bool
	// wroteUnseen says that files changed while an agent ran that reports no calls.
	wroteUnseen bool

	mu      sync.Mutex
	program bool // the agent is another process, whose reports may be late
	inVault bool
	open    map[string]changes.Call // by id
	waiting map[string]bool         // for permission
	settles time.Time
}

// beginPrompt prepares for the calls of one prompt.
func (e *evidence) beginPrompt(b brief) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.program = b.Type != config.Model && b.Type != config.Capture
	e.inVault = b.vault.IsVault
	e.open = map[string]changes.Call{}
	e.waiting = map[string]bool{}
	switch {
	case e.readOnly:
	case !b.ReportsTools():
		e.start(changes.Call{ID: wholePrompt, Anywhere: true, Lingers: true})
	case e.program && !e.reserved:
		e.reserved = true
		e.watch.Reserve(e.ctx)
	}
}

// endPrompt ends the calls whose end was never reported.
func (e *evidence) endPrompt() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for id := range e.open {
		if wrote := e.watch.End(e.ctx, id, true); wrote && id == wholePrompt {
			e.wroteUnseen = true
		}
	}
	clear(e.open)
}

// observe takes one report of a call.
func (e *evidence) observe(c agent.ToolCall) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.readOnly && e.allowsCommands && c.Kind == agent.Execute && c.Status != agent.Denied {
		e.watch.SurveyPower(e.ctx)
	}
	call, writes := e.reach(c)
	if !writes || c.Status == agent.Denied {
		e.cancel(c.ID)
		return
	}
	if e.waiting[c.ID] {
		return
	}
	e.start(call)
	if c.Status == agent.Running {
		return
	}
	delete(e.open, c.ID)
	e.watch.End(e.ctx, c.ID, c.Status == agent.Completed)
	if call.Anywhere && (e.inVault && c.Kind == agent.Execute || strings.Contains(strings.ToLower(c.Command), "obsidian")) {
		e.settles = time.Now().Add(changes.Linger)
	}
}

// reach returns which files a call can write, if any.
func (e *evidence) reach(c agent.ToolCall) (call changes.Call, writes bool) {
	call.ID = c.ID
	if e.program {
		call.Since = time.Now().Add(-reportDelay)
	}
	_, own := tools.Find(c)
	switch {
	case c.Kind == agent.Edit && len(c.Paths) > 0:
		call.Paths = c.Paths
		return call, true
	case own, e.readOnly: // wegate's tools name their files themselves
		return call, false
	case c.Kind == agent.Edit && c.Status == agent.Running: // its paths may yet come
		return call, false
	case c.Kind == agent.Edit && !c.StartedAt.IsZero():
		call.Since = c.StartedAt.Add(-reportDelay)
	}
	call.Anywhere = true
	call.Lingers = true
	return call, c.MayHaveActed()
}

func (e *evidence) start(call changes.Call) {
	if was, open := e.open[call.ID]; open && was.Anywhere != call.Anywhere {
		e.cancel(call.ID)
	}
	e.open[call.ID] = call
	e.watch.Start(e.ctx, call)
}

func (e *evidence) cancel(id string) {
	if _, open := e.open[id]; open {
		delete(e.open, id)
		e.watch.Cancel(e.ctx, id)
	}
}

// permit returns decide's verdict on a call. A call that asks has not run, so
// whatever changes until it is allowed is someone else's doing.
func (e *evidence) permit(c agent.ToolCall, decide func() bool) bool {
	e.mu.Lock()
	call, wasOpen := e.open[c.ID]
	e.cancel(c.ID)
	e.waiting[c.ID] = true
	e.mu.Unlock()

	allowed := decide()

	e.mu.Lock()
	defer e.mu.Unlock()
	if allowed { // a refused call may be reported as failed
		delete(e.waiting, c.ID)
	}
	if allowed && wasOpen {
		call.Since = time.Time{}
		e.start(call)
	}
	return allowed
}

// settlesAt returns when Obsidian will have written what a command asked of it.
func (e *evidence) settlesAt() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.settles
}
