package kf

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// maxRecordFiles is how many of a chat record's pictures and files are fetched.
const maxRecordFiles = 50

// translator builds one message.
type translator struct {
	lang    i18n.Language
	message chat.Message
}

func translate(from chat.Conversation, m wecom.KFMessage, lang i18n.Language) chat.Message {
	t := translator{lang, chat.Message{ID: m.ID, Conversation: from, Sender: from, SentAt: m.SentAt}}
	switch {
	case m.Text != "":
		t.message.Text = m.Text
	case m.Media != nil:
		t.attach(*m.Media)
	case m.Link != nil && isWebAddress(m.Link.URL):
		t.message.Text = asASCII(m.Link.URL)
		t.message.Card = &chat.Card{Title: m.Link.Title, Description: m.Link.Description}
	case m.Record != nil:
		t.message.Record = t.record(m.Record)
	default:
		t.message.Text = harmless.Replace(t.describe(m.Content))
		t.message.Unreadable = t.message.Text == ""
	}
	return t.message
}

// isWebAddress reports whether a card's address can stand as the sender's words.
func isWebAddress(text string) bool {
	isWeb := strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
	return isWeb && len(strings.Fields(text)) == 1
}

// asASCII escapes the Chinese in an address, which would be taken for a remark after it.
func asASCII(address string) string {
	var b strings.Builder
	for _, r := range address {
		if r > unicode.MaxASCII {
			b.WriteString(url.PathEscape(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// harmless is for a line that counts as the sender's words, though a stranger
// wrote the title in it. It keeps that from mentioning a file to an agent, and
// from becoming a tag, a link or a script in a note.
var harmless = strings.NewReplacer("@", "＠", "#", "＃", "<", "＜", "`", "｀", "[", "［", "]", "］")

// attach returns the attachment's place, counted from 1.
func (t *translator) attach(m wecom.Media) int {
	t.message.Attachments = append(t.message.Attachments, common.Attachment(m))
	return len(t.message.Attachments)
}

// describe returns one line for what is neither words nor a file, or "" if its
// kind is unknown. The line starts with a label, so it is never a command or a tag.
func (t *translator) describe(c wecom.Content) string {
	var line string
	switch {
	case c.Link != nil:
		line = t.lang.Say(sayLink, c.Link.Title, c.Link.URL)
	case c.Location != nil:
		place := c.Location
		line = t.lang.Say(sayLocation, place.Name, place.Address, fmt.Sprintf("(%v, %v)", place.Latitude, place.Longitude))
	case c.Post != nil:
		line = t.lang.Say(sayPost, c.Post.Author, c.Post.Title)
	case c.MiniProgram != nil:
		line = t.lang.Say(sayMiniProgram, c.MiniProgram.Title)
	}
	return strings.Join(strings.Fields(line), " ")
}

func (t *translator) record(r *wecom.Record) *chat.Record {
	record := &chat.Record{Title: r.Title, Damaged: r.Damaged, Omitted: r.Omitted}
	for _, item := range r.Items {
		record.Entries = append(record.Entries, t.entry(item))
	}
	return record
}

func (t *translator) entry(item wecom.RecordItem) chat.Entry {
	e := chat.Entry{Sender: item.Sender, SentAt: item.SentAt}
	switch {
	case item.Record != nil:
		e.Record = t.record(item.Record)
	case item.Media == nil:
		e.Text = cmp.Or(item.Text, t.describe(item.Content), t.lang.Say(sayUnreadable))
	case len(t.message.Attachments) < maxRecordFiles:
		e.Text = t.lang.Say(sayNotSaved, t.lang.Say(mediaNames[item.Media.Kind]))
		e.Attachment = t.attach(*item.Media)
	default:
		e.Text = t.lang.Say(sayTooManyFiles, t.lang.Say(mediaNames[item.Media.Kind]), maxRecordFiles)
	}
	return e
}
