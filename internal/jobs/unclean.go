package jobs

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"wegate/internal/changes"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// rollbackRetry is how long a rollback that failed waits for its next try.
const rollbackRetry = 10 * time.Second

var (
	sayUnclean = i18n.Phrase{
		ZH: "⚠️ 之前有一次运行失败，没能完全回滚，这些文件里可能还留着它写的内容：%s",
		EN: "⚠️ An earlier run failed and could not be rolled back in full, so these may still hold what it wrote: %s",
	}
	sayWillRetry = i18n.Phrase{
		ZH: "wegate 会继续尝试回滚，直到这个任务下次运行。",
		EN: "wegate keeps trying the rollback until the job's next run.",
	}
)

// lastBegun returns the job's last ended run that had begun, or a zero one.
func lastBegun(st *store.Store, job string) (store.Run, error) {
	ended, err := st.Runs(store.RunFilter{Job: job, Ended: true, Limit: maxSearched})
	// A run that failed before its first step has touched nothing.
	i := slices.IndexFunc(ended, func(r store.Run) bool { return r.Status == store.RunPassed || len(r.RolledBack) > 0 })
	if i < 0 {
		return store.Run{}, err
	}
	return ended[i], err
}

// uncleanAfter lists the project's files that may hold a failed run's writing
// once a run has ended. A run that passed has reported them, which settles it.
func uncleanAfter(r store.Run) []string {
	if r.Status == store.RunPassed {
		return nil
	}
	var left []string
	for _, f := range r.RolledBack {
		if !f.Succeeded() && !filepath.IsAbs(f.Path) {
			left = append(left, f.Path)
		}
	}
	return union(r.Unclean, left)
}

// noteUnclean puts into the record which files the run cannot take for clean:
// those that its job's last run left so, and those of its state that another
// job has left so since then.
func (r *run) noteUnclean() error {
	own, err := lastBegun(r.store, r.record.Job)
	if err != nil {
		return err
	}
	if own.Dir == r.record.Dir {
		r.record.Unclean = uncleanAfter(own)
	}
	for _, job := range r.rules.Jobs {
		if job.Project != r.record.Project {
			continue
		}
		other, err := lastBegun(r.store, job.Name)
		if err != nil {
			return err
		}
		if other.ID > own.ID && other.Dir == r.record.Dir {
			shared := slices.DeleteFunc(uncleanAfter(other), func(path string) bool { return !r.owns(path) })
			r.record.Unclean = union(r.record.Unclean, shared)
		}
	}
	return nil
}

// failedRollbacks lists the files whose rollback is worth another try.
func failedRollbacks(r store.Run) (paths []string) {
	for _, f := range r.RolledBack {
		if f.Passing() {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// retryRollbacks tries again what failed in the last rollback of each of a
// project's jobs, and reports whether anything is still to do.
func (s *Service) retryRollbacks(project string) (pending bool, err error) {
	for _, job := range s.rules().Jobs {
		if job.Project != project {
			continue
		}
		last, err := lastBegun(s.store, job.Name)
		if err != nil {
			return false, err
		}
		if len(failedRollbacks(last)) == 0 {
			continue
		}
		r := s.newRun(last)
		if err := r.retryRollback(); err != nil {
			return false, err
		}
		pending = pending || len(failedRollbacks(r.record)) > 0
	}
	return pending, nil
}

// retryRollback fails only if the store does.
func (r *run) retryRollback() error {
	ctx := context.Background()
	paths := failedRollbacks(r.record)
	watch, err := r.changes.Resume(ctx, r.key())
	defer watch.Release()
	var receipt changes.Receipt
	var report changes.Report
	if err == nil {
		receipt, report, err = watch.Rollback(ctx, paths...)
	}
	if err != nil && !errors.Is(err, changes.ErrNotPersisted) {
		return nil // the folder is still away
	}
	before := slices.Clone(r.record.RolledBack)
	for i, old := range before {
		if !old.Passing() {
			continue
		}
		result := changes.Result{Path: old.Path, Outcome: changes.Unneeded}
		if j := slices.IndexFunc(report.Files, func(f changes.Result) bool { return f.Path == old.Path }); j >= 0 {
			result = report.Files[j]
		} else if err != nil {
			result.Outcome = changes.NoSnapshot
		} else if holds(pathsOf(receipt.Meanwhile), old.Path) {
			result.Outcome = changes.Unsure
		}
		r.record.RolledBack[i] = result
	}
	if slices.Equal(before, r.record.RolledBack) {
		return nil
	}
	r.keepAll(receipt, paths)
	if err := r.save(); err != nil {
		return err
	}
	r.log.Info("a rollback was tried again", "run", r.record.ID, "result", report.Text(i18n.English))
	if len(failedRollbacks(r.record)) == 0 {
		watch.Discard()
	}
	return nil
}
