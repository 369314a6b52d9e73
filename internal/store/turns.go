package store

import (
	"encoding/json"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/routing"
)

// TurnStatus is how a turn stands.
type TurnStatus string

// The statuses.
const (
	TurnRunning     TurnStatus = "running"
	TurnPaused      TurnStatus = "paused" // by a shutdown; it resumes at the next start
	TurnAnswered    TurnStatus = "answered"
	TurnFailed      TurnStatus = "failed"
	TurnStopped     TurnStatus = "stopped"     // by /stop or /retry
	TurnInterrupted TurnStatus = "interrupted" // too often to resume unasked
	TurnHandedOver  TurnStatus = "handed-over" // to another project
)

// Turn is the record of one run of an agent. It is stored, and shown, as JSON.
type Turn struct {
	ID           int64             `json:"id"`
	Conversation chat.Conversation `json:"conversation"`
	Sender       chat.Conversation `json:"sender"`
	Session      int64             `json:"session"`
	Project      string            `json:"project"`
	Dir          string            `json:"dir"`
	Reason       routing.Reason    `json:"reason"`
	Matched      string            `json:"matched,omitempty"`

	Messages    []int64      `json:"messages"`
	Text        string       `json:"text"`
	Substituted Substitution `json:"substituted,omitempty"`
	Files       []string     `json:"files,omitempty"`
	// Prepared is kept so that /retry and a resumed turn need not prepare again.
	Prepared []agent.Preparation `json:"prepared,omitempty"`

	// Job, Run and Step are set on a turn that a job ran. It has no conversation.
	Job  string `json:"job,omitempty"`
	Run  int64  `json:"run,omitempty"`
	Step string `json:"step,omitempty"`

	Status        TurnStatus `json:"status"`
	StartedAt     time.Time  `json:"started_at"`
	EndedAt       time.Time  `json:"ended_at,omitzero"`
	Interruptions int        `json:"interruptions,omitempty"`

	// StoodInFor names the agents that failed before Agent, a fallback, answered.
	StoodInFor []string `json:"stood_in_for,omitempty"`

	Agent      string           `json:"agent,omitempty"`
	Prompt     string           `json:"prompt,omitempty"`
	Tools      []agent.ToolCall `json:"tools,omitempty"`
	Usage      agent.Usage      `json:"usage,omitzero"`
	Transcript json.RawMessage  `json:"transcript,omitempty"`
	Receipt    changes.Receipt  `json:"receipt,omitzero"`
	Reversals

	// Answer is the agent's own text. Rejected is text that was not passed on.
	Answer   string `json:"answer"`
	Rejected string `json:"rejected,omitempty"`
	// Reply is the text that the user was sent, if that is not just Answer.
	Reply     *string  `json:"reply,omitempty"`
	SentFiles []string `json:"sent_files,omitempty"`
	Post      string   `json:"post,omitempty"`

	ErrorClass failure.Class `json:"error_class,omitempty"`
	Error      string        `json:"error,omitempty"`    // also of agents that a fallback stood in for
	ErrorZH    string        `json:"error_zh,omitempty"` // the same in Chinese
}

// SentText returns what the user was sent.
func (t Turn) SentText() string {
	if t.Reply != nil {
		return *t.Reply
	}
	return t.Answer
}

// The id comes last, because the record of a new turn does not have it yet.
const selectTurns = `SELECT record, id FROM turns `

func turnColumns(t *Turn) []any { return []any{asJSON{t}, &t.ID} }

// recordOf is what a turn's row holds: all but its calls, which are rows of their own.
func recordOf(t Turn) asJSON {
	t.Tools = nil
	return asJSON{t}
}

// NewTurn stores a turn, ties its messages to it, and returns its id.
func (tx *Tx) NewTurn(t Turn) (int64, error) {
	id, _, err := tx.run(`INSERT INTO turns (conversation, session, project, job, status, started_at, record) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		t.Conversation.String(), t.Session, t.Project, t.Job, string(t.Status), millis(t.StartedAt), recordOf(t))
	if err != nil {
		return 0, err
	}
	for _, row := range t.Messages {
		if err := tx.exec(`UPDATE messages SET turn = ? WHERE id = ?`, id, row); err != nil {
			return 0, err
		}
	}
	return id, tx.setCalls(id, t.Tools)
}

// SetTurn stores a turn's record and its calls, and its usage once it has ended.
// It removes no stored call, and does nothing to a turn that is gone.
func (tx *Tx) SetTurn(t Turn) error {
	_, updated, err := tx.run(`UPDATE turns SET status = ?, tool_count = ?, cost_usd = ?, undoable = ?, record = ?
		WHERE id = ? AND status != 'erased'`, string(t.Status), len(t.Tools), t.Usage.CostUSD, !t.Receipt.Empty(), recordOf(t), t.ID)
	if err != nil || updated == 0 {
		return err
	}
	if err := tx.setCalls(t.ID, t.Tools); err != nil {
		return err
	}
	if t.Status == TurnRunning || t.Status == TurnPaused {
		return nil
	}
	return tx.recordUsage(t)
}

// EndTurn stores a turn's final record, closes its messages, and starts the
// conversation's follow-up time afresh if it is still with that project.
func (tx *Tx) EndTurn(t Turn) error {
	for _, row := range t.Messages {
		if err := tx.exec(`UPDATE messages SET state = 'done', turn = ? WHERE id = ?`, t.ID, row); err != nil {
			return err
		}
	}
	if err := tx.SetTurn(t); err != nil {
		return err
	}
	return tx.exec(`UPDATE conversations SET answered_at = ? WHERE id = ? AND last_project = ?`,
		millis(t.EndedAt), t.Conversation.String(), t.Project)
}

// Turn returns a turn by its id.
func (q *queries) Turn(id int64) (Turn, error) {
	t, err := one(q, turnColumns, selectTurns+`WHERE id = ? AND status != 'erased'`, id)
	if err == nil {
		err = q.fillCalls(&t, selectCalls)
	}
	return t, err
}

// Turns lists turns, newest first.
func (q *queries) Turns(f TurnFilter) ([]Turn, error) {
	clause, args, err := f.clause(q.cutOff)
	if err != nil {
		return nil, err
	}
	turns, err := all(q, turnColumns, selectTurns+clause, args...)
	if err != nil || f.SkipCalls {
		return turns, err
	}
	for i := range turns {
		if err := q.fillCalls(&turns[i], selectCalls); err != nil {
			return nil, err
		}
	}
	return turns, nil
}

// LastTurn returns the newest turn that f selects, or ErrNotFound.
func (q *queries) LastTurn(f TurnFilter) (Turn, error) {
	f.Limit = 1
	turns, err := q.Turns(f)
	if err != nil {
		return Turn{}, err
	}
	if len(turns) == 0 {
		return Turn{}, ErrNotFound
	}
	return turns[0], nil
}

// Abandon closes c's open messages, and ends their turns as interrupted.
func (tx *Tx) Abandon(c chat.Conversation, now time.Time) error {
	err := tx.interrupt(now, `id IN (SELECT turn FROM `+openMessageRows+` AND conversation = ?)`, c.String())
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE messages INDEXED BY messages_open SET state = 'done' WHERE conversation = ? AND state != 'done'`, c.String())
}

// InterruptJobTurns ends the turns that jobs were running when wegate last stopped.
func (tx *Tx) InterruptJobTurns(now time.Time) error {
	return tx.interrupt(now, `conversation = '' AND job != '' AND status IN ('running', 'paused')`)
}

// interrupt ends the turns for which a condition holds.
func (tx *Tx) interrupt(now time.Time, condition string, args ...any) error {
	turns, err := all(tx.queries, turnColumns, selectTurns+`WHERE `+condition, args...)
	if err != nil {
		return err
	}
	for _, t := range turns {
		t.Status, t.EndedAt = TurnInterrupted, now
		if err := tx.SetTurn(t); err != nil {
			return err
		}
	}
	return nil
}
