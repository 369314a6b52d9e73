package store

import (
	"context"
	"fmt"
	"slices"

	"wegate/internal/chat"
)

// Traces is all that the store holds of one sender.
type Traces struct {
	Sender chat.Conversation
	// Messages and Turns are theirs, in groups too. Sends are what they were sent,
	// and the answers to them in groups. Runs are those that they set off.
	Messages, Turns, Sends, Sessions, Runs, Reminders []int64
	// Files names the copies of files that wait to be sent, by their ClientID.
	Files []string
	// RunningRuns counts those of Runs that have begun, and not ended.
	RunningRuns int

	// These are other people's records that repeat the sender's words: messages that
	// quote them, turns whose prompts have them, and what the owner was sent about them.
	quoting, prompted, mentioning []int64
}

// Copies counts other people's records from which Erase removes the sender's words.
func (t Traces) Copies() int { return len(t.quoting) + len(t.prompted) + len(t.mentioning) }

// Erase removes a sender's traces, a few rows at a time, and then clears them
// from the store's files. Their usage stays in the totals, without a sender.
//
// Records that lead to others go last, so that Traces finds what is left of an
// erasure that was cut off.
func (s *Store) Erase(ctx context.Context, t Traces) error {
	for _, part := range []struct {
		rows       []int64
		statements []string
	}{
		{t.prompted, []string{`UPDATE turns SET record = json_remove(record, '$.prompt', '$.transcript') WHERE id IN ` + idList}},
		{t.quoting, []string{`UPDATE messages SET body = json_remove(body, '$.quote'),
			plan = coalesce(json_remove(nullif(plan, ''), '$.quoted', '$.shows'), '') WHERE id IN ` + idList}},
		{t.mentioning, []string{`UPDATE sends SET body = json_remove(body, '$.text'),
			state = iif(state = 'waiting', 'withdrawn', state) WHERE id IN ` + idList}},
		{t.Sends, deleteKeepingLastID("sends", `(id, conversation, post, state, created_at, body) SELECT id, '', '', 'withdrawn', 0, '{}'`)},
		{t.Turns, deleteKeepingLastID("turns", `(id, conversation, session, project, job, status, started_at, record) SELECT id, '-', 0, '', '-', 'erased', 0, '{}'`)},
		{t.Runs, []string{`DELETE FROM checkpoints WHERE run IN ` + idList, `DELETE FROM notices WHERE run IN ` + idList, `DELETE FROM runs WHERE id IN ` + idList}},
		{t.Messages, deleteKeepingLastID("messages", `(id, conversation, external_id, channel, received_at, body, state) SELECT id, '', id, '', 0, '{}', 'done'`)},
	} {
		if err := s.inBatches(ctx, part.rows, part.statements); err != nil {
			return err
		}
	}
	if err := s.anonymizeUsage(ctx, t.Sender); err != nil {
		return err
	}
	if err := s.Commit(func(tx *Tx) error { return tx.forget(t.Sender) }); err != nil {
		return err
	}
	return s.Scrub(ctx)
}

// idList stands for a list of ids that is given as one argument, in JSON.
const idList = `(SELECT value FROM json_each(?1))`

// deleteKeepingLastID returns statements that delete some rows of a table. If its
// newest row is among them, a blank one takes its place, so that no id is ever
// used twice. blank is the columns and the SELECT that make it.
func deleteKeepingLastID(table, blank string) []string {
	return []string{
		fmt.Sprintf(`DELETE FROM %s WHERE id IN %s`, table, idList),
		fmt.Sprintf(`INSERT INTO %[1]s %[2]s FROM (SELECT max(value) AS id FROM json_each(?1))
			WHERE id > (SELECT coalesce(max(id), 0) FROM %[1]s)`, table, blank),
	}
}

// inBatches runs statements on rows, pruneBatch of them in each transaction.
func (s *Store) inBatches(ctx context.Context, rows []int64, statements []string) error {
	for batch := range slices.Chunk(rows, pruneBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := s.Write(func(tx *Tx) error {
			for _, statement := range statements {
				if err := tx.exec(statement, asJSON{batch}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) anonymizeUsage(ctx context.Context, sender chat.Conversation) error {
	times, err := all(s.queries, itself[int64], `SELECT started_at FROM usage WHERE sender = ?`, sender.String())
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(times, pruneBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := s.Write(func(tx *Tx) error {
			return tx.exec(`UPDATE usage SET sender = '' WHERE started_at IN `+idList+` AND sender = ?2`, asJSON{batch}, sender.String())
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// forget deletes the few rows that are kept under a sender's own name. It finds
// the tables by their columns, so that it cannot miss one that is added later.
func (tx *Tx) forget(sender chat.Conversation) error {
	statements, err := all(tx.queries, itself[string], `SELECT format('DELETE FROM "%w" WHERE "%w" = ?', t.name, c.name)
		FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND t.name NOT IN ('messages', 'turns', 'sends', 'usage') AND c.name IN ('conversation', 'sender')`)
	if err != nil {
		return err
	}
	for _, statement := range append(statements, `DELETE FROM conversations WHERE id = ?`) {
		if err := tx.exec(statement, sender.String()); err != nil {
			return err
		}
	}
	return nil
}
