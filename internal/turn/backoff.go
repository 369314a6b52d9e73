package turn

import (
	"errors"
	"slices"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
)

// How long an agent that failed goes to the back of its chains.
const (
	restAfterRefusal = 5 * time.Minute
	restAfterFault   = 30 * time.Second
)

// backoff remembers which agents failed lately, so that turns do not each wait
// for them to fail again. An agent whose definition changes is forgotten.
type backoff struct {
	mu   sync.Mutex
	down map[string]outage // by the agent's fingerprint
}

type outage struct {
	until time.Time
	err   error
	told  bool // the owner has been told of it
}

// order returns the chain with resting agents moved behind the others, though
// still ahead of capture, and why they rest.
func (b *backoff) order(cfg *config.Config, names []string, private bool) (chain []string, resting []Failure) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.down) == 0 {
		return names, nil
	}
	var behind []string
	for i, name := range names {
		def := cfg.Agents[name]
		if def.Type == config.Capture {
			return slices.Concat(chain, behind, names[i:]), resting
		}
		if o := b.down[def.Fingerprint()]; time.Now().Before(o.until) {
			behind = append(behind, name)
			resting = append(resting, Failure{Agent: name, Err: o.err, Known: o.told})
			o.told = o.told || private
			b.down[def.Fingerprint()] = o
		} else {
			chain = append(chain, name)
		}
	}
	return append(chain, behind...), resting
}

// mark notes a failure, and reports whether the owner knows of the outage already.
func (b *backoff) mark(def *config.Agent, err error, private bool) (known bool) {
	rest := restAfterFault
	switch class := failure.ClassOf(err); {
	case class == failure.Billing, class == failure.Auth, class == failure.UsageWindow, errors.Is(err, agent.ErrNotFound):
		rest = restAfterRefusal
	case !class.Temporary():
		return false // it may have been this message, not the agent
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.down == nil {
		b.down = map[string]outage{}
	}
	before := b.down[def.Fingerprint()]
	known = before.told && failure.ClassOf(before.err) == failure.ClassOf(err)
	b.down[def.Fingerprint()] = outage{until: time.Now().Add(rest), err: err, told: known || private}
	return known
}

func (b *backoff) clear(def *config.Agent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.down) > 0 {
		delete(b.down, def.Fingerprint())
	}
}

func (b *backoff) reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.down)
}
