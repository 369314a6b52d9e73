package commands

import (
	"strings"

	"wegate/internal/util/i18n"
)

var help = command{
	name: "help", alias: "帮助", audience: everyone, run: runHelp,
	help: i18n.Phrase{ZH: "显示这份帮助", EN: "shows this list"},
}

var (
	sayHelpOpening = i18n.Phrase{
		ZH: "直接发消息就行，以 `#项目名` 开头可以指定项目。其他 `/命令` 会原样交给智能体。\n",
		EN: "Just write. Start with `#project` to choose the project. Any other `/word` goes to the agent.\n",
	}
	sayHelpLine = i18n.Phrase{ZH: "- /%s（/%s）%s", EN: "- /%s (/%s) %s"}
)

func runHelp(r *Request) (Outcome, error) {
	lines := []string{r.say(sayHelpOpening)}
	for _, c := range r.table {
		if r.Caller.Owner || c.audience == everyone {
			lines = append(lines, r.say(sayHelpLine, c.name, c.alias, r.say(c.help)))
		}
	}
	return reply(strings.Join(lines, "\n"))
}
