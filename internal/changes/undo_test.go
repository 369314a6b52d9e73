package changes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"wegate/internal/util/i18n"
)

func TestUndoThenRedoRestoresBothStates(t *testing.T) {
	seed(t)
	rapid.Check(t, func(rt *rapid.T) {
		p := newProject(t, Options{})
		defer p.Close()
		snapshot := func() map[string]string {
			all, err := contents(p.dir)
			p.must(err)
			return all
		}
		mutate(rt, p.dir)
		p.begin().Discard()
		mutate(rt, p.dir)
		before := snapshot()
		r := p.turn(func() { mutate(rt, p.dir) })
		after := snapshot()
		for i, step := range []func(Receipt, ...string) (Report, error){p.Undo, p.Redo} {
			report, err := step(r)
			want := []map[string]string{before, after}[i]
			if diff := cmp.Diff(want, snapshot()); diff != "" || err != nil || report.Touched() != len(r.Files) {
				rt.Fatalf("step %d: %v, %+v (-want +got):\n%s", i, err, report, diff)
			}
		}
	})
}

// mutate does anything to the files in dir. Names are few, so that they collide,
// and an operation that the file system refuses is simply one that did nothing.
func mutate(t *rapid.T, dir string) {
	name := rapid.SampledFrom([]string{"a", "b", "日记 1.md", "か\u3099", "が"})
	path := rapid.Custom(func(t *rapid.T) string {
		return filepath.Join(dir, filepath.Join(rapid.SliceOfN(name, 1, 3).Draw(t, "path")...))
	})
	for range rapid.IntRange(0, 10).Draw(t, "steps") {
		at := path.Draw(t, "at")
		switch rapid.SampledFrom([]string{"write", "write", "write", "replace", "remove", "move", "chmod", "link", "mkdir"}).Draw(t, "op") {
		case "replace":
			_ = os.RemoveAll(at)
			fallthrough
		case "write":
			_ = os.MkdirAll(filepath.Dir(at), 0o755)
			_ = os.WriteFile(at, rapid.SliceOfN(rapid.Byte(), 0, 4).Draw(t, "data"), 0o644)
		case "remove":
			_ = os.RemoveAll(at)
		case "move":
			_ = os.Rename(at, path.Draw(t, "to"))
		case "chmod":
			if info, err := os.Lstat(at); err == nil && info.Mode().IsRegular() {
				_ = os.Chmod(at, rapid.SampledFrom([]fs.FileMode{0o600, 0o755, 0o444}).Draw(t, "mode"))
			}
		case "link":
			_ = os.Symlink(name.Draw(t, "target"), at)
		case "mkdir":
			_ = os.MkdirAll(at, 0o755)
		}
	}
}

func TestUndoLeavesLaterEditsAlone(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "a", "b.md", "b", "c.md", "c")
	r := p.turn(func() {
		p.write("a.md", "A", "b.md", "B", "new/d.md", "D", "new/e.md", "E")
		p.remove("c.md")
	})
	p.write("b.md", "mine", "c.md", "mine", "new/d.md", "mine")
	report := p.undo(r)
	p.wantText("a.md", "a", "b.md", "mine", "c.md", "mine", "new/d.md", "mine")
	want := "Restored: a.md\nRemoved: new/e.md\nEdited since, so left alone: b.md, c.md, new/d.md"
	if got := report.Text(i18n.English); got != want || report.Complete() {
		t.Errorf("Text = %q, want %q", got, want)
	}
	p.wantReport(p.undo(r, "a.md", "b.md"), "unneeded a.md", "edited_since b.md")
}

func TestUndoByName(t *testing.T) {
	p := newProject(t, Options{})
	r := p.turn(func() { p.write("x/か\u3099.md", "1", "x/Note.md", "2", "y/Note.md", "3", "y/other.md", "4") })
	p.wantReport(p.undo(r, "Note.md", "../z"), "ambiguous x/Note.md", "ambiguous y/Note.md", "not_on_receipt ../z")
	p.wantReport(p.undo(r, "が", `y\note.md`), "removed x/か\u3099.md", "removed y/Note.md")
	p.wantText("x/Note.md", "2", "y/other.md", "4")
}

func TestUndoRefillsAVaultThatTheTurnEmptied(t *testing.T) {
	p := newProject(t, Options{}, ".obsidian/app.json", "{}", "a.md", "a")
	p.must(p.Check(p.dir))
	r := p.turn(func() {
		p.remove(".obsidian")
		p.remove("a.md")
	})

	p.must(os.Rename(p.dir, p.dir+".away"))
	p.must(os.Mkdir(p.dir, 0o755))
	if _, err := p.Undo(r); !errors.Is(err, ErrEmptied) {
		t.Errorf("Undo in another, empty folder: %v", err)
	}
	p.must(os.Remove(p.dir))
	p.must(os.Rename(p.dir+".away", p.dir))

	p.wantReport(p.undo(r), "restored .obsidian/app.json", "restored a.md")
	p.wantText("a.md", "a")
}

func TestUndoByQuotedName(t *testing.T) {
	p := newProject(t, Options{})
	r := p.turn(func() {
		p.write("my note.md", "1", "日记.md", "2", "x/link.md", "3", "《书》.md", "4", "书.md", "5")
	})
	p.wantReport(p.undo(r, `"my note.md"`, "「日记」", "[[link]]", "《书》", `""`),
		"removed my note.md", "removed x/link.md", "removed 《书》.md", "removed 日记.md", `not_on_receipt ""`)
	p.wantText("书.md", "5")
}

func TestNameThatIsNotUTF8SurvivesJSON(t *testing.T) {
	c := named("\xb1\xca.md", Change{})
	p := newProject(t, Options{})
	if os.WriteFile(p.path(c.onDisk()), []byte("old"), 0o644) == nil { // macOS allows no such name
		p.undo(p.turn(func() { p.write(c.onDisk(), "new") }))
		p.wantText(c.onDisk(), "old")
	}
	if c.Path != "\ufffd.md" {
		t.Errorf("Path = %q", c.Path)
	}
}

func TestUndoStaysInside(t *testing.T) {
	p := newProject(t, Options{}, "sub/gone.md", "gone", "a.md", "a")
	r := p.turn(func() {
		p.remove("sub/gone.md")
		p.write("a.md", "A", "sub/new.md", "A")
	})
	outside := newProject(t, Options{}, "new.md", "A")
	p.remove("sub")
	p.remove("a.md")
	p.must(os.Symlink(outside.dir, p.path("sub")))
	p.must(os.Symlink(outside.path("new.md"), p.path("a.md")))
	escape := r.Files[2]
	escape.Path = "../" + filepath.Base(outside.dir) + "/new.md"
	r.Files = append(r.Files, escape)
	p.wantReport(p.undo(r), "edited_since a.md", "failed sub/gone.md", "unneeded sub/new.md", "failed "+escape.Path)
	outside.wantText("new.md", "A")
	if names, _ := os.ReadDir(outside.dir); len(names) != 1 {
		t.Errorf("outside the folder there is now %v", names)
	}
}

func TestUndoNeverShadowsAnEvictedFile(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "a")
	r := p.turn(func() { p.remove("a.md") })
	p.write(".a.md.icloud", "stub")
	p.wantReport(p.undo(r), "not_downloaded a.md")
}

func TestTooLargeIsOnTheReceipt(t *testing.T) {
	p := newProject(t, Options{MaxFile: 4}, "big", "12345", "grows", "1", "idle", "12345")
	r := p.turn(func() { p.write("big", "54321", "grows", "12345", "new", "12345") })
	p.wantFiles(r, "changed big not undoable", "changed grows not undoable", "created new not undoable")
	p.wantReport(p.undo(r), "no_snapshot big", "no_snapshot grows", "no_snapshot new")
	p.wantText("big", "54321", "grows", "12345", "new", "12345")
}

func TestHalfOfAMoveIsNotUndone(t *testing.T) {
	p := newProject(t, Options{MaxTotal: 100}, "a", strings.Repeat("a", 90))
	p.settle()
	p.wantFiles(p.turn(func() { p.must(os.Rename(p.path("a"), p.path("b"))) }), "deleted a not undoable", "created b not undoable")
}

func TestDamagedSnapshotIsNotRestored(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "old")
	r := p.turn(func() { p.write("a.md", "new") })
	p.must(os.WriteFile(p.store.path(parseID(r.Files[0].Before)), []byte("bad"), 0o600))
	p.wantReport(p.undo(r), "expired a.md")
	p.wantText("a.md", "new")
	if names, _ := os.ReadDir(p.dir); len(names) != 1 {
		t.Errorf("the folder holds %v", names)
	}
}

func TestUndoDuringAnotherTurnOverlapsIt(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "old")
	r := p.turn(func() { p.write("a.md", "new") })
	p.wantFiles(p.turn(func() { p.undo(r) }), "changed a.md overlapped")
}

func TestDiff(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "one\ntwo\n")
	r := p.turn(func() {
		p.write("a.md", "one\n二\n", "b.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d", "c.txt", strings.Repeat("行\n", 50_000),
			"d.txt", strings.Repeat("x", maxDiffInput+1))
	})
	for i, want := range []string{" one\n-two\n+二\n", "is not text", "left out]", "too large"} {
		if got, err := p.Diff(r.Files[i]); err != nil || !strings.Contains(got, want) || len(got) > maxDiffOutput {
			t.Errorf("Diff(%s) = %.200q, %v; want %q", r.Files[i].Path, got, err, want)
		}
	}
	if _, err := p.Diff(Change{Path: "x", Before: "../../x"}); !errors.Is(err, ErrExpired) {
		t.Errorf("for an unknown id: %v", err)
	}
}
