package gateway

import (
	"errors"
	"slices"
	"strings"
	"time"

	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/safefs"
	"wegate/routing"
)

// The commands that steer a turn: /stop, /retry, /move, /more, /yes and /no.

// stoppable returns the order that stops the conversation's turns, a guest's
// only if they are their own, and the queued messages that it covers.
func (a *arrival) stoppable() (stopOrder, []store.Message, error) {
	order := stopOrder{before: a.Row}
	if !a.who.Owner {
		order.only = a.Sender
	}
	queued, err := a.Store.OpenMessages(a.Conversation, store.Queued)
	return order, slices.DeleteFunc(queued, func(m store.Message) bool { return !order.covers(m) }), err
}

func (a *arrival) stop(string) error {
	order, queued, err := a.stoppable()
	if err != nil {
		return err
	}
	if len(queued) == 0 {
		return a.reply(a.say(sayNothingRuns), nil)
	}
	stopped := a.running.stop(a.Conversation, order)
	if len(stopped) == 0 {
		stopped = queued
	}
	return a.reply(a.say(sayStopping), func(tx *store.Tx) (err error) {
		for _, m := range stopped {
			err = errors.Join(err, tx.StopMessage(m.Row))
		}
		return err
	})
}

// withHaltedTurn calls then with the last turn, which it first stops if it runs.
func (a *arrival) withHaltedTurn(then func(store.Turn) error) error {
	for {
		order, queued, err := a.stoppable()
		if err != nil {
			return err
		}
		if len(queued) == 0 || a.dispatch.Stopping() {
			return a.withLastTurn(store.TurnFilter{}, sayNoTurnYet, then)
		}
		first, ran := a.running.stopLatest(func(m store.Message) bool { return m.Conversation == a.Conversation && order.covers(m) })
		if ran {
			if first, err = a.Store.Message(first.Row); err != nil {
				return err
			}
			if first.State == store.Done {
				return a.withLastTurn(store.TurnFilter{Before: first.Turn + 1}, sayNoTurnYet, then)
			}
		}
		time.Sleep(10 * time.Millisecond) // a lane is just about to begin it
	}
}

func (a *arrival) retry(string) error {
	return a.withHaltedTurn(func(t store.Turn) error {
		t = a.overtaken(t)
		a.Runner.ResetBackoff()
		a.Plan.Retries = t.ID
		return a.repeat(t, routing.Route{Project: t.Project, Reason: byRetry})
	})
}

// overtaken returns the turn that a /retry means. That is the last one, unless
// it was answered only because it stood in the queue behind one that failed.
func (a *arrival) overtaken(last store.Turn) store.Turn {
	m, err := a.Store.Message(last.Messages[len(last.Messages)-1])
	if err != nil || last.Status != store.TurnAnswered {
		return last
	}
	earlier, _ := a.Store.Turns(store.TurnFilter{Conversation: a.Conversation, Project: last.Project, Before: last.ID, Limit: maxShared})
	for _, t := range earlier {
		if t.EndedAt.Before(m.ReceivedAt) {
			break // the user had seen how it ended, and went on
		}
		if t.Sender == last.Sender && (t.Status == store.TurnFailed || t.Status == store.TurnInterrupted) {
			return t
		}
	}
	return last
}

func (a *arrival) move(name string) error {
	project, known := a.who.FindProject(name)
	if !known {
		return a.noSuchProject("move", name)
	}
	return a.withHaltedTurn(func(t store.Turn) error {
		if !a.mayRepeat(t) {
			return a.reply(a.say(sayNotYourTurn), nil)
		}
		if t.Project == project {
			return a.reply(a.say(sayAlreadyThere, project), nil)
		}
		if err := turn.CheckFolder(a.rules.Project(project)); err != nil {
			return a.reply(a.say(sayNoFolder, project), nil)
		}
		a.Plan.Preface = a.say(sayMoved, t.Project, project)
		if !t.Receipt.Empty() {
			a.Plan.Preface += "\n" + a.restore(a.Changes.Undo, t, "")
		}
		return a.repeat(t, routing.Route{Project: project, Reason: byMove})
	})
}

// repeat queues the command as a stand-in for the messages of an earlier turn.
func (a *arrival) repeat(t store.Turn, route routing.Route) error {
	if !a.mayRepeat(t) {
		return a.reply(a.say(sayNotYourTurn), nil)
	}
	for _, row := range t.Messages {
		m, err := a.Store.Message(row)
		if err != nil {
			return err
		}
		if len(m.Plan.Repeats) == 0 {
			m.Plan.Repeats = []int64{row}
		}
		a.Plan.Repeats = append(a.Plan.Repeats, m.Plan.Repeats...)
	}
	course, err := a.Store.RouteState(a.Conversation)
	if err != nil {
		return err
	}
	return a.queue(bearing{Route: route, course: course})
}

// more lets what waits go out, or else sends the last answer again.
func (a *arrival) more(string) error {
	waiting, err := a.Store.WaitingSends(a.Conversation)
	if err != nil {
		return err
	}
	// A lone send that nothing has held up is in flight, and may have been read already.
	if (len(waiting) > 1 || len(waiting) == 1 && waiting[0].Detail != "") && !a.requestReply(a.Message) {
		return a.reply("", nil) // the message itself has renewed the budget
	}
	turns, err := a.Store.Turns(store.TurnFilter{Conversation: a.Conversation, Status: store.TurnAnswered, Limit: 1})
	if err != nil {
		return err
	}
	if len(turns) == 0 || !slices.Contains(a.who.Projects(), turns[0].Project) {
		return a.reply(a.say(sayNoTurnYet), nil)
	}
	t := turns[0]
	post := outbox.Post{Text: t.SentText(), Project: t.Project, Session: t.Session}
	for _, name := range t.SentFiles {
		if path, err := safefs.Resolve(t.Dir, name); err == nil && path == name { // it has not become a link
			post.Files = append(post.Files, path)
		}
	}
	return a.close(post, nil)
}

func (a *arrival) yes(ticket string) error { return a.decide(ticket, true) }
func (a *arrival) no(ticket string) error  { return a.decide(ticket, false) }

func (a *arrival) decide(ticket string, allow bool) error {
	if pending := a.desk.Pending(a.Message.Message); ticket == "" && len(pending) == 1 {
		ticket = pending[0]
	} else if ticket == "" && len(pending) > 1 {
		return a.reply(a.say(sayWhichRequest, strings.Join(pending, ", ")), nil)
	}
	if !a.desk.Answer(a.Conversation, ticket, allow) {
		return a.reply(a.say(sayNoRequest), nil)
	}
	if !a.requestReply(a.Message) {
		return a.reply("", nil) // the turn's answer follows, and sends are scarce
	}
	if allow {
		return a.reply(a.say(sayAllowed), nil)
	}
	return a.reply(a.say(sayDenied), nil)
}
