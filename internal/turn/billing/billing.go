// Package billing remembers that a provider is unpaid, and reminds the owner.
package billing

import (
	"errors"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
)

// Outcome is what one turn showed about money.
type Outcome struct {
	// Answered is the agent whose provider answered, if one did.
	Answered string
	// Unpaid lists the agents that failed for lack of money, but only if every
	// agent of the chain except capture failed.
	Unpaid []store.Unpaid
}

// OutcomeOf reads a turn's result.
func OutcomeOf(r turn.Result, answered bool) (o Outcome) {
	if answered {
		o.Answered = r.Agent
	}
	for _, f := range r.Failures {
		if e, ok := errors.AsType[*failure.Error](f.Err); ok && e.Class == failure.Billing && r.Exhausted {
			o.Unpaid = append(o.Unpaid, store.Unpaid{Agent: f.Agent, Provider: e.Provider})
		}
	}
	return o
}

// Ledger is the unpaid agents as they stand after one turn.
type Ledger struct {
	cfg     *config.Config
	unpaid  []store.Unpaid
	cleared []string
	changed bool
}

// Open reads the ledger. An agent that has left the config, or whose key has
// changed, is no longer in it.
func Open(cfg *config.Config, st *store.Store) (*Ledger, error) {
	l := &Ledger{cfg: cfg}
	stored, err := st.Unpaid()
	for _, u := range stored {
		if def := cfg.Agents[u.Agent]; def != nil && def.Fingerprint() == u.Fingerprint && cfg.Uses(u.Agent) {
			l.unpaid = append(l.unpaid, u)
		} else {
			l.clear(u.Agent)
		}
	}
	return l, err
}

// Unpaid lists the agents whose providers are unpaid.
func (l *Ledger) Unpaid() []store.Unpaid { return l.unpaid }

func (l *Ledger) clear(agent string) {
	l.unpaid = slices.DeleteFunc(l.unpaid, func(u store.Unpaid) bool { return u.Agent == agent })
	l.cleared = append(l.cleared, agent)
	l.changed = true
}

// Has reports whether an agent is unpaid.
func (l *Ledger) Has(agent string) bool {
	return slices.ContainsFunc(l.unpaid, func(u store.Unpaid) bool { return u.Agent == agent })
}

// Note takes in a turn's outcome.
func (l *Ledger) Note(o Outcome, now time.Time) {
	if l.Has(o.Answered) {
		l.clear(o.Answered)
	}
	for _, u := range o.Unpaid {
		if def := l.cfg.Agents[u.Agent]; def != nil && !l.Has(u.Agent) {
			u.Since = now
			u.Fingerprint = def.Fingerprint()
			l.unpaid = append(l.unpaid, u)
			l.changed = true
		}
	}
}

// Remind returns the line to add to a real reply to the owner, if one is due,
// and counts it as given.
func (l *Ledger) Remind(now time.Time, inGroup bool) string {
	notice := l.cfg.BillingNotice
	if !notice.Enabled || notice.DMOnly && inGroup {
		return ""
	}
	var names []string
	for i, u := range l.unpaid {
		if l.due(u, now) {
			l.unpaid[i].RemindedAt = now
			l.changed = true
			if u.Provider != "" && !strings.EqualFold(u.Provider, u.Agent) {
				u.Agent += " (" + u.Provider + ")"
			}
			names = append(names, u.Agent)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return l.cfg.Language.Say(sayReminder, strings.Join(names, ", "))
}

func (l *Ledger) due(u store.Unpaid, now time.Time) bool {
	if u.RemindedAt.IsZero() {
		return l.daysBetween(u.Since, now) >= 1
	}
	switch l.cfg.BillingNotice.MaxFrequency {
	case config.Once:
		return false
	case config.Weekly:
		return l.daysBetween(u.RemindedAt, now) >= 7
	}
	return l.daysBetween(u.RemindedAt, now) >= 1
}

// daysBetween counts the midnights between two times, in the configured zone.
func (l *Ledger) daysBetween(from, to time.Time) int {
	date := func(t time.Time) time.Time {
		year, month, day := t.In(l.cfg.Location).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	return int(date(to).Sub(date(from)) / (24 * time.Hour))
}

// Save stores what has changed since Open.
func (l *Ledger) Save(tx *store.Tx) error {
	if !l.changed {
		return nil
	}
	for _, agent := range l.cleared {
		if err := tx.ClearUnpaid(agent); err != nil {
			return err
		}
	}
	for _, u := range l.unpaid {
		if err := tx.SetUnpaid(u); err != nil {
			return err
		}
	}
	return nil
}
