// Package command makes an agent of any program: it is run in the project's
// folder for each turn, reads the prompt on standard input, and prints the answer.
package command

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/textfile"
)

const (
	maxAnswer  = 4 << 20  // bytes of standard output
	maxHistory = 32 << 10 // bytes of earlier turns in a prompt
)

// New returns the agent that runs l. It keeps no history, reports no tool calls,
// and cannot be held to a level of permissions.
func New(l agent.Launch) agent.Agent {
	p := &program{launch: l}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p
}

type program struct {
	launch agent.Launch
	ctx    context.Context // ends at Close
	stop   context.CancelFunc
	turns  sync.RWMutex // each turn holds it for reading, so that Close can wait
}

func (p *program) Open(context.Context, agent.Setup) (agent.Session, error) {
	if _, err := proc.LookPath(p.launch); err != nil {
		return nil, err
	}
	return session{launch: p.launch, ctx: p.ctx, turns: &p.turns}, nil
}

func (p *program) Close() error {
	p.stop()
	p.turns.Lock()
	defer p.turns.Unlock()
	return nil
}

type session struct {
	launch agent.Launch
	ctx    context.Context // ends when the agent is closed
	turns  *sync.RWMutex
}

func (session) ID() string   { return "" }
func (session) Close() error { return nil }

func (s session) Ask(ctx context.Context, p agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	s.turns.RLock()
	defer s.turns.RUnlock()
	p.BriefingDelta = agent.Paragraphs(p.Briefing, recall(p.History))
	out := agent.Outcome{Sent: p.Text()}

	running, cancel := context.WithCancel(s.ctx)
	defer cancel()
	if err := ctx.Err(); err != nil {
		return out, err
	}
	defer context.AfterFunc(ctx, cancel)()
	result, err := proc.Run(running, s.launch, out.Sent+"\n", maxAnswer)
	answer, _ := textfile.Decode(result.Stdout)
	switch {
	case err == nil:
		if err = failure.InReply(answer); err == nil {
			o.Text(strings.TrimRight(answer, " \t\n"))
		}
		return out, err
	case ctx.Err() != nil:
		return out, ctx.Err()
	case s.ctx.Err() != nil:
		return out, agent.ErrCutOff
	}
	return out, explain(err, answer)
}

// explain tells a provider's refusal, which the program passed on, from a crash.
func explain(err error, printed string) error {
	if errors.Is(err, proc.ErrTooMuchOutput) {
		return fmt.Errorf("%w: %w", agent.ErrCrashed, err)
	}
	exit, ok := errors.AsType[*proc.ExitError](err)
	if !ok {
		return err
	}
	if exit.Stderr == "" {
		const enough = 2 << 10
		exit.Stderr = strings.TrimSpace(strings.ToValidUTF8(printed[max(0, len(printed)-enough):], ""))
	}
	if refusal := failure.FromText(exit.Stderr); refusal.Class != failure.Other {
		return refusal
	}
	return fmt.Errorf("%w: %w", agent.ErrCrashed, exit)
}

// recall writes out the latest exchanges that fit in maxHistory.
func recall(history []agent.Exchange) string {
	first, room := len(history), maxHistory
	for first > 0 {
		if room -= len(history[first-1].Text) + len(history[first-1].Answer); room < 0 {
			break
		}
		first--
	}
	if len(history) == 0 {
		return ""
	}
	parts := []string{"Earlier in this conversation, oldest first:"}
	if first > 0 {
		parts = append(parts, fmt.Sprintf("(Left out for length: the first %d of %d turns.)", first, len(history)))
	}
	for _, e := range history[first:] {
		parts = append(parts, fmt.Sprintf("[%s] User: %s\nYou: %s", e.At.Format(i18n.TimeLayout), e.Text, e.Answer))
	}
	return agent.Paragraphs(parts...)
}
