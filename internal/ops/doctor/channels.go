package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"wegate/internal/channel"
	"wegate/internal/channel/kinds"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/console"
	"wegate/internal/util/i18n"
)

// loginTimeout bounds the calls that try one channel's credentials.
const loginTimeout = 15 * time.Second

// loginChecks try the credentials that can be tried without harm.
func (e *exam) loginChecks() (checks []check) {
	env := e.rules.ChannelEnv()
	env.Version = e.Version
	for _, spec := range kinds.Specs(env) {
		if c := spec.Check; c != nil {
			checks = append(checks, check{sayLoginCheck.With(c.Name), func(ctx context.Context, f *findings) { tryLogin(ctx, c, f) }})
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
	s, err := daemon.InspectIn(ctx, e.Options.Options, e.Language)
	switch {
	case !s.Running:
		f.warn(sayNotRunning.With(), sayStartGateway.With())
	case s.Version != e.Version:
		f.warn(sayOtherVersion.With(s.Version, e.Version), sayRestart.With())
	default:
		f.ok(sayRunning.With(s.PID))
	}
	if err != nil {
		return // the config or the store is unreadable, as their checks say
	}
	for _, c := range s.Channels {
		f.judgeChannel(c, s)
	}
	if s.ConfigError != "" && e.rules != nil {
		f.fault(sayGatewayCannotLoad.With(s.ConfigError), sayKeepVariables.With(e.Home.Join(config.EnvFileName)))
	}
	if s.StoreDamaged {
		f.fault(sayGatewayFoundDamage.With(), sayRestoreStore.With())
	} else if s.StoreError != "" {
		f.fault(i18n.Plain(s.StoreError), sayMendDisk.With())
	}
	for _, stuck := range s.Stuck {
		why := i18n.Render(func(l i18n.Language) string { return console.Detail(l, stuck.Why) })
		f.warn(sayStuck.With(stuck.Sends, stuck.Conversation, why), sayWriteInChat.With())
	}
	for _, u := range s.Unpaid {
		provider := sayItsProvider.With()
		if u.Provider != "" {
			provider = i18n.Plain(u.Provider)
		}
		f.warn(sayUnpaid.With(u.Agent, provider), sayTopUp.With())
	}
}

func (f *findings) judgeChannel(c channel.Status, s daemon.Status) {
	detail := sayChannel.With(c.Name, stateText(c.State))
	if c.Detail != "" {
		detail = sayBecause.With(detail, c.Detail)
	}
	ownerLinked := slices.ContainsFunc(s.Accounts, func(a daemon.Account) bool { return a.Owner })
	switch {
	case c.State == chat.NeedsLogin && (!s.Running || c.Name == channel.OwnerWeChat && !ownerLinked):
		f.warn(sayOwnerUnlinked.With(), sayLogIn.With())
	case !s.Running: // the rest is known only to a gateway
	case c.State == chat.Connected:
		f.ok(detail)
	case c.State == chat.Connecting:
		f.warn(detail, sayWaitForChannel.With())
	case c.State == chat.NeedsLogin:
		f.fault(detail, sayLogIn.With())
	case c.State == chat.Evicted:
		f.fault(detail, sayStopOtherRobot.With())
	default:
		f.fault(advised(detail, sayMendChannel.With(c.Name)), sayMendCause.With())
	}
}

func stateText(state chat.State) i18n.Text {
	chinese := map[chat.State]string{
		chat.Connected: "已连接", chat.Connecting: "连接中", chat.NeedsLogin: "需要登录", chat.Evicted: "被顶下线", chat.Failing: "出错",
	}
	return i18n.Either(cmp.Or(chinese[state], string(state)), string(state))
}
