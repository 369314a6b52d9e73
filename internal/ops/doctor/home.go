package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/diskspace"
)

func (e *exam) storeFormat(_ context.Context, f *findings) {
	switch format, err := store.FormatOf(e.Home.Store()); {
	case errors.Is(err, store.ErrNewer):
		f.fault(err.Error(), "install the wegate that last used this home, or a later one")
	case err != nil && unreadable(e.Home.Store()):
		f.fault(e.Home.Store()+" may not be read by you", "run wegate as the user who owns it, or take it back with chown")
	case err != nil:
		f.fault("the store is damaged: "+err.Error(), store.DamageRemedy)
	case format == 0:
		f.ok("there is none yet")
	case format < store.Format():
		f.warn(fmt.Sprintf("it has format %d, which the next start upgrades to %d for good", format, store.Format()), "run `wegate backup` first, if you may want to go back")
	default:
		f.ok(fmt.Sprintf("%s, format %d", e.Home.Store(), format))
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
	if (*f)[0].Level == Fault {
		return
	}
	if err := store.CheckIntegrity(ctx, e.Home.Store()); err != nil {
		*f = nil
		f.fault("the store is damaged: "+err.Error(), store.DamageRemedy)
	}
}

func (e *exam) modes(_ context.Context, f *findings) {
	if runtime.GOOS == "windows" {
		return // a profile folder is private by its access list
	}
	for _, p := range []struct{ path, holds, mode string }{
		{string(e.Home), "all of wegate's files", "700"},
		{e.Home.Join(config.EnvFileName), "your keys", "600"},
		{e.Home.Config(), "the commands that wegate runs, and perhaps keys", "600"},
		{e.Home.Store(), "your logins and chats", "600"},
		{e.Home.Store() + "-wal", "your latest chats", "600"},
	} {
		if info, err := os.Stat(p.path); err == nil && info.Mode().Perm()&0o077 != 0 {
			f.warn(fmt.Sprintf("%s holds %s, and its mode %04o does not keep other users out", p.path, p.holds, info.Mode().Perm()),
				fmt.Sprintf("chmod %s %s", p.mode, shellWord(p.path)))
		}
	}
	f.otherwise("only you can read the home")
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
		f.warn("the free space is unknown: "+err.Error(), "check that "+dir+" can be reached")
		return
	}
	f.judgeSpace(dir, free)
	f.otherwise(fmt.Sprintf("%.1f GB are free", float64(free)/(1<<30)))
}

func (f *findings) judgeSpace(dir string, free uint64) {
	detail := fmt.Sprintf("only %d MB are free on the disk that holds %s", free>>20, dir)
	const remedy = `free some space; retention = "90d" in the config keeps wegate's records from growing`
	if free < diskspace.Full {
		f.fault(detail, remedy)
	} else if free < diskspace.Low {
		f.warn(detail, remedy)
	}
}
