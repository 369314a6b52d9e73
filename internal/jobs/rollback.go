package jobs

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/changes"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// maxKept is the size of the largest rolled-back text that is copied into the
// record. Anything else stays among the snapshots, as after an undo.
const maxKept = 4 << 20

// relative spells a path as a receipt does, or as absolute if it leaves the project.
func (r *run) relative(path string) string {
	if !filepath.IsAbs(path) {
		path = safefs.Abs(r.record.Dir, path)
	}
	dir, dirErr := safefs.Real(r.record.Dir)
	real, err := safefs.Real(path)
	if dirErr != nil || err != nil || !safefs.Within(dir, real) {
		return path
	}
	rel, _ := filepath.Rel(dir, real) // it is within
	return filepath.ToSlash(rel)
}

// owned lists the files that are the run's to roll back.
func (r *run) owned() (paths []string) {
	for _, name := range r.record.State {
		paths = append(paths, filepath.ToSlash(filepath.Clean(name)), r.relative(name))
	}
	for _, c := range r.steps {
		paths = append(paths, c.Wrote...)
	}
	return union(paths, nil)
}

func (r *run) owns(path string) bool { return holds(r.owned(), path) }

// holds is slices.Contains for paths, which macOS may spell in another form.
func holds(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return norm.NFC.String(p) == norm.NFC.String(path) })
}

// writing makes what changes during work the run's, as far as call can reach.
func (r *run) writing(call changes.Call, work func() error) error {
	if r.watch == nil {
		return work()
	}
	ctx := context.Background() // what a stopped step wrote must be known too
	call.ID = r.key()
	r.watch.Start(ctx, call)
	defer r.watch.End(ctx, call.ID, true)
	return work()
}

// rollBack takes the run's part out of its own files, and names every other change.
func (r *run) rollBack() {
	ctx := context.Background() // a shutdown waits for this
	owned := r.owned()
	switch {
	case r.watch != nil:
	case errors.Is(r.resumeErr, changes.ErrNotPersisted):
		r.noteUnrestored(owned, changes.NoSnapshot, "")
		return
	default:
		r.noteUnrestored(owned, changes.Failed, r.resumeErr.Error())
		return
	}
	// What is about to be replaced is stored first, in case wegate dies meanwhile.
	if receipt, err := r.watch.Receipt(ctx); err == nil && r.keepAll(receipt, owned) {
		r.record.Receipt = receipt
		_ = r.save() // a full disk must not leave a bad STATE.md in place
	}
	receipt, report, err := r.watch.Rollback(ctx, owned...)
	if err != nil {
		r.noteUnrestored(owned, changes.Failed, err.Error())
		return
	}
	r.keepAll(receipt, owned)
	r.record.Receipt = receipt
	r.record.RolledBack = report.Files
	r.record.Left = slices.DeleteFunc(union(pathsOf(receipt.All()), nil), func(path string) bool {
		return slices.ContainsFunc(report.Files, func(f changes.Result) bool { return f.Path == path })
	})
	outside := slices.DeleteFunc(owned, func(path string) bool { return !filepath.IsAbs(path) || !r.touched(path) })
	r.noteUnrestored(outside, changes.NoSnapshot, "")
}

// touched reports whether a file outside the project was written during the run.
func (r *run) touched(path string) bool {
	const coarse = 20 * time.Millisecond // file times lag behind the clock
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(r.record.StartedAt.Add(-coarse))
}

func (r *run) noteUnrestored(paths []string, outcome changes.Outcome, why string) {
	for _, path := range paths {
		r.record.RolledBack = append(r.record.RolledBack, changes.Result{Path: path, Outcome: outcome, Cause: why})
	}
}

// keepAll copies the text of the changed files among paths into the record, and
// reports whether any is new there.
func (r *run) keepAll(receipt changes.Receipt, paths []string) (added bool) {
	for _, c := range receipt.Files {
		var data bytes.Buffer
		if c.After == "" || c.Size > maxKept || !holds(paths, c.Path) || r.changes.Content(&data, c.After) != nil {
			continue
		}
		if text, format := textfile.Decode(data.Bytes()); !format.Damaged() && !strings.ContainsRune(text, 0) {
			added = r.keep(c.Path, text) || added
		}
	}
	return added
}

// nameList names the first few of some files.
func nameList(paths []string) string {
	const most = 10
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		names = append(names, i18n.Clip(strings.Join(strings.Fields(path), " "), 100))
	}
	if len(paths) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
