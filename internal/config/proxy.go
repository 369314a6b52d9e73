package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"wegate/internal/util/i18n"
	"wegate/internal/util/proxy"
)

// The proxy variables. Each may also be written in lower case.
const (
	httpProxy  = "HTTP_PROXY"
	httpsProxy = "HTTPS_PROXY"
	allProxy   = "ALL_PROXY"
	noProxy    = "NO_PROXY"
)

func isProxyVar(name string) bool {
	return slices.Contains([]string{httpProxy, httpsProxy, allProxy, noProxy}, strings.ToUpper(name))
}

// proxyVar returns a proxy variable as the environment has it, and as .env does.
func (l *loader) proxyVar(name string) (inherited string, written variable) {
	lower := strings.ToLower(name)
	written = l.vars[name]
	if written.value == "" {
		written = l.vars[lower]
	}
	return cmp.Or(l.env.Get(name), l.env.Get(lower)), written
}

// readProxy only warns of mistakes, since other programs may understand what wegate cannot.
func (l *loader) readProxy() {
	all := l.proxyAddress(allProxy)
	l.c.Proxy = proxy.Settings{
		HTTP:   cmp.Or(l.proxyAddress(httpProxy), all),
		HTTPS:  cmp.Or(l.proxyAddress(httpsProxy), all),
		Except: strings.Join(l.unproxiedHosts(), ","),
	}
}

// proxyAddress returns the URL in a variable, or "". The environment wins over .env.
func (l *loader) proxyAddress(name string) string {
	inherited, written := l.proxyVar(name)
	if u := parseProxy(written.value); u != nil {
		l.addURLSecrets(u)
	}
	if inherited != "" && written.value != "" && inherited != written.value {
		l.warnOfOverride(name, written)
	}
	switch u := parseProxy(cmp.Or(inherited, written.value)); {
	case u != nil:
		return u.String()
	case inherited != "":
		l.c.Warnings = append(l.c.Warnings, unusableProxy(sayInheritedVar.With(name)))
	case written.value != "":
		l.warnings = append(l.warnings, Problem{l.c.source.dotenvPath(), written.line, unusableProxy(i18n.Plain(name))})
	}
	return ""
}

func unusableProxy(variable i18n.Text) error {
	return i18n.AdviseAfterColon(sayUnusableProxy.With(variable), sayUnusableProxyRemedy.With())
}

// parseProxy returns nil unless text is the address of an HTTP or SOCKS5 proxy.
func parseProxy(text string) *url.URL {
	text = strings.TrimSpace(width.Narrow.String(text))
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return nil
	}
	if u.Scheme == "socks" { // as GNOME writes it
		u.Scheme = "socks5"
	}
	if !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		return nil
	}
	return u
}

// unproxiedHosts joins the lists of the environment and .env, since a shell that
// sets a proxy usually sets a list too.
func (l *loader) unproxiedHosts() []string {
	inherited, written := l.proxyVar(noProxy)
	return strings.FieldsFunc(inherited+","+written.value, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r)
	})
}

// childProxyVars returns what .env adds to a program's proxy settings. Programs
// differ in the case that they read, so each variable comes in both.
func (l *loader) childProxyVars() map[string]string {
	vars := map[string]string{}
	set := func(name, value string) {
		vars[name] = value
		vars[varKey(strings.ToLower(name))] = value
	}
	for _, name := range []string{httpProxy, httpsProxy, allProxy} {
		inherited, written := l.proxyVar(name)
		if u := parseProxy(written.value); u != nil && inherited == "" {
			set(name, u.String())
		}
	}
	if _, written := l.proxyVar(noProxy); len(vars) == 0 && written.value == "" {
		return nil
	}
	hosts := l.unproxiedHosts()
	for _, local := range []string{"localhost", "127.0.0.1"} { // which not every program leaves out by itself
		if !slices.Contains(hosts, local) && !slices.Contains(hosts, "*") {
			hosts = append(hosts, local)
		}
	}
	set(noProxy, strings.Join(hosts, ","))
	return vars
}
