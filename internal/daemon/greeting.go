package daemon

import (
	"slices"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon/control"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// greetRoute follows the owner's first scan.
const greetRoute control.Route[struct{}, struct{}] = "greet"

// The store notes under greetingKey that the greeting is owed, and then that it is in the outbox.
const (
	greetingKey    = "greeting"
	greetingOwed   = "owed"
	greetingQueued = "queued"
)

// leastGreetingBudget leaves, after the greeting, a send for an approval and one for the answer.
const leastGreetingBudget = 3

var (
	sayGreeting = i18n.Phrase{
		ZH: "👋 你好，wegate 已经连上了。可以试试这三件事：\n\n1. %s\n2. %s\n3. %s\n\n发 `/帮助` 可以看到所有命令。",
		EN: "👋 Hello, wegate is linked. Three things to try:\n\n1. %s\n2. %s\n3. %s\n\nSend `/help` for all the commands.",
	}
	tryAsking   = i18n.Phrase{ZH: "直接提问，比如 `这个文件夹里有什么？`，智能体会在 %s 里回答", EN: "Just ask, as in `What is in this folder?` The agent answers in %s"}
	tryNote     = i18n.Phrase{ZH: "发 `/笔记 记得交房租`，原样记进今天的日记", EN: "Send `/note pay the rent` to add it to today's note"}
	tryKeyword  = i18n.Phrase{ZH: "在消息里带上 `%s`，它就会交给 %s", EN: "Put `%s` in a message to send it to %s"}
	tryTag      = i18n.Phrase{ZH: "消息以 `#%s` 开头，就会交给那个项目", EN: "Start a message with `#%s` to send it to that project"}
	tryUndo     = i18n.Phrase{ZH: "发 `/撤销`，撤回刚才对文件的改动", EN: "Send `/undo` to take back the last change to your files"}
	tryProjects = i18n.Phrase{ZH: "发 `/项目`，看看有哪些项目", EN: "Send `/projects` to list your projects"}
	tryStatus   = i18n.Phrase{ZH: "发 `/状态`，看看现在在哪个项目", EN: "Send `/status` to see which project you are in"}
	tryWhy      = i18n.Phrase{ZH: "发 `/为什么`，看看上一条消息为什么去了那里", EN: "Send `/why` to see why your last message went where it did"}
)

// oweGreeting notes that the owner is to be greeted, unless they have been.
func (h *Daemon) oweGreeting() error {
	err := h.store.Commit(func(tx *store.Tx) error {
		if state, err := tx.Meta(greetingKey); err != nil || state != "" {
			return err
		}
		return tx.SetMeta(greetingKey, greetingOwed)
	})
	if err == nil && h.serving { // otherwise nothing would answer what they try
		h.greet()
	}
	return err
}

// greet puts a greeting that is owed into the outbox, which sends it when WeChat
// allows: as a rule, once the owner has written.
func (h *Daemon) greet() {
	h.greeting.Lock()
	defer h.greeting.Unlock()
	rules := h.Rules()
	owner, known := rules.OwnerChat()
	state, _ := h.store.Meta(greetingKey) // after a fault, it stays owed
	budget := rules.WeChat.SendBudget
	if state != greetingOwed || !known || budget > 0 && budget < leastGreetingBudget {
		return
	}
	tries := thingsToTry(rules.Config)
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: rules.Language.Say(sayGreeting, tries[0], tries[1], tries[2])}
	if _, err := h.outbox.Send(post, func(tx *store.Tx) error { return tx.SetMeta(greetingKey, greetingQueued) }); err != nil {
		h.log.Warn("the greeting could not be stored", "error", err)
	}
}

// thingsToTry returns at least three things that work with a config, the best first.
func thingsToTry(cfg *config.Config) (tries []i18n.Text) {
	usual := cfg.Project(cfg.DefaultProject)
	if usual.Agents[0] != "capture" {
		tries = append(tries, tryAsking.With(usual.Name))
	}
	writes := usual.Permissions != agent.ReadOnly
	if writes {
		tries = append(tries, tryNote.With())
	}
	others := slices.DeleteFunc(slices.Clone(cfg.Projects), func(p *config.Project) bool { return p == usual })
	if i := slices.IndexFunc(others, func(p *config.Project) bool { return len(p.Keywords) > 0 }); i >= 0 {
		tries = append(tries, tryKeyword.With(others[i].Keywords[0], others[i].Name))
	} else if len(others) > 0 {
		tries = append(tries, tryTag.With(others[0].Name))
	}
	if writes {
		tries = append(tries, tryUndo.With())
	}
	return append(tries, tryProjects.With(), tryStatus.With(), tryWhy.With())
}
