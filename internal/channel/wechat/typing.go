package wechat

import (
	"context"
	"time"

	"wegate/internal/chat"
)

const (
	typingDelay  = 300 * time.Millisecond // a quicker answer costs no calls
	typingRepeat = 5 * time.Second
	typingRetry  = 30 * time.Second // after a ticket was refused
	ticketLife   = 10 * time.Minute
)

// typist is one user's "typing", which several turns can share. The Channel's
// mutex guards it.
type typist struct {
	turns   int
	shown   bool
	known   bool // an earlier process cannot have left it on any more
	ticket  string
	expires time.Time
}

// Working implements [chat.Presenter] with "typing"; WeChat cannot show drafts.
// Its failures are only logged.
func (c *Channel) Working(ctx context.Context, m chat.Message, _ <-chan string) {
	if m.InGroup() {
		return
	}
	user := m.Conversation.ID
	if !sleep(ctx, typingDelay) {
		c.endLeftover(ctx, m)
		return
	}
	c.withTypist(user, func(t *typist) { t.turns, t.known = t.turns+1, true })
	for ctx.Err() == nil {
		sleep(ctx, c.showTyping(ctx, user, m.ReplyToken))
	}
	var ticket string
	c.withTypist(user, func(t *typist) {
		t.turns--
		if t.turns == 0 && t.shown {
			ticket, t.shown = t.ticket, false
		}
	})
	if ticket != "" {
		c.endTyping(ctx, user, m.ReplyToken, ticket)
	}
}

// endLeftover ends the "typing" that a process which died while it worked on m
// may have left on.
func (c *Channel) endLeftover(ctx context.Context, m chat.Message) {
	if !m.SentAt.Before(c.made) {
		return
	}
	var known bool
	c.withTypist(m.Conversation.ID, func(t *typist) { known, t.known = t.known, true })
	if !known {
		c.endTyping(ctx, m.Conversation.ID, m.ReplyToken, "")
	}
}

// endTyping gets a fresh ticket if it has none or that one fails, since
// "typing" would stay.
func (c *Channel) endTyping(ctx context.Context, user, replyToken, ticket string) {
	ctx, cancel := outlive(ctx, partingTime)
	defer cancel()
	if ticket != "" && c.client.SetTyping(ctx, user, ticket, false) == nil {
		return
	}
	ticket, err := c.client.TypingTicket(ctx, user, replyToken)
	if err == nil {
		err = c.client.SetTyping(ctx, user, ticket, false)
	}
	if err != nil {
		c.log.Debug("could not end typing", "err", err)
	}
}

// showTyping returns how long to wait before the next time.
func (c *Channel) showTyping(ctx context.Context, user, replyToken string) time.Duration {
	if c.Health().State == chat.NeedsLogin {
		return typingRetry
	}
	ticket, err := c.ticket(ctx, user, replyToken)
	if err != nil || ticket == "" {
		c.log.Debug("no typing ticket", "err", err)
		return typingRetry
	}
	c.withTypist(user, func(t *typist) { t.shown = true })
	// This call is not cancelled with ctx, or it could arrive after the one that ends typing.
	ctx, cancel := outlive(ctx, partingTime/2)
	defer cancel()
	if err := c.client.SetTyping(ctx, user, ticket, true); err != nil {
		c.log.Debug("could not show typing", "err", err)
		c.withTypist(user, func(t *typist) { t.expires = time.Time{} })
	}
	return typingRepeat
}

func (c *Channel) ticket(ctx context.Context, user, replyToken string) (ticket string, err error) {
	c.withTypist(user, func(t *typist) {
		if time.Now().Before(t.expires) {
			ticket = t.ticket
		}
	})
	if ticket != "" {
		return ticket, nil
	}
	if ticket, err = c.client.TypingTicket(ctx, user, replyToken); err == nil && ticket != "" {
		c.withTypist(user, func(t *typist) { t.ticket, t.expires = ticket, time.Now().Add(ticketLife) })
	}
	return ticket, err
}

func (c *Channel) withTypist(user string, use func(*typist)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.typists[user] == nil {
		c.typists[user] = new(typist)
	}
	use(c.typists[user])
}
