package changes

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestTrackedFilesAreRolledBackThoughIgnored(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "*.log\ncache/\nfresh/\n",
		"early.log", "old", "late.log", "old", "gone.log", "old", "cache/early", "old", "cache/late", "old", "note.md", "old")
	p.settle()
	w := p.begin()
	p.must(w.Persist("run"))
	track := func(want bool, names ...string) {
		t.Helper()
		for _, name := range names {
			if got := w.Track(name); got != want {
				t.Errorf("Track(%q) = %v", name, got)
			}
		}
	}
	early := []string{"early.log", p.path("cache/early"), "cache/new"}
	track(true, early...)
	p.settle()
	p.write("early.log", "bad", "cache/early", "bad", "cache/new", "bad", "late.log", "bad", "cache/late", "bad", "new.log", "bad", "fresh/new", "bad", "note.md", "bad")
	p.remove("gone.log")

	p.restart(Options{})
	w, err := p.Resume("run")
	p.must(err)
	defer w.Discard()
	provable, lost := append(early, "new.log", "fresh/new", "note.md"), []string{"late.log", "cache/late", "gone.log", "../outside"}
	track(true, provable...)
	track(false, lost...)
	_, report, err := w.Rollback(t.Context(), append(provable, lost...)...)
	p.must(err)
	p.wantReport(report, "restored cache/early", "removed cache/new", "restored early.log", "removed fresh/new", "removed new.log", "restored note.md")
	p.wantText("early.log", "old", "cache/early", "old", "late.log", "bad", "cache/late", "bad")
}

func TestReservedFilesCanBeTrackedAfterTheyWereWritten(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "*.log\ncache/\n.env\n", "sub/a.log", "old", "cache/deep/b", "old", "cache/gone", "old",
		"cache/users", "old", ".env", "old", "cache/node_modules/c", "old", "large.log", strings.Repeat("x", smallFile+1))
	p.settle()
	w := p.begin()
	w.Reserve()
	p.must(w.Persist("run"))
	p.settle()
	written := []string{"sub/a.log", "cache/deep/b", "cache/deep/new", ".env", "cache/node_modules/c", "large.log"}
	for _, name := range written {
		p.write(name, "bad")
	}
	p.write("cache/users", "the user's")
	p.remove("cache/gone")
	p.wantFiles(p.receipt(w))

	p.age(30 * 24 * time.Hour)
	p.restart(Options{})
	p.Prepare(p.dir)
	p.tasks.Wait()
	w, err := p.Resume("run")
	p.must(err)
	defer w.Discard()
	written = slices.DeleteFunc(append(written, "cache/gone"), func(name string) bool { return !w.Track(name) })
	_, report, err := w.Rollback(t.Context(), written...)
	p.must(err)
	p.wantReport(report, "restored cache/deep/b", "removed cache/deep/new", "restored cache/gone", "restored sub/a.log")
	p.wantText("sub/a.log", "old", "cache/deep/b", "old", "cache/gone", "old", "cache/users", "the user's")
}

func TestAFileIsNewOnlyIfItsAbsenceIsProved(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "cache/\nfull/\n", "cache/Note", "old", "cache/.evicted.icloud", "")
	for i := range maxReserved + 1 {
		p.write("full/"+strconv.Itoa(i), "")
	}
	w := p.begin()
	defer w.Discard()
	w.Reserve()
	p.settle()
	for _, name := range []string{"cache/note", "cache/evicted", "full/new"} {
		if p.write(name, "written"); w.Track(name) && p.receipt(w).Files[0].Kind == Created {
			t.Fatalf("a rollback would remove %s", name)
		}
	}
}
