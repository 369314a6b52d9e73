package dispatch

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"wegate/internal/changes"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

// undoMoved begins the turn of a /move: it waits for the turn that is being
// moved to end, and undoes what that changed.
func (d *Dispatcher) undoMoved(t *chatTurn) error {
	m := &t.batch[len(t.batch)-1]
	if m.Plan.Moves == 0 {
		return nil
	}
	d.opts.Scheduler.StopAndWait(m.Plan.Moves)
	moved, err := turnOf(d.opts.Store, m.Plan.Moves)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	d.bringBackAttachments(moved)
	revert := store.Revert{Message: m.Row, At: time.Now(), By: m.Sender, MovedTo: m.Plan.Project, Whole: true}
	if !moved.Settled() {
		report, err := d.opts.Changes.UndoBeforeMove(moved.Standing())
		if err != nil {
			m.Plan.Preface += "\n" + RestoreFailure(t.rules.Language, moved, err)
		} else {
			m.Plan.Preface += "\n" + report.Text(t.rules.Language)
		}
		revert.Receipt = report.Done
		revert.Whole = err == nil && !slices.ContainsFunc(report.Files, changes.Result.Passing)
	}
	m.Plan.Moves = 0
	return d.opts.Store.Write(func(tx *store.Tx) error {
		if err := tx.AddRevert(moved.ID, revert); err != nil {
			return err
		}
		return tx.SetMessage(*m)
	})
}

// bringBackAttachments restores those that an /undo took away, for a turn whose
// messages run again. One that stays missing is reported as not having arrived.
func (d *Dispatcher) bringBackAttachments(t store.Turn) {
	if t.MovedTo == "" { // else they have gone to another project
		_, _ = d.opts.Changes.Redo(t.Receipt.Attachments().Without(t.Standing()))
	}
}

// RestoreFailure says why none of a turn's files could be undone or redone.
func RestoreFailure(lang i18n.Language, t store.Turn, err error) string {
	if fault, absent := turn.FolderFault(err); absent {
		return lang.Say(fault, t.Project, t.Dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return lang.Say(sayFolderHasGone, t.Project, t.Dir)
	}
	return lang.Say(sayRestoreFailed, t.Project, err)
}

// turnOf returns the turn that took a message, or store.ErrNotFound.
func turnOf(st *store.Store, row int64) (store.Turn, error) {
	m, err := st.Message(row)
	if err != nil {
		return store.Turn{}, err
	}
	return st.Turn(m.Turn)
}
