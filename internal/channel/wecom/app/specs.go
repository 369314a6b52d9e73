package app

import (
	"context"
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

// Specs lists a channel for each app in the config.
func Specs(env channel.Env) (specs []channel.Spec) {
	for _, a := range env.Config.WeCom.Apps {
		o := Options{
			Name: a.Name, CorpID: a.CorpID, AgentID: a.AgentID, Secret: a.Secret, Token: a.Token, AESKey: a.AESKey,
			Listen: a.Listen, Listeners: env.Listeners, BaseURL: a.BaseURL, Log: env.Log,
		}
		specs = append(specs, channel.Spec{
			Name: common.Name(a.Name), Settings: fmt.Sprint(a),
			New: func() (chat.Channel, error) { return New(o) },
			Check: &channel.Check{
				Name: common.Name(a.Name),
				Run:  func(ctx context.Context) channel.Diagnosis { return diagnose(ctx, o) },
			},
		})
	}
	return specs
}

func diagnose(ctx context.Context, o Options) channel.Diagnosis {
	c, err := New(o)
	if err == nil {
		err = c.Check(ctx)
	}
	if err != nil {
		remedy := sayCompareWithConsole.With(o.Name)
		return channel.Diagnosis{Verdict: channel.Broken, Detail: i18n.Cause(err), Remedy: remedy}
	}
	return channel.Diagnosis{Verdict: channel.Works, Detail: sayAccepted.With()}
}

var (
	sayCompareWithConsole = i18n.Phrase{
		ZH: "请对照企业微信管理后台里这个应用的页面，核对 [wecom.apps.%s]",
		EN: "compare [wecom.apps.%s] with the app's page in WeCom's admin console",
	}
	sayAccepted = i18n.Phrase{
		ZH: "企业微信接受它的 Secret 和本机的 IP 地址",
		EN: "WeCom accepts its secret and this machine's address",
	}
)
