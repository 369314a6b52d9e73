package source

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	"wegate/internal/util/i18n"
)

// platform is the settings of one of Hermes's platforms.
type platform struct {
	h      *hermes
	config tree
	prefix string // of its variables
}

func (h *hermes) platform(name string) platform {
	return platform{h, h.config.get("platforms", name), strings.ToUpper(name) + "_"}
}

// setting returns a value, for which .env beats config.yaml.
func (p platform) setting(key string) string {
	return cmp.Or(p.h.variable(p.prefix+strings.ToUpper(key)), p.h.value(p.config.get("extra"), key), p.h.value(p.config, key))
}

// list returns the words under the first of some keys that has any.
func (p platform) list(keys ...string) (words []string) {
	for _, key := range keys {
		for _, item := range p.config.get("extra", key).items() {
			words = append(words, splitList(expandVars(item.text(), p.h.variable))...)
		}
		if len(words) > 0 {
			break
		}
	}
	return words
}

// isOff reports, and loses, a platform that is switched off. A variable switches it on again.
func (p platform) isOff(name, variable string) bool {
	off := isNo(p.config.first("enabled")) && p.h.variable(p.prefix+variable) == ""
	if off {
		p.h.lose("channel", name, sayOffInHermes)
	}
	return off
}

// users returns those who were listed or paired. name is the platform's.
func (p platform) users(name string) []string {
	policy := strings.ToLower(p.setting("dm_policy"))
	if policy == "disabled" {
		return nil
	}
	if policy == "open" || isYes(p.setting("allow_all_users")) || isYes(p.h.variable("GATEWAY_ALLOW_ALL_USERS")) {
		p.h.refuseOpenWeCom("anyone")
	}
	users := p.list("allow_from", "allowFrom")
	if len(users) == 0 {
		users = splitList(p.setting("allowed_users"))
	}
	if policy != "allowlist" {
		for _, dir := range []string{"platforms/pairing/", "pairing/"} {
			users = append(users, slices.Sorted(maps.Keys(p.h.json(dir+name+"-approved.json").fields()))...)
		}
	}
	return p.h.wecomIDs(users)
}

func (h *hermes) wecomRobot() {
	p := h.platform("wecom")
	robot := Robot{BotID: p.setting("bot_id"), Secret: p.setting("secret"), URL: cmp.Or(p.setting("websocket_url"), p.setting("websocketUrl"))}
	if robot.BotID == "" || p.isOff("WeCom robot", "BOT_ID") {
		return
	}
	groups := h.wecomGroups(strings.ToLower(p.setting("group_policy")), p.list("group_allow_from", "groupAllowFrom"), p.config.get("extra", "groups"))
	robot.Allowed = append(p.users("wecom"), groups...)
	h.addRobot(robot)
}

func (h *hermes) wecomApps() {
	p := h.platform("wecom_callback")
	var settings []func(key string) string
	for _, t := range p.config.get("extra", "apps").items() {
		settings = append(settings, func(key string) string { return h.value(t, key) })
	}
	if len(settings) == 0 && p.setting("corp_id") != "" {
		settings = append(settings, p.setting)
	}
	if len(settings) == 0 || p.isOff("WeCom app", "CORP_ID") {
		return
	}
	for _, get := range settings {
		app := App{
			CorpID:  get("corp_id"),
			Secret:  get("corp_secret"),
			Token:   get("token"),
			AESKey:  get("encoding_aes_key"),
			Listen:  net.JoinHostPort(cmp.Or(p.setting("host"), "0.0.0.0"), cmp.Or(p.setting("port"), "8645")),
			Allowed: ownUsers(p.users("wecom_callback"), get("corp_id")),
		}
		app.AgentID, _ = strconv.Atoi(get("agent_id")) // the config names a missing one
		h.addApp(app)
	}
}

// ownUsers returns a company's users from a list in which some are written CORP:USER.
func ownUsers(users []string, corpID string) (own []string) {
	for _, user := range users {
		if user = strings.TrimPrefix(user, corpID+":"); !strings.Contains(user, ":") {
			own = append(own, user)
		}
	}
	return own
}

func (h *hermes) apiServer() {
	p := h.platform("api_server")
	key := h.secret(p.setting("key"))
	if key == "" && !isYes(p.setting("enabled")) || p.isOff("API server", "KEY") || !h.isComplete("channel", "API server", key) {
		return
	}
	h.API = &APIServer{Listen: net.JoinHostPort(cmp.Or(p.setting("host"), "127.0.0.1"), cmp.Or(p.setting("port"), "8642")), Key: key}
	for _, setting := range []string{"cors_origins", "model_name", "model_routes"} {
		if p.setting(setting) != "" || len(p.config.get("extra", setting).items()) > 0 {
			h.lose("setting", "api_server."+setting, sayNoAPISetting)
		}
	}
}

func (h *hermes) mcpServers() {
	servers := h.config.get("mcp_servers").fields()
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		t := servers[name]
		s := MCPServer{Name: name, URL: h.value(t, "url")}
		if s.URL != "" {
			s.Headers = h.texts(t.get("headers"))
		} else if program := h.value(t, "command"); program != "" {
			s.Command = []string{program}
			s.Env = h.texts(t.get("env"))
			for _, arg := range t.get("args").items() {
				s.Command = append(s.Command, expandVars(arg.text(), h.variable))
			}
		}
		s.Filtered = len(t.get("tools", "include").words())+len(t.get("tools", "exclude").words()) > 0
		if why := whyNotCarried(s, t); why != nil {
			h.lose("MCP server", name, sayAsIs, why)
		} else {
			h.MCP = append(h.MCP, s)
		}
	}
}

func whyNotCarried(s MCPServer, t tree) error {
	values := slices.Concat(s.Command, []string{s.URL}, slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)))
	switch {
	case isNo(t.first("enabled")):
		return i18n.Errorf(sayOffInHermes)
	case s.URL == "" && s.Command == nil:
		return i18n.Errorf(sayEmptyServer)
	case t.first("auth") == "oauth":
		return i18n.Errorf(sayOAuthServer)
	case slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, "${") }):
		return i18n.Errorf(sayUnsetVariable)
	}
	return nil
}

// texts reads a mapping of texts, and notes those that their keys call secret.
func (h *hermes) texts(t tree) map[string]string {
	texts := map[string]string{}
	for key, value := range t.fields() {
		texts[key] = expandVars(value.text(), h.variable)
		if isSecretName(key) {
			h.secret(texts[key])
		}
	}
	return texts
}

var (
	sayOffInHermes  = i18n.Phrase{ZH: "它在 Hermes 里是关闭的", EN: "it is switched off in Hermes"}
	sayNoAPISetting = i18n.Phrase{
		ZH: "wegate 的 API 没有这项设置：它的模型名就是项目名，也不供网页调用",
		EN: "wegate's API has no such setting: its model names are the projects, and it is not for web pages",
	}
	sayEmptyServer = i18n.Phrase{ZH: "它既没有 command 也没有 url", EN: "it has neither a command nor a url"}
	sayOAuthServer = i18n.Phrase{
		ZH: "它通过 OAuth 登录，wegate 不支持：请添加 [mcp.NAME]，在 headers 里写上令牌",
		EN: "it signs in by OAuth, which wegate cannot: add a table [mcp.NAME] with a token in its headers",
	}
	sayUnsetVariable = i18n.Phrase{
		ZH: "它用到的变量在这里没有设置：请设置后再导入",
		EN: "it uses a variable that is not set here: set it, and import again",
	}
)
