// Package kinds is the table of the kinds of channel that a config can ask for.
package kinds

import (
	"slices"

	"wegate/internal/channel"
	"wegate/internal/channel/api"
	"wegate/internal/channel/wechat"
	"wegate/internal/channel/wecom/app"
	"wegate/internal/channel/wecom/kf"
	"wegate/internal/channel/wecom/robot"
	"wegate/internal/channel/wecom/webhook"
	"wegate/internal/chat"
	"wegate/routing"
)

// table is in the order in which `wegate status` lists the channels.
var table = []func(channel.Env) []channel.Spec{
	wechat.Specs,
	robot.Specs,
	app.Specs,
	webhook.Specs,
	kf.Specs,
	api.Specs,
}

// Specs lists the channels that the config and the linked accounts call for.
func Specs(env channel.Env) (specs []channel.Spec) {
	for _, kind := range table {
		specs = append(specs, kind(env)...)
	}
	return specs
}

// NeedsLogin reports whether a QR login is wanted: the owner is a WeChat user
// who has logged out, or no channel receives messages.
func NeedsLogin(env channel.Env, owner chat.Conversation) bool {
	specs := Specs(env)
	if owner.Channel == routing.WeChat {
		return !slices.ContainsFunc(specs, func(s channel.Spec) bool { return s.User == owner })
	}
	return !slices.ContainsFunc(specs, func(s channel.Spec) bool { return !s.SendOnly })
}
