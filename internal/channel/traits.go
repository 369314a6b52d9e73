package channel

import (
	"wegate/internal/chat"
	"wegate/routing"
)

var traits = map[routing.Channel]chat.Traits{
	routing.WeChat:   {Messenger: true},
	routing.WeCom:    {Messenger: true},
	routing.API:      {Program: true},
	routing.Terminal: {AlwaysOwner: true},
}

// TraitsOf returns the traits of the kind of channel that c is on. It needs no
// running channel.
func TraitsOf(c chat.Conversation) chat.Traits { return traits[c.Channel] }
