package dispatch

import (
	"errors"
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/gateway/attachments"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
)

// chatTurn is the state of one turn, from queued messages to a stored answer.
type chatTurn struct {
	rules        *access.Rules
	caller       access.Caller
	project      *config.Project // nil if it is out of the caller's reach by now
	requestReply bool            // the sender waits for exactly one answer, as it is

	first    store.Message // of the batch
	progress *progress
	steering *steering
	batch    []store.Message // the messages that it answers
	// sources are the messages that the agent gets: those of the batch, with a
	// /retry or /move replaced by what it repeats.
	sources []store.Message
	session store.Session
	prior   *turn.Attempt

	warnings    []string // for the user, about the messages
	transcribed bool     // a converter gave some of the words

	scheduled *scheduler.Turn
	record    *store.Turn // the scheduled turn's
	attached  []string    // the files that were put into the project for it
	problems  []attachments.Problem
	request   turn.Request
	result    turn.Result
}

func (d *Dispatcher) newChatTurn(rules *access.Rules, batch []store.Message, scheduled *scheduler.Turn) *chatTurn {
	first := batch[0]
	caller := rules.Caller(first.Conversation, first.Sender)
	return &chatTurn{
		rules:        rules,
		caller:       caller,
		requestReply: d.isRequestReply(first),
		batch:        slices.Clone(batch), // the scheduler reads the original
		first:        first,
		progress:     &progress{began: time.Now()},
		steering:     &steering{store: d.opts.Store, batch: batch, trusted: caller.Owner, arrived: make(chan struct{}, 1)},
		scheduled:    scheduled,
		record:       &scheduled.Record,
	}
}

// last is the message that the answer replies to, and whose route counts.
// Media that followed words do not take that place from them.
func (t *chatTurn) last() store.Message {
	for _, m := range slices.Backward(t.batch[1:]) {
		if !m.Plan.FollowsWords {
			return m
		}
	}
	return t.batch[0]
}

// run takes a turn to its end. Its error is the store's, scheduler.ErrPaused or
// scheduler.ErrRestarted.
func (d *Dispatcher) run(t *chatTurn) error {
	defer d.running.add(t)()
	if err := d.undoMoved(t); err != nil {
		return err
	}
	shown := d.present(t)
	defer shown.stop()
	stopProgress := d.reportProgress(t)
	defer stopProgress()
	if err := t.load(d.opts.Store); err != nil {
		return err
	}
	messages, cause := d.gather(t)
	if cause == nil && !t.last().Plan.Capture {
		cause = t.scheduled.WaitForSlot()
	}
	if suspended := t.scheduled.Suspended(); suspended != nil {
		return suspended
	}
	t.describe(messages)
	if err := t.scheduled.Begin(); err != nil {
		return err
	}
	if t.project != nil {
		var err error
		if t.request, err = d.request(t, messages); err != nil {
			return err
		}
		t.request.Subscribers = append(t.request.Subscribers, shown.subscriber, t.progress.observe)
		t.request.Attached = t.attached
	}
	if cause == nil {
		t.result, cause = t.scheduled.Run(t.request, t.rules.TurnTimeout)
	}
	stopProgress()
	shown.stop()
	if t.result.ResumeStates != nil {
		t.session.Agents = t.result.ResumeStates
	}
	if cause != nil && t.scheduled.Suspended() != nil {
		return d.pause(t)
	}
	t.steering.addTo(t.record)
	return d.finish(t, cause)
}

// load reads what the store knows of the turn.
func (t *chatTurn) load(st *store.Store) (err error) {
	last := t.last()
	t.session, err = st.Session(last.Plan.Session)
	if err != nil {
		return err
	}
	t.project = t.findProject()
	t.sources, err = sourcesOf(st, t.batch)
	if err != nil {
		return err
	}
	if last.Turn != 0 {
		*t.record, err = st.Turn(last.Turn)
		if err != nil {
			return err
		}
		if t.record.Status == store.TurnRunning {
			t.record.Interruptions++
		}
	}
	return t.loadPriorAttempt(st)
}

// findProject returns the project that the messages were routed to. It may have
// been renamed since, with the old name as an alias.
func (t *chatTurn) findProject() *config.Project {
	routed := t.last().Plan.Project
	name, reachable := t.caller.FindProject(routed)
	if !reachable {
		return nil
	}
	p := t.rules.Project(name)
	if name != routed && p.Dir != t.session.Dir {
		return nil
	}
	return p
}

// sourcesOf replaces each /retry or /move by the messages that it repeats.
func sourcesOf(st *store.Store, batch []store.Message) ([]store.Message, error) {
	var sources []store.Message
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

// loadPriorAttempt collects all earlier work on the messages: this turn's before
// a crash, and that of each turn which a /retry has tried again.
func (t *chatTurn) loadPriorAttempt(st *store.Store) error {
	retried, err := retriedTurns(st, t.last())
	if err != nil {
		return err
	}
	resumed := t.record.ID != 0
	if len(t.record.Messages) != len(t.batch) {
		t.record.Prepared = nil // media have joined since
	}
	if !resumed && len(retried) == 0 {
		return nil
	}
	t.prior = &turn.Attempt{Interrupted: resumed || retried[0].Status == store.TurnInterrupted, Calls: t.record.Tools}
	if resumed {
		t.prior.CutOffTurn, t.prior.StartedAt = t.record.ID, t.record.StartedAt
	}
	for _, earlier := range retried {
		if earlier.Status == store.TurnInterrupted && earlier.Dir == t.session.Dir {
			t.prior.CutOffTurn, t.prior.StartedAt = earlier.ID, earlier.StartedAt
		}
		t.prior.Calls = slices.Concat(earlier.Tools, t.prior.Calls)
		if t.record.Prepared == nil && earlier.Dir == t.session.Dir {
			t.record.Prepared = earlier.Prepared
		}
	}
	return nil
}

// retriedTurns returns the turn that m retries, the one that that retried, and so on.
func retriedTurns(st *store.Store, m store.Message) ([]store.Turn, error) {
	var turns []store.Turn
	for m.Plan.Retries != 0 {
		earlier, err := st.Turn(m.Plan.Retries)
		if err == nil {
			turns = append(turns, earlier)
			m, err = st.Message(earlier.Messages[len(earlier.Messages)-1])
		}
		if errors.Is(err, store.ErrNotFound) {
			break // it is past the retention
		}
		if err != nil {
			return nil, err
		}
	}
	return turns, nil
}

// describe puts into the record who asked, and what.
func (t *chatTurn) describe(messages []agent.Message) {
	last := t.last()
	r := t.record
	r.Conversation = last.Conversation
	r.Sender = last.Sender
	r.Session = t.session.ID
	r.Project = last.Plan.Project
	r.Dir = t.session.Dir
	if t.project != nil {
		r.Dir = t.project.Dir
	}
	r.Reason = last.Plan.Reason
	r.Matched = last.Plan.Matched
	r.Text = agent.Prompt{Messages: messages}.Words()
	r.Substituted = last.Plan.Substituted
	r.Messages = nil
	for _, m := range t.batch {
		r.Messages = append(r.Messages, m.Row)
	}
	r.Files = nil
	for _, m := range messages {
		r.Files = append(r.Files, m.Files...)
	}
}

// pause stores a turn that was suspended, so that it resumes.
func (d *Dispatcher) pause(t *chatTurn) error {
	t.scheduled.Pause(&t.result)
	err := d.opts.Store.Write(func(tx *store.Tx) error {
		if err := tx.SetTurn(*t.record); err != nil {
			return err
		}
		return t.saveSession(tx)
	})
	if err != nil {
		return err
	}
	return t.scheduled.Suspended()
}
