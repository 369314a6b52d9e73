package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

// Statements are short and local, so none can be cancelled.
var background = context.Background()

// queries runs statements, preparing each one once.
type queries struct {
	db interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	prepared sync.Map // SQL text to *sql.Stmt

	// stopsAtError is set in a transaction. SQLite may roll one back at an error,
	// and would then commit each later statement on its own.
	stopsAtError bool
	firstError   error

	cutOff time.Time // see Store.SetCutOff
}

// failed returns the error of a statement as the caller should see it.
func (q *queries) failed(err error) error {
	err = withRemedy(err)
	if q.stopsAtError {
		q.firstError = err
	}
	return err
}

func (q *queries) prepare(query string) (*sql.Stmt, error) {
	if q.firstError != nil {
		return nil, q.firstError
	}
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
func (tx *Tx) run(query string, args ...any) (id, rows int64, err error) {
	stmt, err := tx.prepare(query)
	if err != nil {
		return 0, 0, tx.failed(err)
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, 0, tx.failed(err)
	}
	id, _ = result.LastInsertId()   // never fails with SQLite
	rows, _ = result.RowsAffected() // likewise
	return id, rows, nil
}

func (tx *Tx) exec(query string, args ...any) error {
	_, _, err := tx.run(query, args...)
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

// all returns every row. columns lists where in a T each column goes.
func all[T any](q *queries, columns func(*T) []any, query string, args ...any) ([]T, error) {
	stmt, err := q.prepare(query)
	if err != nil {
		return nil, q.failed(err)
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, q.failed(err)
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		list = append(list, *new(T))
		if err := rows.Scan(columns(&list[len(list)-1])...); err != nil {
			return nil, q.failed(err)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, q.failed(err)
	}
	return list, nil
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

// orZero treats a missing row as the zero value.
func orZero[T any](row T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return row, err
}

type statement struct {
	query string
	args  []any
}

func step(query string, args ...any) statement { return statement{query, args} }
