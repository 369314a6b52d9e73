package intake

import (
	"cmp"
	"context"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
)

// quoted is an earlier message of either side. What is not known is zero.
type quoted struct {
	text    string
	project string
	session int64
	// withFiles is the message's row, if it is the user's and has attachments.
	withFiles int64
}

const (
	// recentTurns is how far back a quote without an id is looked for.
	recentTurns = 200
	// sendInFlight is how long a quote of an unknown id waits for sends to settle.
	sendInFlight = time.Second
)

// quoteFinder finds the messages that others quote.
type quoteFinder struct {
	store *store.Store
	// flush waits for a conversation's sends to be recorded.
	flush func(context.Context, chat.Conversation)
}

// find returns the message that m quotes. If the store cannot, the
// message is still routed, only as if the quote were of something unknown.
func (f quoteFinder) find(m store.Message) quoted {
	if m.Quote == nil {
		return quoted{}
	}
	q := f.byID(m.Conversation, m.Quote.ID)
	if q == (quoted{}) {
		q = f.byText(m.Conversation, *m.Quote)
	}
	q.text = cmp.Or(m.Quote.Text, q.text)
	return q
}

func (f quoteFinder) byID(c chat.Conversation, id string) quoted {
	if id == "" {
		return quoted{}
	}
	if q := f.amongSends(c, id); q != (quoted{}) {
		return q
	}
	if m, err := f.store.MessageByID(c, id); err == nil {
		q := quoted{text: m.Text, project: m.Plan.Project, session: m.Plan.Session}
		if len(m.Attachments) > 0 && !m.Voice {
			q.text = cmp.Or(m.Text, "("+string(m.Attachments[0].Kind)+", among the attachments)")
			q.withFiles = m.Row
		}
		return q
	}
	// A quick reply can overtake the record of the send that it quotes.
	ctx, cancel := context.WithTimeout(context.Background(), sendInFlight)
	defer cancel()
	f.flush(ctx, c)
	return f.amongSends(c, id)
}

func (f quoteFinder) amongSends(c chat.Conversation, id string) quoted {
	s, _ := f.store.SendByID(c, id) // zero if there is none
	return quoted{text: cmp.Or(s.File, s.Text), project: s.Project, session: s.Session}
}

func (f quoteFinder) byText(c chat.Conversation, quote chat.Quote) quoted {
	if quote.Text == "" {
		return quoted{}
	}
	turns, _ := f.store.Turns(store.TurnFilter{Conversation: c, Limit: recentTurns, SkipCalls: true})
	for _, t := range turns {
		if quote.HasTextOf(t.SentText()) || quote.HasTextOf(t.Text) {
			return quoted{project: t.Project, session: t.Session}
		}
	}
	return quoted{}
}
