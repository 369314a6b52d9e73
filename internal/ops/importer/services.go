package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// secretVars are the variables that one edit puts into .env, by name.
type secretVars map[string]string

// hide returns a reference to a variable that holds a secret. The variable is
// none of the environment's, which would win, and which agents would no longer get.
func (p *planner) hide(vars secretVars, stem, secret string) config.Value {
	name := freeName(varName(stem), "_", func(name string) bool {
		return cmp.Or(vars[name], p.draft.Var(name), secret) != secret || p.o.Env.Get(name) != ""
	})
	vars[name] = secret
	return config.Var(name)
}

// varName makes a variable's name out of a text's letters and digits.
func varName(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }), "_")
}

// editWithSecrets is edit for a change that refers to vars.
func (p *planner) editWithSecrets(part, name string, detail i18n.Text, vars secretVars, edit func(*config.Editor)) bool {
	names := slices.Sorted(maps.Keys(vars))
	if len(names) > 0 {
		if p.linksBack(part, name, p.o.Home.Join(config.EnvFileName)) {
			return false
		}
		detail = sayWithVariables.With(detail, strings.Join(names, ", "))
	}
	return p.edit(part, name, detail, func(e *config.Editor) {
		for _, name := range names {
			e.SetVar(name, vars[name])
		}
		edit(e)
	})
}

// channels adds the WeCom robots and apps and the API, and admits their users.
func (p *planner) channels() {
	var allowed []chat.Conversation
	admit := func(name string, ids []string) {
		for _, id := range ids {
			allowed = append(allowed, chat.Conversation{Channel: routing.WeCom, Name: name, ID: id})
		}
	}
	for _, robot := range p.from.Robots {
		if name, ok := p.robot(robot); ok {
			admit(name, robot.Allowed)
		}
	}
	for _, app := range p.from.Apps {
		if name, ok := p.app(app); ok {
			admit(name, app.Allowed)
		}
	}
	if len(p.from.Robots)+len(p.from.Apps) > 0 && len(p.cfg.Owners) == 0 {
		p.say(Note, "guest", "owner", sayAllAreGuests)
	}
	if client, ok := p.api(); ok {
		allowed = append(allowed, client)
	}
	for _, c := range allowed {
		p.guest(c.String(), c)
	}
}

func (p *planner) freeWeComName(stem string) string {
	return freeName(stem, "-", func(name string) bool {
		return slices.ContainsFunc([]string{"robots", "apps", "webhooks", "kf"}, func(kind string) bool { return p.draft.Has("wecom", kind, name) })
	})
}

func (p *planner) robot(r source.Robot) (name string, ok bool) {
	detail := sayRobot.With(r.BotID)
	for _, have := range p.cfg.WeCom.Robots {
		if have.BotID == r.BotID {
			p.say(Present, "channel", "wecom:"+have.Name, sayAsIs, detail)
			return have.Name, true
		}
	}
	name, vars := p.freeWeComName("robot"), secretVars{}
	fields := []config.Field{field("bot_id", r.BotID), {Key: "secret", Value: p.hide(vars, "WECOM_BOT_SECRET", r.Secret)}}
	if r.URL != "" {
		fields = append(fields, field("url", r.URL))
	}
	return name, p.editWithSecrets("channel", "wecom:"+name, detail, vars, func(e *config.Editor) {
		e.AppendTable([]string{"wecom", "robots", name}, fields...)
	})
}

func (p *planner) app(a source.App) (name string, ok bool) {
	detail := sayApp.With(a.AgentID, a.CorpID)
	for _, have := range p.cfg.WeCom.Apps {
		if have.CorpID == a.CorpID && have.AgentID == int64(a.AgentID) {
			p.say(Present, "channel", "wecom:"+have.Name, sayAsIs, detail)
			return have.Name, true
		}
	}
	name, vars := p.freeWeComName("app"), secretVars{}
	fields := []config.Field{
		field("corp_id", a.CorpID),
		{Key: "agent_id", Value: config.Int(int64(a.AgentID))},
		{Key: "secret", Value: p.hide(vars, "WECOM_APP_SECRET", a.Secret)},
		{Key: "token", Value: p.hide(vars, "WECOM_TOKEN", a.Token)},
		{Key: "aes_key", Value: p.hide(vars, "WECOM_AES_KEY", a.AESKey)},
		field("listen", a.Listen),
	}
	ok = p.editWithSecrets("channel", "wecom:"+name, detail, vars, func(e *config.Editor) {
		e.AppendTable([]string{"wecom", "apps", name}, fields...)
	})
	if ok {
		p.say(Note, "channel", "wecom:"+name, sayCallbacksMoved, name, a.Listen)
	}
	return name, ok
}

// api makes the old server's key the token of a client, and returns that client.
func (p *planner) api() (client chat.Conversation, ok bool) {
	server := p.from.API
	if server == nil {
		return client, false
	}
	client.Channel = routing.API
	for name, token := range p.cfg.API.Clients {
		if token == server.Key {
			client.ID = name
			p.say(Present, "channel", client.String(), sayClientPresent, p.Product)
			return client, true
		}
	}
	client.ID = freeName(strings.ToLower(p.Product), "-", func(name string) bool { return p.cfg.API.Clients[name] != "" })
	vars := secretVars{}
	token := p.hide(vars, client.ID+"_API_TOKEN", server.Key)
	opens := p.cfg.API.Listen == ""
	detail := sayClient.With(cmp.Or(p.cfg.API.Listen, server.Listen), p.Product)
	return client, p.editWithSecrets("channel", client.String(), detail, vars, func(e *config.Editor) {
		if opens {
			e.Set([]string{"api"}, "listen", config.String(server.Listen))
		}
		e.Set([]string{"api", "clients"}, client.ID, token)
	})
}

var (
	sayWithVariables = i18n.Phrase{ZH: "%s，%s 存在 .env 里", EN: "%s, with %s in .env"}
	sayAllAreGuests  = i18n.Phrase{
		ZH: "企业微信上所有人都是访客，你也一样：请把自己的 id 写进 `owners`。发过消息后，`wegate status` 会显示它",
		EN: "everyone on WeCom is a guest, you too: put your own id in `owners`. `wegate status` shows it once you have written",
	}
	sayRobot          = i18n.Phrase{ZH: "企业微信机器人 %s", EN: "the WeCom robot %s"}
	sayApp            = i18n.Phrase{ZH: "企业微信应用 %d（企业 %s）", EN: "the WeCom app %d of %s"}
	sayCallbacksMoved = i18n.Phrase{
		ZH: "它的回调现在发到 %[2]s 上的 /wecom/%[1]s：请在企业微信管理后台修改路径",
		EN: "its callbacks now arrive at /wecom/%s on %s: change the path in WeCom's admin console",
	}
	sayClientPresent = i18n.Phrase{ZH: "使用 %s 密钥的客户端", EN: "a client with %s's key"}
	sayClient        = i18n.Phrase{ZH: "%s 上的 API 客户端，使用 %s 的密钥", EN: "a client of the API at %s, with %s's key"}
)
