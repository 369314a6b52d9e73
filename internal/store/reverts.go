package store

import (
	"slices"
	"time"

	"wegate/internal/changes"
	"wegate/internal/chat"
)

// Reversals is what has been taken back of a turn. It is part of the turn's record.
type Reversals struct {
	// Reverts lists each /undo and /move that no /redo has reversed, oldest first.
	Reverts []Revert `json:"reverts,omitempty"`
	// Undone says that /undo has taken back all of the turn that it could.
	Undone  bool   `json:"undone,omitempty"`
	MovedTo string `json:"moved_to,omitempty"` // the project that /move chose
}

// Revert is one /undo or /move.
type Revert struct {
	Message int64             `json:"message"` // the command's row, which puts reverts in order
	At      time.Time         `json:"at"`
	By      chat.Conversation `json:"by"`
	Guest   bool              `json:"guest,omitempty"`
	MovedTo string            `json:"moved_to,omitempty"`
	// Whole says that it was for the whole turn, and left nothing to try again.
	Whole bool `json:"whole,omitempty"`
	// Receipt is what the revert itself changed.
	Receipt changes.Receipt `json:"receipt,omitzero"`
}

// Standing returns the part of the turn's receipt that has not been reverted.
func (t Turn) Standing() changes.Receipt {
	receipt := t.Receipt
	for _, r := range t.Reverts {
		receipt = receipt.Without(r.Receipt)
	}
	return receipt
}

// Settled reports whether a plain /undo has nothing more to do for the turn.
func (t Turn) Settled() bool {
	return t.Standing().Empty() || slices.ContainsFunc(t.Reverts, func(r Revert) bool { return r.Whole })
}

// AddRevert puts a revert into a turn's record.
func (tx *Tx) AddRevert(turn int64, r Revert) error {
	return tx.editReverts(turn, func(all []Revert) []Revert { return append(all, r) })
}

// ReverseRevert notes that a revert has been reversed, but for what is left.
func (tx *Tx) ReverseRevert(turn, message int64, left changes.Receipt) error {
	return tx.editReverts(turn, func(all []Revert) []Revert {
		i := slices.IndexFunc(all, func(r Revert) bool { return r.Message == message })
		switch {
		case i < 0:
		case left.Empty():
			all = slices.Delete(all, i, i+1)
		default:
			all[i].Receipt = left
			all[i].Whole = false
		}
		return all
	})
}

func (tx *Tx) editReverts(id int64, edit func([]Revert) []Revert) error {
	turns, err := all(tx.queries, turnColumns, selectTurns+`WHERE id = ? AND status != 'erased'`, id)
	if err != nil || len(turns) == 0 { // it has just been pruned
		return err
	}
	t := turns[0]
	t.Reversals = Reversals{Reverts: edit(t.Reverts)}
	var last int64
	for _, r := range t.Reverts {
		last = r.Message
		if r.MovedTo != "" {
			t.MovedTo = r.MovedTo
		}
	}
	t.Undone = t.MovedTo == "" && t.Settled() && len(t.Standing().Files) < len(t.Receipt.Files)
	// Not recordOf: a turn from an older format has its calls in its record.
	return tx.exec(`UPDATE turns SET last_revert = ?, record = ? WHERE id = ?`, last, asJSON{t}, id)
}

const selectReverted = selectTurns + `INDEXED BY turns_reverted WHERE last_revert != 0 AND status != 'erased' `

// LastReverted returns the turn of c's that was reverted last, or ErrNotFound.
func (q *queries) LastReverted(c chat.Conversation) (Turn, error) {
	return one(q, turnColumns, selectReverted+`AND conversation = ? ORDER BY last_revert DESC LIMIT 1`, c.String())
}

// LastRevertedByGuest is like LastReverted, for the guests of every conversation.
func (q *queries) LastRevertedByGuest() (Turn, error) {
	return one(q, turnColumns, selectReverted+`AND record ->> '$.reverts[#-1].guest' ORDER BY last_revert DESC LIMIT 1`)
}
