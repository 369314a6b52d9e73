package turn

import (
	"cmp"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/changes"
)

// PowerWatch sees to it that a receipt has every change to a file that grants power.
type PowerWatch struct {
	files  permission.PowerFiles
	before permission.Survey
}

// NewPowerWatch notes how the files are now.
func NewPowerWatch(files permission.PowerFiles) *PowerWatch {
	return &PowerWatch{files: files, before: files.Survey()}
}

// watchPower returns nil for a turn that can write nothing, or has no receipt.
func watchPower(req Request) *PowerWatch {
	if req.Watch != nil || req.Level == agent.ReadOnly && len(req.Project.AllowCommands) == 0 {
		return nil
	}
	return NewPowerWatch(req.Config.PowerFiles(req.Project))
}

// Complete marks such files on a receipt, and adds those that it has left out.
// There is no snapshot of these, so they cannot be undone.
func (w *PowerWatch) Complete(r changes.Receipt) changes.Receipt {
	if w == nil {
		return r
	}
	after := w.files.Survey()
	listed := r.All()
	r.Files = slices.Clone(r.Files)
	for _, path := range after.ChangedSince(w.before) {
		if slices.ContainsFunc(listed, func(c changes.Change) bool { return c.Path == path }) {
			continue
		}
		change := changes.Change{Path: path, Kind: changes.Changed, NotUndoable: true}
		switch {
		case w.before[path] == nil:
			change.Kind = changes.Created
		case after[path] == nil:
			change.Kind = changes.Deleted
		}
		r.Files = append(r.Files, change)
	}
	slices.SortStableFunc(r.Files, func(a, b changes.Change) int { return cmp.Compare(a.Path, b.Path) })
	for i := range r.Files {
		r.Files[i].GrantsPower = w.files.Contains(r.Files[i].Path)
	}
	return r
}
