package source

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/titanous/json5"

	"wegate/internal/util/i18n"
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
			c.lose("channel", "WeCom account "+id, sayOffInOpenClaw)
			continue
		}
		hasRobot, hasApp := c.robot(a), c.app(a)
		if !hasRobot && !hasApp {
			c.lose("channel", "WeCom account "+id, sayUnknownWeCom)
		}
	}
}

func (c *claw) robot(a clawAccount) (found bool) {
	if a.get("connectionMode").text() == "webhook" {
		c.lose("channel", "WeCom robot of "+a.id, sayCallbackRobot)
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
		c.note("guest", "paired on WeCom", sayPairedUsers)
	}
	return c.wecomIDs(users)
}

// leftovers names what the state has and no import reads.
func (c *claw) leftovers() {
	for _, name := range slices.Sorted(maps.Keys(c.config.get("channels").fields())) {
		if !slices.Contains([]string{"wecom", "openclaw-weixin", "defaults", "modelByChannel"}, name) {
			c.lose("channel", name, sayChannelNotRead)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.config.get("mcp", "servers").fields())) {
		c.lose("MCP server", name, sayAddServer)
	}
	for _, t := range c.config.get("agents", "list").items() {
		c.lose("agent", t.first("id", "name"), sayOtherAgent)
	}
	if c.config.get("agents", "defaults", "heartbeat").isMap() {
		c.lose("job", "heartbeat", sayHeartbeat)
	}
	text := c.text("openclaw.json")
	if strings.Contains(text, "routeTag") {
		c.lose("setting", "routeTag", sayNoRouteTag)
	}
	if strings.Contains(text, "$include") {
		c.lose("file", "$include", sayIncludes)
	}
	c.lose("setting", "workspace", sayWorkspace)
}

var (
	sayOffInOpenClaw = i18n.Phrase{ZH: "它在 OpenClaw 里是关闭的", EN: "it is switched off in OpenClaw"}
	sayUnknownWeCom  = i18n.Phrase{
		ZH: "它没有企业微信官方插件会写的 botId 或 agent：请添加 [wecom.robots.NAME] 或 [wecom.apps.NAME]",
		EN: "it has neither a botId nor an agent, as WeCom's own plugin writes them: add a table [wecom.robots.NAME] or [wecom.apps.NAME]",
	}
	sayCallbackRobot = i18n.Phrase{
		ZH: "它用的是回调，而 wegate 的机器人用长连接：请在企业微信里切换，再添加 [wecom.robots.NAME]",
		EN: "it takes callbacks, and wegate's robots use the long connection: switch it in WeCom, and add a table [wecom.robots.NAME]",
	}
	sayPairedUsers = i18n.Phrase{
		ZH: "只读取 credentials/ 里的。其他配对过的人发来消息时，会询问主人",
		EN: "only those in credentials/ are read. Anyone else who was paired can write, and the owner is asked",
	}
	sayChannelNotRead = i18n.Phrase{
		ZH: "不会读取：wegate 只有微信、企业微信和自己的 API",
		EN: "it is not read: wegate has WeChat, WeCom and its API",
	}
	sayAddServer = i18n.Phrase{
		ZH: "请为它添加 [mcp.NAME]，再写进需要它的项目的 `mcp`",
		EN: "add a table [mcp.NAME] for it, and list it in the `mcp` of each project that needs it",
	}
	sayOtherAgent = i18n.Phrase{
		ZH: "只读取默认智能体的模型：请把它建成项目，`dir` 用它的 workspace",
		EN: "only the default agent's models are read: make it a project, with its workspace as `dir`",
	}
	sayHeartbeat = i18n.Phrase{
		ZH: "请添加一个定时任务，把 HEARTBEAT.md 的内容写进提示词",
		EN: "add a job with a schedule, whose prompt says what HEARTBEAT.md does",
	}
	sayNoRouteTag = i18n.Phrase{ZH: "wegate 不发送 route tag", EN: "wegate sends no route tag"}
	sayIncludes   = i18n.Phrase{
		ZH: "不会读取 openclaw.json 引入的文件：请把内容贴进去，再导入一次",
		EN: "the files that openclaw.json includes are not read: paste them into it, and import again",
	}
	sayWorkspace = i18n.Phrase{
		ZH: "不会读取其中的文件：需要的话请把 SOUL.md、USER.md、MEMORY.md 和 skills/ 复制到 wegate 目录",
		EN: "its files are not read: copy SOUL.md, USER.md, MEMORY.md and skills/ from it to wegate's home if you want them",
	}
)
