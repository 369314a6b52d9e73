package turn

import (
	"context"
	"errors"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/turn/check"
	"wegate/internal/turn/tools"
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

// tryChain tries the agents in turn until one answers.
func (t *turn) tryChain(ctx context.Context) error {
	chain, skipped := t.backoff.order(t.req.Config, t.req.Agents, t.req.Private)
	if last := len(chain) - 1; last > 0 && t.req.Level == agent.ReadOnly && t.req.Config.Agents[chain[last]].Type == config.Capture {
		chain = chain[:last] // it could keep nothing, and would only hide the cause
	}
	var withheld *check.Refusal // the latest
	for i, name := range chain {
		def := t.req.Config.Agents[name]
		if withheld != nil && def.Type == config.Capture { // it cannot answer a question
			break
		}
		t.result.Exhausted = i > 0 && def.Type == config.Capture
		err := t.answer(ctx, name)
		refusal, refused := errors.AsType[*check.Refusal](err)
		switch {
		case err == nil:
			t.backoff.clear(def)
			t.noteSkipped(skipped, name)
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case refused && refusal.TryNext && i < len(chain)-1 && !t.wrote(ctx):
			withheld = refusal
			t.result.Withheld = append(t.result.Withheld, name)
			t.req.PriorAttempt = &Attempt{Withheld: true, Calls: t.interruptedAttempt().Calls}
			continue
		case refused:
			return err
		}
		failed := Failure{Agent: name, Err: err, Known: t.backoff.mark(def, err, t.req.Private)}
		t.result.Failures = append(t.result.Failures, failed)
		if i < len(chain)-1 && t.acted() {
			// The next agent would do it all again. That is for the user to decide.
			return failed
		}
	}
	if withheld != nil {
		return withheld
	}
	t.result.Exhausted = true
	return leading(t.result.Failures)
}

// wrote reports whether the turn has written files or used an own tool that
// writes, which the next agent would do again.
func (t *turn) wrote(ctx context.Context) bool {
	return t.changed(ctx) || slices.ContainsFunc(t.result.Calls, func(c agent.ToolCall) bool {
		tool, own := tools.Find(c)
		return c.Status != agent.Denied && (c.Kind == agent.Edit || own && tool.Writes)
	})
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
