package store

import (
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
)

// Commit runs fn in a transaction, and returns once that is synced to disk, so
// that it survives a power cut.
//
// Writes happen in the order in which they were asked for, and those that wait
// together share one transaction. fn may be run twice, so it must have no effect
// that cannot be repeated, and it must not wait for another write. If it panics,
// the error wraps ErrPanicked, and no other write is affected.
func (s *Store) Commit(fn func(*Tx) error) error { return <-s.writer.add(fn, true) }

// Write is Commit without the wait for the disk. It survives a crash of
// wegate, but after a power cut the writes since the last Commit may be gone.
func (s *Store) Write(fn func(*Tx) error) error { return <-s.writer.add(fn, false) }

// WriteLater is Write without any wait, for what is only worth trying.
func (s *Store) WriteLater(fn func(*Tx) error) { s.writer.add(fn, false) }

// Fault returns what has failed the store since its last Commit, such as a full
// disk. Damage, once met, is reported until the store is closed.
func (s *Store) Fault() error {
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	return s.writer.fault
}

type write struct {
	fn     func(*Tx) error
	synced bool
	done   chan error
}

// writer owns the one connection that writes.
type writer struct {
	conn    *sql.Conn
	tx      Tx
	level   string // the connection's current "synchronous" setting
	stopped chan struct{}

	mu      sync.Mutex
	arrived sync.Cond
	queue   []write
	closed  bool
	fault   error
}

func startWriter(conn *sql.Conn) *writer {
	w := &writer{conn: conn, stopped: make(chan struct{})}
	w.tx = Tx{&queries{db: conn, stopsAtError: true}}
	w.arrived.L = &w.mu
	go w.run()
	return w
}

func (w *writer) add(fn func(*Tx) error, synced bool) <-chan error {
	done := make(chan error, 1)
	if w == nil {
		done <- errClosed
		return done
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		done <- errClosed
		return done
	}
	w.queue = append(w.queue, write{fn, synced, done})
	w.arrived.Signal()
	return done
}

func (w *writer) close() error {
	w.mu.Lock()
	again := w.closed
	w.closed = true
	w.arrived.Signal()
	w.mu.Unlock()
	if again {
		return nil
	}
	<-w.stopped
	w.tx.closeStatements()
	return w.conn.Close()
}

func (w *writer) run() {
	defer close(w.stopped)
	for group := w.take(); len(group) > 0; group = w.take() {
		err := w.transact(group)
		for i, each := range group {
			if err != nil && len(group) > 1 {
				each.done <- w.transact(group[i : i+1]) // one bad write must not fail the rest
			} else {
				each.done <- err
			}
		}
	}
}

// take waits for writes, and returns all that are queued. It returns none once
// the writer is closed and drained.
func (w *writer) take() []write {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) == 0 && !w.closed {
		w.arrived.Wait()
	}
	group := w.queue
	w.queue = nil
	return group
}

// transact stores all of a group's writes, or none.
func (w *writer) transact(group []write) error {
	synced := slices.ContainsFunc(group, func(each write) bool { return each.synced })
	err := w.attempt(group, synced)
	if err != nil {
		w.tx.firstError = nil
		_ = w.tx.exec("ROLLBACK") // fails if SQLite has already rolled back
		w.tx.firstError = nil
	}
	// Only a synced success clears a fault: a small write may fit where a batch does not.
	if isFault(err) || err == nil && synced {
		w.setFault(err)
	}
	return err
}

func (w *writer) attempt(group []write, synced bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanicked, cause, debug.Stack())
		}
	}()
	if err := w.setSynced(synced); err != nil {
		return withRemedy(err)
	}
	if err := w.tx.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	for _, each := range group {
		if err := each.fn(&w.tx); err != nil {
			return err
		}
	}
	return w.tx.exec("COMMIT")
}

func (w *writer) setSynced(synced bool) error {
	level := "NORMAL"
	if synced {
		level = "FULL"
	}
	if level == w.level {
		return nil
	}
	// This pragma acts when it is compiled, so it cannot be kept prepared.
	if _, err := w.conn.ExecContext(background, "PRAGMA synchronous = "+level); err != nil {
		return err
	}
	w.level = level
	return nil
}

func (w *writer) setFault(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !errors.Is(w.fault, ErrDamaged) {
		w.fault = err
	}
}
