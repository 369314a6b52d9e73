package gateway

import (
	"errors"
	"slices"
	"strings"

	"wegate/context/memory"
	"wegate/internal/changes"
	"wegate/internal/store"
	"wegate/internal/turn"
)

// The commands that write files: /note, /remember, /forget, /undo and /redo.

func (a *arrival) note(text string) error {
	a.Plan.Capture = true
	return a.route(text)
}

// withMemory calls then with the memory that args choose, and the rest of args.
// The reply is then's.
func (a *arrival) withMemory(args string, then func(file memory.File, name, entry string) string) error {
	for _, flag := range []string{"-g", "--global", "全局"} {
		if rest, flagged := strings.CutPrefix(args, flag); flagged && (rest == "" || rest != strings.TrimSpace(rest)) {
			if !a.who.Private {
				return a.reply(a.say(sayGlobalIsPrivate), nil)
			}
			return a.reply(then(memory.Global(a.rules.Home), a.say(sayGlobalMemory), strings.TrimSpace(rest)), nil)
		}
	}
	p, _, err := a.current()
	if err != nil {
		return err
	}
	if turn.CheckFolder(p) != nil {
		return a.reply(a.say(sayNoFolder, p.Name), nil)
	}
	return a.reply(then(memory.Project(p.Dir, a.rules.Home), a.say(sayProjectMemory, p.Name), args), nil)
}

func (a *arrival) remember(args string) error {
	return a.withMemory(args, func(file memory.File, name, entry string) string {
		if entry == "" {
			return a.listMemory(file, name)
		}
		if _, err := file.Remember(entry); err != nil {
			return a.say(sayMemoryFailed, name, err)
		}
		return a.say(sayRemembered, name)
	})
}

func (a *arrival) forget(args string) error {
	return a.withMemory(args, func(file memory.File, name, entry string) string {
		if entry == "" {
			return a.listMemory(file, name)
		}
		removed, err := file.Forget(entry)
		if several, ok := errors.AsType[*memory.AmbiguousError](err); ok {
			return a.say(sayWhichEntry) + bullets(several.Matches)
		}
		switch {
		case errors.Is(err, memory.ErrNotFound):
			return a.say(sayNoSuchEntry, name)
		case err != nil:
			return a.say(sayMemoryFailed, name, err)
		}
		return a.say(sayForgotten, name, removed)
	})
}

func (a *arrival) listMemory(file memory.File, name string) string {
	entries, err := file.List()
	if err != nil {
		return a.say(sayMemoryFailed, name, err)
	}
	return a.say(sayMemoryHolds, name, len(entries)) + bullets(entries)
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n- " + strings.Join(items, "\n- ")
}

// restorer is Undo or Redo.
type restorer func(r changes.Receipt, names ...string) (changes.Report, error)

func (a *arrival) undo(name string) error { return a.restoreLast(a.Changes.Undo, name) }
func (a *arrival) redo(name string) error { return a.restoreLast(a.Changes.Redo, name) }

func (a *arrival) restoreLast(restore restorer, name string) error {
	queued, err := a.Store.OpenMessages(a.Conversation, store.Queued)
	if err != nil {
		return err
	}
	if len(queued) > 0 { // the last receipt would not be the one that is meant
		return a.reply(a.say(sayStillRunning), nil)
	}
	// The last receipt is that of the turn that ended last, not the one begun last.
	f := store.TurnFilter{Conversation: a.Conversation, Undoable: true, Limit: a.rules.MaxTurns}
	recent, err := a.Store.Turns(f)
	if err != nil {
		return err
	}
	if len(recent) > 0 {
		f.Before = 1 + slices.MaxFunc(recent, func(x, y store.Turn) int { return x.EndedAt.Compare(y.EndedAt) }).ID
	}
	return a.withLastTurn(f, sayNoReceipt, func(t store.Turn) error {
		return a.reply(a.label(a.who, t.Project)+a.restore(restore, t, name), nil)
	})
}

// restore applies a turn's receipt, or one file of it, and says what it did.
func (a *arrival) restore(restore restorer, t store.Turn, name string) string {
	var names []string
	if name != "" {
		names = []string{name}
	}
	report, err := restore(t.Receipt, names...)
	if err != nil {
		return a.say(sayRestoreFailed, t.Project, err)
	}
	return report.Text(a.rules.Language)
}
