package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"

	"wegate/internal/chat"
	"wegate/internal/store"
)

// Why a turn's context ended.
var (
	errStopped = errors.New("stopped by the user")
	errPaused  = errors.New("wegate is shutting down")
)

// running knows the turns in progress, and holds them to max_turns.
type running struct {
	limit func() int

	mu     sync.Mutex
	seats  []*seat // oldest first
	closed bool
	// stops remembers a /stop that came before the turn it was meant for began.
	stops map[chat.Conversation]stopOrder
}

// seat is one turn's place among them.
type seat struct {
	first    store.Message
	cancel   context.CancelCauseFunc
	admitted chan struct{} // closed when it may run
	waits    bool          // for admission
	runs     bool
	left     chan struct{}
}

// stopOrder stops turns on messages from before a /stop.
type stopOrder struct {
	before int64
	only   chat.Conversation // a guest stops only their own; zero for the owner
}

func (o stopOrder) covers(m store.Message) bool {
	return m.Row < o.before && (o.only == chat.Conversation{} || o.only == m.Sender)
}

func newRunning(limit func() int) *running {
	return &running{limit: limit, stops: map[chat.Conversation]stopOrder{}}
}

// enter registers the turn that begins with a message. Its context ends, with a
// cause, on /stop and at shutdown.
func (r *running) enter(first store.Message) (context.Context, *seat) {
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &seat{first: first, cancel: cancel, admitted: make(chan struct{}), left: make(chan struct{})}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats = append(r.seats, s)
	if r.closed {
		cancel(errPaused)
	} else if r.stops[first.Conversation].covers(first) {
		cancel(errStopped)
	}
	return ctx, s
}

// admit waits until fewer than max_turns turns run.
func (r *running) admit(ctx context.Context, s *seat) error {
	r.mu.Lock()
	s.waits = true
	r.admitLocked()
	r.mu.Unlock()
	select {
	case <-s.admitted:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (r *running) admitLocked() {
	free := r.limit()
	for _, s := range r.seats {
		if s.runs {
			free--
		}
	}
	for _, s := range r.seats {
		if s.waits && free > 0 {
			s.waits, s.runs, free = false, true, free-1
			close(s.admitted)
		}
	}
}

// yield lets another turn run while this one's result is being stored.
func (r *running) yield(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.waits, s.runs = false, false
	r.admitLocked()
}

func (r *running) leave(s *seat) {
	r.yield(s)
	s.cancel(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
	close(s.left)
}

// stop cancels c's turns that the order covers, and returns their first
// messages. If there are none, it holds for turns that are about to begin.
func (r *running) stop(c chat.Conversation, order stopOrder) (stopped []store.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.seats {
		if s.first.Conversation == c && order.covers(s.first) {
			s.cancel(errStopped)
			stopped = append(stopped, s.first)
		}
	}
	if len(stopped) == 0 {
		r.stops[c] = order
	}
	return stopped
}

// stopLatest cancels the turn on the newest message that fits, and waits until
// it is stored, which is within agent.CancelGrace. It returns that message.
func (r *running) stopLatest(fits func(store.Message) bool) (store.Message, bool) {
	var latest *seat
	r.mu.Lock()
	for _, s := range r.seats {
		if fits(s.first) && (latest == nil || s.first.Row > latest.first.Row) {
			latest = s
		}
	}
	r.mu.Unlock()
	if latest == nil {
		return store.Message{}, false
	}
	latest.cancel(errStopped)
	<-latest.left
	return latest.first, true
}

// stopTurnOn stops the turn that begins with a message, unless it is in project.
func (r *running) stopTurnOn(row int64, project string) {
	r.stopLatest(func(m store.Message) bool { return m.Row == row && m.Plan.Project != project })
}

// close pauses every turn that has not begun to run, now and from now on.
func (r *running) close() { r.pause(false) }

// pauseAll pauses those that run, too.
func (r *running) pauseAll() { r.pause(true) }

func (r *running) pause(all bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	for _, s := range r.seats {
		if all || !s.runs {
			s.cancel(errPaused)
		}
	}
}
