package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"wegate/internal/channel"
	"wegate/internal/channel/kinds"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
)

// loginTimeout bounds the calls that try one channel's credentials.
const loginTimeout = 15 * time.Second

// loginChecks try the credentials that can be tried without harm.
func (e *exam) loginChecks() (checks []check) {
	env := e.rules.ChannelEnv()
	env.Version = e.Version
	for _, spec := range kinds.Specs(env) {
		if c := spec.Check; c != nil {
			checks = append(checks, check{"login " + c.Name, func(ctx context.Context, f *findings) { tryLogin(ctx, c, f) }})
		}
	}
	return checks
}

func tryLogin(ctx context.Context, c *channel.Check, f *findings) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	switch d := c.Run(ctx); d.Verdict {
	case channel.Works:
		f.ok(d.Detail)
	case channel.Unknown:
		f.warn(d.Detail, d.Remedy)
	case channel.Broken:
		f.fault(d.Detail, d.Remedy)
	}
}

func (e *exam) gateway(ctx context.Context, f *findings) {
	s, err := daemon.Inspect(ctx, e.Options.Options)
	switch {
	case !s.Running:
		f.warn("it is not running, so no message is answered", "run `wegate start`, or `wegate service start`")
	case s.Version != e.Version:
		f.warn(fmt.Sprintf("it runs version %s, and this is %s", s.Version, e.Version), "restart it: `wegate service restart`")
	default:
		f.ok(fmt.Sprintf("running as process %d", s.PID))
	}
	if err != nil {
		return // the config or the store is unreadable, as their checks say
	}
	for _, c := range s.Channels {
		f.judgeChannel(c, s)
	}
	if s.ConfigError != "" && e.rules != nil {
		f.fault("it cannot load the config, though this shell can: "+s.ConfigError, "put the variables that the config uses in "+e.Home.Join(config.EnvFileName))
	}
	if s.StoreDamaged {
		f.fault("the gateway has found that the store is damaged", store.DamageRemedy)
	} else if s.StoreError != "" {
		f.fault(s.StoreError, "free some space, or mend the disk; the gateway then goes on by itself")
	}
	for _, stuck := range s.Stuck {
		f.warn(fmt.Sprintf("%d sends wait for %s: %s", stuck.Sends, stuck.Conversation, stuck.Why), "with the gateway running, write anything in that chat")
	}
	for _, u := range s.Unpaid {
		f.warn(fmt.Sprintf("agent %s is out of money at %s", u.Agent, cmp.Or(u.Provider, "its provider")), "top up the account; the next answer clears this")
	}
}

func (f *findings) judgeChannel(c channel.Status, s daemon.Status) {
	detail := fmt.Sprintf("channel %s: %s", c.Name, c.State)
	if c.Detail != "" {
		detail += ": " + c.Detail
	}
	ownerLinked := slices.ContainsFunc(s.Accounts, func(a daemon.Account) bool { return a.Owner })
	switch {
	case c.State == chat.NeedsLogin && (!s.Running || c.Name == channel.OwnerWeChat && !ownerLinked):
		f.warn("no WeChat account is linked for the owner", "run `wegate login`")
	case !s.Running: // the rest is known only to a gateway
	case c.State == chat.Connected:
		f.ok(detail)
	case c.State == chat.Connecting:
		f.warn(detail, "wait a moment; if it lasts, check the network and any proxy")
	case c.State == chat.NeedsLogin:
		f.fault(detail, "run `wegate login`")
	case c.State == chat.Evicted:
		f.fault(detail, "stop the other program that uses this robot, then restart the gateway")
	default:
		f.fault(detail, "mend that cause; the gateway keeps trying")
	}
}
