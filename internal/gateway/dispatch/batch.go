package dispatch

import (
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/store"
)

const (
	// MaxBatch is how many messages one turn takes.
	MaxBatch = 50
	// Messages from a backlog share a turn only if they were sent this close together.
	backlogGap = 5 * time.Minute
)

// nextBatch returns the messages of a queue's next turn, and whether others
// are queued behind them.
func (d *Dispatcher) nextBatch(rules *access.Rules, queued []store.Message, key queueKey) (batch []store.Message, more bool) {
	for _, m := range queued {
		if keyOf(m.Conversation, m.Plan) != key {
			continue
		}
		if len(batch) > 0 && !d.joins(rules, batch, m) {
			return batch, true
		}
		batch = append(batch, m)
	}
	return batch, false
}

// joins reports whether m joins the turn of the messages before it.
func (d *Dispatcher) joins(rules *access.Rules, batch []store.Message, m store.Message) bool {
	prev := batch[len(batch)-1]
	switch {
	case m.Turn != 0 || batch[0].Turn != 0 && !m.Plan.FollowsWords:
		return m.Turn == batch[0].Turn // an interrupted turn resumes as it was
	case m.Sender != prev.Sender, m.Plan.Session != prev.Plan.Session, m.Plan.Stopped != prev.Plan.Stopped, d.isRequestReply(m):
		return false
	case m.Plan.Clip, prev.Plan.Clip:
		return false // so that /undo takes back one clip
	case m.Plan.FollowsWords:
		return true
	case prev.IsBareMedia() && m.SentAt.Sub(prev.SentAt) <= rules.WeChat.CaptionWait:
		return true // a picture and its caption
	case len(batch) >= MaxBatch, standsAlone(m), standsAlone(prev):
		return false
	}
	sameDay := m.SentAt.In(rules.Location).YearDay() == prev.SentAt.In(rules.Location).YearDay()
	fromBacklog := prev.ReceivedAt.Sub(prev.SentAt) > backlogGap
	return sameDay && (!fromBacklog || m.SentAt.Sub(prev.SentAt) <= backlogGap)
}

// standsAlone reports whether a message needs a turn of its own: it calls one of
// the agent's commands or skills, or repeats another turn.
func standsAlone(m store.Message) bool {
	return strings.HasPrefix(m.Plan.Words, "/") || len(m.Plan.Repeats) > 0
}
