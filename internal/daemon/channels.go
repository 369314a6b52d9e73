package daemon

import (
	"cmp"
	"fmt"
	"slices"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/channel/api"
	"wegate/internal/channel/wechat"
	"wegate/internal/channel/wecom/app"
	"wegate/internal/channel/wecom/robot"
	"wegate/internal/channel/wecom/webhook"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/routing"
)

// specs lists the channels that the rules call for.
func (h *Daemon) specs(rules *access.Rules) (specs []channel.Spec) {
	add := func(name string, settings any, create func() (chat.Channel, error)) {
		specs = append(specs, channel.Spec{Name: name, Settings: fmt.Sprint(settings), New: create, SendOnly: !h.serving})
	}
	for _, a := range rules.Accounts {
		o := wechat.Options{
			Name: accountChannel(rules, a), Token: a.Token, BotID: a.BotID, BaseURL: cmp.Or(a.BaseURL, rules.WeChat.BaseURL),
			CDNURL: rules.WeChat.CDNURL, SendGap: rules.WeChat.SendGap, SendBudget: rules.WeChat.SendBudget,
			ChannelVersion: rules.WeChat.ChannelVersion, Version: h.Version, Log: h.log,
		}
		add(o.Name, fmt.Sprint(o, h.logins.Load()), func() (chat.Channel, error) { return h.newWeChat(o) })
	}
	for _, r := range rules.WeCom.Robots {
		o := robot.Options{Name: r.Name, BotID: r.BotID, Secret: r.Secret, DisplayName: r.DisplayName, URL: r.URL, Language: rules.Language, Log: h.log}
		add(wecomChannel(r.Name), o, func() (chat.Channel, error) { return robot.New(o), nil })
	}
	for _, a := range rules.WeCom.Apps {
		add(wecomChannel(a.Name), a, func() (chat.Channel, error) {
			app, err := app.New(app.Options{
				Name: a.Name, CorpID: a.CorpID, AgentID: a.AgentID, Secret: a.Secret, Token: a.Token, AESKey: a.AESKey,
				Listen: a.Listen, Listeners: &h.listeners, BaseURL: a.BaseURL, Log: h.log,
			})
			if err != nil {
				return nil, err
			}
			return app, nil
		})
	}
	for _, w := range rules.WeCom.Webhooks {
		o := webhook.Options{Name: w.Name, Key: w.Key, BaseURL: w.BaseURL}
		add(wecomChannel(w.Name), o, func() (chat.Channel, error) { return webhook.New(o), nil })
	}
	if c := rules.API; c.Listen != "" {
		o := api.Options{Listen: c.Listen, Clients: c.Clients, RateLimit: c.RateLimit, Projects: h.projectsOf, Emit: h.emitFromAPI, Log: h.log}
		add(string(routing.API), c, func() (chat.Channel, error) { return api.New(o), nil })
	}
	return append(specs, channel.Spec{Name: string(routing.Terminal), New: func() (chat.Channel, error) { return h.terminal, nil }})
}

// newWeChat reads the cursor only now, when the account's earlier channel has
// stopped moving it.
func (h *Daemon) newWeChat(o wechat.Options) (chat.Channel, error) {
	accounts, err := h.store.Accounts()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(accounts, func(a store.Account) bool { return a.BotID == o.BotID }); i >= 0 {
		o.Cursor = accounts[i].Cursor
	}
	return wechat.New(o), nil
}

func (h *Daemon) projectsOf(client chat.Conversation) []string {
	return h.Rules().Caller(client, client).Projects()
}

// accountChannel names an account's channel. The owner's is plain "wechat".
func accountChannel(rules *access.Rules, a store.Account) string {
	if owner, _ := rules.OwnerChat(); owner == a.Conversation() {
		return string(routing.WeChat)
	}
	return string(routing.WeChat) + ":@" + a.Name
}

func wecomChannel(name string) string { return string(routing.WeCom) + ":" + name }

// channelFor returns the channel through which c is reached, or nil.
func (h *Daemon) channelFor(c chat.Conversation, heardOn string) chat.Channel {
	switch c.Channel {
	case routing.WeCom:
		return h.channels.Channel(wecomChannel(c.Name))
	case routing.WeChat:
		rules := h.Rules()
		for _, a := range rules.Accounts {
			if a.UserID == c.ID {
				return h.channels.Channel(accountChannel(rules, a))
			}
		}
		if heardOn != "" {
			return h.channels.Channel(heardOn)
		}
	}
	return h.channels.Channel(string(c.Channel))
}
