package turn

import (
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/redact"
	"wegate/internal/util/thinking"
)

// Event is something that happens during a turn: one of the types below. No
// event gives out a secret of wegate's.
type Event interface{ isEvent() }

// Subscriber follows a turn. It gets one event at a time, and must not block.
type Subscriber func(Event)

// Prepared says that the preparers have added something to the turn.
type Prepared struct{ Preparations []agent.Preparation }

// Prompted says that an agent is about to be given a prompt.
type Prompted struct{ Agent, Prompt string }

// Drafted says that the answer has grown, and may be shown as it now is.
type Drafted struct {
	ended   string // the parts before the last call
	current string
	secrets *redact.Filter
}

// Text returns the whole answer so far. Its cost grows with the answer, so call
// it only for a draft that will be shown.
func (d Drafted) Text() string {
	current := strings.TrimLeft(thinking.StripDraft(d.current), "\r\n")
	return d.secrets.Clean(strings.TrimSpace(agent.Paragraphs(d.ended, current)))
}

// CallChanged says that a call has begun, or that more is known of it.
type CallChanged struct {
	Position int // its index in Result.Calls
	Call     agent.ToolCall
}

// Awaited says that a call has begun, or has ceased, to wait for a person.
type Awaited struct {
	CallChanged
	Waiting bool
}

func (Prepared) isEvent()    {}
func (Prompted) isEvent()    {}
func (Drafted) isEvent()     {}
func (CallChanged) isEvent() {}
func (Awaited) isEvent()     {}

func (req Request) publish(e Event) {
	for _, subscriber := range req.Subscribers {
		subscriber(e)
	}
}
