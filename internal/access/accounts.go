package access

import (
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/store"
)

// Resolve turns wechat:@name into that account's conversation, and returns any
// other as it is. It reports false if no account has the name.
func (r *Rules) Resolve(c chat.Conversation) (chat.Conversation, bool) {
	if !channel.IsAlias(c) {
		return c, true
	}
	for _, a := range r.Accounts {
		if c.ID == "@"+a.Name {
			return a.Conversation(), true
		}
	}
	return c, false
}

// ChannelEnv returns the part of what channels are made from that the rules know.
func (r *Rules) ChannelEnv() channel.Env {
	env := channel.Env{Config: r.Config}
	for _, a := range r.Accounts {
		env.Accounts = append(env.Accounts, r.ChannelAccount(a))
	}
	return env
}

// ChannelAccount returns a stored account as its channel needs it.
func (r *Rules) ChannelAccount(a store.Account) channel.Account {
	owner, _ := r.OwnerChat()
	return channel.Account{
		Name: a.Name, User: a.Conversation(), BotID: a.BotID, Token: a.Token, BaseURL: a.BaseURL,
		Owner: owner == a.Conversation(),
	}
}
