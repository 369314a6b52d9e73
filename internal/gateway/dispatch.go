package gateway

import (
	"errors"
	"strings"
	"time"

	"wegate/internal/store"
)

const (
	// maxShared is how many messages one turn takes.
	maxShared = 50
	// Messages from a backlog share a turn only if they were sent this close together.
	backlogGap = 5 * time.Minute
)

// runTurns is the work of a place's lane: it runs turns until no message is queued.
func (g *Gateway) runTurns(p place) time.Duration {
	for !g.dispatch.Stopping() {
		queued, err := g.Store.OpenMessages(p.conversation, store.Queued)
		if err == nil {
			batch, more := g.nextBatch(queued, p.project)
			if len(batch) == 0 {
				return 0
			}
			if err = g.exchange(batch).run(); err == nil && !more {
				return 0 // whatever came meanwhile has kicked the lane
			}
		}
		if err != nil {
			if !errors.Is(err, errPaused) {
				g.Log.Error("a turn waits, because the store has failed", "conversation", p.conversation, "error", err)
			}
			return afterFault
		}
	}
	return 0
}

// nextBatch returns the messages of a project's next turn, and whether others
// are queued behind them.
func (g *Gateway) nextBatch(queued []store.Message, project string) (batch []store.Message, more bool) {
	for _, m := range queued {
		switch {
		case m.Plan.Project != project:
		case len(batch) == 0 || g.shareTurn(batch, m):
			batch = append(batch, m)
		default:
			return batch, true
		}
	}
	return batch, false
}

// shareTurn reports whether m joins the turn of the messages before it.
func (g *Gateway) shareTurn(batch []store.Message, m store.Message) bool {
	prev := batch[len(batch)-1]
	switch {
	case m.Turn != 0 || prev.Turn != 0:
		return m.Turn == prev.Turn // an interrupted turn resumes as it was
	case m.Sender != prev.Sender, m.Plan.Session != prev.Plan.Session, m.Plan.Capture != prev.Plan.Capture, g.requestReply(m):
		return false
	case wordless(prev) && len(prev.Attachments) > 0 && m.SentAt.Sub(prev.SentAt) <= g.Rules().WeChat.CaptionWait:
		return true // a picture and its caption
	case len(batch) >= maxShared, standsAlone(m), standsAlone(prev):
		return false
	}
	zone := g.Rules().Location
	fromBacklog := prev.ReceivedAt.Sub(prev.SentAt) > backlogGap
	return m.SentAt.In(zone).YearDay() == prev.SentAt.In(zone).YearDay() && (!fromBacklog || m.SentAt.Sub(prev.SentAt) <= backlogGap)
}

// standsAlone reports whether a message needs a turn of its own: it calls one of
// the agent's commands or skills, or repeats another turn.
func standsAlone(m store.Message) bool {
	return strings.HasPrefix(m.Plan.Words, "/") || len(m.Plan.Repeats) > 0
}
