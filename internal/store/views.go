package store

import (
	"cmp"
	"slices"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
)

// TurnView is a turn as it is shown. Its JSON is what `wegate turns` prints.
type TurnView struct {
	Turn
	// ConversationName and SenderName are empty for those that have none.
	ConversationName string `json:"conversation_name,omitempty"`
	SenderName       string `json:"sender_name,omitempty"`

	ToolCount      int       `json:"tool_count"`
	Delivery       SendState `json:"delivery,omitempty"` // empty if nothing was to be sent
	DeliveryDetail string    `json:"delivery_detail,omitempty"`
	// Received has the messages as they came. Only ViewWhole fills it in.
	Received []Received `json:"received,omitempty"`
}

// Named returns the view with the names that nameOf gives.
func (v TurnView) Named(nameOf func(chat.Conversation) string) TurnView {
	v.ConversationName = nameOf(v.Conversation)
	v.SenderName = nameOf(v.Sender)
	return v
}

// Origin names the job, the person or the group that the turn came from.
func (v TurnView) Origin() string {
	conversation := cmp.Or(v.ConversationName, v.Conversation.String())
	switch {
	case v.Job != "":
		return v.Job + "/" + v.Step
	case v.Sender != v.Conversation && v.SenderName != "":
		return v.SenderName + " · " + conversation
	}
	return conversation
}

// AwaitsOwner reports whether the turn waits for the owner's approval or answer.
func (v TurnView) AwaitsOwner() bool {
	return slices.ContainsFunc(v.Tools, func(c agent.ToolCall) bool { return c.Status == agent.Waiting })
}

// Received is a message before routing changed anything.
type Received struct {
	SentAt time.Time `json:"sent_at"`
	Text   string    `json:"text"`
}

// View is a turn for a list: with its delivery, its times in a zone, and its
// calls without their arguments and results.
func (q *queries) View(t Turn, zone *time.Location) TurnView {
	_ = q.fillCalls(&t, selectBriefCalls) // the rest can still be shown
	return q.view(t, zone)
}

func (q *queries) view(t Turn, zone *time.Location) TurnView {
	t.Status = q.shownStatus(t)
	t.Tools = callsIn(t.Tools, zone)
	if t.Status != TurnRunning {
		t.Tools = EndCalls(t.Tools)
	}
	t.StartedAt, t.EndedAt, t.Transcript = t.StartedAt.In(zone), t.EndedAt.In(zone), nil
	d, _ := q.Delivery(t.Post) // there may be none
	return TurnView{Turn: t, ToolCount: len(t.Tools), Delivery: d.State, DeliveryDetail: d.Detail}
}

// ViewWhole is View with the turn's messages, and its calls as they were read.
func (q *queries) ViewWhole(t Turn, zone *time.Location) TurnView {
	v := q.view(t, zone)
	for _, row := range t.Messages {
		if m, err := q.Message(row); err == nil {
			v.Received = append(v.Received, Received{m.SentAt.In(zone), m.Text})
		}
	}
	return v
}

func callsIn(calls []agent.ToolCall, zone *time.Location) []agent.ToolCall {
	calls = slices.Clone(calls)
	for i := range calls {
		c := &calls[i]
		c.StartedAt, c.EndedAt = c.StartedAt.In(zone), c.EndedAt.In(zone)
	}
	return calls
}
