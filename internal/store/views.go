package store

import (
	"slices"
	"time"

	"wegate/internal/agent"
)

// TurnView is a turn as it is shown. Its JSON is what `wegate turns` prints.
type TurnView struct {
	Turn
	ToolCount      int       `json:"tool_count"`
	Delivery       SendState `json:"delivery,omitempty"` // empty if nothing was to be sent
	DeliveryDetail string    `json:"delivery_detail,omitempty"`
	// Received has the messages as they came. Only ViewWhole fills it in.
	Received []Received `json:"received,omitempty"`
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
	t.Tools = callsIn(t.Tools, zone)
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
