package changes

import (
	"context"
	"slices"
)

// Rollback takes the run's part out of the files at these paths, absolute or
// relative to the folder. Paths that the run did not change, or that lie
// outside, are passed over. It needs no free room among the snapshots.
//
// The receipt lists every change found before the rollback, and [Service.Diff]
// can still show what was replaced.
func (w *Watch) Rollback(ctx context.Context, paths ...string) (Receipt, Report, error) {
	var receipt Receipt
	var report Report
	err := w.locked(ctx, func() (err error) {
		if receipt, err = w.receiptLocked(ctx); err != nil {
			return err
		}
		wanted := map[string]bool{}
		for _, name := range paths {
			for _, path := range w.folder.spellings(name) {
				wanted[nfc(path)] = true
			}
		}
		unwanted := func(c Change) bool { return !wanted[nfc(c.onDisk())] }
		chosen := slices.DeleteFunc(slices.Clone(receipt.Files), unwanted)
		report, err = w.svc.restore(ctx, receipt.reversed(), reverse(chosen), restoreOptions{merge: true, rollback: w})
		receipt = w.withPower(receipt)
		for _, c := range receipt.All() {
			if !unwanted(c) && w.doubtful[c.onDisk()] {
				report.Files = append(report.Files, Result{Path: c.Path, Outcome: Unsure})
			}
		}
		return err
	})
	if err != nil {
		return Receipt{}, Report{}, err
	}
	return receipt, report, nil
}

// wroteLast reports whether nobody has changed a file since the turn did.
func (w *Watch) wroteLast(path string) bool {
	steps := w.history[path]
	return len(steps) > 0 && steps[len(steps)-1].own()
}
