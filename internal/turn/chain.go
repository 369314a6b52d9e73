package turn

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
)

// Failure is one agent's reason for not answering.
type Failure struct {
	Agent string
	Err   error
	// Known says that the owner has been told of this outage before.
	Known bool
}

func (f Failure) Error() string { return f.Agent + ": " + f.Err.Error() }
func (f Failure) Unwrap() error { return f.Err }

// chain tries the agents in turn until one answers.
func (t *turn) chain(ctx context.Context) error {
	chain, skipped := t.health.order(t.req.Config, t.req.Agents, t.req.Private)
	if last := len(chain) - 1; last > 0 && t.req.Level == agent.ReadOnly && t.req.Config.Agents[chain[last]].Type == config.Capture {
		chain = chain[:last] // it could keep nothing, and would only hide the cause
	}
	for i, name := range chain {
		def := t.req.Config.Agents[name]
		t.result.Exhausted = i > 0 && def.Type == config.Capture
		err := t.answer(ctx, name)
		switch {
		case err == nil:
			t.health.clear(def)
			t.noteSkipped(skipped, name)
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrNoData):
			return err
		}
		failed := Failure{Agent: name, Err: err, Known: t.health.mark(def, err, t.req.Private)}
		t.result.Failures = append(t.result.Failures, failed)
		if i < len(chain)-1 && t.acted(ctx) {
			// The next agent would do it all again. That is for the user to decide.
			return failed
		}
	}
	t.result.Exhausted = true
	return leading(t.result.Failures)
}

// noteSkipped adds the last failures of agents that stand before the one that
// answered, but were passed over.
func (t *turn) noteSkipped(skipped []Failure, answered string) {
	ahead := t.req.Agents[:slices.Index(t.req.Agents, answered)]
	for _, f := range skipped {
		tried := slices.ContainsFunc(t.result.Failures, func(g Failure) bool { return g.Agent == f.Agent })
		if !tried && slices.Contains(ahead, f.Agent) {
			t.result.Failures = append(t.result.Failures, f)
		}
	}
}

// acted reports whether the turn may have had effects that must not be repeated.
func (t *turn) acted(ctx context.Context) bool {
	return slices.ContainsFunc(t.result.Calls, agent.ToolCall.MayHaveActed) || t.result.Unobserved && t.changed(ctx)
}

// leading returns the failure that the user can best act on.
func leading(failures []Failure) Failure {
	return slices.MinFunc(failures, func(a, b Failure) int { return urgency(a) - urgency(b) })
}

func urgency(f Failure) int {
	order := []failure.Class{failure.Billing, failure.Auth, failure.UsageWindow, failure.ContextLength}
	if i := slices.Index(order, failure.ClassOf(f.Err)); i >= 0 {
		return i
	}
	if errors.Is(f.Err, agent.ErrNotFound) {
		return len(order)
	}
	return len(order) + 1
}

// How long an agent that failed goes to the back of its chains.
const (
	restAfterRefusal = 5 * time.Minute
	restAfterFault   = 30 * time.Second
)

// health remembers which agents failed lately, so that turns do not each wait
// for them to fail again. An agent whose definition changes is forgotten.
type health struct {
	mu   sync.Mutex
	down map[string]outage // by the agent's fingerprint
}

type outage struct {
	until time.Time
	err   error
	told  bool // a turn of the owner's has met it
}

// order returns the chain with resting agents moved behind the others, though
// still ahead of capture, and why they rest.
func (h *health) order(cfg *config.Config, names []string, private bool) (chain []string, resting []Failure) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.down) == 0 {
		return names, nil
	}
	var behind []string
	for i, name := range names {
		def := cfg.Agents[name]
		if def.Type == config.Capture {
			return slices.Concat(chain, behind, names[i:]), resting
		}
		if o := h.down[def.Fingerprint()]; time.Now().Before(o.until) {
			behind, resting = append(behind, name), append(resting, Failure{name, o.err, o.told})
			o.told = o.told || private
			h.down[def.Fingerprint()] = o
		} else {
			chain = append(chain, name)
		}
	}
	return append(chain, behind...), resting
}

// mark notes a failure, and reports whether the owner knows of the outage already.
func (h *health) mark(def *config.Agent, err error, private bool) (known bool) {
	rest := restAfterFault
	switch class := failure.ClassOf(err); {
	case class == failure.Billing, class == failure.Auth, class == failure.UsageWindow, errors.Is(err, agent.ErrNotFound):
		rest = restAfterRefusal
	case !class.Temporary():
		return false // it may have been this message, not the agent
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down == nil {
		h.down = map[string]outage{}
	}
	before := h.down[def.Fingerprint()]
	known = before.told && failure.ClassOf(before.err) == failure.ClassOf(err)
	h.down[def.Fingerprint()] = outage{time.Now().Add(rest), err, known || private}
	return known
}

func (h *health) clear(def *config.Agent) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.down) > 0 {
		delete(h.down, def.Fingerprint())
	}
}

func (h *health) reset() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.down)
}
