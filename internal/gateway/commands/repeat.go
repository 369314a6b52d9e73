package commands

import (
	"cmp"
	"slices"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
)

// MayRepeat reports whether a caller may have a sender's words run as their own.
// A guest's words never run with the owner's permissions.
func MayRepeat(rules *access.Rules, caller access.Caller, sender chat.Conversation) bool {
	return !caller.Owner || rules.IsOwner(sender)
}

// original is the messages that /retry or /move runs again.
type original struct {
	messages []store.Message
	turn     int64 // the one that took them, or 0
	project  *config.Project
	// unfinished lists the messages if their turn has yet to end.
	unfinished []store.Message
}

// unfinishedOriginal returns the caller's newest turn in progress, or else their
// newest messages that wait for one. It reports false if there are neither.
func (r *Request) unfinishedOriginal() (o original, found bool, err error) {
	var messages []store.Message
	if turns := r.inProgress(); len(turns) > 0 {
		messages = slices.MaxFunc(turns, func(a, b []store.Message) int { return cmp.Compare(a[0].Row, b[0].Row) })
	} else if messages, err = r.newestWaiting(); err != nil || len(messages) == 0 {
		return o, false, err
	}
	var rows []int64
	for _, m := range messages {
		rows = append(rows, m.Row)
	}
	o, err = r.originalOf(rows, messages[0].Plan.Project)
	o.unfinished = messages
	return o, true, err
}

// newestWaiting returns the caller's newest waiting message, after any media that it captions.
func (r *Request) newestWaiting() ([]store.Message, error) {
	waiting, err := r.waitingMessages()
	if len(waiting) == 0 {
		return nil, err
	}
	first := len(waiting) - 1
	newest := waiting[first]
	for first > 0 {
		before := waiting[first-1]
		if !before.IsBareMedia() || before.Sender != newest.Sender || before.Plan.Session != newest.Plan.Session {
			break
		}
		first--
	}
	return waiting[first:], err
}

// originalOf reads some messages of one turn, and refuses if the caller may not repeat them.
func (r *Request) originalOf(rows []int64, project string) (original, error) {
	var o original
	for _, row := range rows {
		m, err := r.Services.Store.Message(row)
		if err != nil {
			return o, err
		}
		if !MayRepeat(r.Rules, r.Caller, m.Sender) {
			return o, r.refuse(sayNotYourTurn)
		}
		o.messages = append(o.messages, m)
		o.turn = m.Turn
	}
	var err error
	o.project, err = r.storedProject(project)
	return o, err
}

// rows lists the messages that a repeat stands for. Those of a repeat of a
// repeat are the first ones.
func (o original) rows() []int64 {
	var rows []int64
	for _, m := range o.messages {
		if len(m.Plan.Repeats) == 0 {
			rows = append(rows, m.Row)
		}
		rows = append(rows, m.Plan.Repeats...)
	}
	return rows
}
