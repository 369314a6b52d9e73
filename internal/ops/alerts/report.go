package alerts

import (
	"maps"
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/store"
)

// report sends what is due, and stores what has changed. Whatever the store
// refuses is tried again the next time.
func (m *Monitor) report() {
	now := time.Now()
	for _, a := range m.takeChanged(now) {
		var err error
		switch {
		case a.isOver(now):
			err = m.opts.Store.Write(func(tx *store.Tx) error { return tx.DeleteAlert(a.Key) })
		case a.isDue(now):
			err = m.send(a, now)
		default:
			err = m.opts.Store.Write(func(tx *store.Tx) error { return tx.SetAlert(a.Alert) })
		}
		if err != nil && m.opts.Store.Fault() == nil { // a fault of the store has been logged already
			m.opts.Log.Error("an alert could not be stored", "alert", a.Key, "error", err)
		}
	}
}

// takeChanged returns a copy of each alert that needs to be sent or stored, and
// forgets those that are over. No lock is then held while the store is waited for.
func (m *Monitor) takeChanged(now time.Time) (changed []alert) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(m.alerts)) {
		a := m.alerts[key]
		if a.unsaved || a.isDue(now) || a.isOver(now) {
			changed = append(changed, *a)
		}
		a.unsaved = false
		if a.isOver(now) {
			delete(m.alerts, key)
		}
	}
	return changed
}

// send reports a fault or its end, and stores that in the same commit.
func (m *Monitor) send(a alert, now time.Time) error {
	rules := m.opts.Rules()
	text, targets := a.ClearText, parseTargets(rules, a.Recipients)
	a.Recipients = nil
	if a.Active {
		text, targets = a.Text, m.targetsFor(rules, a.latest)
		for _, t := range targets {
			a.Recipients = append(a.Recipients, t.String())
		}
	}
	if a.Active && a.Flapping {
		text += "\n\n" + rules.Language.Say(sayFlapping, int(steady.Minutes()))
	}
	a.Reported = a.Active
	a.ReportedAt = now
	if err := m.opts.Send(text, targets, func(tx *store.Tx) error { return tx.SetAlert(a.Alert) }); err != nil {
		return err
	}
	m.opts.Log.Warn("alert", "about", a.Key, "cleared", !a.Active, "recipients", len(targets))

	m.mu.Lock()
	defer m.mu.Unlock()
	current := m.alerts[a.Key]
	current.Reported = a.Reported
	current.ReportedAt = a.ReportedAt
	current.Recipients = a.Recipients
	return nil
}

// parseTargets leaves out those that have left the config.
func parseTargets(rules *access.Rules, texts []string) (targets []config.Target) {
	for _, text := range texts {
		if target, err := rules.ParseTarget(text); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}

// targetsFor returns those of the config's targets that need to hear of a fault,
// and can. For the owner that is the first owner's chat that the fault spares.
func (m *Monitor) targetsFor(rules *access.Rules, f fault) (targets []config.Target) {
	for _, target := range rules.AlertsTo {
		candidates := []config.Target{target}
		if target.Kind == config.ToOwner {
			candidates = nil
			for _, c := range rules.OwnerChats() {
				candidates = append(candidates, config.Target{Kind: config.ToConversation, Conversation: c})
			}
		}
		i := slices.IndexFunc(candidates, func(t config.Target) bool { return !m.isBroken(rules, t, f) })
		if i >= 0 && !isInformed(rules, candidates[i], f) {
			targets = append(targets, candidates[i])
		}
	}
	return targets
}

func (m *Monitor) isBroken(rules *access.Rules, t config.Target, f fault) bool {
	to, err := rules.Address(t) // a notifier has no address, and needs no channel
	return err == nil && f.channel != "" && m.opts.ChannelOf(to) == f.channel
}

func isInformed(rules *access.Rules, t config.Target, f fault) bool {
	to, err := rules.Address(t)
	return slices.ContainsFunc(f.informed, func(informed config.Target) bool {
		at, _ := rules.Address(informed)
		return informed == t || err == nil && at == to
	})
}
