package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/testkit/portable"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newHome(t *testing.T, files map[string]string) home.Dir {
	dir := home.Dir(filepath.Join(t.TempDir(), "家 home"))
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(dir.Join(name)), 0o700), os.WriteFile(dir.Join(name), []byte(text), 0o600))
	}
	return dir
}

// filesIn returns the files below dir, without locks.
func filesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".lock") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

type member struct {
	tar.Header
	text string
}

func plain(name, text string) member { return member{tar.Header{Name: name}, text} }

func archiveOf(t testing.TB, members ...member) []byte {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipper)
	for _, m := range members {
		m.Size = int64(len(m.text))
		must(t, archive.WriteHeader(&m.Header))
		_, err := archive.Write([]byte(m.text))
		must(t, err)
	}
	must(t, archive.Close(), zipper.Close())
	return out.Bytes()
}

func TestRoundTrip(t *testing.T) {
	dir := newHome(t, map[string]string{
		".env": "KEY=1", "skills/日语/run.sh": "echo", "skills/日语/yarn.lock": "",
		"wegate.lock": "", "login.png": "", "logs/wegate.log": "", "before-restore-1/config.toml": "", "mine.tgz": "an earlier backup",
	})
	dotfiles := newHome(t, map[string]string{"config.toml": "linked"})
	must(t, os.Symlink(dotfiles.Config(), dir.Config()), os.Symlink(string(dotfiles), dir.Join("skills", "shared")),
		os.Symlink("..", dir.Join("skills", "loop")), os.Symlink("nowhere", dir.Join("skills", "dangling")), os.Chmod(dir.Join("skills/日语/run.sh"), 0o755))
	st, err := store.Open(dir.Store())
	must(t, err)
	defer st.Close()
	must(t, st.Write(func(tx *store.Tx) error { return tx.SetMeta("only", "in the log so far") }))

	made, err := Create(t.Context(), dir, dir.Join("mine.tgz"), Options{})
	must(t, err)
	if want := []string{dir.Join("skills", "dangling"), dir.Join("skills", "loop")}; !slices.Equal(made.Skipped, want) {
		t.Errorf("skipped %q", made.Skipped)
	}
	to := newHome(t, nil)
	done, err := Restore(t.Context(), to, made.Path, RestoreOptions{})
	must(t, err)
	files := filesIn(t, string(to))
	want := []string{".env", "config.toml", "skills/shared/config.toml", "skills/日语/run.sh", "wegate.db"}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) || files["config.toml"] != "linked" || done.Files != len(want)+1 || made.Files != done.Files {
		t.Errorf("restored %q: %+v from %+v", got, done, made)
	}
	for path, want := range map[string]fs.FileMode{made.Path: 0o600, string(to): 0o700, to.Store(): 0o600, to.Join("skills/日语/run.sh"): 0o700} {
		if info, err := os.Stat(path); err != nil || !portable.HasMode(info, want) {
			t.Errorf("%s is not %o: %v", path, want, err)
		}
	}
	restored, err := store.Open(to.Store())
	must(t, err)
	defer restored.Close()
	if fact, err := restored.Meta("only"); fact != "in the log so far" {
		t.Errorf("the store has %q (%v)", fact, err)
	}
}

func TestRestoreReplacesOnlyWhenAsked(t *testing.T) {
	made, err := Create(t.Context(), newHome(t, map[string]string{"config.toml": "new"}), filepath.Join(t.TempDir(), "b"), Options{})
	must(t, err)
	old := map[string]string{"config.toml": "old", "wegate.db-wal": "would spoil another store"}
	dir := newHome(t, old)
	if _, err := Restore(t.Context(), dir, made.Path, RestoreOptions{}); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("unasked: %v", err)
	}
	for _, lock := range []func() (func(), error){dir.LockGateway, dir.LockWriter} {
		unlock, err := lock()
		must(t, err)
		if _, err := Restore(t.Context(), dir, made.Path, RestoreOptions{Replace: true}); err == nil || !strings.Contains(err.Error(), "running") {
			t.Errorf("while locked: %v", err)
		}
		unlock()
	}
	done, err := Restore(t.Context(), dir, made.Path, RestoreOptions{Replace: true})
	must(t, err)
	if now := filesIn(t, string(dir)); now["config.toml"] != "new" || len(now) != 3 || !maps.Equal(filesIn(t, done.Kept), old) {
		t.Errorf("the home has %q", now)
	}
}

func TestBadBackupsChangeNothing(t *testing.T) {
	config := plain(top+"/config.toml", strings.Repeat("new", 100))
	whole := archiveOf(t, config)
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-6] ^= 1 // in the checksum
	link := func(kind byte) member {
		return member{Header: tar.Header{Name: top + "/out", Typeflag: kind, Linkname: ".."}}
	}
	for name, c := range map[string]struct {
		archive []byte
		want    string
	}{
		"text":         {[]byte("hello"), "not a file that `wegate backup` wrote"},
		"empty":        {archiveOf(t), "not a file that"},
		"foreign":      {archiveOf(t, plain("photos/a.jpg", "")), "no place in a home"},
		"cut":          {whole[:len(whole)/2], "damaged or incomplete"},
		"flipped":      {flipped, "damaged or incomplete"},
		"dots":         {archiveOf(t, config, plain(top+"/../../escaped", "")), "no place in a home"},
		"absolute":     {archiveOf(t, config, plain(top+"/"+filepath.Join(t.TempDir(), "escaped"), "")), "no place in a home"},
		"lock":         {archiveOf(t, config, plain(top+"/wegate.lock", "")), "no place in a home"},
		"symlink":      {archiveOf(t, config, link(tar.TypeSymlink), plain(top+"/out/escaped", "")), "neither a file nor a folder"},
		"hard link":    {archiveOf(t, config, link(tar.TypeLink)), "neither a file nor a folder"},
		"spoilt store": {archiveOf(t, config, plain(top+"/wegate.db", strings.Repeat("x", 8192))), "damaged"},
		"newer store":  {archiveOf(t, config, plain(top+"/wegate.db", newerStore(t))), "newer wegate"},
	} {
		dir, file := newHome(t, map[string]string{"config.toml": "old"}), filepath.Join(t.TempDir(), "b")
		must(t, os.WriteFile(file, c.archive, 0o600))
		before := filesIn(t, filepath.Dir(string(dir)))
		if _, err := Restore(t.Context(), dir, file, RestoreOptions{Replace: true}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		if after := filesIn(t, filepath.Dir(string(dir))); !maps.Equal(before, after) {
			t.Errorf("%s: left %q", name, after)
		}
	}
}

// newerStore returns a store's bytes with a format from the future.
func newerStore(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "db")
	st, err := store.Open(path)
	must(t, err)
	must(t, st.Close())
	data, err := os.ReadFile(path)
	must(t, err)
	data[63] = 200 // the low byte of SQLite's user_version
	return string(data)
}

func TestFailedBackupLeavesNothing(t *testing.T) {
	out := t.TempDir()
	for want, files := range map[string]map[string]string{"nothing to back up": nil, "newer wegate": {"wegate.db": newerStore(t)}} {
		if _, err := Create(t.Context(), newHome(t, files), filepath.Join(out, "b"), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if entries, _ := os.ReadDir(out); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}

func TestMoveAllTakesBack(t *testing.T) {
	dir := newHome(t, map[string]string{"a": "1"})
	err := moveAll([]move{{dir.Join("a"), dir.Join("b")}, {dir.Join("absent"), dir.Join("a")}})
	if files := filesIn(t, string(dir)); err == nil || !maps.Equal(files, map[string]string{"a": "1"}) {
		t.Errorf("got %v and %q", err, files)
	}
}

func FuzzUnpack(f *testing.F) {
	for _, name := range []string{top + "/a/b", top + "/../x", "x", top + "/./.", top + `/..\x`} {
		f.Add(name, byte(tar.TypeReg))
	}
	f.Add(top+"/l", byte(tar.TypeSymlink))
	f.Fuzz(func(t *testing.T, name string, kind byte) {
		var out bytes.Buffer
		zipper := gzip.NewWriter(&out)
		_ = tar.NewWriter(zipper).WriteHeader(&tar.Header{Name: name, Typeflag: kind, Linkname: ".."}) // else the archive is empty
		must(t, zipper.Close())
		outer := t.TempDir()
		must(t, os.Mkdir(filepath.Join(outer, "in"), 0o700))
		_, _ = unpack(t.Context(), &out, filepath.Join(outer, "in"), nil)
		for name := range filesIn(t, outer) {
			if !strings.HasPrefix(name, "in/") {
				t.Errorf("wrote %s", name)
			}
		}
	})
}

func TestSnapshotsCanBeLeftOut(t *testing.T) {
	dir := newHome(t, map[string]string{"config.toml": "", "snapshots/content/ab/abc": "a copy of a note"})
	for noSnapshots, want := range map[bool]int{false: 2, true: 1} {
		options := Options{NoSnapshots: noSnapshots}
		if made, err := Create(t.Context(), dir, filepath.Join(t.TempDir(), "b"), options); err != nil || made.Files != want {
			t.Errorf("%+v: %d files (%v), want %d", options, made.Files, err, want)
		}
	}
}
