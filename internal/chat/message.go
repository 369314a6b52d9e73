// Package chat defines messages and the Channel seam that carries them. The
// gateway owns order, storage, retries and commands; a channel only translates.
package chat

import (
	"time"

	"wegate/routing"
)

// Conversation is one chat on one channel.
type Conversation = routing.Conversation

// Message is one thing that a person sent. It is stored as JSON.
type Message struct {
	// ID is the channel's own id. A second message with the same ID in the same
	// conversation is a duplicate, and is dropped.
	ID           string       `json:"id"`
	Conversation Conversation `json:"conversation"`
	Sender       Conversation `json:"sender"`
	SentAt       time.Time    `json:"sent_at"`

	// Text is the sender's own words, without a mention of the robot.
	Text string `json:"text,omitempty"`
	// Voice says that Text is a speech-to-text transcript.
	Voice       bool         `json:"voice,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Quote       *Quote       `json:"quote,omitempty"`
	// Card and Record were written by somebody else. They are material, and never
	// act as a command, a tag or a keyword.
	Card   *Card   `json:"card,omitempty"`
	Record *Record `json:"record,omitempty"`
	// Unreadable says that the message held something the channel cannot read,
	// such as a sticker.
	Unreadable bool `json:"unreadable,omitempty"`

	// Model is the model that an API client asked for. It may name a project.
	Model string `json:"model,omitempty"`
	// ReplyToken is whatever the channel needs in order to answer.
	ReplyToken string `json:"-"`
}

// InGroup reports whether others can read the conversation too.
func (m Message) InGroup() bool { return m.Sender != m.Conversation }

// HasMedia reports whether the message brings attachments or a chat record.
func (m Message) HasMedia() bool { return len(m.Attachments) > 0 || m.Record != nil }

// MediaKind is what an attachment holds.
type MediaKind string

// The kinds of attachment.
const (
	Image MediaKind = "image"
	Audio MediaKind = "voice"
	Video MediaKind = "video"
	File  MediaKind = "file"
)

// Attachment is a file that a message refers to. Nothing is fetched until the
// sender has been admitted.
type Attachment struct {
	Kind MediaKind `json:"kind"`
	Name string    `json:"name,omitempty"` // as the sender gave it, so untrusted
	Size int64     `json:"size,omitempty"` // as declared; 0 if unknown
	// Ref tells the channel how to download it. It may hold a key: never show it.
	Ref string `json:"ref,omitempty"`
}

// Quote is the earlier message that a message refers to. A channel fills in
// what it knows: the id, the text, or both.
type Quote struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"` // only the selected part, if a part was selected
}

// Purpose is why a message is being sent.
type Purpose string

// The purposes.
const (
	Answer   Purpose = "answer"   // ends the wait for the message in InReplyTo
	Approval Purpose = "approval" // asks the owner for /yes or /no during a turn
	Notice   Purpose = "notice"   // anything else, such as a job's report
)

// Outgoing is one send: text or one file, already within the channel's Limits.
type Outgoing struct {
	// ID is unique, and the same each time this send is retried.
	ID      string
	To      Conversation
	Group   bool
	Purpose Purpose
	// InReplyTo is the ID of the message being answered, if there is one.
	InReplyTo string
	// ReplyToken comes from the conversation's newest message.
	ReplyToken string

	Text string // Markdown
	Path string // a file to send in place of Text
	Name string // the name under which the file is shown

	// Ticket identifies an Approval. A channel with buttons turns a press into
	// the message "/yes TICKET" or "/no TICKET".
	Ticket string
	// Failure is set on an Answer that only says why there is none: a
	// failure.Class, or NotAdmitted.
	Failure string
}

// NotAdmitted is the Failure of the answer to a sender who reaches no project.
const NotAdmitted = "not_admitted"
