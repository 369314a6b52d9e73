package kf

import (
	"context"
	"errors"
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// Specs lists a channel for each customer-service account in the config.
func Specs(env channel.Env) (specs []channel.Spec) {
	for _, k := range env.Config.WeCom.KF {
		o := Options{
			Name: k.Name,
			Account: wecom.KFConfig{
				CorpID: k.CorpID, Secret: k.Secret, Token: k.Token, AESKey: k.AESKey, OpenKFID: k.OpenKFID, BaseURL: k.BaseURL,
			},
			Language: env.Config.Language, Listen: k.Listen, Listeners: env.Listeners, Log: env.Log,
		}
		specs = append(specs, channel.Spec{
			Name: common.Name(k.Name), Settings: fmt.Sprint(k, o.Language),
			New: func() (chat.Channel, error) { return resume(o, env) },
			Check: &channel.Check{
				Name: common.Name(k.Name),
				Run:  func(ctx context.Context) channel.Diagnosis { return diagnose(ctx, o) },
			},
		})
	}
	return specs
}

// resume reads the cursor only now, when any earlier channel has stopped moving it.
func resume(o Options, env channel.Env) (*Channel, error) {
	cursor, err := env.Cursor(cursorAccount(o.Account))
	if err != nil {
		return nil, err
	}
	o.Cursor = cursor
	return New(o)
}

func diagnose(ctx context.Context, o Options) channel.Diagnosis {
	remedy := sayCompareWithConsole.With(o.Name)
	client, err := wecom.NewKF(o.Account)
	if err != nil {
		return channel.Diagnosis{Verdict: channel.Broken, Detail: i18n.Cause(err), Remedy: remedy}
	}
	link, err := checkedLink(ctx, client)
	_, refused := errors.AsType[*wecom.Error](err)
	switch {
	case err == nil:
		detail := sayAccepted.With(link)
		return channel.Diagnosis{Verdict: channel.Works, Detail: detail}
	case refused || errors.Is(err, wecom.ErrSetup):
		return channel.Diagnosis{Verdict: channel.Broken, Detail: i18n.Cause(err), Remedy: remedy}
	default:
		return channel.NotAsked(i18n.Either("企业微信", "WeCom"), err)
	}
}

func checkedLink(ctx context.Context, client *wecom.KF) (string, error) {
	if err := client.Check(ctx); err != nil {
		return "", err
	}
	return client.Link(ctx)
}

var (
	sayCompareWithConsole = i18n.Phrase{
		ZH: "请对照企业微信管理后台里应用和微信客服的页面，核对 [wecom.kf.%s]",
		EN: "compare [wecom.kf.%s] with the pages of the app and of 微信客服 in WeCom's admin console",
	}
	sayAccepted = i18n.Phrase{
		ZH: "企业微信接受它的 Secret 和本机的 IP 地址，应用也管理着这个客服账号；在微信里打开 %s 就能对话",
		EN: "WeCom accepts its secret and this machine's address, and the app manages the account; open the chat in WeChat at %s",
	}
)
