package webhook

import (
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
)

// Specs lists a channel for each webhook in the config.
func Specs(env channel.Env) (specs []channel.Spec) {
	for _, w := range env.Config.WeCom.Webhooks {
		o := Options{Name: w.Name, Key: w.Key, BaseURL: w.BaseURL}
		specs = append(specs, channel.Spec{
			Name: common.Name(w.Name), Settings: fmt.Sprint(w), SendOnly: true,
			New: func() (chat.Channel, error) { return New(o), nil },
		})
	}
	return specs
}
