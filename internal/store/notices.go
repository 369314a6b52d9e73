package store

// Throttled is the state of a notice that notify_every held back for a digest.
const Throttled SendState = "throttled"

// Notice is the news of one run for one target.
type Notice struct {
	ID  int64 `json:"-"`
	Run int64 `json:"-"`
	// Pending says that a notifier has yet to take it, or that it may yet need its Fallback.
	Pending bool `json:"-"`

	Target string `json:"target"`
	// Post is set if the notice is in the outbox, which then knows its State.
	Post     string    `json:"post,omitempty"`
	State    SendState `json:"state,omitempty"`
	Detail   string    `json:"detail,omitempty"`
	Attempts int       `json:"attempts,omitempty"` // of a notifier
	// StandsFor is the target that could not be reached, if this is its fallback.
	StandsFor string `json:"stands_for,omitempty"`
	// InDigestOf is the run whose notice was the digest with this Throttled one.
	InDigestOf int64 `json:"in_digest_of,omitempty"`

	// These are kept only while it is Pending.
	Fallback string `json:"fallback,omitempty"`
	Text     string `json:"text,omitempty"`
	Rank     Rank   `json:"rank,omitempty"`
}

const selectNotices = `SELECT record, id, run, pending FROM notices `

func noticeColumns(n *Notice) []any { return []any{asJSON{n}, &n.ID, &n.Run, &n.Pending} }

// SetNotice stores a notice. One without an ID is new. One without a Run, such as
// an alert, is kept only while it is Pending.
func (tx *Tx) SetNotice(n Notice) error {
	if !n.Pending && n.Run == 0 {
		return tx.exec(`DELETE FROM notices WHERE id = ?`, n.ID)
	}
	if !n.Pending {
		n.Fallback, n.Text, n.Rank = "", "", Unranked
	}
	return tx.exec(`INSERT OR REPLACE INTO notices VALUES (nullif(?, 0), ?, ?, ?, ?)`, n.ID, n.Run, n.Target, n.Pending, asJSON{n})
}

// PendingNotices lists the notices that are Pending, oldest first.
func (q *queries) PendingNotices() ([]Notice, error) {
	return all(q, noticeColumns, selectNotices+`INDEXED BY notices_pending WHERE pending ORDER BY id`)
}

// Notices lists a run's notices, each with its state as of now.
func (q *queries) Notices(run int64) ([]Notice, error) {
	notices, err := all(q, noticeColumns, selectNotices+`WHERE run = ? ORDER BY id`, run)
	for i := range notices {
		if n := &notices[i]; n.Post != "" {
			d, _ := q.Delivery(n.Post) // it may have been pruned
			n.State, n.Detail = d.State, d.Detail
		}
	}
	return notices, err
}
