package doctor

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"

	"wegate/ilink"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// A destination is somewhere that wegate itself connects to.
type destination struct {
	name    i18n.Text
	address string
	isWeCom bool
}

// proxy says which way each destination goes.
func (e *exam) proxy(_ context.Context, f *findings) {
	dotenv := e.Home.Join(config.EnvFileName)
	if !e.rules.Proxy.IsSet() {
		f.ok(sayNoProxy.With(dotenv))
		return
	}
	for _, d := range e.destinations() {
		target, err := url.Parse(d.address)
		if err != nil {
			continue // its own check says so
		}
		subject := sayDestination.With(d.name, target.Host)
		switch through, _ := e.rules.Proxy.For(target); {
		case through == nil:
			f.ok(sayDirect.With(subject))
		case d.isWeCom:
			f.warn(sayWeComProxied.With(subject, withoutLogin(through)),
				sayBypassProxy.With(target.Hostname(), dotenv))
		default:
			f.ok(sayProxied.With(subject, withoutLogin(through)))
		}
	}
	e.programProxies(f)
}

// programProxies says what agent programs are told. Where they connect is their own affair.
func (e *exam) programProxies(f *findings) {
	for _, name := range e.agentsInUse() {
		def := e.rules.Agents[name]
		if len(def.Command) == 0 {
			continue
		}
		env := config.Env{Vars: e.rules.ChildEnv(def.Env)}
		given := slices.DeleteFunc([]string{"HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy"},
			func(variable string) bool { return env.Get(variable) == "" })
		if len(given) == 0 {
			f.ok(sayAgentNoProxy.With(name))
		} else {
			f.ok(sayAgentProxy.With(name, given[0]))
		}
	}
}

func withoutLogin(proxy *url.URL) string { return proxy.Scheme + "://" + proxy.Host }

func (e *exam) destinations() (all []destination) {
	weCom := sayWeCom.With()
	add := func(name i18n.Text, address string) {
		same := func(d destination) bool { return d.address == address && d.name.String() == name.String() }
		if address != "" && !slices.ContainsFunc(all, same) {
			all = append(all, destination{name, address, name.String() == weCom.String()})
		}
	}
	cfg := e.rules.Config
	add(sayWeChat.With(), cmp.Or(cfg.WeChat.BaseURL, ilink.DefaultBaseURL))
	for _, a := range e.rules.Accounts {
		add(sayWeChat.With(), a.BaseURL)
	}
	add(sayWeChatFiles.With(), cmp.Or(cfg.WeChat.CDNURL, ilink.DefaultCDNURL))
	for _, r := range cfg.WeCom.Robots {
		add(weCom, cmp.Or(r.URL, wecom.DefaultRobotURL))
	}
	for _, a := range cfg.WeCom.Apps {
		add(weCom, cmp.Or(a.BaseURL, wecom.DefaultBaseURL))
	}
	for _, k := range cfg.WeCom.KF {
		add(weCom, cmp.Or(k.BaseURL, wecom.DefaultBaseURL))
	}
	for _, w := range cfg.WeCom.Webhooks {
		add(weCom, cmp.Or(w.BaseURL, wecom.DefaultBaseURL))
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		add(sayAgent.With(name), cfg.Agents[name].BaseURL)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.MCP)) {
		add(sayServer.With(name), cfg.MCP[name].URL)
	}
	return all
}
