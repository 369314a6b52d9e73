package store

import (
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"wegate/internal/chat"
)

// Commit runs fn in a transaction, and returns once that is synced to disk, so
// that it survives a power cut.
//
// One goroutine's writes happen in order, and writes that wait together share
// one transaction. fn may be run twice, so it must have no effect that cannot
// be repeated, and it must not wait for another write.
func (s *Store) Commit(fn func(*Tx) error) error { return <-s.writer.add(fn, true) }

// Write is Commit without the wait for the disk. It survives a crash of
// wegate, but after a power cut the writes since the last Commit may be gone.
func (s *Store) Write(fn func(*Tx) error) error { return <-s.writer.add(fn, false) }

// WriteLater is Write without any wait, for what is only worth trying.
func (s *Store) WriteLater(fn func(*Tx) error) { s.writer.add(fn, false) }

// Fault returns what has failed the store since its last Commit, such as a full disk.
func (s *Store) Fault() error {
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	return s.writer.fault
}

var errClosed = errors.New("the store is not open for writing")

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

	mu        sync.Mutex
	arrived   sync.Cond
	queue     []write
	overtakes int // of the commits that are queued
	closed    bool
	fault     error
}

func startWriter(conn *sql.Conn, m *mirror) *writer {
	w := &writer{conn: conn, stopped: make(chan struct{})}
	w.tx = Tx{queries: &queries{db: conn}, mirror: m, changed: map[chat.Conversation]*live{}}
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

// maxOvertakes is how many groups of quick writes may go ahead of a Commit.
const maxOvertakes = 8

// take waits for writes. It returns none once the writer is closed and drained.
//
// Quick writes go first. Their turns then work while the disk syncs, and more
// commits come to share that sync.
func (w *writer) take() (group []write) {
	for range 4 {
		runtime.Gosched() // those just answered may have their next write ready
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) == 0 && !w.closed {
		w.arrived.Wait()
	}
	var synced []write
	for _, each := range w.queue {
		if each.synced {
			synced = append(synced, each)
		} else {
			group = append(group, each)
		}
	}
	if len(group) > 0 && len(synced) > 0 && w.overtakes < maxOvertakes {
		w.queue, w.overtakes = synced, w.overtakes+1
		return group
	}
	group, w.queue, w.overtakes = w.queue, nil, 0
	return group
}

func (w *writer) transact(group []write) error {
	err := w.begin(group)
	for _, each := range group {
		if err == nil {
			err = each.fn(&w.tx)
		}
	}
	if err == nil {
		_, _, err = w.tx.run("COMMIT")
	}
	if err == nil {
		w.tx.mirror.publish(&w.tx)
	} else {
		_, _, _ = w.tx.run("ROLLBACK") // fails if SQLite has already rolled back
	}
	clear(w.tx.changed)
	w.tx.unmirrored = false
	if isDiskFault(err) {
		err = fmt.Errorf("the store cannot be written (%w): free some space on the disk that holds wegate's home", err)
	}
	if isDiskFault(err) || err == nil && w.level == "FULL" { // a small write may fit where a batch does not
		w.mu.Lock()
		w.fault = err
		w.mu.Unlock()
	}
	return err
}

func (w *writer) begin(group []write) error {
	level := "NORMAL"
	for _, each := range group {
		if each.synced {
			level = "FULL"
		}
	}
	if level != w.level {
		// This pragma acts when it is compiled, so it cannot be kept prepared.
		if _, err := w.conn.ExecContext(background, "PRAGMA synchronous = "+level); err != nil {
			return err
		}
		w.level = level
	}
	_, _, err := w.tx.run("BEGIN IMMEDIATE")
	return err
}
