package store

import (
	"maps"
	"slices"
	"sync"

	"wegate/internal/chat"
)

// maxMirrored is how many conversations the mirror holds.
const maxMirrored = 2000

// mirror keeps in memory what each step of a message reads, as of the last
// commit. Reading it from SQLite each time was a third of a turn's cost.
//
// Only the writer fills it. The few statements on a message's way go through
// Tx.mirrored, and make the same change here. Any other write empties the
// mirror, so code that knows nothing of it cannot make it wrong. What is not in
// it is read from SQLite.
type mirror struct {
	mu            sync.RWMutex
	conversations map[chat.Conversation]*live
	allPaid       bool // it is known that no agent is unpaid
}

// live is the open state of one conversation. Once in the mirror it never changes.
type live struct {
	row      conversationRow
	open     []Message // by row
	waiting  []Send    // by row
	sessions []Session // the current ones that have been asked for
}

func (m *mirror) get(c chat.Conversation) *live {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.conversations[c]
}

// publish takes in the changes of a transaction that has been committed.
func (m *mirror) publish(tx *Tx) {
	afresh, allPaid := tx.unmirrored || m.conversations == nil || len(m.conversations) > maxMirrored, false
	if afresh {
		unpaid, err := tx.Unpaid()
		allPaid = err == nil && len(unpaid) == 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if afresh {
		m.conversations, m.allPaid = map[chat.Conversation]*live{}, allPaid
	}
	maps.Copy(m.conversations, tx.changed)
}

// live returns the transaction's own copy of c's state, which it may change.
func (tx *Tx) live(c chat.Conversation) (l *live, err error) {
	if l = tx.changed[c]; l != nil {
		return l, nil
	}
	if known := tx.mirror.get(c); known != nil && !tx.unmirrored {
		l = &live{known.row, slices.Clone(known.open), slices.Clone(known.waiting), slices.Clone(known.sessions)}
	} else if l, err = tx.load(c); err != nil {
		return nil, err
	}
	tx.changed[c] = l
	return l, nil
}

func (q *queries) load(c chat.Conversation) (l *live, err error) {
	l = &live{}
	if l.row, err = q.conversation(c); err != nil {
		return nil, err
	}
	if l.open, err = q.openMessages(c); err != nil {
		return nil, err
	}
	l.waiting, err = q.WaitingSends(c)
	return l, err
}

// mirrored runs a statement about one conversation, and then has follow make
// the same change to its live state. follow gets the id of a row that the
// statement inserted, and is not called if no row changed.
func (tx *Tx) mirrored(c chat.Conversation, s statement, follow func(l *live, id int64)) error {
	l, err := tx.live(c)
	if err != nil {
		return err
	}
	id, rows, err := tx.run(s.query, s.args...)
	if err == nil && rows > 0 && follow != nil {
		follow(l, id)
	}
	return err
}

// change runs any other statement, and returns what run does.
func (tx *Tx) change(query string, args ...any) (id, rows int64, err error) {
	tx.unmirrored = true
	clear(tx.changed)
	return tx.run(query, args...)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, _, err := tx.change(query, args...)
	return err
}

// steps runs statements in order, up to the first that fails.
func (tx *Tx) steps(list ...statement) error {
	for _, s := range list {
		if err := tx.exec(s.query, s.args...); err != nil {
			return err
		}
	}
	return nil
}

// read answers from c's live state if the mirror has it, else from SQLite.
func read[T any](s *Store, c chat.Conversation, mirrored func(*live) T, stored func() (T, error)) (T, error) {
	if l := s.mirror.get(c); l != nil {
		return mirrored(l), nil
	}
	return stored()
}

// SendWindow returns the sending state of a conversation, known or not.
func (s *Store) SendWindow(c chat.Conversation) (SendWindow, error) {
	return read(s, c, func(l *live) SendWindow { return l.row.SendWindow }, func() (SendWindow, error) { return s.queries.SendWindow(c) })
}

// RouteState returns the routing state of a conversation, known or not.
func (s *Store) RouteState(c chat.Conversation) (RouteState, error) {
	return read(s, c, func(l *live) RouteState { return l.row.RouteState }, func() (RouteState, error) { return s.queries.RouteState(c) })
}

// WaitingSends lists what waits to be sent to c, oldest first.
func (s *Store) WaitingSends(c chat.Conversation) ([]Send, error) {
	return read(s, c, func(l *live) []Send { return slices.Clone(l.waiting) }, func() ([]Send, error) { return s.queries.WaitingSends(c) })
}

// OpenMessages lists c's messages that are in the given state, oldest first.
func (s *Store) OpenMessages(c chat.Conversation, state MessageState) ([]Message, error) {
	open, err := read(s, c, func(l *live) []Message { return slices.Clone(l.open) }, func() ([]Message, error) { return s.openMessages(c) })
	return slices.DeleteFunc(open, func(m Message) bool { return m.State != state }), err
}

// Session returns a session of c by its id.
func (s *Store) Session(c chat.Conversation, id int64) (Session, error) {
	if l := s.mirror.get(c); l != nil {
		if i := slices.IndexFunc(l.sessions, func(s Session) bool { return s.ID == id }); i >= 0 {
			return l.sessions[i], nil
		}
	}
	return one(s.queries, sessionColumns, selectSessions+`WHERE id = ?`, id)
}

// Unpaid lists the agents that are recorded as unpaid.
func (s *Store) Unpaid() ([]Unpaid, error) {
	s.mirror.mu.RLock()
	allPaid := s.mirror.allPaid
	s.mirror.mu.RUnlock()
	if allPaid {
		return nil, nil
	}
	return s.queries.Unpaid()
}
