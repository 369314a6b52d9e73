package wecom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	cmdMessage = "aibot_msg_callback"
	cmdEvent   = "aibot_event_callback"
	cmdRespond = "aibot_respond_msg"
)

type headers struct {
	ID string `json:"req_id"`
}

type outFrame struct {
	Cmd     string  `json:"cmd"`
	Headers headers `json:"headers"`
	Body    any     `json:"body,omitempty"`
}

// frame is a callback or, without Cmd, an ack.
type frame struct {
	Cmd     string          `json:"cmd"`
	Headers headers         `json:"headers"`
	Body    json.RawMessage `json:"body"`
	Code    int             `json:"errcode"`
	Message string          `json:"errmsg"`
}

func parseFrame(data []byte) (f frame, err error) {
	err = json.Unmarshal(data, &f)
	if _, invalid := errors.AsType[*json.SyntaxError](err); invalid {
		err = json.Unmarshal(escapeControls(data), &f)
	}
	return f, err
}

// escapeControls mends the JSON that WeCom sends for a pasted log, whose
// strings hold raw control bytes.
func escapeControls(data []byte) []byte {
	out := make([]byte, 0, len(data)+64)
	var inString, escaped bool
	for _, b := range data {
		switch {
		case b >= ' ':
			out = append(out, b)
		case escaped: // the backslash before it was the user's own
			out = fmt.Appendf(out, `\\u%04x`, b)
		case inString:
			out = fmt.Appendf(out, `\u%04x`, b)
		}
		if b == '"' && !escaped {
			inString = !inString
		}
		escaped = inString && b == '\\' && !escaped
	}
	return out
}

type robotCallback struct {
	ID       string `json:"msgid"`
	ChatID   string `json:"chatid"`
	ChatType string `json:"chattype"`
	Seconds  int64  `json:"create_time"`
	From     struct {
		User string `json:"userid"`
	} `json:"from"`
	part
	Quote *part `json:"quote"`
	Event struct {
		Type   string `json:"eventtype"`
		Nested click  `json:"template_card_event"`
		click         // where WeCom's SDK declares the same fields
	} `json:"event"`
}

type click struct {
	Key  string `json:"event_key"`
	Card string `json:"task_id"`
}

// part is a message, a quoted message or an item of a mixed one.
type part struct {
	Type  string      `json:"msgtype"`
	Text  content     `json:"text"`
	Voice content     `json:"voice"`
	Image sealedMedia `json:"image"`
	File  sealedMedia `json:"file"`
	Video sealedMedia `json:"video"`
	Mixed struct {
		Items []part `json:"msg_item"`
	} `json:"mixed"`
}

type sealedMedia struct {
	URL string `json:"url"`
	Key string `json:"aeskey"`
}

func parseRobotCallback(body []byte) (c robotCallback) {
	// A field of an unexpected type is skipped, and must not cost the message.
	_ = json.Unmarshal(body, &c)
	return c
}

// message reports false for a callback that asks for nothing.
func (c robotCallback) message(f frame) (Message, bool) {
	m := Message{
		ID: cmp.Or(c.ID, f.Headers.ID), ReplyID: f.Headers.ID,
		Chat: Chat{ID: c.From.User}, From: c.From.User, SentAt: sentAt(c.Seconds),
	}
	if c.ChatID != "" && c.ChatType != "single" {
		m.Chat = Chat{ID: c.ChatID, Group: true}
	}
	if f.Cmd == cmdEvent {
		pressed := cmp.Or(c.Event.Nested, c.Event.click)
		m.Text, m.CardID = pressed.Key, pressed.Card
		return m, m.From != "" && m.CardID != "" && c.Event.Type == "template_card_event"
	}
	m.Text, m.Voice = c.collect(&m, 0), c.Type == "voice"
	if c.Quote != nil {
		unreadable := m.Unreadable
		m.Quote = c.Quote.collect(&m, 0)
		m.Unreadable = unreadable // the sender's own words still stand
	}
	// A group without an id must not pass for the sender's direct chat.
	return m, m.From != "" && (m.Chat.Group || c.ChatType != "group")
}

// maxNesting is how deep mixed messages may hold each other. WeCom's never do.
const maxNesting = 4

// collect returns p's text, and adds all else to m.
func (p part) collect(m *Message, depth int) string {
	var media sealedMedia
	switch p.Type {
	case "text":
		return p.Text.Content
	case "voice":
		m.Unreadable = m.Unreadable || p.Voice.Content == "" // no audio comes with it
		return p.Voice.Content
	case "image":
		media = p.Image
	case "file":
		media = p.File
	case "video":
		media = p.Video
	case "mixed":
		if depth == maxNesting {
			break
		}
		var texts []string
		for _, item := range p.Mixed.Items {
			if text := item.collect(m, depth+1); text != "" {
				texts = append(texts, text)
			}
		}
		return strings.Join(texts, "\n")
	}
	if media.URL == "" {
		m.Unreadable = true
	} else {
		m.Media = append(m.Media, Media{Kind: MediaKind(p.Type), URL: media.URL, Key: media.Key})
	}
	return ""
}
