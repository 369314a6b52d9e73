package changes

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// reportLate tells the Watch of a call that has already written these files.
func (p *project) reportLate(w *Watch, names ...string) {
	p.call(w, Call{Paths: names, Since: time.Now()}, func() {})
}

func TestNamedFilesAreRolledBackThoughIgnored(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "*.log\ncache/\nfresh/\n",
		"early.log", "old", "late.log", "old", "gone.log", "old", "cache/early", "old", "cache/late", "old", "note.md", "old")
	p.settle()
	w := p.watch()
	p.must(w.Persist("run"))
	early := []string{"early.log", p.path("cache/early"), "cache/new"}
	p.call(w, Call{Paths: early}, func() { p.write("early.log", "bad", "cache/early", "bad", "cache/new", "bad") })
	p.settle()
	p.write("late.log", "bad", "cache/late", "bad", "new.log", "bad", "fresh/new", "bad", "note.md", "bad")
	p.remove("gone.log")
	late := []string{"new.log", "fresh/new", "note.md", "late.log", "cache/late", "gone.log", "../outside"}
	p.reportLate(w, late...)

	p.restart(Options{})
	w, err := p.Resume(t.Context(), "run")
	p.must(err)
	defer w.Discard()
	_, report, err := w.Rollback(t.Context(), append(early, late...)...)
	p.must(err)
	p.wantReport(report, "restored cache/early", "no_snapshot cache/late", "removed cache/new", "restored early.log",
		"removed fresh/new", "no_snapshot gone.log", "no_snapshot late.log", "removed new.log", "restored note.md")
	p.wantText("early.log", "old", "cache/early", "old", "late.log", "bad", "cache/late", "bad")
}

func TestReservedFilesCanBeNamedAfterTheyWereWritten(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "*.log\ncache/\n.env\n", "sub/a.log", "old", "cache/deep/b", "old", "cache/gone", "old",
		"cache/users", "old", ".env", "old", "cache/node_modules/c", "old", "large.log", strings.Repeat("x", smallFile+1))
	p.settle()
	w := p.watch()
	w.Reserve(t.Context())
	p.age(30 * 24 * time.Hour)
	p.sweep()
	time.Sleep(fineTick)
	written := []string{"sub/a.log", "cache/deep/b", "cache/deep/new", ".env", "cache/node_modules/c", "large.log"}
	for _, name := range written {
		p.write(name, "bad")
	}
	p.write("cache/users", "the user's")
	p.remove("cache/gone")
	p.wantFiles(p.receipt(w))

	p.reportLate(w, append(written, "cache/gone")...)
	p.wantReport(p.undo(p.receipt(w)), "no_snapshot .env", "restored cache/deep/b", "removed cache/deep/new", "restored cache/gone",
		"no_snapshot cache/node_modules/c", "no_snapshot large.log", "restored sub/a.log")
	p.wantText("sub/a.log", "old", "cache/deep/b", "old", "cache/gone", "old", "cache/users", "the user's")
}

func TestAFileIsNewOnlyIfItsAbsenceIsProved(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "cache/\nfull/\n", "cache/Note", "old", "cache/.evicted.icloud", "")
	for i := range maxReserved + 1 {
		p.write("full/"+strconv.Itoa(i), "")
	}
	w := p.watch()
	w.Reserve(t.Context())
	p.settle()
	p.write("cache/note", "written", "cache/evicted", "written", "full/new", "written")
	p.reportLate(w, "cache/note", "cache/evicted", "full/new")
	want := []string{"changed cache/evicted not undoable", "changed cache/note not undoable", "changed full/new not undoable"}
	if _, err := os.Stat(p.path("cache/NOTE")); err == nil { // this disk ignores case, so the two are one file
		want = append([]string{"changed cache/Note"}, want...)
	}
	p.wantFiles(p.receipt(w), want...)
}
