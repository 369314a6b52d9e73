package dispatch

import (
	"errors"

	"wegate/internal/store"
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
	if !moved.Receipt.Empty() {
		report, err := d.opts.Changes.Undo(moved.Receipt)
		if err != nil {
			m.Plan.Preface += "\n" + t.rules.Language.Say(SayRestoreFailed, moved.Project, err)
		} else {
			m.Plan.Preface += "\n" + report.Text(t.rules.Language)
		}
	}
	m.Plan.Moves = 0
	return d.opts.Store.Write(func(tx *store.Tx) error { return tx.SetMessage(*m) })
}

// turnOf returns the turn that took a message, or store.ErrNotFound.
func turnOf(st *store.Store, row int64) (store.Turn, error) {
	m, err := st.Message(row)
	if err != nil {
		return store.Turn{}, err
	}
	return st.Turn(m.Turn)
}
