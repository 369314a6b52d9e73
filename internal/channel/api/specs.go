package api

import (
	"fmt"

	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/routing"
)

// Specs lists the API's channel, if the config opens it.
func Specs(env channel.Env) []channel.Spec {
	cfg := env.Config.API
	if cfg.Listen == "" {
		return nil
	}
	o := Options{
		Listen: cfg.Listen, Clients: cfg.Clients, RateLimit: cfg.RateLimit,
		Projects: env.Projects, Emit: env.Emit, Log: env.Log,
	}
	return []channel.Spec{{
		Name: string(routing.API), Settings: fmt.Sprint(cfg),
		New: func() (chat.Channel, error) { return New(o), nil },
	}}
}
