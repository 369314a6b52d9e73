package intake

import (
	"slices"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
)

// captions holds media that wait for words, during one pass over a
// conversation's unrouted messages. They stay unrouted in the store meanwhile.
type captions struct {
	wait   time.Duration
	groups [][]store.Message // one for each sender
}

func (c *captions) indexOf(sender chat.Conversation) int {
	return slices.IndexFunc(c.groups, func(g []store.Message) bool { return g[0].Sender == sender })
}

func (c *captions) add(m store.Message) {
	if i := c.indexOf(m.Sender); i >= 0 {
		c.groups[i] = append(c.groups[i], m)
	} else {
		c.groups = append(c.groups, []store.Message{m})
	}
}

// claim takes out the media that a sender's words belong to.
func (c *captions) claim(sender chat.Conversation) (media []store.Message) {
	if i := c.indexOf(sender); i >= 0 {
		media = c.groups[i]
		c.groups = slices.Delete(c.groups, i, i+1)
	}
	return media
}

// overdueAt takes out the media whose wait was over when a later message was
// sent. The times of sending decide, since a backlog arrives all at once.
func (c *captions) overdueAt(sentAt time.Time) [][]store.Message {
	return c.takeOut(func(last store.Message) bool { return sentAt.Sub(last.SentAt) > c.wait })
}

// overdueNow takes out the media that have waited here long enough, and says
// how soon the next of the others will have. since gives the time from which a
// message's caption could have arrived.
func (c *captions) overdueNow(since func(store.Message) time.Time) (overdue [][]store.Message, next time.Duration) {
	overdue = c.takeOut(func(last store.Message) bool {
		left := c.wait - time.Since(since(last))
		if left > 0 && (next == 0 || left < next) {
			next = left
		}
		return left <= 0
	})
	return overdue, next
}

// longestOutage is how long media wait for a channel that is not connected.
const longestOutage = 10 * time.Minute

// listeningSince returns the time from which m's caption could have arrived:
// not while wegate was down, nor while m's channel is.
func (in *Intake) listeningSince(m store.Message) time.Time {
	since := m.ReceivedAt
	if in.started.After(since) {
		since = in.started
	}
	channel := in.opts.Channel(m.Channel)
	isDown := channel != nil && channel.Health().State != chat.Connected
	if isDown && time.Since(since) < longestOutage {
		return time.Now()
	}
	return since
}

func (c *captions) takeOut(due func(last store.Message) bool) (out [][]store.Message) {
	c.groups = slices.DeleteFunc(c.groups, func(g []store.Message) bool {
		if !due(g[len(g)-1]) {
			return false
		}
		out = append(out, g)
		return true
	})
	return out
}
