package changes

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

type restoreOptions struct {
	whole bool // also restore the folders that hold none of the chosen files
	merge bool // change only the turn's part of a file that was edited since
	// beside puts a version that cannot be merged next to the file.
	beside bool
	// rollback is the Watch of a run that has failed. Its files go back even if
	// what they hold now cannot be kept.
	rollback *Watch
}

// restorer moves files from a Change's Before to its After.
type restorer struct {
	restoreOptions
	svc    *Service
	folder *folder
	root   *os.Root // confines every write, even if a symlink appears meanwhile
	chosen []Change
	done   Receipt
	dry    bool // find the outcomes, and write nothing
}

// restore applies the chosen changes of r.
func (s *Service) restore(ctx context.Context, r Receipt, chosen []Change, o restoreOptions) (Report, error) {
	if len(chosen) == 0 && (!o.whole || len(r.Folders) == 0) {
		return Report{}, nil
	}
	f, err := s.folder(r.Dir)
	if err != nil {
		return Report{}, err
	}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return Report{}, err
	}
	defer root.Close()
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	s.using.RLock()
	defer s.using.RUnlock()
	s.disturb(f.path, o.rollback)

	rs := &restorer{restoreOptions: o, svc: s, folder: f, root: root, chosen: chosen, done: Receipt{Dir: r.Dir}}
	results := make([]Result, len(chosen))
	held := rs.holdBack()
	apply := func(wanted func(Change) bool) {
		for i, c := range chosen {
			if held[i] {
				results[i] = Result{Path: c.Path, Outcome: HoldsMoved}
			} else if wanted(c) && ctx.Err() == nil {
				results[i] = rs.apply(c)
			}
		}
	}
	// Deletions come first, to make way for a file that was a folder, or the reverse.
	apply(func(c Change) bool { return c.Kind == Deleted })
	rs.applyFolders(foldersFor(r.Folders, chosen, o.whole))
	apply(func(c Change) bool { return c.Kind != Deleted })
	return Report{Files: results, Done: rs.done}, ctx.Err()
}

func foldersFor(folders, files []Change, whole bool) []Change {
	needed := parentsOf(files)
	return slices.DeleteFunc(slices.Clone(folders), func(c Change) bool {
		return !needed[c.onDisk()] && (!whole || c.Overlapped)
	})
}

// applyFolders reports nothing: a folder that is not empty should stay, and one
// that cannot be made fails the files inside it.
func (rs *restorer) applyFolders(folders []Change) {
	applied := make([]bool, len(folders))
	for i, c := range slices.Backward(folders) {
		if c.Kind == Deleted && rs.checkFolders(c.onDisk()) == nil {
			applied[i] = rs.root.Remove(c.onDisk()) == nil
		}
	}
	for i, c := range folders {
		if c.Kind == Created && rs.checkFolders(c.onDisk()) == nil {
			applied[i] = rs.root.Mkdir(c.onDisk(), c.AfterMode.Perm()|0o700) == nil
		}
		if applied[i] {
			c.Overlapped = false
			rs.done.Folders = append(rs.done.Folders, c)
		}
	}
}

func (rs *restorer) apply(c Change) Result {
	result, err := rs.change(c)
	if errors.Is(err, errConflict) && rs.beside && c.Kind != Deleted {
		result, err = rs.writeBeside(c)
	}
	result.Path = c.Path
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the path is shown anyway
	}
	switch {
	case err == nil:
		return result
	case errors.Is(err, ErrExpired):
		return Result{Path: c.Path, Outcome: Expired}
	case errors.Is(err, errConflict):
		return Result{Path: c.Path, Outcome: EditedSince}
	}
	return Result{Path: c.Path, Outcome: Failed, Cause: err.Error(), Err: err}
}

func (rs *restorer) change(c Change) (Result, error) {
	name := c.onDisk()
	if outcome := rs.obstacle(c); outcome != "" {
		return Result{Outcome: outcome}, nil
	}
	if !filepath.IsLocal(name) || path.Clean(name) != name {
		return Result{}, i18n.Errorf(sayNotInside, rs.folder.path)
	}
	// This also snapshots what is about to be replaced.
	now, err := rs.svc.readPath(rs.folder, name, nil, c.State)
	if err != nil {
		return Result{}, err
	}
	// A rollback has just looked, so it knows even a file that could not be read.
	unread := rs.rollback != nil && (c.Before == "" || !now.id.known()) && rs.rollback.wroteLast(name)
	switch {
	case now.cloud || !now.isFile() && rs.exists(path.Join(path.Dir(name), stubName(path.Base(name)))):
		return Result{Outcome: NotDownloaded}, nil
	case now.version().is(c.after()):
		rs.note(c) // an earlier try may have been cut off before it was recorded
		return Result{Outcome: Unneeded}, nil
	case !c.State && (now.database || isDatabaseHeader(rs.svc.store.header(parseID(c.After)))):
		return Result{Outcome: Database}, nil
	case !now.isFile() && rs.exists(name) && !rs.dry: // a folder may yet make way
		return Result{}, errConflict
	case now.version().is(c.before()) || unread:
		return rs.replace(c, now)
	}
	return rs.mergeInto(c, now)
}

// obstacle returns why a change cannot be applied, whatever the file holds now.
func (rs *restorer) obstacle(c Change) Outcome {
	switch {
	case c.Database && !c.State:
		return Database
	case c.Mixed:
		return EditedSince
	case !c.NotUndoable:
		return ""
	case rs.rollback == nil:
		return NoSnapshot
	case c.Kind == Deleted && rs.isMoved(c), c.Kind != Deleted && !rs.svc.store.renew(parseID(c.After)):
		return NoSnapshot
	}
	return ""
}

// isMoved reports whether the file that c removes may be one that the turn moved there.
func (rs *restorer) isMoved(c Change) bool {
	return slices.ContainsFunc(rs.chosen, func(other Change) bool { return other.Kind == Created && other.Size == c.Size })
}

// replace puts c's After in the place of the file as it is now.
func (rs *restorer) replace(c Change, now entry) (Result, error) {
	if rs.dry {
		return Result{Outcome: Restored}, nil
	}
	if err := rs.keep(now); err != nil {
		return Result{}, err
	}
	name, id := c.onDisk(), parseID(c.After)
	outcome := Restored
	var err error
	switch {
	case c.Kind == Deleted:
		outcome, err = Removed, rs.remove(name, now.database)
	case !rs.svc.store.renew(id):
		err = ErrExpired
	case now.sqlite && strings.HasPrefix(rs.svc.store.header(id), sqliteMagic):
		err = rs.svc.restoreSQLite(filepath.Join(rs.folder.path, name), id)
	default:
		err = rs.write(name, c.AfterMode, func(w io.Writer) error { return rs.svc.store.copyTo(w, id) })
	}
	if err == nil {
		rs.note(c.from(now.version()))
	}
	return Result{Outcome: outcome}, err
}

// mergeInto applies c to a file that has been edited since.
func (rs *restorer) mergeInto(c Change, now entry) (Result, error) {
	editable := now.isFile() && now.mode.IsRegular() && now.size <= maxMerged && !now.database
	if !rs.merge || !editable || c.Kind == Created || c.Kind == Deleted && rs.isMoved(c) {
		return Result{}, errConflict
	}
	name, target := c.onDisk(), c.after()
	if c.Kind == Deleted && c.Template != "" {
		target = version{exists: true, id: c.Template}
	}
	text, err := rs.root.ReadFile(name)
	if err != nil {
		return Result{}, err
	}
	merged, err := rs.svc.mergeVersions(c.before(), target, string(text))
	if err != nil {
		return Result{}, err
	}
	if merged == string(text) || rs.dry {
		return Result{Outcome: Unneeded}, nil
	}
	id, err := rs.svc.keepText(merged)
	if err != nil && rs.rollback == nil {
		return Result{}, err
	}
	if err := rs.keep(now); err != nil {
		return Result{}, err
	}
	err = rs.write(name, now.mode, func(w io.Writer) error {
		_, err := io.WriteString(w, merged)
		return err
	})
	if err == nil {
		rs.note(named(name, Change{Size: int64(len(merged)), After: id.String(), AfterMode: now.mode}).from(now.version()))
	}
	return Result{Outcome: Restored, Merged: true}, err
}

// keep makes sure that what is about to be replaced can be brought back.
func (rs *restorer) keep(now entry) error {
	if !now.isFile() {
		return nil
	}
	err := errNoRoom
	if rs.svc.store.renew(now.id) {
		err = rs.svc.store.sync(now.id)
	}
	if rs.rollback != nil {
		return nil
	}
	return err
}

// note adds a change to the receipt of the restore itself.
func (rs *restorer) note(c Change) {
	c.Overlapped = false
	if !rs.dry {
		rs.done.Files = append(rs.done.Files, c)
	}
}
