// Package check holds the steps that run after the agent. Each passes an
// answer, remarks on it, asks again or refuses it.
package check

import (
	"context"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/config"
)

// All lists the checks in the order in which they run.
var All = []Check{
	requireTools,
	falseSave,
	checkFigures,
}

// Check is one step after the agent. Only Name and Judge must be set.
type Check struct {
	Name string
	// Applies reports whether the check runs in a turn. By default it does.
	Applies func(Turn) bool
	// Instruction goes into the turn's header, so that the agent knows the rule.
	Instruction string
	// WaitsFor holds the answer back until there is a call for which it reports
	// true. What the agent said before that call is dropped, and never streamed.
	WaitsFor func(Turn, agent.ToolCall) bool
	// HoldsDrafts reports whether nothing may be streamed before the check has passed it.
	HoldsDrafts func(Turn) bool
	Judge       func(context.Context, Turn, Answer) Verdict
}

// Turn is what a check knows before the agent is asked.
type Turn struct {
	Config       *config.Config
	Project      *config.Project
	Agent        *config.Agent
	Messages     []agent.Message
	Prepared     []agent.Preparation
	RequireTools config.RequireTools
	CheckFigures config.FigureCheck
	// Unattended says that nobody is there to greet or to ask, as in a job.
	Unattended bool
	// DraftsAreFinal says that what has been streamed cannot be taken back.
	DraftsAreFinal bool
}

// Answer is what one agent said and did.
type Answer struct {
	Text string
	// Calls are those of this turn whose results the agent has seen. Their
	// results are whole, unlike those in the record.
	Calls []agent.ToolCall
	// NothingChanged reports whether it is certain that the turn has changed no
	// file of the project. It looks at the disk, so call it last.
	NothingChanged func(context.Context) bool
}

// Verdict is a check's opinion of an answer. The zero Verdict passes it.
type Verdict struct {
	// Objection is told to the agent, which then answers once more. The other
	// fields count only when there is no Objection, or no try left.
	Objection string
	// Refusal withholds the answer.
	Refusal *Refusal
	// Warning and Remark are lines for the user, above the answer and below it.
	Warning string
	Remark  string
}

// Refusal is the error of a turn whose answer a check has withheld.
type Refusal struct {
	Cause error  // for the record
	Text  string // for the user
	// TryNext lets the next agent of the chain answer instead.
	TryNext bool
}

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

// Remark is a line that a check has added to an answer.
type Remark struct {
	By   string // the check's name
	Text string
}

// List is the checks that apply to one agent in one turn.
type List struct {
	turn   Turn
	checks []Check
}

// For returns those of checks that apply to a turn.
func For(t Turn, checks []Check) List {
	l := List{turn: t}
	for _, c := range checks {
		if c.Applies == nil || c.Applies(t) {
			l.checks = append(l.checks, c)
		}
	}
	return l
}

// Instructions returns the lines for the turn's header.
func (l List) Instructions() []string {
	var lines []string
	for _, c := range l.checks {
		if c.Instruction != "" {
			lines = append(lines, c.Instruction)
		}
	}
	return lines
}

// HoldsDrafts reports whether any check forbids streaming the answer.
func (l List) HoldsDrafts() bool {
	return slices.ContainsFunc(l.checks, func(c Check) bool { return c.HoldsDrafts != nil && c.HoldsDrafts(l.turn) })
}

// Hold says whether an answer must still wait for a call.
type Hold struct {
	turn    Turn
	waiting []Check
}

// Hold returns the hold on an answer, given the calls so far.
func (l List) Hold(calls []agent.ToolCall) *Hold {
	h := &Hold{turn: l.turn}
	for _, c := range l.checks {
		if c.WaitsFor != nil {
			h.waiting = append(h.waiting, c)
		}
	}
	for _, call := range calls {
		h.Observe(call)
	}
	return h
}

// Observe lifts the hold of each check that waited for this call.
func (h *Hold) Observe(call agent.ToolCall) {
	h.waiting = slices.DeleteFunc(h.waiting, func(c Check) bool { return c.WaitsFor(h.turn, call) })
}

// Active reports whether any check still waits.
func (h *Hold) Active() bool { return len(h.waiting) > 0 }

// Judgement is the opinion of all the checks. With an Objection or a Refusal, it
// has nothing else.
type Judgement struct {
	Objection string
	Refusal   *Refusal
	Warnings  []string
	Remarks   []Remark
}

// Judge runs the checks until one objects or refuses. On the last try, none can object.
func (l List) Judge(ctx context.Context, a Answer, lastTry bool) Judgement {
	var passed Judgement
	for _, c := range l.checks {
		verdict := c.Judge(ctx, l.turn, a)
		switch {
		case verdict.Objection != "" && !lastTry:
			return Judgement{Objection: verdict.Objection}
		case verdict.Refusal != nil:
			return Judgement{Refusal: verdict.Refusal}
		}
		if verdict.Warning != "" {
			passed.Warnings = append(passed.Warnings, verdict.Warning)
		}
		if verdict.Remark != "" {
			passed.Remarks = append(passed.Remarks, Remark{By: c.Name, Text: verdict.Remark})
		}
	}
	return passed
}
