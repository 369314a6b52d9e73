package wecom

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Handler answers WeCom's URL verification and its callbacks. It acknowledges a
// message only after receive has returned nil, which WeCom waits five seconds
// for; otherwise WeCom sends the same [Message.ID] again, three times at most.
// Events other than menu clicks are acknowledged and dropped. The reason for
// each refused request goes to refused, not to the caller.
func (a *App) Handler(receive func(context.Context, Message) error, refused func(error)) http.Handler {
	return a.corp.handler(func(ctx context.Context, plain []byte) (int, error) {
		callback, err := parseAppCallback(plain)
		if err != nil {
			return http.StatusBadRequest, err
		}
		if callback.AgentID != 0 && callback.AgentID != a.agentID {
			return http.StatusForbidden, fmt.Errorf("the callback is for AgentId %d, not %d", callback.AgentID, a.agentID)
		}
		if m, ok := callback.message(); ok {
			if err := receive(ctx, m); err != nil {
				return http.StatusServiceUnavailable, fmt.Errorf("the message was not stored: %w", err)
			}
		}
		return http.StatusOK, nil
	}, refused)
}

type appCallback struct {
	FromUserName, MsgType string
	CreateTime, AgentID   int64
	MsgID                 string `xml:"MsgId"`
	Event, EventKey       string

	Content, Recognition, FileName string
	MediaID                        string `xml:"MediaId"`
	Title, Description, Label      string
	URL                            string `xml:"Url"`
	Latitude                       string `xml:"Location_X"`
	Longitude                      string `xml:"Location_Y"`
}

func parseAppCallback(plain []byte) (appCallback, error) {
	// XML forbids control characters even in CDATA, yet pasted logs have them.
	// Each becomes its picture, such as ␛.
	plain = bytes.Map(func(r rune) rune {
		switch {
		case r < ' ' && r != '\t' && r != '\n' && r != '\r':
			return '\u2400' + r
		case r == '\ufffe' || r == '\uffff':
			return '\ufffd'
		}
		return r
	}, plain)
	var c appCallback
	if xml.Unmarshal(plain, &c) != nil {
		return c, errors.New("the decrypted message is not WeCom's XML")
	}
	return c, nil
}

// message reports false for a callback that asks for nothing.
func (c appCallback) message() (Message, bool) {
	m := Message{ID: c.MsgID, Chat: Chat{ID: c.FromUserName}, From: c.FromUserName, SentAt: sentAt(c.CreateTime)}
	if m.ID == "" { // events have none, and two can share a second
		m.ID = fmt.Sprintf("%s:%d:%s:%s", c.FromUserName, c.CreateTime, strings.ToLower(c.Event), c.EventKey)
	}
	switch c.MsgType {
	case "text":
		m.Text = c.Content
	case "image", "voice", "video", "file":
		m.Text, m.Voice = c.Recognition, c.Recognition != ""
		m.Media = []Media{{Kind: MediaKind(c.MsgType), ID: c.MediaID, Name: c.FileName}}
	case "location":
		m.Text = strings.TrimSpace(fmt.Sprintf("%s (%s, %s)", c.Label, c.Latitude, c.Longitude))
	case "link":
		m.Text = strings.TrimSpace(c.Title + "\n" + c.Description + "\n" + c.URL)
	case "event":
		if !strings.EqualFold(c.Event, "click") {
			return Message{}, false
		}
		m.Text = c.EventKey
	default:
		m.Unreadable = true
	}
	return m, m.From != ""
}
