// Package channel keeps the configured channels running, and says what each
// kind of channel allows. Its subpackages are the channels.
package channel

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

// restartAfter is how long a channel that could not start is left alone.
const restartAfter = 5 * time.Second

// Status is one channel's condition.
type Status struct {
	Name string `json:"name"`
	chat.Health
}

// Manager holds a set of channels, and changes it without disturbing those that
// stay. Set Inbox and Log before the first Apply.
type Manager struct {
	Inbox func(channel string) chat.Inbox
	Log   *slog.Logger
	// Listeners are shared by the channels that take callbacks.
	Listeners Listeners

	applying sync.Mutex
	mu       sync.RWMutex
	entries  []*entry
}

type entry struct {
	spec    Spec
	channel chat.Channel // nil if New failed
	stop    func()
	fault   error // why it is not running; guarded by Manager.mu
}

// Apply makes the manager hold exactly these channels. Apply(nil) stops them all.
func (m *Manager) Apply(specs []Spec) {
	m.applying.Lock()
	defer m.applying.Unlock()
	kept := m.stopOthers(specs)

	var entries, added []*entry
	for _, spec := range specs {
		e := kept[spec.Name]
		if e == nil {
			e = &entry{spec: spec, stop: func() {}}
			if made, err := spec.New(); err != nil {
				e.fault = err
			} else {
				e.channel = made
			}
			added = append(added, e)
		}
		entries = append(entries, e)
	}
	m.mu.Lock()
	m.entries = entries
	m.mu.Unlock()

	// They start only now, so that the answer to a first message finds its channel.
	for _, e := range added {
		switch {
		case e.fault != nil:
			m.Log.Error("a channel cannot be used", "channel", e.spec.Name, "error", e.fault)
		case !e.spec.SendOnly:
			m.start(e)
		}
	}
}

// stopOthers stops the channels that specs lack or change, and returns the rest by name.
func (m *Manager) stopOthers(specs []Spec) map[string]*entry {
	kept := map[string]*entry{}
	var stopping sync.WaitGroup
	for _, e := range m.entries {
		same := func(s Spec) bool { return s.Name == e.spec.Name && s.Settings == e.spec.Settings }
		if slices.ContainsFunc(specs, same) {
			kept[e.spec.Name] = e
		} else {
			stopping.Go(e.stop)
		}
	}
	stopping.Wait()
	return kept
}

func (m *Manager) start(e *entry) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { m.keepRunning(ctx, e) })
	e.stop = func() {
		cancel()
		running.Wait()
	}
}

func (m *Manager) keepRunning(ctx context.Context, e *entry) {
	var logged string
	for ctx.Err() == nil {
		err := e.channel.Run(ctx, m.Inbox(e.spec.Name))
		if err != nil && err.Error() != logged {
			logged = err.Error()
			m.Log.Error("a channel cannot start, and will be tried again", "channel", e.spec.Name, "error", err)
		}
		m.setFault(e, err)
		select {
		case <-time.After(restartAfter):
			m.setFault(e, nil)
		case <-ctx.Done():
		}
	}
}

func (m *Manager) setFault(e *entry, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e.fault = err
}

// Channel returns the channel with a name, or nil.
func (m *Manager) Channel(name string) chat.Channel {
	return m.find(func(s *Spec) bool { return s.Name == name })
}

// For returns the channel through which c is reached, or nil. heardOn names the
// channel on which c last wrote, if it has written.
func (m *Manager) For(c chat.Conversation, heardOn string) chat.Channel {
	if own := m.find(func(s *Spec) bool { return s.User == c }); own != nil {
		return own
	}
	return m.Channel(cmp.Or(heardOn, defaultName(c)))
}

func (m *Manager) find(match func(*Spec) bool) chat.Channel {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, e := range m.entries {
		if match(&e.spec) {
			return e.channel
		}
	}
	return nil
}

// Statuses returns the condition of every channel.
func (m *Manager) Statuses() (list []Status) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, e := range m.entries {
		if e.fault != nil {
			list = append(list, Status{e.spec.Name, chat.HealthOf(chat.Failing, i18n.Cause(e.fault))})
		} else {
			list = append(list, Status{e.spec.Name, e.channel.Health()})
		}
	}
	return list
}
