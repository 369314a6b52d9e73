package commands

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"wegate/internal/changes"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var redo = command{
	name: "redo", alias: "重做", audience: owner, takes: aName, run: runRedo,
	help:    i18n.Phrase{ZH: "恢复上一次 /undo 或 /move 撤销的改动", EN: "brings back what the last /undo or /move took away"},
	example: i18n.Phrase{ZH: "/重做 周报.md", EN: "/redo report.md"},
}

var (
	sayRedone        = i18n.Phrase{ZH: "已重做。%s", EN: "Redone. %s"}
	sayPartlyRedone  = i18n.Phrase{ZH: "只重做了一部分。%s", EN: "Redone in part. %s"}
	sayNothingToRedo = i18n.Phrase{ZH: "没有可以恢复的 /undo 或 /move。", EN: "There is no /undo or /move to reverse."}
	sayNoFileTaken   = i18n.Phrase{ZH: "那次撤销没有动过任何文件。", EN: "That had taken no file away."}
	sayGuestsUndo    = i18n.Phrase{ZH: "恢复的是 %s 撤销的「%s」。", EN: "This reverses %s's undo of “%s”."}
	sayMoveStays     = i18n.Phrase{ZH: "在 %s 里做的改动还在，不要的话可以发 /undo。", EN: "What was done in %s stays. Send /undo to take that back."}
)

// runRedo reverses the last /undo or /move: all of it, or for the file that the
// arguments name. In the owner's direct chat, #N chooses a turn of any conversation.
func runRedo(r *Request) (Outcome, error) {
	if err := r.requireIdle(); err != nil {
		return Outcome{}, err
	}
	t, names, err := r.turnToRedo()
	if errors.Is(err, store.ErrNotFound) {
		return r.redoUnrecorded(names)
	}
	if err != nil {
		return Outcome{}, err
	}
	reverts := t.Reverts
	if len(reverts) == 0 {
		return reply(r.say(sayNothingToRedo))
	}
	revert := reverts[len(reverts)-1]
	for _, earlier := range reverts {
		if len(names) > 0 && earlier.Receipt.Has(names[0]) {
			revert = earlier
		}
	}
	if err := r.mayRevert(t); err != nil {
		return Outcome{}, err
	}
	return later(func(context.Context) (Outcome, error) { return r.reverse(t, revert, names), nil })
}

// turnToRedo returns store.ErrNotFound if no revert is on record.
func (r *Request) turnToRedo() (t store.Turn, names []string, err error) {
	st := r.Services.Store
	number, marked := strings.CutPrefix(width.Fold.String(r.args), "#")
	if id, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64); err == nil && marked && r.Caller.Private {
		if t, err = st.Turn(id); errors.Is(err, store.ErrNotFound) {
			err = r.refuse(sayNothingToRedo)
		}
		return t, nil, err
	}
	if r.args != "" {
		names = []string{r.args}
	}
	t, err = st.LastReverted(r.Caller.Conversation)
	if errors.Is(err, store.ErrNotFound) && r.Caller.Private {
		t, err = st.LastRevertedByGuest()
	}
	return t, names, err
}

func (r *Request) reverse(t store.Turn, revert store.Revert, names []string) Outcome {
	label := dispatch.Label(r.Caller, t.Project)
	report, err := r.Services.Changes.Reverse(revert.Receipt, names...)
	if err != nil {
		return Outcome{Reply: label + dispatch.RestoreFailure(r.Rules.Language, t, err)}
	}
	lines := []string{r.headed(report, sayRedone, sayPartlyRedone)}
	if len(report.Files) == 0 {
		lines = []string{r.say(sayNoFileTaken)}
	}
	if t.Conversation != r.Caller.Conversation {
		lines = slices.Insert(lines, 0, r.say(sayGuestsUndo, r.Rules.NameOrID(revert.By), excerptOf(t)))
	}
	if revert.MovedTo != "" {
		lines = append(lines, r.say(sayMoveStays, revert.MovedTo))
	}
	left := revert.Receipt
	left.Files = slices.DeleteFunc(slices.Clone(left.Files), func(c changes.Change) bool {
		return slices.ContainsFunc(report.Files, func(f changes.Result) bool {
			return f.Path == c.Path && !f.Passing() && f.Outcome != changes.Ambiguous
		})
	})
	return Outcome{
		Reply: label + strings.Join(lines, "\n"),
		Save:  func(tx *store.Tx) error { return tx.ReverseRevert(t.ID, revert.Message, left) },
	}
}

// redoUnrecorded serves a turn from before reverts were recorded, which may have
// been undone. It touches only files that are exactly as that turn found them.
func (r *Request) redoUnrecorded(names []string) (Outcome, error) {
	t, err := r.lastTurn(store.TurnFilter{Undoable: true}, sayNothingToRedo)
	if err != nil {
		return Outcome{}, err
	}
	return later(func(context.Context) (Outcome, error) {
		receipt := t.Receipt
		receipt.Meanwhile = nil
		report, err := r.Services.Changes.Redo(receipt, names...)
		switch label := dispatch.Label(r.Caller, t.Project); {
		case err != nil:
			return reply(label + dispatch.RestoreFailure(r.Rules.Language, t, err))
		case report.Touched() > 0:
			return reply(label + r.headed(report, sayRedone, sayPartlyRedone))
		}
		return reply(r.say(sayNothingToRedo))
	})
}
