package ops

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

// A forwarder is an HTTP proxy. Loopback addresses never go through a proxy, so
// tests use made-up hosts, which it maps to their loopback servers.
type forwarder struct {
	*httptest.Server
	logins sync.Map // the last Proxy-Authorization for each host
}

func newForwarder(t *testing.T, servers map[string]string) *forwarder {
	f := new(forwarder)
	f.Server = httptest.NewServer(&httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			f.logins.Store(r.In.Host, r.In.Header.Get("Proxy-Authorization"))
			r.Out.URL.Host = strings.TrimPrefix(servers[r.In.Host], "http://")
			r.Out.Host = ""
		},
	})
	t.Cleanup(f.Close)
	return f
}

func (f *forwarder) carried(host string) bool {
	_, ok := f.logins.Load(host)
	return ok
}

func TestAProxyInDotenvCarriesTheGatewayAndCanChange(t *testing.T) {
	r := newRig(t, "")
	servers := map[string]string{"model.test": modeltest.New(t, modeltest.Say("Through.")).URL, "wechat.test": r.WeChat.URL}
	first, second := newForwarder(t, servers), newForwarder(t, servers)
	r.Env = append(r.Env, "WEGATE_WECHAT_URL=http://wechat.test")
	r.Configure(modelConfig("http://model.test/v1", "m"))
	r.Write(".wegate/.env", "HTTP_PROXY="+first.URL)
	phone := r.Login(rig.Owner)
	r.Start()
	defer r.Kill() // before the proxies wait for its poll
	phone.Say("hello")
	r.Await(phone, "Through.")
	if !first.carried("wechat.test") || !first.carried("model.test") {
		t.Error("WeChat or the model was not reached through the proxy")
	}

	r.Write(".wegate/.env", "all_proxy="+second.URL)
	r.Eventually("the edit is in force", func() bool { return strings.Contains(r.Log(), "reloaded the config") })
	rig.Contains(t, r.Run("chat", "again"), "Through.")
	if !second.carried("model.test") {
		t.Error("the new proxy was not used")
	}
}

func TestAnAgentProgramGetsTheProxyInDotenv(t *testing.T) {
	r := newRig(t, "")
	r.Configure("[projects.notes]\ndir = '~/notes'\nagent = 'echo'\n[agents.echo]\ntype = 'command'\ncommand = ['echo-proxy']\n")
	r.Program("echo-proxy", `echo "$https_proxy but for $NO_PROXY"`)
	r.Write(".wegate/.env", "HTTPS_PROXY=127.0.0.1:1")
	rig.Contains(t, r.Run("chat", "hello"), "http://127.0.0.1:1 but for localhost,127.0.0.1")
}

func TestDoctorShowsWhichWayEachDestinationGoes(t *testing.T) {
	weCom := wecomtest.New()
	t.Cleanup(weCom.Close)
	tools := httptest.NewServer(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "tools"}, nil) }, nil))
	t.Cleanup(tools.Close)
	through := newForwarder(t, map[string]string{"wecom.test": weCom.URL, "mcp.test": tools.URL})
	app := strings.Replace(rig.App("crm", weCom, weCom.NewApp(wecomtest.AppOptions{}), rig.FreeAddress(t)), weCom.URL, "http://wecom.test", 1)
	r := newRig(t, app+`
[wecom.robots.office]
bot_id = "bot"
secret = "robot-secret"
url = "wss://robot.test"
[mcp.tools]
url = "http://mcp.test/sse"
`)
	r.Env = append(r.Env, "ALL_PROXY="+strings.Replace(through.URL, "//", "//me:pass-word@", 1), "NO_PROXY=localhost")
	d := diagnose(t, r)
	d.wantNoFault(t)
	rig.Contains(t, d[doctor.OK], "login wecom:crm", "mcp tools: it answers", "MCP server tools (mcp.test) goes through "+through.URL,
		"WeChat ("+strings.TrimPrefix(r.WeChat.URL, "http://")+") is reached directly", "agent scripted is given the proxy in ALL_PROXY")
	rig.Contains(t, d[doctor.Warning], "WeCom (wecom.test) goes through "+through.URL, "trusted-IP", "add robot.test to NO_PROXY")
	rig.Lacks(t, fmt.Sprint(d), "pass-word")
	if login, _ := through.logins.Load("wecom.test"); login != "Basic bWU6cGFzcy13b3Jk" {
		t.Errorf("the proxy was given the login %v", login)
	}

	r.Write(".wegate/.env", "NO_PROXY=robot.test")
	rig.Contains(t, diagnose(t, r)[doctor.OK], "WeCom (robot.test) is reached directly")
}
