package safefs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"wegate/internal/testkit/portable"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.Symlink("target", link))
	must(t, WriteFile(link, []byte("one"), 0o600))
	must(t, os.Chmod(target, 0o755))
	must(t, WriteFile(link, []byte("two"), 0o600))
	info, err := os.Stat(target)
	must(t, err)
	if _, err := os.Readlink(link); err != nil || content(target) != "two" || !portable.HasMode(info, 0o755) {
		t.Errorf("link: %v; target: %q, %v", err, content(target), info.Mode())
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "note")
	must(t, WriteFile(path, []byte("old"), 0o600))
	err := Write(path, 0o600, func(w io.Writer) error {
		_, _ = w.Write([]byte("half"))
		return io.ErrUnexpectedEOF
	})
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, io.ErrUnexpectedEOF) || content(path) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q, %v", err, content(path), entries)
	}
}

func TestResolve(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "root")
	must(t, os.MkdirAll(filepath.Join(base, "vault", "sub"), 0o755))
	must(t, os.Mkdir(filepath.Join(base, "other"), 0o755))
	must(t, os.Symlink("vault", root))
	for link, target := range map[string]string{"in": "sub", "out": "../other", "dangling": "../absent", "around": "out/../absent", "loop": "loop"} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	for name, want := range map[string]string{
		"": ".", "a/b/new.md": "a/b/new.md", "in/x": "sub/x", "..x": "..x", filepath.Join(base, "vault", "x"): "x",
	} {
		if got, err := Resolve(root, name); got != filepath.Join(root, want) {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"..", "../vault2/x", "out/new/x", "dangling", "dangling/x", "around", base} {
		if got, err := Resolve(root, name); !errors.Is(err, ErrOutside) {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
	if got, err := Resolve(root, "loop"); err == nil {
		t.Errorf("a loop resolves to %q", got)
	}
	if !Holds(root, filepath.Join(base, "vault", "sub", "new")) || Holds(root, filepath.Join(base, "other")) {
		t.Error("Holds does not know a folder by another name")
	}
}

var names = map[string]string{
	"周报 @老板.txt":                       "周报 ＠老板.txt",
	"icon@2x.png":                      "icon@2x.png",
	"../../周报 [1].txt":                 "周报 (1).txt",
	`C:\Users\mei\a:b?.pdf`:            "a_b_.pdf",
	"a#b^c|d%%%e.md":                   "a_b_c_d%e.md",
	"..":                               "file",
	"":                                 "file",
	".env":                             "file.env",
	"nul.tar.gz":                       "_nul.tar.gz",
	"COM1":                             "_COM1",
	"a\x00\n b\u202e.txt. ":            "a b.txt",
	"か\u3099.png":                      "が.png",
	strings.Repeat("长", 300) + ".xlsx": strings.Repeat("长", 65) + ".xlsx",
}

func TestCleanName(t *testing.T) {
	for name, want := range names {
		if got := CleanName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func FuzzCleanName(f *testing.F) {
	for name := range names {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		got := CleanName(name)
		if !filepath.IsLocal(got) || !utf8.ValidString(got) || len(got) > maxNameBytes || isDevice(got) ||
			strings.ContainsAny(got, "/\\*\"<>:|?#^[]\x00\n") || strings.Contains(got, "%%") || strings.Trim(got, ". ") != got {
			t.Fatalf("got %q", got)
		}
	})
}

func TestPlaceNeverReplaces(t *testing.T) {
	from, dir := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, ".a.txt.icloud"), nil, 0o644))
	var wg sync.WaitGroup
	placed := make([]string, 8)
	for i := range placed {
		src := filepath.Join(from, fmt.Sprint(i))
		must(t, os.WriteFile(src, fmt.Append(nil, i), 0o644))
		wg.Go(func() { placed[i], _ = Place(src, dir, "../a.txt") })
	}
	wg.Wait()
	for i, path := range placed {
		if content(path) != fmt.Sprint(i) || filepath.Dir(path) != dir || filepath.Base(path) == "a.txt" {
			t.Errorf("file %d is at %q with %q", i, path, content(path))
		}
	}
	if left, _ := os.ReadDir(from); len(left) > 0 {
		t.Errorf("not moved: %v", left)
	}
	if _, err := Place(filepath.Join(from, "absent"), from, "b"); err == nil {
		t.Error("placed a file that does not exist")
	}
	if left, _ := os.ReadDir(from); len(left) > 0 {
		t.Errorf("a failure left %v", left)
	}
}

func TestWriteInStaysInItsRoot(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	secret := filepath.Join(outside, "secret")
	must(t, os.WriteFile(secret, []byte("old"), 0o600))
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	must(t, SymlinkIn(root, outside, "folder"))
	must(t, SymlinkIn(root, secret, "file"))
	fill := func(f *os.File) error {
		_, err := f.WriteString("new")
		return err
	}

	if err := WriteIn(root, "folder/secret", 0o644, fill); err == nil {
		t.Error("it wrote through a link to another folder")
	}
	must(t, WriteIn(root, "file", 0o644, fill))
	if content(secret) != "old" || content(filepath.Join(dir, "file")) != "new" {
		t.Error("the link itself was not what was replaced")
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}
}
