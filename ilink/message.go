package ilink

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Message is something that a user sent to the bot.
type Message struct {
	// ID is the same when a message is delivered again. Where the server gives
	// none, it is a hash of sender, time and content.
	ID     string
	From   string
	Group  string    // empty in a direct chat, the only kind known to exist
	SentAt time.Time // zero if not stated
	// ContextToken goes back with whatever is sent to this user next.
	ContextToken string
	Items        []Item
}

// Kind is what an Item or Media holds.
type Kind int

// The kinds. Unknown stands for stickers, cards and whatever could not be read.
const (
	Unknown Kind = iota
	Text
	Image
	Voice
	File
	Video
)

// Item is one part of a message.
type Item struct {
	Kind  Kind
	Text  string // for Voice, the transcript if there is one
	Media *Media
	Quote *Quote
}

// parseMessage reads as much of a message as it can. It reports false for the
// bot's own messages, and for those that name no sender.
func parseMessage(raw []byte) (Message, bool) {
	var w wireMessage
	// A field of the wrong type is left empty, and the others are still read.
	_ = json.Unmarshal(raw, &w)
	m := Message{ID: string(w.ID), From: w.From, Group: w.Group, ContextToken: w.ContextToken}
	// The upper bound, far in the future, keeps a time in another unit out.
	if w.CreatedMS > 0 && w.CreatedMS < 1e13 {
		m.SentAt = time.UnixMilli(int64(w.CreatedMS))
	}
	for _, wi := range w.Items {
		item := wi.content()
		item.Quote = wi.Ref.quote()
		m.Items = append(m.Items, item)
		m.ID = cmp.Or(m.ID, string(wi.ID))
	}
	if m.ID == "" {
		m.ID = m.hash()
	}
	return m, m.From != "" && w.Type != fromBot
}

// hash leaves out what is known to differ between two deliveries: the quote
// and a media address.
func (m Message) hash() string {
	when := strconv.FormatInt(m.SentAt.UnixMilli(), 10)
	if m.SentAt.IsZero() {
		when = m.ContextToken
	}
	data := fmt.Appendf(nil, "%q %q %q", m.From, m.Group, when)
	for _, item := range m.Items {
		data = fmt.Appendf(data, " %d %q", item.Kind, item.Text)
		if f := item.Media; f != nil {
			data = fmt.Appendf(data, " %q %q %q %d", f.Param, f.Key, f.Name, f.Size)
		}
	}
	sum := sha256.Sum256(data)
	return fmt.Sprintf("hash:%x", sum[:16])
}

// content returns the item without its quote.
func (w *wireItem) content() Item {
	kind := Kind(w.Type)
	slot := w.slot(kind)
	if slot == nil || *slot == nil {
		return Item{}
	}
	p := *slot
	item := Item{Kind: kind, Text: p.Text}
	if kind != Text && p.Media != nil {
		item.Media = p.media(kind)
	}
	if kind != Text && item.Media == nil && item.Text == "" {
		return Item{}
	}
	return item
}

// slot returns the field for a kind's payload, or nil.
func (w *wireItem) slot(kind Kind) **payload {
	switch kind {
	case Text:
		return &w.Text
	case Image:
		return &w.Image
	case Voice:
		return &w.Voice
	case File:
		return &w.File
	case Video:
		return &w.Video
	}
	return nil
}
