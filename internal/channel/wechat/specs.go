package wechat

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"wegate/ilink"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

// Specs lists a channel for each linked account.
func Specs(env channel.Env) (specs []channel.Spec) {
	cfg := env.Config.WeChat
	for _, a := range env.Accounts {
		o := Options{
			Name: a.ChannelName(), Token: a.Token, BotID: a.BotID,
			BaseURL: cmp.Or(a.BaseURL, cfg.BaseURL), CDNURL: cfg.CDNURL,
			SendGap: cfg.SendGap, SendBudget: cfg.SendBudget,
			ChannelVersion: cfg.ChannelVersion, Version: env.Version, Log: env.Log,
		}
		specs = append(specs, channel.Spec{
			Name: o.Name, Settings: fmt.Sprint(o, a.User, env.Logins), User: a.User,
			New: func() (chat.Channel, error) { return resume(o, env) },
			Check: &channel.Check{
				Name: a.Alias(),
				Run:  func(ctx context.Context) channel.Diagnosis { return New(o).diagnose(ctx, a.User.ID) },
			},
		})
	}
	return specs
}

// resume reads the cursor only now, when the account's earlier channel has
// stopped moving it.
func resume(o Options, env channel.Env) (chat.Channel, error) {
	cursor, err := env.Cursor(o.BotID)
	if err != nil {
		return nil, err
	}
	o.Cursor = cursor
	return New(o), nil
}

// diagnose asks for a typing ticket, which needs a good token and, unlike a
// poll, takes no message and shows the user nothing.
func (c *Channel) diagnose(ctx context.Context, user string) channel.Diagnosis {
	_, err := c.client.TypingTicket(ctx, user, "")
	refusal, _ := errors.AsType[*ilink.Error](err)
	switch {
	case errors.Is(err, ilink.ErrStaleToken):
		return channel.Diagnosis{
			Verdict: channel.Broken,
			Detail:  sayLoginRefused.With(),
			Remedy:  sayScanAgain.With(),
		}
	case err == nil || refusal != nil && refusal.HTTPStatus == 0: // there is no ticket until the user has written
		return channel.Diagnosis{Verdict: channel.Works, Detail: sayLoginAccepted.With()}
	default:
		return channel.NotAsked(i18n.Either("微信", "WeChat"), err)
	}
}

var (
	sayLoginRefused = i18n.Phrase{ZH: "微信已经不再接受这次登录", EN: "WeChat no longer accepts this login"}
	sayScanAgain    = i18n.Phrase{
		ZH: "请运行 `wegate login`，用同一个微信号重新扫码",
		EN: "run `wegate login`, and scan the code with the same account",
	}
	sayLoginAccepted = i18n.Phrase{ZH: "微信确认登录有效", EN: "WeChat accepts it"}
)
