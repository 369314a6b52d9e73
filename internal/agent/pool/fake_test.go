package pool_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/pool"
)

// world is a pool with agents that take a second to open a session and to close,
// store a session at its first turn, and refuse one that is open elsewhere.
type world struct {
	*testing.T
	*pool.Pool

	mu       sync.Mutex
	sticky   bool // an agent lets go of its sessions only when it closes
	stored   map[string]bool
	holders  map[string]*fakeAgent
	running  map[*fakeAgent]bool
	starts   int
	opens    int
	refusals int
}

func test(t *testing.T, o pool.Options, f func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, Pool: pool.New(o), stored: map[string]bool{}, holders: map[string]*fakeAgent{}, running: map[*fakeAgent]bool{}}
		defer func() {
			w.Close()
			if len(w.running) > 0 {
				t.Errorf("%d agents outlived the pool", len(w.running))
			}
		}()
		f(w)
	})
}

// spec describes a session. The agent named "stuck" never opens one.
func (w *world) spec(name, session, resume string) pool.Spec {
	return pool.Spec{Agent: name, Session: session, Setup: agent.Setup{Resume: resume}, New: func() (agent.Agent, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		a := &fakeAgent{w: w, name: name}
		w.running[a] = true
		w.starts++
		return a, nil
	}}
}

func (w *world) acquire(spec pool.Spec) *pool.Lease {
	w.Helper()
	l, err := w.Acquire(w.Context(), spec)
	if err != nil {
		w.Fatal(err)
	}
	return l
}

// turn runs a turn, and returns its lease, released.
func (w *world) turn(spec pool.Spec) *pool.Lease {
	w.Helper()
	l := w.acquire(spec)
	w.finish(l)
	return l
}

func (w *world) finish(l *pool.Lease) {
	w.Helper()
	_, err := l.Session.Ask(w.Context(), agent.Prompt{}, nil)
	if l.Release(err); err != nil {
		w.Fatal(err)
	}
}

func (w *world) with(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

// want checks, once all has settled, what has been started, opened, and left running.
func (w *world) want(starts, opens int, running ...string) {
	w.Helper()
	time.Sleep(5 * time.Second)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	var names []string
	for a := range w.running {
		names = append(names, a.name)
	}
	slices.Sort(names)
	if w.starts != starts || w.opens != opens || !slices.Equal(names, running) {
		w.Errorf("%d starts, %d opens, running %q; want %d, %d, %q", w.starts, w.opens, names, starts, opens, running)
	}
}

type fakeAgent struct {
	w      *world
	name   string
	closed bool
	life   int // goes up when the process dies
}

func (a *fakeAgent) Open(ctx context.Context, setup agent.Setup) (agent.Session, error) {
	ready := time.After(time.Second)
	if a.name == "stuck" {
		ready = nil
	}
	select {
	case <-ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	w, id := a.w, setup.Resume
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case id == "":
		id = fmt.Sprint("s", w.opens)
	case !w.stored[id]:
		return nil, agent.ErrSessionLost
	case w.holders[id] != nil && (!w.sticky || w.holders[id] != a):
		w.refusals++
		return nil, errors.New("the session already has a writer")
	}
	w.opens++
	w.holders[id] = a
	return &fakeSession{a, id, a.life}, nil
}

func (a *fakeAgent) Close() error {
	a.w.with(func() { a.closed = true })
	time.Sleep(time.Second)
	a.w.with(func() {
		delete(a.w.running, a)
		maps.DeleteFunc(a.w.holders, func(_ string, holder *fakeAgent) bool { return holder == a })
	})
	return nil
}

type fakeSession struct {
	a    *fakeAgent
	id   string
	life int
}

func (s *fakeSession) ID() string { return s.id }

func (s *fakeSession) Alive() (alive bool) {
	s.a.w.with(func() { alive = !s.a.closed && s.life == s.a.life })
	return alive
}

func (s *fakeSession) Ask(context.Context, agent.Prompt, agent.Observer) (agent.Outcome, error) {
	if !s.Alive() {
		return agent.Outcome{}, agent.ErrCutOff
	}
	s.a.w.with(func() { s.a.w.stored[s.id] = true })
	return agent.Outcome{}, nil
}

func (s *fakeSession) Close() error {
	s.a.w.with(func() {
		if !s.a.w.sticky {
			delete(s.a.w.holders, s.id)
		}
	})
	return nil
}
