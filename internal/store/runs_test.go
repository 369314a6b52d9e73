package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func writeJobs(t *testing.T, writes ...func(*Tx) error) *Store {
	t.Helper()
	s, err := Open(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for _, write := range writes {
		if err := s.Write(write); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestPruneRunsSparesWhatIsOutstanding(t *testing.T) {
	now := time.Now()
	old := now.Add(-time.Hour)
	add := func(r Run, pending bool) func(*Tx) error {
		return func(tx *Tx) error {
			id, err := tx.NewRun(r)
			return errors.Join(err, tx.SetCheckpoint(id, 0, Checkpoint{}), tx.SetNotice(Notice{Run: id, Pending: pending}))
		}
	}
	s := writeJobs(t,
		add(Run{Job: "old", EndedAt: old}, false), add(Run{Job: "new", EndedAt: now}, false), add(Run{Job: "queued"}, false),
		add(Run{Job: "untidy", EndedAt: old, Inbox: "/inbox/a"}, false), add(Run{Job: "untold", EndedAt: old}, true),
		func(tx *Tx) error { _, err := tx.PruneRuns(now); return err },
	)
	runs, _ := s.Runs(RunFilter{})
	var kept []string
	for _, r := range runs {
		kept = append(kept, r.Job)
	}
	steps, _ := s.Checkpoints(1)
	notices, _ := s.Notices(1)
	if fmt.Sprint(kept) != "[untold untidy queued new]" || len(steps)+len(notices) > 0 {
		t.Errorf("kept %q, and of the old run %v and %v", kept, steps, notices)
	}
}

func TestOnlyTheSchedulesThatHaveGoneAreForgotten(t *testing.T) {
	s := writeJobs(t, func(tx *Tx) error {
		return errors.Join(tx.ServeSchedule("stays", "@daily", time.Now()), tx.ServeSchedule("goes", "@daily", time.Now()), tx.ForgetSchedules([]string{"stays"}))
	})
	stays, _ := s.JobState("stays")
	goes, _ := s.JobState("goes")
	if stays.Schedule != "@daily" || stays.ServedTo.IsZero() || goes != (JobState{}) {
		t.Errorf("got %v and %v", stays, goes)
	}
}
