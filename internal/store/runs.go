package store

import (
	"cmp"
	"math"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/chat"
)

// RunStatus is how a run stands. It says nothing of whether anyone was told.
type RunStatus string

// The statuses.
const (
	RunQueued  RunStatus = "queued"
	RunRunning RunStatus = "running"
	RunPassed  RunStatus = "passed"
	RunFailed  RunStatus = "failed"
	RunSkipped RunStatus = "skipped" // it was later than its job's late_limit
)

// TriggerKind is what starts a run.
type TriggerKind string

// The kinds of trigger.
const (
	BySchedule TriggerKind = "schedule"
	ByEvent    TriggerKind = "event"
	ByMessage  TriggerKind = "message"
	ByFile     TriggerKind = "file"
	ByJob      TriggerKind = "after"
	ByHand     TriggerKind = "manual"
)

// Trigger is why a run was started, with the data that came along.
type Trigger struct {
	Kind TriggerKind `json:"kind"`
	// Name is the event, the file relative to the project, or the job before.
	Name string `json:"name,omitempty"`
	// At is the scheduled time, or when the trigger fired.
	At      time.Time `json:"at"`
	Payload string    `json:"payload,omitempty"`
	// Message and Groups are a message's text, and what on_message captured.
	Message string            `json:"message,omitempty"`
	Groups  map[string]string `json:"groups,omitempty"`
	// Digest identifies the content of the file as the run read it.
	Digest string `json:"digest,omitempty"`
	// Opaque says that the file was too large, or not text, to be the Payload.
	Opaque bool `json:"opaque,omitempty"`
	// Missed counts the other missed times of the schedule that the run stands for.
	Missed int `json:"missed,omitempty"`

	// Asker is nil unless the run was asked for through a channel.
	Asker *Asker `json:"asker,omitempty"`
	// Guest says that a guest set it off, or set off the job before.
	Guest bool `json:"guest,omitempty"`
}

// Asker is who set a run off.
type Asker struct {
	Conversation chat.Conversation `json:"conversation"`
	Sender       chat.Conversation `json:"sender"`
	// MessageID is the message that the result answers, if there is one.
	MessageID string `json:"message_id,omitempty"`
}

// Run is the record of one run of a job. It is stored, and shown, as JSON.
type Run struct {
	ID      int64   `json:"id"`
	Job     string  `json:"job"`
	Project string  `json:"project"`
	Dir     string  `json:"dir,omitempty"`
	Trigger Trigger `json:"trigger"`
	// From is the step at which it begins. Those before are taken from the run Reuses.
	From   string `json:"from,omitempty"`
	Reuses int64  `json:"reuses,omitempty"`

	// RetryOf is the first run with this trigger, if this one repeats it.
	RetryOf int64 `json:"retry_of,omitempty"`
	// Retry counts the job's retries that have been used, this run included.
	Retry int `json:"retry,omitempty"`
	// RetriedByHand says that a person asked for the repeat.
	RetriedByHand bool `json:"retried_by_hand,omitempty"`
	// NotBefore is when a queued retry may start.
	NotBefore time.Time `json:"not_before,omitzero"`
	// RetryAt is when a run that has failed is to be repeated.
	RetryAt time.Time `json:"retry_at,omitzero"`

	Status    RunStatus `json:"status"`
	Late      bool      `json:"late,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`

	FailedStep string        `json:"failed_step,omitempty"`
	ErrorClass failure.Class `json:"error_class,omitempty"` // if an agent failed
	Error      string        `json:"error,omitempty"`
	ErrorZH    string        `json:"error_zh,omitempty"` // the same in Chinese

	// Report ends with its sources. Rejected is the draft of a run that failed.
	Report   string `json:"report,omitempty"`
	Rejected string `json:"rejected,omitempty"`
	// Output is the file for the report, relative to Dir.
	Output string `json:"output,omitempty"`
	// State lists the files that a failure rolls back, however the run wrote them.
	State []string `json:"state,omitempty"`

	// Receipt lists all that changed during the run, before any rollback.
	Receipt    changes.Receipt  `json:"receipt,omitzero"`
	RolledBack []changes.Result `json:"rolled_back,omitempty"`
	// Left lists the changes that a rollback left, since they may be the user's.
	Left     []string   `json:"left,omitempty"`
	Replaced []Replaced `json:"replaced,omitempty"`
	// Unclean lists the files that, at its start, may have held a failed run's writing.
	Unclean []string `json:"unclean,omitempty"`

	// MovedTo is where the trigger's file was put away, relative to the project.
	MovedTo string `json:"moved_to,omitempty"`
	// Inbox is the absolute path of the trigger's file, until that is put away.
	Inbox string `json:"-"`
}

// Replaced is what a file held before wegate wrote a report over it, or rolled it back.
type Replaced struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Ended reports whether the run's status is final.
func (r Run) Ended() bool { return !r.EndedAt.IsZero() }

// isAsked reports whether a person waits for the run.
func (r Run) isAsked() bool {
	return r.Trigger.Kind == ByHand || r.Trigger.Kind == ByMessage || r.Reuses != 0 || r.RetriedByHand
}

const selectRuns = `SELECT record, id, file FROM runs `

func runColumns(r *Run) []any { return []any{asJSON{r}, &r.ID, &r.Inbox} }

// NewRun stores a run, and returns its id.
func (tx *Tx) NewRun(r Run) (int64, error) {
	id, _, err := tx.run(`INSERT INTO runs (job, project, status, ended_at, file, not_before, asked, record) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Job, r.Project, string(r.Status), millis(r.EndedAt), r.Inbox, millis(r.NotBefore), r.isAsked(), asJSON{r})
	return id, err
}

// SetRun stores a run's record.
func (tx *Tx) SetRun(r Run) error {
	return tx.exec(`UPDATE runs SET project = ?, status = ?, ended_at = ?, file = ?, not_before = ?, asked = ?, record = ? WHERE id = ?`,
		r.Project, string(r.Status), millis(r.EndedAt), r.Inbox, millis(r.NotBefore), r.isAsked(), asJSON{r}, r.ID)
}

// Run returns a run by its id.
func (q *queries) Run(id int64) (Run, error) {
	return one(q, runColumns, selectRuns+`WHERE id = ?`, id)
}

// RunFilter selects runs. Its zero fields select all.
type RunFilter struct {
	Job    string
	Status RunStatus
	Ended  bool // only runs that have ended
	Before int64
	Limit  int
}

// Runs lists runs, newest first.
func (q *queries) Runs(f RunFilter) ([]Run, error) {
	if f.Before == 0 {
		f.Before = math.MaxInt64
	}
	if f.Limit == 0 {
		f.Limit = -1
	}
	query, args := selectRuns+`WHERE id < ?`, []any{f.Before}
	if f.Job != "" {
		query, args = query+` AND job = ?`, append(args, f.Job)
	}
	if f.Status != "" {
		query, args = query+` AND status = ?`, append(args, string(f.Status))
	}
	if f.Ended {
		query += ` AND ended_at != 0`
	}
	return all(q, runColumns, query+` ORDER BY id DESC LIMIT ?`, append(args, f.Limit)...)
}

// OpenRun is a run that has not ended, without its record.
type OpenRun struct {
	ID           int64
	Job, Project string
	Status       RunStatus
	NotBefore    time.Time
	Asked        bool // a person waits for it
}

// OpenRuns lists the runs that are queued or running, oldest first.
func (q *queries) OpenRuns() ([]OpenRun, error) {
	return all(q, func(r *OpenRun) []any {
		return []any{&r.ID, &r.Job, &r.Project, &r.Status, asTime{&r.NotBefore}, &r.Asked}
	},
		`SELECT id, job, project, status, not_before, asked FROM runs INDEXED BY runs_open WHERE ended_at = 0 ORDER BY id`)
}

// OpenRetry returns the queued or running run that repeats the given one.
func (q *queries) OpenRetry(of int64) (Run, error) {
	return one(q, runColumns, selectRuns+`INDEXED BY runs_open WHERE ended_at = 0 AND record ->> 'retry_of' = ? LIMIT 1`, of)
}

// PassedRetry returns the run that has repeated a failed one, or one of its repeats, and passed.
func (q *queries) PassedRetry(failed Run) (Run, error) {
	first := cmp.Or(failed.RetryOf, failed.ID)
	return one(q, runColumns, selectRuns+`WHERE job = ? AND id > ? AND status = ? AND record ->> 'retry_of' = ? LIMIT 1`,
		failed.Job, first, string(RunPassed), first)
}

// FileTaken reports whether a run has taken an inbox file and not yet put it away.
func (q *queries) FileTaken(path string) (bool, error) {
	return one(q, itself[bool], `SELECT EXISTS (SELECT 1 FROM runs INDEXED BY runs_by_file WHERE file != '' AND file = ?)`, path)
}

// UntidyRuns lists the runs that have ended with their file still in its inbox.
func (q *queries) UntidyRuns() ([]Run, error) {
	return all(q, runColumns, selectRuns+`INDEXED BY runs_by_file WHERE file != '' AND ended_at != 0`)
}

// PruneRuns deletes the runs that ended before a time, with their checkpoints
// and notices, and returns how many. Runs with work outstanding stay.
func (tx *Tx) PruneRuns(before time.Time) (int64, error) {
	const old = `(SELECT id FROM runs WHERE ended_at BETWEEN 1 AND ? AND file = '' AND id NOT IN (SELECT run FROM notices WHERE pending)
		AND id NOT IN (SELECT runs.id` + fromHeldNotices + `))`
	last := millis(before) - 1
	if err := tx.steps(step(`DELETE FROM checkpoints WHERE run IN `+old, last), step(`DELETE FROM notices WHERE run IN `+old, last)); err != nil {
		return 0, err
	}
	_, rows, err := tx.run(`DELETE FROM runs WHERE id IN `+old, last)
	return rows, err
}

// CountOpenRuns counts the runs that are queued or running.
func (q *queries) CountOpenRuns() (int, error) {
	return one(q, itself[int], `SELECT count(*) FROM runs INDEXED BY runs_open WHERE ended_at = 0`)
}
