package routing

import (
	"strings"

	"wegate/internal/util/i18n"
)

// Channel is a kind of way in and out.
type Channel string

// The kinds of channel.
const (
	WeChat   Channel = "wechat"
	WeCom    Channel = "wecom"
	API      Channel = "api"
	Terminal Channel = "terminal"
)

// Conversation is one chat on one channel. A sender is written as their direct
// chat. Its text form is "wechat:ID", "wecom:NAME:ID", "api:ID" or "terminal".
type Conversation struct {
	Channel Channel
	Name    string // the WeCom robot, app or webhook; empty on other channels
	ID      string // opaque and case-sensitive; empty on the terminal
}

// ParseConversation reads a conversation's text form.
func ParseConversation(s string) (Conversation, error) {
	channel, rest, _ := strings.Cut(s, ":")
	c := Conversation{Channel: Channel(channel), ID: rest}
	var complete bool
	switch c.Channel {
	case WeChat, API:
		complete = c.ID != ""
	case WeCom:
		c.Name, c.ID, _ = strings.Cut(rest, ":")
		complete = c.Name != "" && c.ID != ""
	case Terminal:
		complete = s == string(Terminal)
	}
	if !complete {
		return Conversation{}, i18n.Errorf(sayNotConversation, s)
	}
	return c, nil
}

// String returns the text form, which is empty for the zero Conversation.
func (c Conversation) String() string {
	switch c.Channel {
	case "", Terminal:
		return string(c.Channel)
	case WeCom:
		return string(c.Channel) + ":" + c.Name + ":" + c.ID
	}
	return string(c.Channel) + ":" + c.ID
}

// MarshalText implements [encoding.TextMarshaler].
func (c Conversation) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. Empty text is the zero Conversation.
func (c *Conversation) UnmarshalText(text []byte) (err error) {
	*c = Conversation{}
	if len(text) > 0 {
		*c, err = ParseConversation(string(text))
	}
	return err
}

var sayNotConversation = i18n.Phrase{
	ZH: "%q 不是对话：请写 wechat:用户、wecom:名字:ID、api:客户端 或 terminal",
	EN: "%q is not a conversation: write wechat:USER, wecom:NAME:ID, api:CLIENT or terminal",
}
