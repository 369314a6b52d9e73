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
)

// Adviser tells the owner how to permit what was refused in a turn that could
// not ask, such as a guest's or a job's.
type Adviser struct {
	Rules  func() *access.Rules
	Store  *store.Store
	Outbox *outbox.Outbox
	Log    *slog.Logger
}

// Advise tells the owner which allow_commands line would permit a refused call,
// unless they have been told of that line before. asker names what asked for it.
func (a Adviser) Advise(project, asker string, refusal turn.Refusal) {
	line := permission.Suggest(refusal.Call)
	if line == "" {
		return
	}
	key := "advised:" + project + ":" + line
	if told, err := a.Store.Meta(key); err != nil || told != "" {
		return
	}
	a.Log.Warn("a command was refused", "project", project, "for", asker, "to_permit_it", line)
	rules := a.Rules()
	owner, known := rules.OwnerChat()
	if !known {
		return
	}
	if p := rules.Project(project); p != nil && len(p.AllowCommands) > 0 { // a key may stand only once
		allowed, _ := json.Marshal(p.AllowCommands)
		line = strings.Replace(line, "[", strings.TrimSuffix(string(allowed), "]")+", ", 1)
	}
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: rules.Language.Say(sayAdvice, asker, project, line)}
	if _, err := a.Outbox.Send(post, func(tx *store.Tx) error { return tx.SetMeta(key, "yes") }); err != nil {
		a.Log.Error("the owner could not be told of a refused command", "error", err)
	}
}
