package gateway

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"wegate/internal/agent/permission"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// searchTime bounds the look into other projects.
const searchTime = 3 * time.Second

// savedElsewhere tells the owner, in their direct chat, which other project
// changed during a turn whose answer claims a save that did not happen here.
func (x *exchange) savedElsewhere(result turn.Result) string {
	if !result.FalseSaveClaim || !x.who.Private || len(result.Calls) == 0 && !result.Unobserved {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), searchTime)
	defer cancel()
	var lines []string
	for _, p := range x.rules.Projects {
		if safefs.Within(x.project.Dir, p.Dir) {
			continue
		}
		if files, _ := x.Changes.ChangedSince(ctx, p.Dir, x.record.StartedAt); len(files) > 0 {
			lines = append(lines, x.rules.Language.Say(sayChangedElsewhere, p.Name, i18n.Clip(strings.Join(files, ", "), 120)))
		}
	}
	return strings.Join(lines, "\n")
}

// adviseOwner tells the owner, once for each command, which line would permit
// what was refused in a turn that could not ask.
func (x *exchange) adviseOwner(result turn.Result) {
	for _, refusal := range result.Refusals {
		if !refusal.Asked {
			x.Advise(x.project.Name, x.who.Conversation.String(), refusal)
		}
	}
}

// Advise tells the owner which allow_commands line would permit a refused call,
// unless they have been told of that line before. who names what asked for it.
func (g *Gateway) Advise(project, who string, refusal turn.Refusal) {
	rules, line := g.Rules(), permission.Suggest(refusal.Call)
	owner, known := rules.OwnerChat()
	if line == "" {
		return
	}
	key := "advised:" + project + ":" + line
	if told, err := g.Store.Meta(key); err != nil || told != "" {
		return
	}
	g.Log.Warn("a command was refused", "project", project, "for", who, "to_permit_it", line)
	if !known {
		return
	}
	if p := rules.Project(project); p != nil && len(p.AllowCommands) > 0 { // a key may stand only once
		known, _ := json.Marshal(p.AllowCommands)
		line = strings.Replace(line, "[", strings.TrimSuffix(string(known), "]")+", ", 1)
	}
	post := outbox.Post{To: owner, Purpose: chat.Notice, Text: rules.Language.Say(sayAdvice, who, project, line)}
	if _, err := g.Outbox.Send(post, func(tx *store.Tx) error { return tx.SetMeta(key, "yes") }); err != nil {
		g.Log.Error("the owner could not be told of a refused command", "error", err)
	}
}
