package store

import "wegate/internal/chat"

// HeldReport is a run's report that notify_every has held back from one target.
type HeldReport struct {
	Notice Notice
	Report string
}

// fromHeldNotices selects the notices that wait for a digest, with their runs and jobs.
const fromHeldNotices = ` FROM jobs JOIN runs ON runs.job = jobs.name JOIN notices ON notices.run = runs.id
	WHERE jobs.unreported > 0 AND runs.ended_at >= jobs.notified_at
	AND notices.record ->> 'state' = 'throttled' AND notices.record ->> 'in_digest_of' IS NULL`

// JobsWithHeldReports lists the jobs that owe a digest.
func (q *queries) JobsWithHeldReports() ([]string, error) {
	return all(q, itself[string], `SELECT name FROM jobs WHERE unreported > 0`)
}

// HeldReports lists what a job's next digest has to tell, oldest first.
func (q *queries) HeldReports(job string) ([]HeldReport, error) {
	return all(q, func(h *HeldReport) []any { return append(noticeColumns(&h.Notice), &h.Report) },
		`SELECT notices.record, notices.id, notices.run, notices.pending, coalesce(runs.record ->> 'report', '')`+
			fromHeldNotices+` AND jobs.name = ? ORDER BY notices.id`, job)
}

// FailureNotice is a piece of a post that tells of a failed or skipped run.
type FailureNotice struct {
	Run        int64
	Job        string
	Post       string
	ExternalID string
	Text       string
}

// FailureNotices lists the latest that have been sent to c, newest first. One
// that went into the outbox's digest is given as the digest.
func (q *queries) FailureNotices(c chat.Conversation, limit int) ([]FailureNotice, error) {
	return all(q, func(n *FailureNotice) []any { return []any{&n.Run, &n.Job, &n.Post, &n.ExternalID, &n.Text} },
		`SELECT runs.id, runs.job, shown.post, shown.external_id, coalesce(shown.body ->> 'text', '')
		FROM runs JOIN notices ON notices.run = runs.id
		JOIN sends own ON own.post = notices.record ->> 'post'
		JOIN sends shown ON shown.post = iif(own.state = 'merged', own.detail, own.post)
		WHERE runs.status IN ('failed', 'skipped') AND own.conversation = ? AND shown.state != 'waiting'
		ORDER BY runs.id DESC LIMIT ?`, c.String(), limit)
}

// LatestPost returns the last post that was sent to m's conversation before m. It
// is "" if there is none, or if someone wrote in between.
func (q *queries) LatestPost(m Message) (string, error) {
	return orZero(one(q, itself[string], `SELECT post FROM
		(SELECT post, created_at FROM sends WHERE conversation = ?1 AND state IN ('accepted', 'unconfirmed') AND created_at <= ?2 ORDER BY id DESC LIMIT 1)
		WHERE NOT EXISTS (SELECT 1 FROM messages WHERE conversation = ?1 AND id < ?3 AND received_at > created_at)`,
		m.Conversation.String(), millis(m.ReceivedAt), m.Row))
}
