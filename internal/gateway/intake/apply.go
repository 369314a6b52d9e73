package intake

import (
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/chat"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// apply carries an outcome out. Its error is the store's.
func (in *Intake) apply(m *incoming, outcome commands.Outcome) error {
	if outcome.Save == nil {
		outcome.Save = func(*store.Tx) error { return nil }
	}
	var queued store.Plan
	var err error
	switch {
	case outcome.Turn != nil:
		queued, err = in.queueTurn(m, outcome)
	case outcome.Run != nil:
		err = in.startRun(m, outcome)
	default:
		post := outbox.Post{Text: outcome.Reply, Files: outcome.Files, Pictures: outcome.Pictures, Project: outcome.Project, Session: outcome.Session}
		err = in.reply(m, post, outcome.Save, in.toOwner(m, outcome.ToOwner)...)
	}
	if err != nil {
		return err
	}
	if outcome.Notice != "" {
		if _, err := in.opts.Outbox.Send(outbox.Post{To: m.Conversation, Purpose: chat.Notice, Text: outcome.Notice}, nil); err != nil {
			in.opts.Log.Warn("a notice could not be stored", "conversation", m.Conversation, "error", err)
		}
	}
	if outcome.Then != nil {
		in.tasks.run(func() {
			if err := catchPanic(outcome.Then); err != nil {
				in.opts.Log.Error("a command was answered, but not finished", "conversation", m.Conversation, "error", err)
			}
		})
	}
	if queued.Project != "" {
		in.opts.Dispatcher.Wake(m.Conversation, queued)
	}
	return nil
}

// queueTurn stores the route of a message and its media, and returns their
// plan. If there is nothing to run, it replies instead.
func (in *Intake) queueTurn(m *incoming, outcome commands.Outcome) (store.Plan, error) {
	if m.isFromStranger() { // the config changed while media waited
		return store.Plan{}, in.rejectStranger(m)
	}
	route, plan, empty, err := in.decider.plan(m, outcome.Turn)
	if err != nil {
		return store.Plan{}, err
	}
	if empty {
		return store.Plan{}, in.askForWords(m, route, outcome)
	}
	plan.Preface = outcome.Reply

	var session dispatch.OpenedSession
	err = in.opts.Store.Write(func(tx *store.Tx) (err error) {
		if err := outcome.Save(tx); err != nil {
			return err
		}
		session, err = dispatch.OpenSession(tx, m.Conversation, m.rules.Project(route.Project), m.endsSession(route))
		if err != nil {
			return err
		}
		plan.Session = session.ID
		if err := m.markQueued(tx, plan); err != nil {
			return err
		}
		return tx.SetRouteState(m.Conversation, m.stateAfter(route))
	})
	if err != nil {
		return store.Plan{}, err
	}
	in.opts.Dispatcher.EndSession(session.Replaced)
	return plan, nil
}

// endsSession returns the test of whether the message comes too late for a
// session. A quote keeps the quoted message's session going, however old that is.
func (m *incoming) endsSession(r routeDecision) func(store.Session) bool {
	return func(s store.Session) bool {
		last := s.LastAt
		if r.state.LastProject == r.Project && r.state.LastAt.After(last) && !last.IsZero() {
			last = r.state.LastAt // a turn may be in progress
		}
		return s.ID != r.quote.session && dispatch.IsIdle(m.rules.Config, last, m.SentAt)
	}
}

// withMedia returns the message after the media that belong to it.
func (m *incoming) withMedia() []store.Message { return append(slices.Clone(m.media), m.Message) }

func (m *incoming) markQueued(tx *store.Tx, plan store.Plan) error {
	for _, each := range m.withMedia() {
		each.State = store.Queued
		each.Plan = plan
		if each.Row != m.Row {
			each.Plan = plan.ForMedia()
		}
		if err := tx.SetMessage(each); err != nil {
			return err
		}
	}
	return nil
}

func (m *incoming) markDone(tx *store.Tx) error {
	for _, each := range m.withMedia() {
		each.State = store.Done
		if err := tx.SetMessage(each); err != nil {
			return err
		}
	}
	return nil
}

// stateAfter returns the conversation's state once the message has been routed.
func (m *incoming) stateAfter(r routeDecision) store.RouteState {
	state := r.state
	state.LastProject = r.Project
	state.LastAt = m.SentAt
	if !m.IsWordless() || r.Reason != routing.ByFollowUp {
		state.UncaptionedMedia = nil
	}
	if m.IsBareMedia() {
		for _, each := range m.withMedia() {
			state.UncaptionedMedia = append(state.UncaptionedMedia, each.Row)
		}
	}
	return state
}

// askForWords answers a message that gives an agent nothing to work on.
func (in *Intake) askForWords(m *incoming, r routeDecision, outcome commands.Outcome) error {
	if outcome.Turn.IfEmpty != "" {
		return in.reply(m, outbox.Post{Text: outcome.Turn.IfEmpty}, outcome.Save)
	}
	r.state.LastProject = r.Project
	r.state.LastAt = m.SentAt
	text := dispatch.Label(m.caller, r.Project) + agent.Paragraphs(outcome.Reply, m.say(sayWhatIsWanted))
	return in.reply(m, outbox.Post{Text: text}, func(tx *store.Tx) error {
		if err := outcome.Save(tx); err != nil {
			return err
		}
		return tx.SetRouteState(m.Conversation, r.state)
	})
}

// startRun stores a job's run, whose result will answer the message.
func (in *Intake) startRun(m *incoming, outcome commands.Outcome) error {
	if outcome.Reply != "" {
		notice := outbox.Post{To: m.Conversation, Purpose: chat.Notice, Text: outcome.Reply}
		if _, err := in.opts.Outbox.Send(notice, nil); err != nil {
			return err
		}
	}
	run := outcome.Run
	if len(run.Retries) > 0 {
		return in.opts.Jobs.RetryForMessage(run.Retries, m.Message.Message, m.markDone)
	}
	if run.OnMessage {
		if refused, err := in.opts.Dispatcher.RefuseJobAtCap(m.rules, run.Job, m.withMedia()); refused || err != nil {
			return err
		}
		return in.opts.Jobs.StartOnMessage(run.Job, m.Message.Message, m.markDone)
	}
	return in.opts.Jobs.StartByName(run.Job, run.Payload, m.Message.Message, m.markDone)
}

// toOwner returns the post of a notice, unless it is empty or the owner has no chat.
func (in *Intake) toOwner(m *incoming, text string) []outbox.PreparedPost {
	if text == "" {
		return nil
	}
	owner, known := m.rules.OwnerChat()
	if !known {
		return nil
	}
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: in.opts.Secrets.Clean(text), Rank: store.GoodNews}
	return []outbox.PreparedPost{in.opts.Outbox.Prepare(post)}
}

// reply answers the message without a turn, and closes it. save and the notices
// commit together with that.
func (in *Intake) reply(m *incoming, post outbox.Post, save func(*store.Tx) error, notices ...outbox.PreparedPost) error {
	post.To = m.Conversation
	post.Purpose = chat.Answer
	post.InReplyTo = m.ID
	post.Text = in.opts.Secrets.Clean(post.Text)
	posts := append([]outbox.PreparedPost{in.opts.Outbox.Prepare(post)}, notices...)
	err := in.opts.Outbox.Commit(func(tx *store.Tx) error {
		if err := m.markDone(tx); err != nil {
			return err
		}
		return save(tx)
	}, posts...)
	if err != nil {
		return err
	}
	for _, each := range m.withMedia() {
		if len(each.Attachments) > 0 {
			in.opts.Downloader.Drop(each.Row)
		}
	}
	return nil
}

// quarantine closes a message that wegate cannot handle, so that it blocks nothing.
func (in *Intake) quarantine(m *incoming, cause error) error {
	in.opts.Log.Error("set a message aside", "conversation", m.Conversation, "message", m.Row, "error", cause)
	in.tasks.forget(m.Row)
	post := outbox.Post{Failure: string(failure.Other)}
	if !m.isFromStranger() {
		post.Text = m.say(dispatch.SaySetAside, i18n.Clip(m.Text, 40))
	}
	return in.reply(m, post, func(tx *store.Tx) error { return tx.ClearRestarts(m.Conversation) })
}
