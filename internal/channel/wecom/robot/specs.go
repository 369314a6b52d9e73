package robot

import (
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
)

// Specs lists a channel for each robot in the config. None has a Check, since a
// second connection would evict the gateway's.
func Specs(env channel.Env) (specs []channel.Spec) {
	for _, r := range env.Config.WeCom.Robots {
		o := Options{
			Name: r.Name, BotID: r.BotID, Secret: r.Secret, DisplayName: r.DisplayName, URL: r.URL,
			Language: env.Config.Language, Log: env.Log,
		}
		specs = append(specs, channel.Spec{
			Name: common.Name(r.Name), Settings: fmt.Sprint(o),
			New: func() (chat.Channel, error) { return New(o), nil },
		})
	}
	return specs
}
