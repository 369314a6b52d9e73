package commands

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var undo = command{
	name: "undo", alias: "撤销", audience: everyone, takes: aName, run: runUndo,
	help:    i18n.Phrase{ZH: "撤销上一次的文件改动，可以指定文件名", EN: "undoes the last changes to files, or to the one named"},
	example: i18n.Phrase{ZH: "/撤销 周报.md", EN: "/undo report.md"},
}

// undoDepth is how many turns with a receipt /undo goes back.
const undoDepth = 50

var (
	sayStillRunning = i18n.Phrase{ZH: "还有一轮没结束。等它结束，或者先发 /stop。", EN: "A turn is still running. Wait for it, or send /stop first."}
	sayNoReceipt    = i18n.Phrase{ZH: "这个对话还没有改动过文件。", EN: "No turn of this conversation has changed a file."}
	sayAllUndone    = i18n.Phrase{ZH: "最近的改动都已经撤销过了，没有更早的可以撤销。", EN: "The last changes have been undone already, and there are no earlier ones."}
	sayUndoEarlier  = i18n.Phrase{
		ZH: "上一轮已经撤销过了。再往前是 %s 的「%s」：\n%s\n发 /yes 把这一轮也撤销。",
		EN: "The last turn has been undone already. The one before, at %s, was “%s”:\n%s\nSend /yes to undo that too.",
	}
	sayUndoInstead = i18n.Phrase{
		ZH: "上一条消息没有可以撤销的改动。最近一次能撤销的是 %s 的「%s」：\n%s\n发 /yes 撤销那一轮。",
		EN: "The last message left nothing that /undo can take back. The last turn that did, at %s, was “%s”:\n%s\nSend /yes to undo that.",
	}
	sayUndone       = i18n.Phrase{ZH: "已撤销。%s", EN: "Undone. %s"}
	sayPartlyUndone = i18n.Phrase{ZH: "只撤销了一部分。%s", EN: "Undone in part. %s"}
	sayNotUndone    = i18n.Phrase{ZH: "好，那一轮不撤销。", EN: "That turn stays as it is."}
	sayGuestUndid   = i18n.Phrase{
		ZH: "↩️ %s 撤销了自己在 %s 里的改动。\n%s\n要恢复的话，发 `/redo #%d`。",
		EN: "↩️ %s has undone their changes in %s.\n%s\nTo reverse that, send `/redo #%d`.",
	}
)

func runUndo(r *Request) (Outcome, error) {
	turns, err := r.turnsToUndo()
	switch {
	case err != nil:
		return Outcome{}, err
	case r.args != "":
		return r.undoNamed(turns)
	case len(turns) == 0:
		return reply(r.say(sayNoReceipt))
	}
	next := turns[len(turns)-1]
	switch {
	case next.Settled():
		return reply(r.say(sayAllUndone))
	case len(turns) > 1:
		return r.offerUndo(next, sayUndoEarlier)
	}
	doubtful, err := r.mayMeanSomethingLater(next)
	if err != nil {
		return Outcome{}, err
	}
	if doubtful {
		return r.offerUndo(next, sayUndoInstead)
	}
	return r.undoTurn(next)
}

// mayMeanSomethingLater reports whether /undo may be meant for something after t
// that has no receipt: an edit of the memory, a turn that failed or was stopped,
// or one that acted in another project.
func (r *Request) mayMeanSomethingLater(t store.Turn) (bool, error) {
	before, err := r.Services.Store.MessageBefore(r.Message)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	if r.editsMemory(before.Message) {
		return true, nil
	}
	last, err := r.Services.Store.LastTurn(store.TurnFilter{Conversation: r.Caller.Conversation})
	if err != nil || !last.Receipt.Empty() {
		return false, err
	}
	actedElsewhere := last.Project != t.Project && slices.ContainsFunc(last.Tools, agent.ToolCall.MayHaveActed)
	return last.Status != store.TurnAnswered || actedElsewhere, nil
}

func (r *Request) editsMemory(m chat.Message) bool {
	call, ok := parseIn(allIn(r.groups), m.Text)
	return ok && (call.command.name == remember.name || call.command.name == forget.name)
}

// turnsToUndo returns the turns with a receipt, from the one that ended last back
// to the first that has yet to be undone.
func (r *Request) turnsToUndo() ([]store.Turn, error) {
	if err := r.requireIdle(); err != nil {
		return nil, err
	}
	turns, err := r.Services.Store.Turns(store.TurnFilter{Conversation: r.Caller.Conversation, Undoable: true, Limit: undoDepth, SkipCalls: true})
	// Only turns that ran side by side can have ended in another order than they began.
	slices.SortStableFunc(turns, func(a, b store.Turn) int {
		if a.StartedAt.After(b.EndedAt) || b.StartedAt.After(a.EndedAt) {
			return 0
		}
		return b.EndedAt.Compare(a.EndedAt)
	})
	if i := slices.IndexFunc(turns, func(t store.Turn) bool { return !t.Settled() }); i >= 0 {
		turns = turns[:i+1]
	}
	return turns, err
}

// requireIdle refuses while the last receipt would not be the one that is meant.
func (r *Request) requireIdle() error {
	queued, err := r.queued()
	if len(queued) > 0 {
		return r.refuse(sayStillRunning)
	}
	return err
}

// undoNamed undoes one file, in the newest turn that has it. The very last turn
// counts too, since it may have only files that were changed meanwhile.
func (r *Request) undoNamed(turns []store.Turn) (Outcome, error) {
	last, err := r.Services.Store.LastTurn(store.TurnFilter{Conversation: r.Caller.Conversation, SkipCalls: true})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Outcome{}, err
	}
	if last.Receipt.Empty() && r.visible(last.Receipt).Has(r.args) {
		return r.undoTurn(last, r.args)
	}
	if len(turns) == 0 {
		return reply(r.say(sayNoReceipt))
	}
	// Going past an undone turn to a file of the same name needs a /yes.
	i := slices.IndexFunc(turns, func(t store.Turn) bool { return r.visible(t.Receipt).Has(r.args) })
	t := turns[max(i, 0)]
	if i >= 0 && !r.visible(t.Standing()).Has(r.args) {
		report := changes.Report{Files: []changes.Result{{Path: r.args, Outcome: changes.Unneeded}}}
		return reply(dispatch.Label(r.Caller, t.Project) + report.Text(r.Rules.Language))
	}
	return r.undoTurn(t, r.args)
}

// visible leaves out, for a guest, what others changed meanwhile.
func (r *Request) visible(receipt changes.Receipt) changes.Receipt {
	if !r.Caller.Owner {
		receipt.Meanwhile = nil
	}
	return receipt
}

// mayRevert refuses unless a turn is the caller's to act on.
func (r *Request) mayRevert(t store.Turn) error {
	if !r.controls(t.Sender) {
		return r.refuse(sayNotYourTurn)
	}
	_, err := r.storedProject(t.Project)
	return err
}

// undoTurn takes back a turn, or the named files of it.
func (r *Request) undoTurn(t store.Turn, names ...string) (Outcome, error) {
	if err := r.mayRevert(t); err != nil {
		return Outcome{}, err
	}
	label := dispatch.Label(r.Caller, t.Project)
	return later(func(context.Context) (Outcome, error) {
		report, err := r.Services.Changes.Undo(r.visible(t.Standing()), names...)
		if err != nil {
			return reply(label + dispatch.RestoreFailure(r.Rules.Language, t, err))
		}
		done := report.Text(r.Rules.Language)
		outcome := Outcome{Reply: label + r.headed(report, sayUndone, sayPartlyUndone)}
		if !r.Caller.Owner && report.Touched() > 0 {
			outcome.ToOwner = r.say(sayGuestUndid, r.Rules.NameOrID(r.Caller.Sender), t.Project, done, t.ID)
		}
		revert := store.Revert{
			Message: r.Message.Row,
			At:      time.Now(),
			By:      r.Caller.Sender,
			Guest:   !r.Caller.Owner,
			Whole:   len(names) == 0 && !slices.ContainsFunc(report.Files, changes.Result.Passing),
			Receipt: report.Done,
		}
		if revert.Whole || !report.Done.Empty() {
			outcome.Save = func(tx *store.Tx) error { return tx.AddRevert(t.ID, revert) }
		}
		return outcome, nil
	})
}

// headed returns a report's text after the words that say which way the files went, if any did.
func (r *Request) headed(report changes.Report, whole, part i18n.Phrase) string {
	switch text := report.Text(r.Rules.Language); {
	case report.Touched() == 0:
		return text
	case report.Complete():
		return r.say(whole, text)
	default:
		return r.say(part, text)
	}
}

// offerUndo names an earlier turn, and lets the sender's next message confirm it.
func (r *Request) offerUndo(t store.Turn, words i18n.Phrase) (Outcome, error) {
	if err := r.mayRevert(t); err != nil {
		return Outcome{}, err
	}
	offer := r.Message
	offer.State = store.Done
	offer.Plan.OffersUndo = t.ID
	when := t.StartedAt.In(r.Rules.Location).Format(i18n.TimeLayout)
	return Outcome{
		Reply: dispatch.Label(r.Caller, t.Project) + r.say(words, when, excerptOf(t), t.Standing().Line(r.Rules.Language)),
		Save:  func(tx *store.Tx) error { return tx.SetMessage(offer) },
	}, nil
}

func excerptOf(t store.Turn) string { return i18n.Clip(strings.Join(strings.Fields(t.Text), " "), 60) }

// answerToOffer returns the command that a bare /yes or /no stands for, if the
// sender's last message was an /undo that made an offer. Otherwise it is c's own.
func (r *Request) answerToOffer(c Call) (command, error) {
	cmd := c.command
	if cmd.name != yes.name && cmd.name != no.name || strings.TrimSpace(c.args) != "" {
		return cmd, nil
	}
	before, err := r.Services.Store.MessageBefore(r.Message)
	if errors.Is(err, store.ErrNotFound) {
		return cmd, nil
	}
	if err != nil || before.Plan.OffersUndo == 0 || len(r.Services.Approvals.Pending(r.Message.Message)) > 0 {
		return cmd, err
	}
	cmd.audience = everyone
	cmd.run = func(r *Request) (Outcome, error) {
		if cmd.name == no.name {
			return reply(r.say(sayNotUndone))
		}
		t, err := r.Services.Store.Turn(before.Plan.OffersUndo)
		if errors.Is(err, store.ErrNotFound) || err == nil && t.Settled() {
			return reply(r.say(sayAllUndone))
		}
		if err != nil {
			return Outcome{}, err
		}
		return r.undoTurn(t)
	}
	return cmd, nil
}
