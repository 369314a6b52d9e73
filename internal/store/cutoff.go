package store

import (
	"slices"
	"time"

	"wegate/internal/agent"
)

// A process that is killed leaves its work stored as running. Views give such
// work these statuses, which are never stored.
const (
	TurnCutOff TurnStatus = "cut-off"
	RunCutOff  RunStatus  = "cut-off"
	StepCutOff Verdict    = "cut-off"
)

// SetCutOff says that no process is at work on what started before a time. Views
// and the filter by status then count it as cut off. It comes before any read.
func (s *Store) SetCutOff(before time.Time) { s.cutOff = before }

// shownStatus is a turn's status as views give it.
func (q *queries) shownStatus(t Turn) TurnStatus {
	if t.Status == TurnRunning && t.StartedAt.Before(q.cutOff) {
		return TurnCutOff
	}
	return t.Status
}

// EndCalls returns calls that nothing works on any more, with none running or waiting.
func EndCalls(calls []agent.ToolCall) []agent.ToolCall {
	calls = slices.Clone(calls)
	for i, c := range calls {
		if c.Status == agent.Running || c.Status == agent.Waiting {
			calls[i].Status = agent.Unfinished
		}
	}
	return calls
}
