package commands

import (
	"strings"

	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

var use = command{
	name: "use", alias: "切换", audience: everyone, takes: words, joined: []string{"use", "切换"}, run: runUse,
	help:    i18n.Phrase{ZH: "固定使用某个项目", EN: "stays with one project"},
	example: i18n.Phrase{ZH: "/切换 工作", EN: "/use work"},
}

var auto = command{
	name: "auto", alias: "自动", audience: everyone, takes: words, run: runAuto,
	help: i18n.Phrase{ZH: "恢复自动选择项目", EN: "chooses the project by itself again"},
}

var (
	sayPinned   = i18n.Phrase{ZH: "好，之后的消息都交给 %s。发 /auto 恢复自动选择。", EN: "Messages now go to %s, until you send /auto."}
	sayUnpinned = i18n.Phrase{ZH: "已恢复自动选择，默认项目是 %s。", EN: "Projects are chosen automatically again. The default is %s."}
)

func runUse(r *Request) (Outcome, error) {
	name, rest := cutWord(r.args)
	for _, whole := range []string{withoutClosing(r.args), r.args} {
		if _, known := r.Caller.FindProject(whole); known { // an alias may hold a space
			name, rest = whole, ""
		}
	}
	p, err := r.namedProject("use", name)
	if err != nil {
		return Outcome{}, err
	}
	return pin(r, p.Name, r.say(sayPinned, p.Name), rest), nil
}

func runAuto(r *Request) (Outcome, error) {
	return pin(r, "", r.say(sayUnpinned, r.Caller.DefaultProject()), r.args), nil
}

// pin sends the conversation's messages to a project, or with "" lets them be
// routed. Words after the command are the first such message.
func pin(r *Request, project, confirmation, rest string) Outcome {
	state := store.RouteState{State: routing.State{Pinned: project}}
	outcome := Outcome{
		Reply: confirmation,
		Save:  func(tx *store.Tx) error { return tx.SetRouteState(r.Caller.Conversation, state) },
	}
	if strings.TrimSpace(rest) != "" {
		outcome.Turn = &Turn{Text: rest, RouteState: &state}
	}
	return outcome
}
