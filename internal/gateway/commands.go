package gateway

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/gateway/approval"
	"wegate/internal/util/i18n"
)

// command is a chat command. It answers through arrival.reply or queues a turn,
// and its error is the store's.
type command struct {
	name, alias string
	help        i18n.Phrase
	run         func(a *arrival, args string) error
	guests      bool // guests may use it too
	takes       argument
}

// argument is what may follow a command.
type argument int

const (
	nothing argument = iota
	someWords
	captioned // words that are kept byte for byte, and may be a picture's caption
)

// commands is a function because /help, which is one of them, lists them.
func commands() []command {
	return []command{
		{name: "help", alias: "帮助", help: helpHelp, run: (*arrival).help, guests: true},
		{name: "status", alias: "状态", help: helpStatus, run: (*arrival).status},
		{name: "projects", alias: "项目", help: helpProjects, run: (*arrival).projects, guests: true},
		{name: "use", alias: "切换", help: helpUse, run: (*arrival).use, guests: true, takes: someWords},
		{name: "auto", alias: "自动", help: helpAuto, run: (*arrival).auto, guests: true, takes: someWords},
		{name: "new", alias: "新会话", help: helpNew, run: (*arrival).newSession, guests: true, takes: someWords},
		{name: "why", alias: "为什么", help: helpWhy, run: (*arrival).why},
		{name: "stop", alias: "停止", help: helpStop, run: (*arrival).stop, guests: true},
		{name: "retry", alias: "重试", help: helpRetry, run: (*arrival).retry, guests: true},
		{name: "more", alias: "更多", help: helpMore, run: (*arrival).more, guests: true},
		{name: "yes", alias: "同意", help: helpYes, run: (*arrival).yes, takes: someWords},
		{name: "no", alias: "拒绝", help: helpNo, run: (*arrival).no, takes: someWords},
		{name: "note", alias: "笔记", help: helpNote, run: (*arrival).note, takes: captioned},
		{name: "remember", alias: "记住", help: helpRemember, run: (*arrival).remember, takes: someWords},
		{name: "forget", alias: "忘记", help: helpForget, run: (*arrival).forget, takes: someWords},
		{name: "undo", alias: "撤销", help: helpUndo, run: (*arrival).undo, guests: true, takes: someWords},
		{name: "redo", alias: "重做", help: helpRedo, run: (*arrival).redo, takes: someWords},
		{name: "move", alias: "移到", help: helpMove, run: (*arrival).move, takes: someWords},
		{name: "terminal", alias: "终端", help: helpTerminal, run: (*arrival).terminal},
		{name: "jobs", alias: "任务", help: helpJobs, run: (*arrival).jobs, takes: someWords},
		{name: "run", alias: "运行", help: helpRun, run: (*arrival).runJob, takes: someWords},
		{name: "reminders", alias: "提醒", help: helpReminders, run: (*arrival).reminders, takes: someWords},
	}
}

func commandNamed(word string) (command, bool) {
	for _, c := range commands() {
		if strings.EqualFold(word, c.name) || word == c.alias {
			return c, true
		}
	}
	return command{}, false
}

// command returns the chat command that the message is, if it is one. Any other
// /word is for the agent. A plain yes or no from the owner counts while exactly
// one request waits for it.
func (a *arrival) command() (cmd command, args string, ok bool) {
	if allow, plain := approval.Verdict(a.Text); plain && a.who.Owner && len(a.desk.Pending(a.Message.Message)) == 1 {
		cmd, ok = commandNamed("no")
		if allow {
			cmd, ok = commandNamed("yes")
		}
		return cmd, "", ok
	}
	text := strings.TrimLeftFunc(a.Text, unicode.IsSpace)
	slash, size := utf8.DecodeRuneInString(text)
	if slash != '/' && slash != '／' {
		return command{}, "", false
	}
	word, args := cutWord(text[size:])
	if cmd, ok = commandNamed(norm.NFKC.String(word)); ok {
		return cmd, args, true
	}
	return runTogether(text[size:])
}

// runTogether finds a command that no space parts from its Chinese words, as in
// /记住明天开会. Only the most used are looked for, since any other /word, such
// as /笔记整理, may be a skill's.
func runTogether(text string) (cmd command, args string, ok bool) {
	for _, word := range []string{"note", "use", "move", "remember", "记住", "切换", "移到"} {
		rest, found := strings.CutPrefix(text, word)
		if next, _ := utf8.DecodeRuneInString(rest); found && unicode.Is(unicode.Han, next) {
			cmd, ok = commandNamed(word)
			return cmd, rest, ok
		}
	}
	return command{}, "", false
}

// cutWord splits text at its first space.
func cutWord(text string) (word, rest string) {
	i := strings.IndexFunc(text, unicode.IsSpace)
	if i < 0 {
		return text, ""
	}
	_, space := utf8.DecodeRuneInString(text[i:])
	return text[:i], text[i+space:]
}

func (a *arrival) obey(cmd command, args string) error {
	if !a.who.Owner && !cmd.guests {
		return a.reply(a.say(sayOwnerOnly, cmd.name), nil)
	}
	if cmd.takes != captioned {
		args = strings.TrimSpace(args)
	}
	if cmd.takes == nothing && args != "" {
		a.postscript = a.say(sayWordsIgnored, cmd.name)
		a.Plan.Preface = a.postscript // in case it starts a turn
	}
	return cmd.run(a, args)
}

func (a *arrival) help(string) error {
	lines := []string{a.say(sayHelpOpening)}
	for _, c := range commands() {
		if a.who.Owner || c.guests {
			lines = append(lines, a.say(sayHelpLine, c.name, c.alias, a.say(c.help)))
		}
	}
	return a.reply(strings.Join(lines, "\n"), nil)
}
