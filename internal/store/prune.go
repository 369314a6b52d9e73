package store

import (
	"context"
	"fmt"
	"time"
)

// pruneBatch is how many rows one transaction of Prune looks at, and so the
// most that another write waits for.
const pruneBatch = 200

// prunable says which rows of a table may go.
type prunable struct {
	table string
	age   string // the column that says how old a row is
	// needed selects the ids that other records refer to, given the cutoff as ?1.
	// It may be slow, and runs once, outside any transaction.
	needed string
	// settled holds for a row on which nothing open or waiting depends. It runs
	// in the transaction that deletes.
	settled string
}

const (
	openMessageRows = `messages INDEXED BY messages_open WHERE state != 'done'`
	waitingPosts    = `SELECT post FROM sends INDEXED BY sends_waiting WHERE state = 'waiting'`
)

// prunables lists the tables, each before those whose rows it keeps alive.
func prunables() []prunable {
	return []prunable{{
		table: "turns", age: "started_at",
		needed: `SELECT plan ->> 'retries' FROM messages WHERE received_at >= ?1 AND plan LIKE '%"retries"%'`,
		settled: `status NOT IN ('running', 'paused')
			AND id NOT IN (SELECT turn FROM ` + openMessageRows + `)
			AND id NOT IN (SELECT coalesce(nullif(plan, '') ->> 'retries', 0) FROM ` + openMessageRows + `)
			AND coalesce(record ->> 'post', '') NOT IN (` + waitingPosts + `)`,
	}, {
		table: "messages", age: "received_at",
		needed: `WITH plans AS (SELECT plan FROM messages WHERE (received_at >= ?1 OR state != 'done') AND plan != '')
			SELECT value FROM plans, json_each(plan, '$.takes') UNION SELECT value FROM plans, json_each(plan, '$.repeats')
			UNION SELECT value FROM conversations, json_each(nullif(loose, ''))`,
		settled: `state = 'done' AND NOT EXISTS (SELECT 1 FROM turns WHERE turns.id = messages.turn)`,
	}, {
		table: "sends", age: "created_at",
		needed:  `SELECT id FROM sends WHERE post IN (SELECT record ->> 'post' FROM turns WHERE started_at < ?1)`,
		settled: `post NOT IN (` + waitingPosts + `) AND NOT (state = 'merged' AND detail IN (` + waitingPosts + `))`,
	}, {
		table: "sessions", age: "last_at",
		needed: `SELECT session FROM turns UNION SELECT body ->> 'session' FROM sends
			UNION SELECT plan ->> 'session' FROM messages WHERE received_at >= ?1 AND plan != ''`,
		settled: `id NOT IN (SELECT coalesce(nullif(plan, '') ->> 'session', 0) FROM ` + openMessageRows + `)
			AND EXISTS (SELECT 1 FROM sessions AS later
				WHERE later.conversation = sessions.conversation AND later.project = sessions.project AND later.id > sessions.id)`,
	}}
}

// Prune deletes the turns, messages, sends, sessions and runs from before cutoff,
// a few at a time, and returns how many that was. It keeps what is open or
// waiting, what a kept record needs, and each conversation's current sessions.
// It also keeps each table's newest row, so that no id is ever used twice.
func (s *Store) Prune(ctx context.Context, cutoff time.Time) (deleted int64, err error) {
	for _, p := range prunables() {
		n, err := s.prune(ctx, p, millis(cutoff))
		if deleted += n; err != nil {
			return deleted, fmt.Errorf("prune %s: %w", p.table, err)
		}
	}
	n, err := s.pruneRuns(ctx, millis(cutoff))
	return deleted + n, err
}

// pruneRuns moves up to cutoff in steps of about pruneBatch runs.
func (s *Store) pruneRuns(ctx context.Context, cutoff int64) (deleted int64, err error) {
	for last := int64(0); ctx.Err() == nil; {
		last, err = one(s.queries, itself[int64], `SELECT coalesce(max(ended_at), 0) FROM
			(SELECT ended_at FROM runs WHERE ended_at > ? AND ended_at < ? ORDER BY ended_at LIMIT ?)`, last, cutoff, pruneBatch)
		if err != nil || last == 0 {
			return deleted, err
		}
		var n int64
		err = s.Write(func(tx *Tx) (err error) {
			n, err = tx.PruneRuns(time.UnixMilli(last + 1))
			return err
		})
		if err != nil {
			return deleted, fmt.Errorf("prune runs: %w", err)
		}
		deleted += n
	}
	return deleted, ctx.Err()
}

// stretch is up to pruneBatch neighbouring rows.
type stretch struct{ last, oldest int64 }

func (s *Store) prune(ctx context.Context, p prunable, cutoff int64) (deleted int64, err error) {
	var (
		selectStretch = fmt.Sprintf(`SELECT coalesce(max(id), 0), coalesce(min(age), 0)
			FROM (SELECT id, %s AS age FROM %s WHERE id > ? ORDER BY id LIMIT %d)`, p.age, p.table, pruneBatch)
		selectNeeded = `WITH needed (id) AS (` + p.needed + `) SELECT json_group_array(id) FROM needed WHERE id IS NOT NULL`
		deleteOld    = fmt.Sprintf(`DELETE FROM %[1]s WHERE id > ? AND id <= ? AND %[2]s < ? AND id < (SELECT max(id) FROM %[1]s)
			AND id NOT IN (SELECT value FROM json_each(?)) AND %[3]s`, p.table, p.age, p.settled)
		needed string
		rows   stretch
	)
	for after := int64(0); ctx.Err() == nil; after = rows.last {
		rows, err = one(s.queries, func(r *stretch) []any { return []any{&r.last, &r.oldest} }, selectStretch, after)
		if err != nil || rows.last == 0 {
			return deleted, err
		}
		if rows.oldest >= cutoff {
			continue
		}
		if needed == "" {
			if needed, err = one(s.queries, itself[string], selectNeeded, cutoff); err != nil {
				return deleted, err
			}
		}
		var n int64
		err = s.Write(func(tx *Tx) (err error) {
			_, n, err = tx.run(deleteOld, after, rows.last, cutoff, needed)
			return err
		})
		if err != nil {
			return deleted, err
		}
		deleted += n
	}
	return deleted, ctx.Err()
}

// OpenRows lists the rows of the messages that are not done.
func (q *queries) OpenRows() ([]int64, error) {
	return all(q, itself[int64], `SELECT id FROM `+openMessageRows)
}

// WaitingClientIDs lists the ClientID of every send that waits.
func (q *queries) WaitingClientIDs() ([]string, error) {
	return all(q, itself[string], `SELECT body ->> 'client_id' FROM sends INDEXED BY sends_waiting WHERE state = 'waiting'`)
}
