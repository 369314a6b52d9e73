package wechat

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"wegate/ilink"
	"wegate/internal/chat"
	"wegate/routing"
)

// recall returns the text of an earlier message of one conversation.
type recall func(id string) (text string, ok bool)

func translate(ctx context.Context, in chat.Inbox, received []ilink.Message) []chat.Message {
	messages := make([]chat.Message, 0, len(received))
	for _, r := range received {
		m := chat.Message{
			ID:           r.ID,
			Conversation: chat.Conversation{Channel: routing.WeChat, ID: cmp.Or(r.Group, r.From)},
			Sender:       chat.Conversation{Channel: routing.WeChat, ID: r.From},
			SentAt:       cmp.Or(r.SentAt, time.Now()),
			ReplyToken:   r.ContextToken,
		}
		addItems(&m, r.Items, func(id string) (string, bool) {
			for _, earlier := range messages { // these are not in the inbox yet
				if earlier.ID == id && earlier.Conversation == m.Conversation {
					return earlier.Text, true
				}
			}
			return in.Recall(ctx, m.Conversation, id)
		})
		messages = append(messages, m)
	}
	return messages
}

func addItems(m *chat.Message, items []ilink.Item, earlier recall) {
	var texts []string
	m.Unreadable = len(items) == 0
	for _, item := range items {
		m.Unreadable = m.Unreadable || item.Kind == ilink.Unknown
		if item.Text != "" {
			texts = append(texts, item.Text)
			m.Voice = m.Voice || item.Kind == ilink.Voice
		}
		if item.Media != nil {
			m.Attachments = append(m.Attachments, attachment(item.Media))
		}
		if q := item.Quote; q != nil && m.Quote == nil {
			m.Quote = quote(q, earlier)
			if q.Media != nil && q.ID == "" { // without an id, this is the only way to the quoted file
				m.Attachments = append(m.Attachments, attachment(q.Media))
			}
		}
	}
	m.Text = strings.Join(texts, "\n")
}

func quote(q *ilink.Quote, earlier recall) *chat.Quote {
	whole, known := q.Text, q.Text != ""
	if !known && q.ID != "" {
		whole, known = earlier(q.ID)
	}
	result := chat.Quote{ID: q.ID, Text: q.Text}
	if part, ok := q.Selection(whole); ok {
		result.Text = part
	} else if !known {
		result.Text = q.Title
	}
	if result == (chat.Quote{}) && q.Media != nil { // the attachment stands for it
		return nil
	}
	return &result
}

func attachment(m *ilink.Media) chat.Attachment {
	ref, _ := json.Marshal(m) // strings and numbers cannot fail
	a := chat.Attachment{Kind: chat.File, Name: m.Name, Size: m.Size, Ref: string(ref)}
	switch m.Kind {
	case ilink.Image:
		a.Kind = chat.Image
	case ilink.Voice:
		a.Kind = chat.Audio
	case ilink.Video:
		a.Kind = chat.Video
	}
	return a
}
