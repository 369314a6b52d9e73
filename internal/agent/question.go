package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Question is a plan or a question for which an agent waits.
type Question struct {
	Plan     bool   // Text is a plan, which is carried out if the person agrees
	Text     string // Markdown
	Options  []Option
	Multiple bool // several options may be chosen
}

// Option is an answer that the agent proposes.
type Option struct{ Label, Description string }

// Answer is a person's reply to a Question.
type Answer struct {
	Agreed bool   // to a plan
	Words  string // the labels chosen, free words, or feedback on a plan
}

// ErrUnanswered means that nobody answered a Question. The driver then agrees to
// nothing and ends the turn without an error, so that a later message can answer.
var ErrUnanswered = errors.New("nobody answered")

// String returns the text with its numbered options.
func (q Question) String() string {
	var options []string
	for i, option := range q.Options {
		line := fmt.Sprintf("%d. %s", i+1, option.Label)
		if option.Description != "" {
			line += " — " + option.Description
		}
		options = append(options, line)
	}
	return Paragraphs(strings.TrimSpace(q.Text), strings.Join(options, "\n"))
}

// Put puts a question to a person, and waits for the answer.
type Put func(context.Context, Question) (Answer, error)

// Putter returns how a driver puts its questions. Where nobody can answer, a
// question becomes a part of the turn's answer instead.
func (p Prompt) Putter(o Observer) Put {
	if p.Consult != nil {
		return p.Consult
	}
	return func(_ context.Context, q Question) (Answer, error) {
		o.Text(q.String())
		return Answer{}, ErrUnanswered
	}
}

// Feedback tells an agent what the person said instead of agreeing to its plan.
func (a Answer) Feedback() string {
	return "The user has not agreed to the plan, so do not carry it out. They replied:\n\n" + EscapeMentions(a.Words)
}
