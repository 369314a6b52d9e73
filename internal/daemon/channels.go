package daemon

import (
	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/channel/kinds"
	"wegate/internal/chat"
)

// specs lists the channels that the rules call for, and the terminal.
func (h *Daemon) specs(rules *access.Rules) []channel.Spec {
	env := rules.ChannelEnv()
	env.Logins = h.logins.Load()
	env.Version = h.Version
	env.Log = h.log
	env.Listeners = &h.channels.Listeners
	env.Cursor = h.store.Cursor
	env.Projects = h.projectsOf
	env.Emit = h.emitFromAPI

	specs := kinds.Specs(env)
	if !h.serving {
		for i := range specs {
			specs[i].SendOnly = true
		}
	}
	return append(specs, channel.Spec{Name: h.terminal.Name(), New: func() (chat.Channel, error) { return h.terminal, nil }})
}

func (h *Daemon) projectsOf(client chat.Conversation) []string {
	return h.Rules().Caller(client, client).Projects()
}

// channelFor returns the channel through which c is reached, or nil.
func (h *Daemon) channelFor(c chat.Conversation, heardOn string) chat.Channel {
	return h.channels.For(c, heardOn)
}
