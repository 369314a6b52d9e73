package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"wegate/ilink"
	"wegate/internal/channel"
	"wegate/internal/channel/wecom/app"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
)

// doorTimeout bounds a call to WeChat or WeCom.
const doorTimeout = 15 * time.Second

// doorChecks try the logins that can be tried without harm. A robot's cannot:
// a second connection evicts the gateway's.
func (e *exam) doorChecks() (checks []check) {
	for _, a := range e.rules.Accounts {
		checks = append(checks, check{"login wechat:@" + a.Name, func(ctx context.Context, f *findings) { e.account(ctx, a, f) }})
	}
	for _, a := range e.rules.WeCom.Apps {
		checks = append(checks, check{"login wecom:" + a.Name, func(ctx context.Context, f *findings) { checkApp(ctx, a, f) }})
	}
	return checks
}

// account asks for a typing ticket, which needs a good token and, unlike a
// poll, takes no message and shows the user nothing.
func (e *exam) account(ctx context.Context, a store.Account, f *findings) {
	ctx, cancel := context.WithTimeout(ctx, doorTimeout)
	defer cancel()
	client := ilink.Client{Token: a.Token, BaseURL: cmp.Or(a.BaseURL, e.rules.WeChat.BaseURL), ChannelVersion: e.rules.WeChat.ChannelVersion}
	_, err := client.TypingTicket(ctx, a.UserID, "")
	refusal, _ := errors.AsType[*ilink.Error](err)
	switch {
	case errors.Is(err, ilink.ErrStaleToken):
		f.fault("WeChat no longer accepts this login", "run `wegate login`, and scan the code with the same account")
	case err == nil || refusal != nil && refusal.HTTPStatus == 0: // there is no ticket until the user has written
		f.ok("WeChat accepts it")
	default:
		f.warn("WeChat could not be asked: "+err.Error(), "check the network and any proxy")
	}
}

func checkApp(ctx context.Context, a config.App, f *findings) {
	ctx, cancel := context.WithTimeout(ctx, doorTimeout)
	defer cancel()
	channel, err := app.New(app.Options{
		Name: a.Name, CorpID: a.CorpID, AgentID: a.AgentID, Secret: a.Secret, Token: a.Token, AESKey: a.AESKey, BaseURL: a.BaseURL,
	})
	if err == nil {
		err = channel.Check(ctx)
	}
	if err != nil {
		f.fault(err.Error(), fmt.Sprintf("compare [wecom.apps.%s] with the app's page in WeCom's admin console", a.Name))
	}
	f.otherwise("WeCom accepts its secret and this machine's address")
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
	case c.State == chat.NeedsLogin && (!s.Running || c.Name == "wechat" && !ownerLinked):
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
