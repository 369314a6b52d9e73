package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wegate/internal/util/proxy"
)

func TestProxySettings(t *testing.T) {
	const clash, socks = "http://127.0.0.1:7890", "socks5://127.0.0.1:7891"
	for _, c := range []struct {
		dotenv, shell string
		want          proxy.Settings
		warning       string
	}{
		{dotenv: "HTTPS_PROXY=" + clash, want: proxy.Settings{HTTPS: clash}},
		{dotenv: "export https_proxy=127.0.0.1:7890\r\n", want: proxy.Settings{HTTPS: clash}},
		{dotenv: "HTTP_PROXY=http：//127.0.0.1：7890", want: proxy.Settings{HTTP: clash}},
		{dotenv: "HTTPS_PROXY=", shell: "HTTPS_PROXY=" + clash, want: proxy.Settings{HTTPS: clash}},
		{shell: "all_proxy=socks://127.0.0.1:7891", want: proxy.Settings{HTTP: socks, HTTPS: socks}},
		{dotenv: "HTTPS_PROXY=" + clash, shell: "ALL_PROXY=" + socks, want: proxy.Settings{HTTP: socks, HTTPS: clash}},
		{dotenv: "NO_PROXY=qq.com， nas;b", shell: "no_proxy=a", want: proxy.Settings{Except: "a,qq.com,nas,b"}},
		{"\nHTTPS_PROXY=" + socks, "https_proxy=" + clash, proxy.Settings{HTTPS: clash}, ".env:2: HTTPS_PROXY has another value in the environment"},
		{dotenv: "HTTPS_PROXY=http://127.0.0.1:port", warning: ".env:1: HTTPS_PROXY is not a proxy"},
		{shell: "ALL_PROXY=socks4://127.0.0.1:1", warning: "the environment's ALL_PROXY is not a proxy"},
	} {
		got := load(t, base, c.dotenv, c.shell)
		equal(t, got.Proxy, c.want)
		if warnings := fmt.Sprint(got.Warnings); !strings.Contains(warnings, c.warning) || c.warning == "" && len(got.Warnings) > 0 {
			t.Errorf("%+v warns %q", c, warnings)
		}
	}
}

func TestProgramsGetTheProxy(t *testing.T) {
	const written, inherited = "http://me:pass-word@127.0.0.1:1", "http://127.0.0.1:2" //nolint:gosec // made up
	c := load(t, base, "https_proxy=me:pass-word@127.0.0.1:1\nHTTP_PROXY=127.0.0.1:3\nNO_PROXY=qq.com\n", "HTTP_PROXY="+inherited, "no_proxy=localhost")
	env := Env{Vars: c.ChildEnv(nil)}
	equal(t, []string{env.Get("HTTPS_PROXY"), env.Get("https_proxy"), env.Get("HTTP_PROXY")}, []string{written, written, inherited})
	equal(t, []string{env.Get("NO_PROXY"), env.Get("no_proxy")}, slices.Repeat([]string{"localhost,qq.com,127.0.0.1"}, 2))
	equal(t, c.Secrets(), []string{"pass-word"})

	if own := c.ChildEnv(map[string]string{"HTTPS_PROXY": ""}); strings.Contains(strings.Join(own, " "), written) {
		t.Errorf("an agent's own setting does not win: %q", own)
	}
	equal(t, load(t, base, "", "ALL_PROXY="+inherited).ChildEnv(nil), []string{"ALL_PROXY=" + inherited})
}
