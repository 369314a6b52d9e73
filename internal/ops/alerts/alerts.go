// Package alerts tells whoever runs wegate about its faults: once, with the
// remedy, and once more when the fault has cleared.
package alerts

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
)

// lookEvery is how often the channels, the config and the disk are looked at.
const lookEvery = 2 * time.Second

// Options are the parts that a Monitor works with. Its caller owns them.
type Options struct {
	Rules    func() *access.Rules // those in force now
	Store    *store.Store
	Channels func() []channel.Status
	// ChannelOf names the channel through which a conversation is reached.
	ChannelOf func(chat.Conversation) string
	// FreeSpace returns how many bytes are free on the home's disk.
	FreeSpace func() (uint64, error)
	// Send stores a text for some targets, together with also, and starts sending it.
	Send func(text string, to []config.Target, also func(*store.Tx) error) error
	Log  *slog.Logger
}

// Monitor follows faults. Its methods may be called concurrently.
type Monitor struct {
	opts Options
	wake chan struct{}

	mu          sync.Mutex
	alerts      map[string]*alert
	unconfirmed map[string]int // sends in a row, by channel
}

// New returns a monitor. It reports nothing until it runs.
func New(opts Options) *Monitor {
	return &Monitor{opts: opts, wake: make(chan struct{}, 1), alerts: map[string]*alert{}, unconfirmed: map[string]int{}}
}

// Open takes up the alerts that an earlier process left. It comes before any other call.
func (m *Monitor) Open() error {
	stored, err := m.opts.Store.Alerts()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range stored {
		m.alerts[a.Key] = &alert{Alert: a}
	}
	return err
}

// Run reports faults until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		m.look()
		m.report()
		select {
		case <-ticker.C:
		case <-m.wake:
		case <-ctx.Done():
			m.report() // so that the next start knows what this one saw last
			return
		}
	}
}

// raise notes that a fault is there.
func (m *Monitor) raise(f fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.alerts[f.key] == nil {
		m.alerts[f.key] = &alert{Alert: store.Alert{Key: f.key}}
	}
	if m.alerts[f.key].raise(f, time.Now()) {
		m.wakeUp()
	}
}

// clear notes that some faults are not there.
func (m *Monitor) clear(keys ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range keys {
		if a := m.alerts[key]; a != nil && a.clear(time.Now()) {
			m.wakeUp()
		}
	}
}

// forget ends an alert with no report, since what it was about is gone.
func (m *Monitor) forget(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.alerts[key] = &alert{Alert: store.Alert{Key: key}}
}

func (m *Monitor) wakeUp() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// activeKeys lists the faults that are there, in order.
func (m *Monitor) activeKeys() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.alerts)), func(key string) bool { return !m.alerts[key].Active })
}
