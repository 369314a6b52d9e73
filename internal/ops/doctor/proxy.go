package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"wegate/ilink"
	"wegate/internal/config"
	"wegate/wecom"
)

// A destination is somewhere that wegate itself connects to.
type destination struct{ name, address string }

const weComName = "WeCom"

// proxy says which way each destination goes.
func (e *exam) proxy(_ context.Context, f *findings) {
	dotenv := e.Home.Join(config.EnvFileName)
	if !e.rules.Proxy.IsSet() {
		f.ok("none is set, so wegate connects directly; it reads HTTPS_PROXY, here or in " + dotenv + ", and not the system's setting")
		return
	}
	for _, d := range e.destinations() {
		target, err := url.Parse(d.address)
		if err != nil {
			continue // its own check says so
		}
		subject := fmt.Sprintf("%s (%s)", d.name, target.Host)
		switch through, _ := e.rules.Proxy.For(target); {
		case through == nil:
			f.ok(subject + " is reached directly")
		case d.name == weComName:
			f.warn(subject+" goes through "+withoutLogin(through)+", so WeCom may see another address than the one on an app's trusted-IP list",
				fmt.Sprintf("add %s to NO_PROXY in %s, unless the proxy's address is the trusted one", target.Hostname(), dotenv))
		default:
			f.ok(subject + " goes through " + withoutLogin(through))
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
			f.ok(fmt.Sprintf("agent %s is given no proxy", name))
		} else {
			f.ok(fmt.Sprintf("agent %s is given the proxy in %s", name, given[0]))
		}
	}
}

func withoutLogin(proxy *url.URL) string { return proxy.Scheme + "://" + proxy.Host }

func (e *exam) destinations() (all []destination) {
	add := func(name, address string) {
		if d := (destination{name, address}); address != "" && !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	cfg := e.rules.Config
	add("WeChat", cmp.Or(cfg.WeChat.BaseURL, ilink.DefaultBaseURL))
	for _, a := range e.rules.Accounts {
		add("WeChat", a.BaseURL)
	}
	add("WeChat's file server", cmp.Or(cfg.WeChat.CDNURL, ilink.DefaultCDNURL))
	for _, r := range cfg.WeCom.Robots {
		add(weComName, cmp.Or(r.URL, wecom.DefaultRobotURL))
	}
	for _, a := range cfg.WeCom.Apps {
		add(weComName, cmp.Or(a.BaseURL, wecom.DefaultBaseURL))
	}
	for _, k := range cfg.WeCom.KF {
		add(weComName, cmp.Or(k.BaseURL, wecom.DefaultBaseURL))
	}
	for _, w := range cfg.WeCom.Webhooks {
		add(weComName, cmp.Or(w.BaseURL, wecom.DefaultBaseURL))
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		add("agent "+name, cfg.Agents[name].BaseURL)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.MCP)) {
		add("MCP server "+name, cfg.MCP[name].URL)
	}
	return all
}
