package store

import (
	"time"

	"wegate/internal/agent"
)

// Verdict is how a step stands.
type Verdict string

// The verdicts.
const (
	StepRunning Verdict = "running"
	StepPassed  Verdict = "passed"
	StepFailed  Verdict = "failed"
)

// Checkpoint is the record of one step of a run. It is stored, and shown, as JSON.
type Checkpoint struct {
	Name string `json:"name"`
	Kind string `json:"kind"` // run, mcp, prompt or check
	// Source is the command, the MCP server with its version and tool, or the agent.
	Source string `json:"source,omitempty"`
	// Command is a run step's whole argument list.
	Command []string `json:"command,omitempty"`
	// Input is the standard input, the tool's arguments, or the exact prompt.
	Input  string `json:"input,omitempty"`
	Output string `json:"output"`
	Stderr string `json:"stderr,omitempty"`

	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Verdict   Verdict   `json:"verdict"`
	Gates     []string  `json:"gates,omitempty"` // those that it passed
	Error     string    `json:"error,omitempty"`
	ErrorZH   string    `json:"error_zh,omitempty"` // the same in Chinese
	// Unsupported lists the figures in its output that the data does not support.
	Unsupported []string `json:"unsupported,omitempty"`
	// Remarks are what wegate's checks said of its agent's answer.
	Remarks []string `json:"remarks,omitempty"`
	// ReusedFrom is the run in which the step really ran, if not in this one.
	ReusedFrom int64 `json:"reused_from,omitempty"`

	// Wrote lists the state files that it changed, and the files that its agent's
	// tool calls wrote. Those in the project are relative to it.
	Wrote []string         `json:"wrote,omitempty"`
	Tools []agent.ToolCall `json:"tools,omitempty"`
	Usage agent.Usage      `json:"usage,omitzero"`
	// StoodIn says why the agents ahead of Source in its chain did not answer.
	StoodIn []string `json:"stood_in,omitempty"`
}

// SetCheckpoint stores the step at a position of a run, counted from 0.
func (tx *Tx) SetCheckpoint(run int64, position int, c Checkpoint) error {
	return tx.exec(`INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)`, run, position, asJSON{c})
}

// Checkpoints lists the steps that a run has begun, in order.
func (q *queries) Checkpoints(run int64) ([]Checkpoint, error) {
	return all(q, func(c *Checkpoint) []any { return []any{asJSON{c}} }, `SELECT record FROM checkpoints WHERE run = ? ORDER BY position`, run)
}
