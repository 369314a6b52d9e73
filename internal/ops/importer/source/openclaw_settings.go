package source

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/titanous/json5"
)

// claw is one reading of OpenClaw's settings.
type claw struct {
	*reader
	config tree
	vars   map[string]string // from .env
}

func readClawSettings(r *reader) {
	c := &claw{reader: r, config: r.json5("openclaw.json")}
	c.vars, _ = parseDotenv(r.text(".env"), r.env.Get) // a variable that is missing is named where it is used
	c.Timezone = c.config.get("agents", "defaults").first("userTimezone")
	c.wecom()
	c.providers()
	c.jobs()
	c.leftovers()
}

// json5 is json for a file that may have bare keys and single quotes.
func (r *reader) json5(name string) tree {
	var value any
	if json5.Unmarshal([]byte(r.text(name)), &value) == nil {
		if plain, err := json.Marshal(value); err == nil {
			t, _ := parseJSON(string(plain)) // only what is nested too deeply is lost
			return t
		}
	}
	return r.json(name) // which keeps what comes before a fault, and names it
}

// variable looks a name up as OpenClaw does: in the environment, .env, then the config.
func (c *claw) variable(name string) string {
	return cmp.Or(c.env.Get(name), c.vars[name], c.config.get("env", "vars").first(name), c.config.get("env").first(name))
}

// value returns a text with its variables filled in, or a secret that refers to one.
func (c *claw) value(t tree) string {
	if t.first("source") == "env" {
		return c.variable(t.first("id"))
	}
	return expandVars(t.text(), c.variable)
}

// clawAccount is one WeCom account, whose settings stand in front of the channel's.
type clawAccount struct {
	id           string
	own, channel tree
}

func (a clawAccount) get(key string) tree { return either(a.own.get(key), a.channel.get(key)) }

func either(own, inherited tree) tree {
	if own.node != nil {
		return own
	}
	return inherited
}

func (c *claw) wecom() {
	channel := c.config.get("channels", "wecom")
	accounts := channel.get("accounts").fields()
	if len(accounts) == 0 && channel.isMap() {
		accounts["default"] = channel
	}
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		a := clawAccount{id, accounts[id], channel}
		if isNo(channel.first("enabled")) || isNo(a.own.first("enabled")) {
			c.lose("channel", "WeCom account "+id, "it is switched off in OpenClaw")
			continue
		}
		hasRobot, hasApp := c.robot(a), c.app(a)
		if !hasRobot && !hasApp {
			c.lose("channel", "WeCom account "+id, "it has neither a botId nor an agent, as WeCom's own plugin writes them: add a table [wecom.robots.NAME] or [wecom.apps.NAME]")
		}
	}
}

func (c *claw) robot(a clawAccount) (found bool) {
	if a.get("connectionMode").text() == "webhook" {
		c.lose("channel", "WeCom robot of "+a.id, "it takes callbacks, and wegate's robots use the long connection: switch it in WeCom, and add a table [wecom.robots.NAME]")
		return true
	}
	robot := Robot{BotID: c.value(a.get("botId")), Secret: c.value(a.get("secret")), URL: c.value(a.get("websocketUrl"))}
	if robot.BotID == "" {
		return false
	}
	groups := c.wecomGroups(cmp.Or(a.get("groupPolicy").text(), "open"), a.get("groupAllowFrom").words(), a.get("groups"))
	robot.Allowed = append(c.users(a.id, a.get("dmPolicy"), a.get("allowFrom")), groups...)
	c.addRobot(robot)
	return true
}

func (c *claw) app(a clawAccount) (found bool) {
	t := a.get("agent")
	if !t.isMap() {
		return false
	}
	setting := func(key string) tree { return either(t.get(key), a.get(key)) }
	c.addApp(App{
		CorpID:  c.value(t.get("corpId")),
		AgentID: t.get("agentId").count(),
		Secret:  c.value(t.get("corpSecret")),
		Token:   c.value(t.get("token")),
		AESKey:  c.value(t.get("encodingAESKey")),
		Listen:  "127.0.0.1:" + cmp.Or(c.config.get("gateway").first("port"), "18789"),
		Allowed: c.users(a.id, setting("dmPolicy"), setting("allowFrom")),
	})
	return true
}

// users returns those whom an account listed or paired.
func (c *claw) users(account string, policy, listed tree) []string {
	users := listed.words()
	switch cmp.Or(policy.text(), "open") {
	case "disabled":
		return nil
	case "open":
		c.refuseOpenWeCom("anyone")
	case "pairing":
		if account == "default" {
			users = append(users, c.json("credentials/wecom-allowFrom.json").get("allowFrom").words()...)
		}
		if isFileName(account) {
			users = append(users, c.json("credentials/wecom-"+account+"-allowFrom.json").get("allowFrom").words()...)
		}
		c.note("guest", "paired on WeCom", "only those in credentials/ are read. Anyone else who was paired can write, and the owner is asked")
	}
	return c.wecomIDs(users)
}

// leftovers names what the state has and no import reads.
func (c *claw) leftovers() {
	for _, name := range slices.Sorted(maps.Keys(c.config.get("channels").fields())) {
		if !slices.Contains([]string{"wecom", "openclaw-weixin", "defaults", "modelByChannel"}, name) {
			c.lose("channel", name, "it is not read: wegate has WeChat, WeCom and its API")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.config.get("mcp", "servers").fields())) {
		c.lose("MCP server", name, "add a table [mcp.NAME] for it, and list it in the `mcp` of each project that needs it")
	}
	for _, t := range c.config.get("agents", "list").items() {
		c.lose("agent", t.first("id", "name"), "only the default agent's models are read: make it a project, with its workspace as `dir`")
	}
	if c.config.get("agents", "defaults", "heartbeat").isMap() {
		c.lose("job", "heartbeat", "add a job with a schedule, whose prompt says what HEARTBEAT.md does")
	}
	text := c.text("openclaw.json")
	if strings.Contains(text, "routeTag") {
		c.lose("setting", "routeTag", "wegate sends no route tag")
	}
	if strings.Contains(text, "$include") {
		c.lose("file", "$include", "the files that openclaw.json includes are not read: paste them into it, and import again")
	}
	c.lose("setting", "workspace", "its files are not read: copy SOUL.md, USER.md, MEMORY.md and skills/ from it to wegate's home if you want them")
}
