package access

import (
	"wegate/internal/channel"
	"wegate/internal/channel/wecom/webhook"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// Address returns the conversation to which a target's notices go.
func (r *Rules) Address(t config.Target) (chat.Conversation, error) {
	switch t.Kind {
	case config.ToOwner:
		c, known := r.OwnerChat()
		if !known {
			return c, i18n.Errorf(sayNoOwner)
		}
		return c, nil
	case config.ToWebhook:
		return chat.Conversation{Channel: routing.WeCom, Name: t.Name, ID: webhook.Group}, nil
	case config.ToNotifier:
		return chat.Conversation{}, i18n.Errorf(sayOnlyForJobs, t.Name)
	}
	c, known := r.Resolve(t.Conversation)
	switch {
	case !known:
		return c, i18n.Errorf(sayNoSuchAccount, c)
	case !channel.TraitsOf(c).Messenger:
		return c, i18n.Errorf(sayReplyOnly, c)
	}
	return c, nil
}

var (
	sayNoOwner = i18n.Phrase{
		ZH: "还没有主人可以接收：请运行 `wegate login`，或者在 `owners` 里写上企业微信用户",
		EN: "there is no owner to send to yet: run `wegate login`, or list a WeCom user under `owners`",
	}
	sayOnlyForJobs = i18n.Phrase{
		ZH: "%s 是通知器，只有任务能用：请指定一个对话或 webhook",
		EN: "%s is a notifier, which only jobs can use: name a conversation or a webhook",
	}
	sayNoSuchAccount = i18n.Phrase{
		ZH: "没有绑定叫 %s 的微信账号：用 `wegate status` 查看账号名",
		EN: "no WeChat account is linked as %s: `wegate status` lists the names",
	}
	sayReplyOnly = i18n.Phrase{
		ZH: "%s 只能回复，不能主动发送：请指定微信或企业微信的对话",
		EN: "%s can only be answered, not written to: name a WeChat or WeCom conversation",
	}
)
