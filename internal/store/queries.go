package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"wegate/internal/chat"
)

// Statements are short and local, so none can be cancelled.
var background = context.Background()

// queries runs statements, preparing each one once.
type queries struct {
	db interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	prepared sync.Map // SQL text to *sql.Stmt
}

func (q *queries) statement(query string) (*sql.Stmt, error) {
	if known, ok := q.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	stmt, err := q.db.PrepareContext(background, query)
	if err != nil {
		return nil, err
	}
	known, raced := q.prepared.LoadOrStore(query, stmt)
	if raced {
		_ = stmt.Close()
	}
	return known.(*sql.Stmt), nil
}

func (q *queries) closeStatements() {
	for _, stmt := range q.prepared.Range {
		_ = stmt.(*sql.Stmt).Close()
	}
}

// run runs a statement, and returns the id of the last row inserted and how many
// rows changed.
func (q *queries) run(query string, args ...any) (id, rows int64, err error) {
	stmt, err := q.statement(query)
	if err != nil {
		return 0, 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, 0, err
	}
	id, _ = result.LastInsertId()   // never fails with SQLite
	rows, _ = result.RowsAffected() // likewise
	return id, rows, nil
}

// all returns every row. columns lists where in a T each column goes.
func all[T any](q *queries, columns func(*T) []any, query string, args ...any) ([]T, error) {
	stmt, err := q.statement(query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		list = append(list, *new(T))
		if err := rows.Scan(columns(&list[len(list)-1])...); err != nil {
			return nil, err
		}
	}
	return list, rows.Err()
}

// one returns the first row, or ErrNotFound.
func one[T any](q *queries, columns func(*T) []any, query string, args ...any) (row T, err error) {
	list, err := all(q, columns, query, args...)
	if err != nil {
		return row, err
	}
	if len(list) == 0 {
		return row, ErrNotFound
	}
	return list[0], nil
}

// itself is the columns of a row that has only one.
func itself[T any](v *T) []any { return []any{v} }

// orZero treats a missing row as the zero value.
func orZero[T any](row T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return row, err
}

func isDiskFault(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	switch e.Code() & 0xff { // the primary code
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CANTOPEN:
		return true
	}
	return false
}

// asJSON is a column that holds a value as JSON. Empty text is the zero value.
type asJSON struct{ v any }

func (c asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(c.v)
	return string(data), err
}

func (c asJSON) Scan(src any) error {
	if text, _ := src.(string); text != "" {
		return json.Unmarshal([]byte(text), c.v)
	}
	return nil
}

// asTime is a column of Unix milliseconds, where 0 is the zero time.
type asTime struct{ t *time.Time }

func (c asTime) Scan(src any) error {
	if ms, _ := src.(int64); ms != 0 {
		*c.t = time.UnixMilli(ms)
	}
	return nil
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// asConversation is a column that holds a conversation's text form.
type asConversation struct{ c *chat.Conversation }

func (c asConversation) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("a conversation is stored as %T", src)
	}
	return c.c.UnmarshalText([]byte(text))
}

func conversationColumn(c *chat.Conversation) []any { return []any{asConversation{c}} }

type statement struct {
	query string
	args  []any
}

func step(query string, args ...any) statement { return statement{query, args} }
