// Package channel keeps a set of channels running, and changes it without
// disturbing those that stay.
package channel

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"wegate/internal/chat"
)

// restartAfter is how long a channel that could not start is left alone.
const restartAfter = 5 * time.Second

// Spec is a channel that should be there.
type Spec struct {
	Name string
	// Settings changes whenever New would make a different channel.
	Settings string
	// New is called only once any earlier channel of this name has stopped.
	New func() (chat.Channel, error)
	// SendOnly leaves the channel's Run uncalled.
	SendOnly bool
}

// Status is one channel's condition.
type Status struct {
	Name string `json:"name"`
	chat.Health
}

// Manager holds the channels. Set its fields before the first Apply.
type Manager struct {
	Inbox func(channel string) chat.Inbox
	Log   *slog.Logger

	applying sync.Mutex
	mu       sync.RWMutex
	lines    []*line
}

type line struct {
	Spec
	channel chat.Channel // nil if New failed
	stop    func()
	fault   error // why it is not running; guarded by Board.mu
}

// Apply makes the board hold exactly these channels. Apply(nil) stops them all.
func (b *Manager) Apply(specs []Spec) {
	b.applying.Lock()
	defer b.applying.Unlock()
	kept := map[string]*line{}
	var stopping sync.WaitGroup
	for _, l := range b.lines {
		if slices.ContainsFunc(specs, func(s Spec) bool { return s.Name == l.Name && s.Settings == l.Settings }) {
			kept[l.Name] = l
		} else {
			stopping.Go(l.stop)
		}
	}
	stopping.Wait()

	lines := make([]*line, len(specs))
	for i, spec := range specs {
		if lines[i] = kept[spec.Name]; lines[i] == nil {
			lines[i] = &line{Spec: spec, stop: func() {}}
			lines[i].channel, lines[i].fault = spec.New()
		}
	}
	b.mu.Lock()
	b.lines = lines
	b.mu.Unlock()
	for _, l := range lines { // only now, so that what they receive finds them on the board
		switch {
		case kept[l.Name] != nil:
		case l.fault != nil:
			b.Log.Error("a channel cannot be used", "channel", l.Name, "error", l.fault)
		case !l.SendOnly:
			b.start(l)
		}
	}
}

func (b *Manager) start(l *line) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	l.stop = func() { cancel(); <-done }
	go func() {
		defer close(done)
		for logged := ""; ctx.Err() == nil; {
			err := l.channel.Run(ctx, b.Inbox(l.Name))
			if err != nil && err.Error() != logged {
				logged = err.Error()
				b.Log.Error("a channel cannot start, and will be tried again", "channel", l.Name, "error", err)
			}
			b.setFault(l, err)
			select {
			case <-time.After(restartAfter):
				b.setFault(l, nil)
			case <-ctx.Done():
			}
		}
	}()
}

func (b *Manager) setFault(l *line, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l.fault = err
}

// Channel returns the channel with a name, or nil.
func (b *Manager) Channel(name string) chat.Channel {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, l := range b.lines {
		if l.Name == name {
			return l.channel
		}
	}
	return nil
}

// Statuses returns the condition of every channel.
func (b *Manager) Statuses() (list []Status) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, l := range b.lines {
		if l.fault != nil {
			list = append(list, Status{l.Name, chat.Health{State: chat.Failing, Detail: l.fault.Error()}})
		} else {
			list = append(list, Status{l.Name, l.channel.Health()})
		}
	}
	return list
}
