package routing

import "time"

// Reason names the rule that chose a project.
type Reason string

// The reasons, in the order in which their rules are tried.
const (
	ByTag          Reason = "tag"          // the message starts with #name
	ByModel        Reason = "model"        // an API client gave a project's name as its model
	ByQuote        Reason = "quote"        // it quotes a message of that project
	ByPin          Reason = "pinned"       // the conversation is pinned to it
	ByKeyword      Reason = "keyword"      // a keyword or pattern occurs
	ByFollowUp     Reason = "follow-up"    // the conversation used it a moment ago
	ByConversation Reason = "conversation" // the project lists the conversation
	ByDefault      Reason = "default"
)

// Message is what routing needs to know of a message.
type Message struct {
	Conversation  Conversation
	OwnerDirect   bool
	Text          string // the sender's own words, without any quote
	SentAt        time.Time
	QuotedProject string // the project of the message that it quotes, if any
	Model         string // the model that an API client asked for, if any
}

// State is what a conversation remembers between messages.
type State struct {
	Pinned      string
	LastProject string
	LastAt      time.Time // of its last message or answer, whichever is later
}

// Route is the choice of project for a message.
type Route struct {
	Project string
	Reason  Reason
	// Matched is what decided: the tag, the model, the keyword as configured, the
	// text that a pattern found, or the entry of Conversations.
	Matched string
	Text    string // the message's text, without the tag that routed it
}

// Route chooses among the projects that the message's conversation may reach.
// It returns false if there are none. A rule that points to a project out of
// reach, or to one that is gone, does not apply.
func (t *Table) Route(m Message, s State) (Route, bool) {
	v := visitor{m.Conversation.String(), m.OwnerDirect}
	home, reason, entry := t.home(v)
	if home == nil {
		return Route{}, false
	}
	to := func(p *project, reason Reason, matched string) (Route, bool) {
		return Route{p.name, reason, matched, m.Text}, true
	}
	if p, tag, rest := t.tag(m.Text, v); p != nil {
		return Route{p.name, ByTag, tag, rest}, true
	}
	if p := t.find(m.Model, v); p != nil {
		return to(p, ByModel, m.Model)
	}
	if p := t.byName[m.QuotedProject]; v.reaches(p) {
		return to(p, ByQuote, "")
	}
	if p := t.byName[s.Pinned]; v.reaches(p) {
		return to(p, ByPin, "")
	}
	if h := t.search(m.Text, v); h.project != nil {
		return to(h.project, ByKeyword, h.matched)
	}
	if p := t.byName[s.LastProject]; v.reaches(p) && t.followUp > 0 && m.SentAt.Sub(s.LastAt) <= t.followUp {
		return to(p, ByFollowUp, "")
	}
	return to(home, reason, entry)
}
