package changes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"wegate/internal/util/safefs"
)

// A persisted Watch keeps a journal of its named files, from which the next
// process learns which changes were the run's. The journal's modification time
// is when the process was last known to be alive.
const (
	journalSuffix = ".journal"
	// pulse is how often a running call's files are read, and the journal touched.
	pulse = 100 * time.Millisecond
	// lastBreath is how long the process may have outlived its last pulse.
	lastBreath = 5 * pulse
	// unjournalled is how long a run that has no journal is taken to have lasted.
	unjournalled = 10 * time.Minute
)

type (
	journal struct {
		Files   []entryRecord // as last seen
		Steps   []stepRecord
		Running []spanRecord
	}
	stepRecord struct {
		Change
		Own bool
		// Running says that its call had not ended.
		Running bool
	}
	spanRecord struct {
		Paths    [][]byte
		Anywhere bool
	}
)

// writeJournalLocked stores the journal if it has changed, and else touches it.
func (w *Watch) writeJournalLocked() error {
	if w.file == "" || w.resumed {
		return nil
	}
	data, err := json.Marshal(w.journal())
	if err != nil {
		return err
	}
	if bytes.Equal(data, w.journalled) {
		return os.Chtimes(w.file+journalSuffix, time.Time{}, time.Now())
	}
	for _, e := range w.named {
		_ = w.svc.store.sync(e.id) // one that is not there is not restored
	}
	if err := safefs.WriteFile(w.file+journalSuffix, data, 0o600); err != nil {
		return err
	}
	w.journalled = data
	return nil
}

func (w *Watch) journal() (j journal) {
	var running []*span
	for _, id := range slices.Sorted(maps.Keys(w.running)) {
		s := w.running[id]
		record := spanRecord{Anywhere: s.anywhere}
		for _, path := range s.paths {
			record.Paths = append(record.Paths, []byte(path))
		}
		running = append(running, s)
		j.Running = append(j.Running, record)
	}
	for _, path := range slices.Sorted(maps.Keys(w.named)) {
		j.Files = append(j.Files, recordOf(w.named[path]))
		for _, st := range w.history[path] {
			unfinished := slices.ContainsFunc(st.by, func(s *span) bool { return slices.Contains(running, s) })
			j.Steps = append(j.Steps, stepRecord{st.Change, st.own(), unfinished})
		}
	}
	return j
}

// beat reads the named files for as long as the Watch is open, so that a crash
// leaves little of a running call's work unseen.
func (w *Watch) beat() {
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	for {
		select {
		case <-w.svc.ctx.Done():
			return
		case <-w.discarded:
			return
		case <-ticker.C:
		}
		// A look that fails is made again by the next one.
		_ = w.locked(w.svc.ctx, func() error {
			if len(w.running) == 0 {
				return nil
			}
			var c comparison
			err := w.compareNamed(&c, false)
			w.record(&c)
			return err
		})
	}
}

// readJournal returns the journal beside a persisted Watch, and when it ends.
func (w *Watch) readJournal() (j journal, end time.Time, err error) {
	info, err := os.Stat(w.file + journalSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return journal{Running: []spanRecord{{Anywhere: true}}}, w.start.at.Add(unjournalled), nil
	}
	if err != nil {
		return j, end, err
	}
	data, err := os.ReadFile(w.file + journalSuffix)
	if err != nil {
		return j, end, err
	}
	err = json.Unmarshal(data, &j)
	return j, info.ModTime().Add(lastBreath), err
}

// replay takes up the journal, and judges what has changed since its end.
func (w *Watch) replay(ctx context.Context) error {
	j, end, err := w.readJournal()
	if err != nil {
		return err
	}
	for _, record := range j.Files {
		w.setNamed(string(record.Name), record.entry())
	}
	written := map[string]bool{} // by a call that was cut off
	for _, record := range j.Steps {
		path, st := record.onDisk(), &step{Change: record.Change}
		if record.Own {
			st.by = []*span{{paths: []string{path}}}
		}
		w.history[path] = append(w.history[path], st)
		written[path] = written[path] || record.Running
	}
	cutOff := &span{from: w.start.at.Add(-fineTick), until: end}
	for _, record := range j.Running {
		cutOff.anywhere = cutOff.anywhere || record.Anywhere
		for _, path := range record.Paths {
			cutOff.paths = append(cutOff.paths, string(path))
		}
	}
	found, err := w.look(ctx, true)
	for _, st := range found {
		switch path := st.onDisk(); {
		case !cutOff.reaches(path) || written[path]:
		case cutOff.holds(st.at):
			st.by = []*span{cutOff}
		default:
			w.doubtful[path] = true
		}
	}
	return err
}
