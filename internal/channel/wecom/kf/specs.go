package kf

import (
	"context"
	"errors"
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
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
	remedy := fmt.Sprintf("compare [wecom.kf.%s] with the pages of the app and of 微信客服 in WeCom's admin console", o.Name)
	client, err := wecom.NewKF(o.Account)
	if err != nil {
		return channel.Diagnosis{Verdict: channel.Broken, Detail: err.Error(), Remedy: remedy}
	}
	link, err := checkedLink(ctx, client)
	_, refused := errors.AsType[*wecom.Error](err)
	switch {
	case err == nil:
		detail := "WeCom accepts its secret and this machine's address, and the app manages the account; open the chat in WeChat at " + link
		return channel.Diagnosis{Verdict: channel.Works, Detail: detail}
	case refused || errors.Is(err, wecom.ErrSetup):
		return channel.Diagnosis{Verdict: channel.Broken, Detail: err.Error(), Remedy: remedy}
	default:
		return channel.Diagnosis{Verdict: channel.Unknown, Detail: "WeCom could not be asked: " + err.Error(), Remedy: "check the network and any proxy"}
	}
}

func checkedLink(ctx context.Context, client *wecom.KF) (string, error) {
	if err := client.Check(ctx); err != nil {
		return "", err
	}
	return client.Link(ctx)
}
