package commands

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

var help = command{
	name: "help", alias: "帮助", audience: everyone, takes: aName, run: runHelp,
	help:    i18n.Phrase{ZH: "列出命令，或说明一条命令", EN: "lists the commands, or explains one"},
	example: i18n.Phrase{ZH: "/帮助 撤销", EN: "/help undo"},
}

var (
	sayHelpOpening = i18n.Phrase{
		ZH: "直接发消息就行，以 `#项目名` 开头可以指定项目。其他 `/命令` 会原样交给智能体。",
		EN: "Just write. Start with `#project` to choose the project. Any other `/word` goes to the agent.",
	}
	sayHelpClosing = i18n.Phrase{ZH: "想看一条命令的用法，比如发 `/帮助 停止`。", EN: "To see what one does, send `/help stop`, for example."}
	sayHelpGroup   = i18n.Phrase{ZH: "**%s**：%s", EN: "**%s**: %s"}
	sayHelpName    = i18n.Phrase{ZH: "%[1]s", EN: "%[2]s"}
	sayHelpLine    = i18n.Phrase{ZH: "/%s（/%s）%s", EN: "/%s (/%s) %s"}
	sayHelpExample = i18n.Phrase{ZH: "例如：`%s`", EN: "For example: `%s`"}
	sayHelpUnknown = i18n.Phrase{ZH: "你能用的命令里没有「%s」。", EN: "You have no command %q."}
)

func runHelp(r *Request) (Outcome, error) {
	if r.args == "" {
		return reply(listCommands(r))
	}
	name := strings.TrimPrefix(norm.NFKC.String(r.args), "/")
	all := allIn(r.groups)
	i := slices.IndexFunc(all, func(c command) bool { return strings.EqualFold(name, c.name) || name == c.alias })
	if i < 0 || !r.mayUse(all[i]) {
		return reply(agent.Paragraphs(r.say(sayHelpUnknown, i18n.Clip(name, 40)), listCommands(r)))
	}
	c := all[i]
	example := r.say(sayHelpName, "/"+c.alias, "/"+c.name)
	if c.example != (i18n.Phrase{}) {
		example = r.say(c.example)
	}
	return reply(r.say(sayHelpLine, c.name, c.alias, r.say(c.help)) + "\n" + r.say(sayHelpExample, example))
}

func (r *Request) mayUse(c command) bool { return r.Caller.Owner || c.audience == everyone }

// listCommands names the caller's commands, a group on each line.
func listCommands(r *Request) string {
	var lines []string
	for _, g := range r.groups {
		var names []string
		for _, c := range g.commands {
			if r.mayUse(c) {
				names = append(names, r.say(sayHelpName, "/"+c.name+" "+c.alias, "/"+c.name))
			}
		}
		if len(names) > 0 {
			lines = append(lines, r.say(sayHelpGroup, r.say(g.title), strings.Join(names, " · ")))
		}
	}
	return agent.Paragraphs(r.say(sayHelpOpening), bullets(lines), r.say(sayHelpClosing))
}
