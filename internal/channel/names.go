package channel

import (
	"strings"

	"wegate/internal/chat"
	"wegate/routing"
)

// OwnerWeChat is the name of the channel of the owner's WeChat account.
const OwnerWeChat = string(routing.WeChat)

// Account is a WeChat account that was linked by a QR login.
type Account struct {
	Name    string
	User    chat.Conversation // of the person who linked it
	BotID   string
	Token   string
	BaseURL string // empty for the config's
	Owner   bool   // the owner gets notices here
}

// ChannelName names the account's channel.
func (a Account) ChannelName() string {
	if a.Owner {
		return OwnerWeChat
	}
	return a.Alias()
}

// Alias is how the config refers to the account's user: "wechat:@mum".
func (a Account) Alias() string { return string(routing.WeChat) + ":@" + a.Name }

// WithoutAccount returns a channel's name without that of a person's account.
func WithoutAccount(name string) string {
	if strings.HasPrefix(name, Account{}.Alias()) {
		return OwnerWeChat
	}
	return name
}

// IsAlias reports whether c has the form of an [Account.Alias].
func IsAlias(c chat.Conversation) bool {
	return c.Channel == routing.WeChat && strings.HasPrefix(c.ID, "@")
}

// defaultName names the channel that c's text form names.
func defaultName(c chat.Conversation) string {
	if c.Name == "" {
		return string(c.Channel)
	}
	return string(c.Channel) + ":" + c.Name
}
