package gateway

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/gateway/attachments"
	"wegate/internal/store"
	"wegate/internal/turn"
)

// maxInterruptions is how often a turn may be cut off before the user is asked.
const maxInterruptions = 2

// Why an exchange can end before any agent is asked.
var (
	errGone        = errors.New("the project has left the config, or the sender's reach")
	errInterrupted = errors.New("the turn was interrupted twice")
	errNothingCame = errors.New("the message had only attachments, and none of them arrived")
)

// exchange is one turn as the gateway sees it: from queued messages to a stored
// answer.
type exchange struct {
	*Gateway
	rules   *access.Rules
	who     access.Caller
	project *config.Project // nil if it is out of reach by now
	batch   []store.Message // the messages that it answers
	// sources are the messages that the agent gets: those of the batch, with a
	// /retry or /move replaced by what it repeats.
	sources []store.Message

	record   store.Turn
	session  store.Session
	earlier  *turn.Attempt
	problems []attachments.Problem
	asked    askedFiles
}

func (g *Gateway) exchange(batch []store.Message) *exchange {
	first := batch[0]
	x := &exchange{Gateway: g, rules: g.Rules(), batch: batch}
	x.who = x.rules.Caller(first.Conversation, first.Sender)
	if slices.Contains(x.who.Projects(), first.Plan.Project) {
		x.project = x.rules.Project(first.Plan.Project)
	}
	return x
}

// last is the message that the answer replies to, and whose route counts.
func (x *exchange) last() store.Message { return x.batch[len(x.batch)-1] }

// run carries the exchange out. Its error is the store's, or errPaused.
func (x *exchange) run() error {
	ctx, seat := x.running.enter(x.batch[0])
	defer x.running.leave(seat)
	show := x.present()
	defer show.stop()

	if err := x.load(); err != nil {
		return err
	}
	messages, err := x.gather(ctx)
	if err == nil {
		err = x.running.admit(ctx, seat)
	}
	if errors.Is(context.Cause(ctx), errPaused) {
		return errPaused
	}
	if err := x.begin(messages); err != nil {
		return err
	}
	var req turn.Request
	var result turn.Result
	if x.project != nil {
		req = x.request(messages, show)
	}
	if err == nil {
		result, err = x.ask(ctx, req)
	}
	x.running.yield(seat)
	show.stop()
	if err != nil && errors.Is(context.Cause(ctx), errPaused) {
		return errors.Join(errPaused, x.pause(result))
	}
	return x.finish(req, result, err)
}

// load reads what the store knows of the exchange.
func (x *exchange) load() (err error) {
	plan := x.last().Plan
	if x.session, err = x.Store.Session(x.who.Conversation, plan.Session); err != nil {
		return err
	}
	if x.sources, err = sourcesOf(x.Store, x.batch); err != nil {
		return err
	}
	switch resumed := x.last().Turn; {
	case resumed != 0:
		if x.record, err = x.Store.Turn(resumed); err != nil {
			return err
		}
		if x.record.Status == store.TurnRunning {
			x.record.Interruptions++
		}
		x.earlier = &turn.Attempt{Interrupted: true, Calls: x.record.Tools}
	case plan.Retries != 0:
		tried, err := x.Store.Turn(plan.Retries)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		x.earlier = &turn.Attempt{Interrupted: tried.Status == store.TurnInterrupted, Calls: tried.Tools}
	}
	return nil
}

// sourcesOf replaces each /retry or /move by the messages that it repeats.
func sourcesOf(st *store.Store, batch []store.Message) (sources []store.Message, err error) {
	for _, m := range batch {
		if len(m.Plan.Repeats) == 0 {
			sources = append(sources, m)
		}
		for _, row := range m.Plan.Repeats {
			original, err := st.Message(row)
			if err != nil {
				return nil, err
			}
			sources = append(sources, original)
		}
	}
	return sources, nil
}

// begin stores that the turn is running, so that a crash is noticed.
func (x *exchange) begin(messages []agent.Message) error {
	last, t := x.last(), &x.record
	t.Conversation, t.Sender, t.Session = last.Conversation, last.Sender, x.session.ID
	t.Project, t.Dir, t.Reason, t.Matched = last.Plan.Project, x.session.Dir, last.Plan.Reason, last.Plan.Matched
	t.Text, t.Substituted = agent.Prompt{Messages: messages}.Words(), last.Plan.Substituted
	t.Status, t.Messages, t.Files = store.TurnRunning, nil, nil
	if x.project != nil {
		t.Dir = x.project.Dir
	}
	for _, m := range x.batch {
		t.Messages = append(t.Messages, m.Row)
	}
	for _, m := range messages {
		t.Files = append(t.Files, m.Files...)
	}
	if t.ID != 0 {
		return x.Store.Write(func(tx *store.Tx) error { return tx.SetTurn(*t) })
	}
	t.StartedAt = time.Now()
	return x.Store.Write(func(tx *store.Tx) (err error) {
		t.ID, err = tx.NewTurn(*t)
		return err
	})
}

// ask runs the agent, within the turn's time limit.
func (x *exchange) ask(ctx context.Context, req turn.Request) (result turn.Result, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, x.rules.TurnTimeout)
	defer cancel()
	return x.Runner.Run(ctx, req)
}

// progress stores the tool calls so far, for a resumed turn to be told of.
func (x *exchange) progress(prompt string, calls []agent.ToolCall) {
	t := x.record
	t.Prompt, t.Tools = prompt, slices.Concat(t.Tools, calls)
	x.Store.WriteLater(func(tx *store.Tx) error { return tx.SetTurn(t) })
}

// pause stores a turn that the shutdown cut off. That is no interruption.
func (x *exchange) pause(result turn.Result) error {
	x.record.Status, x.record.Tools = store.TurnPaused, append(x.record.Tools, result.Calls...)
	if result.ResumeStates != nil {
		x.session.Agents = result.ResumeStates
	}
	return x.Store.Write(func(tx *store.Tx) error { return errors.Join(tx.SetTurn(x.record), tx.SetSession(x.session)) })
}
