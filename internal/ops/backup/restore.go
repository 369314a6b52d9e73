package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// Restored describes what Restore did.
type Restored struct {
	Home  string `json:"home"`
	Files int    `json:"files"`
	// Kept is the folder, in the home, with what was there before, if anything was.
	Kept string `json:"kept,omitempty"`
}

// RestoreOptions say how a backup is restored.
type RestoreOptions struct {
	Replace  bool // a home that holds anything
	Progress Progress
}

// Restore makes dir what it was when the backup in file was made. A home that
// holds anything is refused unless o.Replace is set. The home changes only once
// the whole backup has been unpacked and checked.
func Restore(ctx context.Context, dir home.Dir, file string, o RestoreOptions) (Restored, error) {
	if info, err := os.Stat(file); err != nil || info.IsDir() {
		return Restored{}, i18n.Errorf(sayNoSuchFile, file)
	}
	for _, lock := range []func() (func(), error){dir.LockGateway, dir.LockWriter} {
		unlock, err := lock()
		if errors.Is(err, home.ErrLocked) {
			return Restored{}, i18n.Errorf(sayStillRunning, dir)
		} else if err != nil {
			return Restored{}, err
		}
		defer unlock()
	}
	old, err := contents(string(dir))
	if err != nil {
		return Restored{}, err
	}
	if len(old) > 0 && !o.Replace {
		return Restored{}, i18n.Errorf(sayNotEmpty, dir)
	}
	staging, err := os.MkdirTemp(string(dir), scratchPrefix)
	if err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(staging)
	done := Restored{Home: string(dir)}
	if done.Files, err = stage(ctx, file, home.Dir(staging), o.Progress); err != nil {
		return Restored{}, i18n.Errorf(sayNotRestored, file, err)
	}
	done.Kept, err = swap(dir, old, staging)
	return done, err
}

// contents lists the names in a home that a restore replaces.
func contents(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !stays(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// stage unpacks a backup, and checks that this wegate can use it.
func stage(ctx context.Context, file string, staging home.Dir, progress Progress) (files int, err error) {
	archive, err := os.Open(file)
	if err != nil {
		return 0, err
	}
	defer archive.Close()
	if files, err = unpack(ctx, archive, string(staging), progress); err != nil {
		return 0, err
	}
	if !exists(staging.Config()) && !exists(staging.Store()) {
		return 0, errNoBackup
	}
	if _, err = store.FormatOf(staging.Store()); errors.Is(err, store.ErrNewer) {
		return 0, newerError{}
	} else if err == nil {
		err = store.CheckIntegrity(ctx, staging.Store())
	}
	return files, damaged(errors.Unwrap(err)) // without the staging folder's path
}

// newerError is store.ErrNewer with the remedy that suits a backup.
type newerError struct{}

func (newerError) In(l i18n.Language) string { return l.Say(sayNewerStore) }
func (e newerError) Error() string           { return e.In(i18n.English) }
func (newerError) Unwrap() error             { return store.ErrNewer }

// swap moves the old entries aside and the staged ones in. The home itself stays
// where it is, since it holds the locks and may be a link or a mount.
func swap(dir home.Dir, old []string, staging string) (aside string, err error) {
	staged, err := contents(staging)
	if err != nil {
		return "", err
	}
	if len(old) > 0 {
		if aside, err = os.MkdirTemp(string(dir), asidePrefix+time.Now().Format(stampLayout)+"-"); err != nil {
			return "", err
		}
	}
	var moves []move
	for _, name := range old {
		moves = append(moves, move{dir.Join(name), filepath.Join(aside, name)})
	}
	for _, name := range staged {
		moves = append(moves, move{filepath.Join(staging, name), dir.Join(name)})
	}
	if err := moveAll(moves); err != nil {
		_ = os.Remove(aside) // only if all has come back out of it
		return "", i18n.Errorf(sayNotInPlace, err)
	}
	_ = os.Chmod(string(dir), 0o700) // doctor reports a home that stays open
	return aside, nil
}

type move struct{ from, to string }

// moveAll makes every move, or else takes back those that it has made.
func moveAll(moves []move) error {
	if len(moves) == 0 {
		return nil
	}
	first := moves[0]
	if err := safefs.Rename(first.from, first.to); err != nil {
		return err
	}
	if err := moveAll(moves[1:]); err != nil {
		return errors.Join(err, safefs.Rename(first.to, first.from))
	}
	return nil
}

var (
	sayNoSuchFile = i18n.Phrase{
		ZH: "没有 %s 这个文件：请指定 `wegate backup` 生成的文件",
		EN: "there is no file %s: name one that `wegate backup` wrote",
	}
	sayStillRunning = i18n.Phrase{
		ZH: "wegate 正在 %s 运行：请先按 Ctrl-C 或用 `wegate service stop` 停掉它",
		EN: "wegate is running in %s: stop it first, with Ctrl-C or `wegate service stop`",
	}
	sayNotEmpty = i18n.Phrase{
		ZH: "%s 不是空的：加上 --force 可以替换它并保留原来的内容，也可以把 WEGATE_HOME 设为新的文件夹",
		EN: "%s is not empty: add --force to replace it and keep what is there aside, or set WEGATE_HOME to a new folder",
	}
	sayNotRestored = i18n.Phrase{ZH: "%s 没有恢复，什么都没改：%w", EN: "%s was not restored, and nothing has changed: %w"}
	sayNotInPlace  = i18n.Phrase{ZH: "备份没能放到位：%w", EN: "the backup could not be put in place: %w"}
	sayNewerStore  = i18n.Phrase{
		ZH: "其中的数据库来自更新版本的 wegate：请先升级 wegate",
		EN: "its store was written by a newer wegate: upgrade wegate first",
	}
)
