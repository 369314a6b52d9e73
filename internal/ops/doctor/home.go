package doctor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/diskspace"
	"wegate/internal/util/i18n"
)

func (e *exam) storeFormat(_ context.Context, f *findings) {
	switch format, err := store.FormatOf(e.Home.Store()); {
	case errors.Is(err, store.ErrNewer):
		f.fault(i18n.Cause(err), sayInstallNewer.With())
	case err != nil && unreadable(e.Home.Store()):
		f.fault(sayStoreUnreadable.With(e.Home.Store()), sayTakeStoreBack.With())
	case err != nil:
		f.fault(sayStoreDamaged.With(err), sayRestoreStore.With())
	case format == 0:
		f.ok(sayNoStore.With())
	case format < store.Format():
		f.warn(sayOldFormat.With(format, store.Format()), sayBackUpFirst.With())
	default:
		f.ok(sayStoreFormat.With(e.Home.Store(), format))
	}
}

func unreadable(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, os.ErrPermission)
}

func (e *exam) storeIntegrity(ctx context.Context, f *findings) {
	e.storeFormat(ctx, f)
	if (*f)[0].level == Fault {
		return
	}
	if err := store.CheckIntegrity(ctx, e.Home.Store()); err != nil {
		*f = nil
		f.fault(sayStoreDamaged.With(err), sayRestoreStore.With())
	}
}

func (e *exam) modes(_ context.Context, f *findings) {
	if runtime.GOOS == "windows" {
		return // a profile folder is private by its access list
	}
	for _, p := range []struct {
		path  string
		holds i18n.Text
		mode  string
	}{
		{string(e.Home), sayHoldsAll.With(), "700"},
		{e.Home.Join(config.EnvFileName), sayHoldsKeys.With(), "600"},
		{e.Home.Config(), sayHoldsCommands.With(), "600"},
		{e.Home.Store(), sayHoldsLogins.With(), "600"},
		{e.Home.Store() + "-wal", sayHoldsLatest.With(), "600"},
	} {
		if info, err := os.Stat(p.path); err == nil && info.Mode().Perm()&0o077 != 0 {
			f.warn(sayOpenMode.With(p.path, p.holds, info.Mode().Perm()),
				sayChmod.With(p.mode, shellWord(p.path)))
		}
	}
	f.otherwise(sayPrivate.With())
}

func shellWord(text string) string {
	if quoted, err := syntax.Quote(text, syntax.LangBash); err == nil {
		return quoted
	}
	return text
}

func (e *exam) disk(_ context.Context, f *findings) {
	dir := string(e.Home)
	free, err := diskspace.Free(dir)
	for errors.Is(err, os.ErrNotExist) && dir != filepath.Dir(dir) { // a home that is still to be made
		dir = filepath.Dir(dir)
		free, err = diskspace.Free(dir)
	}
	if err != nil {
		f.warn(saySpaceUnknown.With(err), sayCheckReachable.With(dir))
		return
	}
	f.judgeSpace(dir, free)
	f.otherwise(sayFree.With(float64(free) / (1 << 30)))
}

func (f *findings) judgeSpace(dir string, free uint64) {
	detail := sayLittleFree.With(free>>20, dir)
	remedy := sayFreeSpace.With()
	if free < diskspace.Full {
		f.fault(detail, remedy)
	} else if free < diskspace.Low {
		f.warn(detail, remedy)
	}
}
