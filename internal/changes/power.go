package changes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/agent/permission"
)

const surveySuffix = ".power"

// Power tells a Watch about the files that grant power.
type Power struct {
	// Files is called once a call may write, so that other turns pay nothing.
	Files func() permission.PowerFiles
	// Key names the work, and is the same when that is resumed.
	Key string
	// CutOff, if the work is resumed, is when the attempt that was cut off began.
	CutOff time.Time
}

// powerWatch compares the files that grant power with a survey from before the
// first call that could write one. That survey is stored, to outlast a crash.
type powerWatch struct {
	files   func() permission.PowerFiles
	since   time.Time
	resumed bool
	file    string
	stored  atomic.Bool

	before map[string]stamp // nil until it is taken; guarded by the Watch's mu
}

// WatchPower has the receipts mark the files that grant power, and list every
// change to one, even where there is no snapshot. Call it before any call starts.
func (w *Watch) WatchPower(p Power) {
	w.power = &powerWatch{
		files:   sync.OnceValue(p.Files),
		since:   cmp.Or(p.CutOff, w.start.at),
		file:    w.svc.watchFile(p.Key) + surveySuffix,
		resumed: !p.CutOff.IsZero(),
	}
}

// SurveyPower is for a call that is not started, since its changes are not the
// turn's, but which may write a file that grants power.
func (w *Watch) SurveyPower(ctx context.Context) {
	w.update(ctx, func() error {
		w.surveyBefore(&span{anywhere: true}, nil)
		return nil
	})
}

// surveyBefore takes the first survey, if a call that starts can write such a file.
func (w *Watch) surveyBefore(call *span, paths []string) {
	p := w.power
	if p != nil && p.before == nil && (call.needsScan() || slices.ContainsFunc(paths, p.files().Contains)) {
		w.takeFirstSurvey()
	}
}

func (w *Watch) takeFirstSurvey() {
	p := w.power
	if !p.resumed || p.load() != nil {
		p.before = takeSurvey(w.folder, w.seen, p.files())
		if err := p.store(w.svc.watchDir()); err != nil {
			w.svc.opts.Log.Warn("cannot keep the state of the files that grant power", "error", err)
		}
	}
	p.stored.Store(true)
}

func (p *powerWatch) store(dir string) error {
	var records []entryRecord
	for path, st := range p.before {
		records = append(records, recordOf(entry{name: path, stamp: st}))
	}
	data, err := json.Marshal(records)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(p.file, data, 0o600) // not synced: without it, the files' times tell
}

func (p *powerWatch) load() error {
	data, err := os.ReadFile(p.file)
	if err != nil {
		return err
	}
	var records []entryRecord
	if err := json.Unmarshal(data, &records); err != nil {
		return err
	}
	p.before = map[string]stamp{}
	for _, record := range records {
		p.before[string(record.Name)] = record.entry().stamp
	}
	return nil
}

func (p *powerWatch) discard() {
	if p != nil && p.stored.Load() {
		_ = os.Remove(p.file) // one that stays behind expires
	}
}

// withPower marks the files on a receipt that grant power, and adds those that it lacks.
func (w *Watch) withPower(r Receipt) Receipt {
	p := w.power
	if p == nil {
		return r
	}
	if p.resumed && p.before == nil {
		w.takeFirstSurvey()
	}
	if !w.hasStarted() && !w.resumed {
		r.Meanwhile = nil // no call was watched, so it would have the turn's changes too
	}
	listed := parentsOf(r.All())
	unlisted := slices.DeleteFunc(w.powerChanges(), func(c Change) bool { return listed[c.onDisk()] })
	r.Files = slices.Concat(r.Files, unlisted)
	slices.SortFunc(r.Files, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	for i, c := range r.Files {
		r.Files[i].GrantsPower = p.files().Contains(c.onDisk())
	}
	return r
}

// powerChanges returns what has changed since the first survey. A call that was
// reported late may have written before that, which a file's time shows.
func (w *Watch) powerChanges() (found []Change) {
	p := w.power
	if p.before == nil {
		return nil
	}
	add := func(path string, kind Kind) {
		found = append(found, named(path, Change{Kind: kind, NotUndoable: true}))
	}
	for path, now := range takeSurvey(w.folder, w.seen, p.files()) {
		before, existed := p.before[path]
		if !existed {
			add(path, Created)
		} else if now != before || now.changedSince(p.since) {
			add(path, Changed)
		}
	}
	for path := range p.before {
		if _, err := w.folder.stampOf(path); errors.Is(err, fs.ErrNotExist) {
			add(path, Deleted)
		}
	}
	return found
}

// changedSince goes by the time that no program can set, where the system has one.
func (s stamp) changedSince(t time.Time) bool {
	changed := time.Unix(0, cmp.Or(s.ctime, s.mtime))
	return changed.After(t) && changed.Before(time.Now())
}
