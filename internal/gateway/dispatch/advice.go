package dispatch

import (
	"encoding/json"
	"log/slog"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent/permission"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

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
	line, advice := adviceOn(refusal, p, asker)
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
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: advice.In(rules.Language)}
	if _, err := a.Outbox.Send(post, func(tx *store.Tx) error { return tx.SetMeta(key, "yes") }); err != nil {
		a.Log.Error("the owner could not be told of a refused command", "error", err)
	}
}

// adviceOn returns what would permit a call, or "", and the words for the owner.
func adviceOn(refusal turn.Refusal, p *config.Project, asker string) (remedy string, advice i18n.Text) {
	if block := refusal.Blocked; block != nil {
		return block.Remedy(p), block.Advice(p, asker)
	}
	remedy = permission.Suggest(refusal.Call)
	line := remedy
	if len(p.AllowCommands) > 0 { // a key may stand only once
		allowed, _ := json.Marshal(p.AllowCommands)
		line = strings.Replace(line, "[", strings.TrimSuffix(string(allowed), "]")+", ", 1)
	}
	return remedy, sayAdvice.With(asker, p.Name, line)
}
