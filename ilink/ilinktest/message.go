package ilinktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Message is one message from a phone. Deliver fills in the ID, ContextToken
// and At that are left empty, so delivering its result again gives a duplicate.
// Clear ID or ContextToken first for the duplicates that differ in those.
type Message struct {
	ID           string
	ContextToken string
	At           time.Time
	Items        []Item

	NoID    bool   // neither it nor its items carry an id
	FromBot bool   // message_type is 2
	Group   string // group_id
}

// Kind is an item's type on the wire. Any other number makes an unknown item.
type Kind int

// The kinds.
const (
	KindText Kind = iota + 1
	KindImage
	KindVoice
	KindFile
	KindVideo
)

// Item is one part of a Message.
type Item struct {
	Kind   Kind
	Text   string // or a voice item's transcript
	Name   string
	Data   []byte
	Quote  *Quote
	Quirks Quirk

	stored *blob // once delivered
}

// Text makes a text item.
func Text(text string) Item { return Item{Kind: KindText, Text: text} }

// Image makes a picture item.
func Image(data []byte) Item { return Item{Kind: KindImage, Data: data} }

// File makes a file item.
func File(name string, data []byte) Item { return Item{Kind: KindFile, Name: name, Data: data} }

// Video makes a video item.
func Video(data []byte) Item { return Item{Kind: KindVideo, Data: data} }

// Voice makes a voice item that holds a SILK clip. The transcript may be empty.
func Voice(transcript string) Item {
	return Item{Kind: KindVoice, Text: transcript, Data: []byte("\x02#!SILK_V3\x04\x00clip")}
}

// With returns the media item with these quirks.
func (i Item) With(quirks Quirk) Item {
	i.Quirks |= quirks
	return i
}

// Quoting returns the item as a reply to an earlier message.
func (i Item) Quoting(q Quote) Item {
	i.Quote = &q
	return i
}

// Quote refers to an earlier message. Its fields decide its shape; with none it
// is an empty shell.
type Quote struct {
	ID       string // of a Message or a Bubble, or one never seen
	ServerID bool   // the ID goes in svr_id, not in message_item.msg_id
	Title    string
	Inline   *Item // the quoted content itself, as older phones send it
	Part     *Selection
}

// Selection is the bytes From up to To of the quoted message's Text. It must
// hold at least one character, and two if Relative.
type Selection struct {
	Text     string
	From, To int
	Relative bool // endindex counts from the selection's start, not from the top
	NoMD5    bool
}

// Say sends a text.
func (p *Phone) Say(text string) Message { return p.Send(Text(text)) }

// Reply sends a text that quotes the Message or Bubble with this id.
func (p *Phone) Reply(id, text string) Message { return p.Send(Text(text).Quoting(Quote{ID: id})) }

// Send sends one message made of these items.
func (p *Phone) Send(items ...Item) Message { return p.Deliver(Message{Items: items}) }

// Deliver queues m for the bot, and returns it as sent. Unless m is a duplicate
// by its ID, it renews the bot's budget of sends.
func (p *Phone) Deliver(m Message) Message {
	s := p.s
	m.Items = slices.Clone(m.Items)
	s.update(func() {
		if m.ID == "" && !m.FromBot {
			p.lastWrote, p.sends = s.now(), 0
		}
		serial := s.nextID()
		m.ID = cmp.Or(m.ID, strconv.FormatUint(serial, 10))
		m.ContextToken = cmp.Or(m.ContextToken, fmt.Sprintf("Y3R4%d", serial))
		m.At = cmp.Or(m.At, s.now())
		p.tokens[m.ContextToken] = s.now()
		raw, err := json.Marshal(p.render(m))
		if err != nil {
			panic(err) // it holds only strings and numbers
		}
		p.owner.bot.log = append(p.owner.bot.log, raw)
	})
	return m
}

// DeliverRaw queues any JSON value as a message, however malformed. It panics
// if message is not JSON.
func (p *Phone) DeliverRaw(message string) {
	if !json.Valid([]byte(message)) {
		panic("ilinktest: DeliverRaw needs JSON; inject HTMLBody or CutOffBody for what is not")
	}
	p.s.update(func() { p.owner.bot.log = append(p.owner.bot.log, json.RawMessage(message)) })
}
