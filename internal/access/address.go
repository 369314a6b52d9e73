package access

import (
	"errors"
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/webhook"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/routing"
)

// Address returns the conversation to which a target's notices go.
func (r *Rules) Address(t config.Target) (chat.Conversation, error) {
	switch t.Kind {
	case config.ToOwner:
		c, known := r.OwnerChat()
		if !known {
			return c, errors.New("there is no owner to send to yet: run `wegate login`, or list a WeCom user under `owners`")
		}
		return c, nil
	case config.ToWebhook:
		return chat.Conversation{Channel: routing.WeCom, Name: t.Name, ID: webhook.Group}, nil
	case config.ToNotifier:
		return chat.Conversation{}, fmt.Errorf("%s is a notifier, which only jobs can use: name a conversation or a webhook", t.Name)
	}
	c, known := r.Resolve(t.Conversation)
	switch {
	case !known:
		return c, fmt.Errorf("no WeChat account is linked as %s: `wegate status` lists the names", c)
	case !channel.TraitsOf(c).Messenger:
		return c, fmt.Errorf("%s can only be answered, not written to: name a WeChat or WeCom conversation", c)
	}
	return c, nil
}
