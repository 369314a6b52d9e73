package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"wegate/internal/util/i18n"
)

// Robot is a WeCom smart robot.
type Robot struct {
	BotID, Secret string
	URL           string   // empty for WeCom's own
	Allowed       []string // ids of users and groups
}

// App is a WeCom self-built app.
type App struct {
	CorpID, Secret, Token, AESKey string
	AgentID                       int
	Listen                        string
	Allowed                       []string // user ids
}

// MCPServer is a server with either a Command or a URL.
type MCPServer struct {
	Name         string
	Command      []string
	URL          string
	Env, Headers map[string]string
	// Filtered says that only some of its tools were offered.
	Filtered bool
}

// APIServer is an OpenAI-compatible server with one key.
type APIServer struct{ Listen, Key string }

const wecomURL = "wss://openws.work.weixin.qq.com"

func (r *reader) addRobot(robot Robot) {
	if robot.URL == wecomURL {
		robot.URL = ""
	}
	if r.isComplete("channel", "WeCom robot "+robot.BotID, robot.BotID, r.secret(robot.Secret)) {
		r.Robots = append(r.Robots, robot)
	}
}

func (r *reader) addApp(app App) {
	if r.isComplete("channel", "WeCom app of "+app.CorpID, app.CorpID, r.secret(app.Secret), r.secret(app.Token), r.secret(app.AESKey)) {
		r.Apps = append(r.Apps, app)
	}
}

// isComplete reports whether each of some settings has a value, and else loses their owner.
func (r *reader) isComplete(part, name string, values ...string) bool {
	if slices.ContainsFunc(values, func(v string) bool { return v == "" || strings.Contains(v, "${") }) {
		r.lose(part, name, sayIncomplete)
		return false
	}
	return true
}

var wecomPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(wecom:)?((user|group):)?`) })

// wecomIDs returns the ids in a list of allowed users or groups.
func (r *reader) wecomIDs(entries []string) (ids []string) {
	for _, entry := range entries {
		switch id := wecomPrefix().ReplaceAllString(entry, ""); {
		case strings.Contains(id, "*"):
			r.refuseOpenWeCom("anyone")
		case !isUserID(id):
			r.lose("guest", entry, sayNotWeComID)
		case !slices.Contains(ids, id):
			ids = append(ids, id)
		}
	}
	return ids
}

func (r *reader) refuseOpenWeCom(who string) {
	r.lose("guest", who+" on WeCom", sayOpenWeCom, r.Product, who)
}

// wecomGroups returns the groups that were open to all their members. settings
// has each group's own, by its id or under *.
func (r *reader) wecomGroups(policy string, listed []string, settings tree) []string {
	if policy == "open" {
		r.refuseOpenWeCom("any group")
	}
	if policy != "allowlist" {
		return nil
	}
	return slices.DeleteFunc(r.wecomIDs(listed), func(group string) bool {
		own := settings.get("*")
		for id, t := range settings.fields() {
			if strings.EqualFold(id, group) {
				own = t
			}
		}
		narrowed := len(own.get("allow_from").words())+len(own.get("allowFrom").words()) > 0
		if narrowed {
			r.lose("guest", group, sayPartOfGroup)
		}
		return narrowed
	})
}

var (
	sayIncomplete = i18n.Phrase{
		ZH: "它缺少 id 或密钥，或者所用的变量在这里没有设置：请设置后再导入",
		EN: "an id or secret of it is missing, or is in a variable that is not set here: set it, and import again",
	}
	sayNotWeComID = i18n.Phrase{ZH: "这不是企业微信的 id", EN: "this is not a WeCom id"}
	sayOpenWeCom  = i18n.Phrase{
		ZH: "%s 会回答 %s。wegate 只允许你指定的人使用，其他人要先询问主人",
		EN: "%s answered %s. wegate admits only those whom you name, and asks the owner about the rest",
	}
	sayPartOfGroup = i18n.Phrase{
		ZH: "原来只回答这个群的部分成员，而 wegate 是整个群一起允许：确实需要的话，请写进项目的 `conversations`",
		EN: "only some of this group's members were answered, but wegate admits a group whole: add it to a project's `conversations` if you mean that",
	}
)
