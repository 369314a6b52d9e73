package dispatch

import (
	"context"
	"slices"
	"strings"
	"time"

	"wegate/internal/turn/check"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// searchTime bounds the look into other projects.
const searchTime = 3 * time.Second

// changedElsewhere tells the owner, in their direct chat, which other project
// changed during a turn whose answer claims a save that did not happen here.
func (d *Dispatcher) changedElsewhere(t *chatTurn) string {
	falseSave := slices.ContainsFunc(t.result.CheckRemarks, func(r check.Remark) bool { return r.By == check.FalseSave })
	mayHaveWritten := len(t.result.Calls) > 0 || t.result.Unobserved
	if !falseSave || !mayHaveWritten || !t.caller.Private {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), searchTime)
	defer cancel()
	var lines []string
	for _, p := range t.rules.Projects {
		if safefs.Within(t.project.Dir, p.Dir) {
			continue
		}
		files, _ := d.opts.Changes.ChangedSince(ctx, p.Dir, t.record.StartedAt) // none if it could not look
		if len(files) > 0 {
			lines = append(lines, t.rules.Language.Say(sayChangedElsewhere, p.Name, i18n.Clip(strings.Join(files, ", "), 120)))
		}
	}
	return strings.Join(lines, "\n")
}
