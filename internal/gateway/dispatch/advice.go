package dispatch

import (
	"encoding/json"
	"log/slog"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent/permission"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

var saySandboxAdvice = i18n.Phrase{
	ZH: "🔒 %s 要访问项目以外的文件，被沙箱拦下了。如果要放行，在配置的 [projects.%s] 下写：\n\n```toml\n%s\n```",
	EN: "🔒 The sandbox kept %s from files outside the project. To allow that, put this under [projects.%s] in the config:\n\n```toml\n%s\n```",
}

// Adviser tells the owner how to permit what was refused in a turn that could
// not ask, such as a guest's or a job's.
type Adviser struct {
	Rules  func() *access.Rules
	Store  *store.Store
	Outbox *outbox.Outbox
	Log    *slog.Logger
}

// Advise tells the owner which line of the config would permit a refused call,
// unless they have been told of that line before. asker names what asked for it.
func (a Adviser) Advise(project, asker string, refusal turn.Refusal) {
	rules := a.Rules()
	p := rules.Project(project)
	if p == nil {
		return
	}
	line, phrase := permission.Suggest(refusal.Call), sayAdvice
	if refusal.Blocked != "" {
		line, phrase = p.SandboxLine(refusal.Blocked), saySandboxAdvice
	}
	if line == "" {
		return
	}
	key := "advised:" + project + ":" + line
	if told, err := a.Store.Meta(key); err != nil || told != "" {
		return
	}
	a.Log.Warn("a command was refused", "project", project, "for", asker, "to_permit_it", line)
	owner, known := rules.OwnerChat()
	if !known {
		return
	}
	if refusal.Blocked == "" && len(p.AllowCommands) > 0 { // a key may stand only once
		allowed, _ := json.Marshal(p.AllowCommands)
		line = strings.Replace(line, "[", strings.TrimSuffix(string(allowed), "]")+", ", 1)
	}
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: rules.Language.Say(phrase, asker, project, line)}
	if _, err := a.Outbox.Send(post, func(tx *store.Tx) error { return tx.SetMeta(key, "yes") }); err != nil {
		a.Log.Error("the owner could not be told of a refused command", "error", err)
	}
}
