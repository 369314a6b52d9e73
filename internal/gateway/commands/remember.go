package commands

import (
	"context"
	"errors"
	"strings"

	"wegate/context/memory"
	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

var remember = command{
	name: "remember", alias: "记住", audience: owner, takes: words, joined: []string{"remember", "记住"},
	run:     func(r *Request) (Outcome, error) { return editMemory(r, addEntry) },
	help:    i18n.Phrase{ZH: "记到当前项目的记忆里，加 -g 则记到全局", EN: "adds to this project's memory, or with -g the global one"},
	example: i18n.Phrase{ZH: "/记住 我的猫叫麻薯", EN: "/remember my cat is Mochi"},
}

var forget = command{
	name: "forget", alias: "忘记", audience: owner, takes: words,
	run:     func(r *Request) (Outcome, error) { return editMemory(r, removeEntry) },
	help:    i18n.Phrase{ZH: "从记忆里删掉一条", EN: "removes an entry from it"},
	example: i18n.Phrase{ZH: "/忘记 麻薯", EN: "/forget Mochi"},
}

var (
	sayGlobalMemory    = i18n.Phrase{ZH: "全局记忆", EN: "the global memory"}
	sayProjectMemory   = i18n.Phrase{ZH: "项目 %s 的记忆", EN: "the memory of %s"}
	sayGlobalIsPrivate = i18n.Phrase{ZH: "全局记忆只能在私聊里查看和修改。", EN: "The global memory can be used only in your direct chat."}
	sayRemembered      = i18n.Phrase{ZH: "已写入%s。", EN: "Added to %s."}
	sayForgotten       = i18n.Phrase{ZH: "已从%s里删掉：%s", EN: "Removed from %s: %s"}
	sayNoSuchEntry     = i18n.Phrase{ZH: "%s里没有这一条。单发 /forget 可以列出全部。", EN: "No entry of %s has those words. /forget alone lists them all."}
	sayWhichEntry      = i18n.Phrase{ZH: "有好几条都符合，一条也没删。请写得更具体些：", EN: "Several entries fit, so none was removed. Give more of its words:"}
	sayMemoryHolds     = i18n.Phrase{ZH: "%s里有 %d 条。在命令后面写上内容，就能添加或删除。", EN: "Entries in %s: %d. Write words after the command to add or remove one."}
	sayMemoryFailed    = i18n.Phrase{ZH: "没能读写%s：%v", EN: "Could not use %s: %v"}
	sayMemoryReadOnly  = i18n.Phrase{
		ZH: "项目 %s 是只读的，它的记忆不能改。可以加 -g 改用全局记忆，或者修改配置里的 permissions。",
		EN: "The project %s is read-only, so its memory cannot be changed. Add -g for the global memory, or change permissions in the config.",
	}
)

// namedMemory is a MEMORY.md, and what replies call it.
type namedMemory struct {
	file memory.File
	name string
}

// editMemory applies edit to the memory that the arguments choose, and replies
// with its result. With no entry, it lists that memory.
func editMemory(r *Request, edit func(r *Request, m namedMemory, entry string) string) (Outcome, error) {
	entry, global := cutGlobalFlag(r.args)
	p, err := r.currentProject()
	switch {
	case err != nil:
		return Outcome{}, err
	case global && !r.Caller.Private:
		return reply(r.say(sayGlobalIsPrivate))
	case !global && entry != "" && r.Caller.Level(p) == agent.ReadOnly:
		return reply(r.say(sayMemoryReadOnly, p.Name))
	}
	return later(func(context.Context) (Outcome, error) {
		m := namedMemory{memory.Global(r.Rules.Home), r.say(sayGlobalMemory)}
		if !global {
			if err := r.checkFolder(p); err != nil {
				return Outcome{}, err
			}
			m = namedMemory{memory.Project(p.Dir, r.Rules.Home), r.say(sayProjectMemory, p.Name)}
		}
		if entry == "" {
			return reply(listEntries(r, m))
		}
		return reply(edit(r, m, entry))
	})
}

func cutGlobalFlag(args string) (entry string, global bool) {
	switch flag, rest := cutWord(args); flag {
	case "-g", "--global", "全局":
		return strings.TrimSpace(rest), true
	}
	return args, false
}

func addEntry(r *Request, m namedMemory, entry string) string {
	if _, err := m.file.Remember(entry); err != nil {
		return r.say(sayMemoryFailed, m.name, err)
	}
	return r.say(sayRemembered, m.name)
}

func removeEntry(r *Request, m namedMemory, entry string) string {
	removed, err := m.file.Forget(entry)
	several, ambiguous := errors.AsType[*memory.AmbiguousError](err)
	switch {
	case ambiguous:
		return r.say(sayWhichEntry) + "\n" + bullets(several.Matches)
	case errors.Is(err, memory.ErrNotFound):
		return r.say(sayNoSuchEntry, m.name)
	case err != nil:
		return r.say(sayMemoryFailed, m.name, err)
	}
	return r.say(sayForgotten, m.name, removed)
}

func listEntries(r *Request, m namedMemory) string {
	entries, err := m.file.List()
	if err != nil {
		return r.say(sayMemoryFailed, m.name, err)
	}
	return strings.TrimSpace(r.say(sayMemoryHolds, m.name, len(entries)) + "\n" + bullets(entries))
}
