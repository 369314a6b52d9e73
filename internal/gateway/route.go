package gateway

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

// Reasons for a route that no rule of the table chose.
const (
	byRetry    routing.Reason = "retry"
	byMove     routing.Reason = "move"
	byHandOver routing.Reason = "hand-over"
	byRepeat   routing.Reason = "repeat" // an empty message repeats the last question
)

// bearing is where a message would go, and what that was worked out from.
type bearing struct {
	routing.Route
	course store.RouteState
	quote  quoted
}

// bearing routes the given words as if they were the message's.
func (a *arrival) bearing(text string) (b bearing, err error) {
	if b.course, err = a.Store.RouteState(a.Conversation); err != nil {
		return b, err
	}
	b.quote = a.resolveQuote(a.Message)
	b.Route, _ = a.who.Route(routing.Message{Text: text, SentAt: a.SentAt, QuotedProject: b.quote.project, Model: a.Model}, b.course.At(a.SentAt))
	return b, nil
}

// route chooses the project for the message, and queues it there with its media.
func (a *arrival) route(text string) error {
	b, err := a.bearing(text)
	if err != nil {
		return err
	}
	if b.Project == "" { // the config changed while media waited
		return a.turnAway()
	}
	a.Plan.Words, a.Plan.Quoted, a.Plan.QuotedWithFiles = b.Text, b.quote.text, b.quote.withFiles
	if strings.TrimSpace(b.Text) == "" && len(a.Attachments)+len(a.media) == 0 && a.Plan.Quoted == "" {
		if a.Plan.Capture {
			return a.reply(a.say(sayWhatToNote), nil)
		}
		if found, err := a.substitute(&b); err != nil || !found {
			return errors.Join(err, a.askWhatIsWanted(b))
		}
	}
	if a.Plan.TakesFilesOf, err = a.looseMedia(b); err != nil {
		return err
	}
	return a.queue(b)
}

// substitute finds words for an empty message.
func (a *arrival) substitute(b *bearing) (found bool, err error) {
	if standIn := a.rules.Project(b.Project).EmptyMessage; standIn != "" {
		a.Plan.Words, a.Plan.Substituted = standIn, store.EmptyMessage
		return true, nil
	}
	if b.Reason == routing.ByTag {
		return false, nil
	}
	turns, err := a.Store.Turns(store.TurnFilter{Conversation: a.Conversation, Limit: recentTurns / 10})
	for _, t := range turns {
		question := t.Text != "" && t.Agent != string(config.Capture)
		if !question || !a.mayRepeat(t) || !slices.Contains(a.who.Projects(), t.Project) {
			continue
		}
		if t.Project != b.Project && b.Reason != routing.ByModel && b.Reason != routing.ByPin {
			b.Route = routing.Route{Project: t.Project, Reason: byRepeat}
		}
		a.Plan.Words, a.Plan.Substituted = t.Text, store.LastQuestion
		return true, nil
	}
	return false, err
}

// mayRepeat reports whether the sender may have a turn's words run as their own.
// A guest's words never run with the owner's permissions.
func (a *arrival) mayRepeat(t store.Turn) bool { return !a.who.Owner || a.rules.IsOwner(t.Sender) }

func (a *arrival) askWhatIsWanted(b bearing) error {
	b.course.LastProject, b.course.LastAt = b.Project, a.SentAt
	return a.reply(a.label(a.who, b.Project)+a.say(sayWhatIsWanted), func(tx *store.Tx) error {
		return tx.SetRouteState(a.Conversation, b.course)
	})
}

// looseMedia returns the sender's media that ran without a caption a moment
// ago, if these words now go to another project.
func (a *arrival) looseMedia(b bearing) (rows []int64, err error) {
	if wordless(a.Message) || len(a.media) > 0 || len(a.Attachments) > 0 && !a.Voice {
		return nil, nil
	}
	for _, row := range b.course.UncaptionedMedia {
		m, err := a.Store.Message(row)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if m.Sender == a.Sender && m.Plan.Project != b.Project && a.SentAt.Sub(b.course.At(a.SentAt).LastAt) <= a.rules.FollowUp {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// queue stores the route, and wakes the session's lane.
func (a *arrival) queue(b bearing) error {
	a.Plan.Project, a.Plan.Reason, a.Plan.Matched = b.Project, b.Reason, b.Matched
	messages := append(slices.Clone(a.media), a.Message)
	course := b.course
	course.LastProject, course.LastAt = b.Project, a.SentAt
	if !wordless(a.Message) || b.Reason != routing.ByFollowUp {
		course.UncaptionedMedia = nil
	}
	if wordless(a.Message) && len(a.Attachments) > 0 {
		for _, m := range messages {
			course.UncaptionedMedia = append(course.UncaptionedMedia, m.Row)
		}
	}
	var ended int64
	err := a.Store.Write(func(tx *store.Tx) (err error) {
		var session int64
		if session, ended, err = a.session(tx, b); err != nil {
			return err
		}
		for _, m := range messages {
			if m.Row != a.Row {
				m.Plan = store.Plan{Project: b.Project, Reason: b.Reason, Matched: b.Matched, Capture: a.Plan.Capture}
			}
			m.State, m.Plan.Session = store.Queued, session
			if err := tx.SetMessage(m); err != nil {
				return err
			}
		}
		return tx.SetRouteState(a.Conversation, course)
	})
	if err != nil {
		return err
	}
	a.endSession(ended)
	a.dispatch.Wake(place{a.Conversation, b.Project})
	return nil
}

// session returns the session that the message belongs to. A quote keeps the
// session of the quoted message going, however long ago that was.
func (a *arrival) session(tx *store.Tx, b bearing) (id, ended int64, err error) {
	return sessionFor(tx, a.Conversation, a.rules.Project(b.Project), func(s store.Session) bool {
		last := s.LastAt
		if b.course.LastProject == b.Project && b.course.LastAt.After(last) && !last.IsZero() {
			last = b.course.LastAt // a turn may be in progress
		}
		return s.ID != b.quote.session && idle(last, a.SentAt, a.rules.SessionIdle)
	})
}

func idle(last, now time.Time, limit time.Duration) bool {
	return limit > 0 && !last.IsZero() && now.Sub(last) > limit
}

// sessionFor returns c's current session in a project. It begins a new one if
// that is over, or was in another folder, and then also returns the old one.
func sessionFor(tx *store.Tx, c chat.Conversation, p *config.Project, over func(store.Session) bool) (id, ended int64, err error) {
	current, err := tx.CurrentSession(c, p.Name)
	if err != nil || current.ID != 0 && current.Dir == p.Dir && !over(current) {
		return current.ID, 0, err
	}
	fresh, err := tx.NewSession(c, p.Name, p.Dir)
	return fresh.ID, current.ID, err
}

func (g *Gateway) endSession(id int64) {
	if id != 0 {
		g.Runner.End(sessionKey(id))
	}
}

func sessionKey(id int64) string { return "chat-" + strconv.FormatInt(id, 10) }
