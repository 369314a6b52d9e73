package commands

import (
	"context"
	"errors"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
)

var diff = command{
	name: "diff", alias: "改动", audience: owner, takes: aName, yields: true, run: runDiff,
	help:    i18n.Phrase{ZH: "看上一次对文件的改动，可以指定文件名", EN: "shows the last changes to files, or to the one named"},
	example: i18n.Phrase{ZH: "/改动 周报.md", EN: "/diff report.md"},
}

// maxDiff is how many bytes of differences are shown before the other files are only counted.
const maxDiff = 64 << 10

var (
	sayNotInDiff   = i18n.Phrase{ZH: "上一次的改动里没有「%s」。%s", EN: "The last changes do not include %q. %s"}
	sayDiffExpired = i18n.Phrase{ZH: "%s 的快照已经清理掉了，没法比较。", EN: "The snapshot of %s is gone, so it cannot be compared."}
	sayDiffFailed  = i18n.Phrase{ZH: "没能比较 %s：%v", EN: "%s could not be compared: %v"}
	sayMoreDiffs   = i18n.Phrase{ZH: "还有 %d 个文件没有列出，可以发 /diff 加上文件名。", EN: "Files not shown: %d. Send /diff with the name of one."}
)

func runDiff(r *Request) (Outcome, error) {
	t, err := r.lastTurn(store.TurnFilter{Undoable: true}, sayNoReceipt)
	if err != nil {
		return Outcome{}, err
	}
	var files []changes.Change
	for _, c := range t.Receipt.Files {
		if strings.Contains(strings.ToLower(c.Path), strings.ToLower(r.args)) {
			files = append(files, c)
		}
	}
	label, receipt := dispatch.Label(r.Caller, t.Project), t.Receipt.Line(r.Rules.Language)
	if len(files) == 0 {
		return reply(label + r.say(sayNotInDiff, i18n.Clip(r.args, 40), receipt))
	}
	return later(func(context.Context) (Outcome, error) {
		return reply(label + agent.Paragraphs(receipt, r.differences(files)))
	})
}

func (r *Request) differences(files []changes.Change) string {
	var blocks []string
	size := 0
	for i, c := range files {
		if size > maxDiff {
			blocks = append(blocks, r.say(sayMoreDiffs, len(files)-i))
			break
		}
		comparison, err := r.Services.Changes.Compare(c)
		size += len(comparison.Unified)
		switch {
		case errors.Is(err, changes.ErrExpired):
			blocks = append(blocks, r.say(sayDiffExpired, c.Path))
		case err != nil:
			blocks = append(blocks, r.say(sayDiffFailed, c.Path, err))
		default:
			blocks = append(blocks, markdown.CodeBlock("diff", strings.TrimRight(comparison.In(r.Rules.Language), "\n")))
		}
	}
	return agent.Paragraphs(blocks...)
}
