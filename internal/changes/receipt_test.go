package changes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/internal/testkit/portable"
	"wegate/internal/util/i18n"
)

func TestReceiptNamesWhatReallyChanged(t *testing.T) {
	p := newProject(t, Options{}, "日记/a.md", "a", "b.md", "b", "same.md", "same", "old/c.md", "c")
	p.settle()
	p.write("b.md", "typed in Obsidian before the turn")
	r := p.turn(func() {
		p.write("日记/a.md", "A", "日记/new/n.md", "n", "same.md", "same", "scratch", "x")
		p.remove("old")
		p.remove("scratch")
	})
	p.wantFiles(r, "deleted old/c.md", "changed 日记/a.md", "created 日记/new/n.md")
	for lang, want := range map[i18n.Language]string{
		i18n.Chinese: "📝 新建 日记/new/n.md；修改 日记/a.md；删除 old/c.md",
		i18n.English: "📝 created 日记/new/n.md; changed 日记/a.md; deleted old/c.md",
	} {
		if got := r.Line(lang); got != want {
			t.Errorf("Line = %q, want %q", got, want)
		}
	}
	if r := p.turn(func() {}); !r.Empty() || r.Partial || r.Line(i18n.English) != "" {
		t.Errorf("an idle turn has the receipt %+v", r)
	}
}

func TestLineStaysShort(t *testing.T) {
	var r Receipt
	for i := range 500 {
		r.Files = append(r.Files, Change{Path: fmt.Sprintf("a\n%d", i), Kind: Created, NotUndoable: i == 400})
	}
	if got, want := r.Line(i18n.English), "📝 created a?400 (not undoable), a?0, a?1 and 497 more"; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}
}

// On a coarse clock two writes get the same stamp. The test gives the old entry
// the new stamp, which is what a scan would then see.
func TestEditWithinOneClockTick(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "one")
	soon := time.Now().Add(50 * time.Second)
	p.must(os.Chtimes(p.path("a.md"), soon, soon))
	w := p.begin()
	defer w.Discard()
	p.write("a.md", "two")
	d, err := openRoot(p.dir)
	p.must(err)
	defer d.close()
	w.seen.entries[0].stamp, err = d.stat("a.md")
	p.must(err)
	p.wantFiles(p.receipt(w), "changed a.md")
}

func TestLeftOut(t *testing.T) {
	p := newProject(t, Options{},
		".gitignore", "\ufeff*.log\r\n/build/\r\n!keep.log\r\n", "sub/.gitignore", "*.tmp\n!debug.log\n", "go/go.mod", "")
	p.restart(Options{Exclude: []string{p.path("home")}})
	p.wantFiles(p.turn(func() {
		for _, name := range []string{
			".git/HEAD", "node_modules/x/a.js", "go/vendor/x.go", ".obsidian/workspace.json", ".obsidian/workspace-mobile.json",
			".DS_Store", "home/wegate.db", "a.log", "build/out", "sub/a.tmp", "sub/x.log",
			".obsidian/app.json", "a.tmp", "keep.log", "sub/build/out", "sub/debug.log", "vendor/acme.md", "workspace.md",
		} {
			p.write(name, "x")
		}
	}), "created .obsidian/app.json", "created a.tmp", "created keep.log", "created sub/build/out",
		"created sub/debug.log", "created vendor/acme.md", "created workspace.md")
}

func TestRepositoryExcludes(t *testing.T) {
	p := newProject(t, Options{}, ".git/info/exclude", "*.log\n", ".gitignore", "!keep.log\n")
	p.settle()
	p.wantFiles(p.turn(func() { p.write("a.log", "x", "sub/b.log", "x", "keep.log", "x") }), "created keep.log")
	p.write(".git/info/exclude", "")
	p.wantFiles(p.turn(func() { p.write("a.log", "y") }), "changed a.log")
}

func TestChangingIgnoreRulesChangesNoOtherFile(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "secret\n", "sub/secret/a", "a", "sub/b.md", "b")
	p.settle()
	p.wantFiles(p.turn(func() { p.write(".gitignore", "b.md\n") }), "changed .gitignore")
	p.wantFiles(p.turn(func() { p.write("sub/secret/a", "A", "sub/b.md", "B") }), "changed sub/secret/a")
}

func TestIgnorePatterns(t *testing.T) {
	for _, c := range []struct{ rules, ignored, kept string }{
		{"a", "a x/a a/", "ab x/ba"},
		{"a/", "a/ x/a/", "a"},
		{"/a", "a", "x/a"},
		{"a/b", "a/b", "x/a/b"},
		{"**/a/b", "a/b x/y/a/b a/a/b", "a/x/b"},
		{"a/**", "a/b a/b/c", "a a/"},
		{"a/**/b", "a/b a/x/y/b", "a/xb"},
		{"a/*.md", "a/笔记.md", "a/b/c.md"},
		{"[!a-c]?", "d1", "a1 d"},
		{"#a\n\\#b\n\\!c\nd  ", "#b !c d", "#a"},
		{"*\n!*.md", "a.txt", "a.md"},
		{"[", "", "[ a"},
		{"[._-]*", "-a _a", "a"},
		{"[]-]", "] -", "a"},
		{"[[:upper:]][![:digit:]]", "Aa", "A1 aa"},
		{`\[!a`, "[!a", "[^a"},
		{"***/a", "a x/y/a", "b"},
	} {
		rules := &ignoreRules{patterns: parseIgnore(c.rules)}
		for want, paths := range map[bool]string{true: c.ignored, false: c.kept} {
			for path := range strings.FieldsSeq(paths) {
				name, isDir := strings.CutSuffix(path, "/")
				if got := rules.ignores(strings.Split(name, "/"), isDir); got != want {
					t.Errorf("%q ignores %s = %v", c.rules, path, got)
				}
			}
		}
	}
}

func FuzzIgnore(f *testing.F) {
	f.Add("**/a/**/b\n!/[!x]*\\ \n/", "a/x/b")
	f.Fuzz(func(t *testing.T, text, path string) {
		rules := &ignoreRules{patterns: parseIgnore(text)}
		names := strings.Split(path, "/")
		rules.ignores(names, true)
		if rules.patterns = parseIgnore(text + "\n!*"); rules.ignores(names, false) {
			t.Errorf("a final !* did not bring %q back", path)
		}
	})
}

func TestEvictionIsNoChange(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "a", ".b.md.icloud", "stub")
	p.wantFiles(p.turn(func() {
		p.remove("a.md")
		p.remove(".b.md.icloud")
		p.write(".a.md.icloud", "stub", "b.md", "b")
	}))
}

func TestOverlap(t *testing.T) {
	p := newProject(t, Options{}, "inner/a.md", "a", "inner2/b.md", "b")
	link := filepath.Join(t.TempDir(), "link")
	p.must(os.Symlink(p.path("inner"), link))
	outer := p.begin()
	inner, err := p.Begin(t.Context(), link)
	p.must(err)
	inner.Start(t.Context(), Call{Anywhere: true})
	p.write("inner/a.md", "A", "inner2/b.md", "B")
	p.wantFiles(p.receipt(inner), "changed a.md overlapped")
	inner.Discard()
	r := p.receipt(outer)
	outer.Discard()
	p.wantFiles(r, "changed inner/a.md overlapped", "changed inner2/b.md")
	p.wantReport(p.undo(r), "restored inner2/b.md", "needs_name inner/a.md")
	p.wantText("inner/a.md", "A")
	p.wantReport(p.undo(r, "a.md"), "restored inner/a.md")
	p.wantFiles(p.turn(func() { p.write("inner/a.md", "alone") }), "changed inner/a.md")
}

func TestConcurrentTurnsEachSeeTheirFile(t *testing.T) {
	p := newProject(t, Options{MaxTotal: 64 << 10})
	fillVault(p, 600)
	p.Prepare(p.dir)
	var turns sync.WaitGroup
	for i := range 8 {
		turns.Go(func() {
			name := fmt.Sprintf("turn%d.md", i)
			r := p.turn(func() { p.write(name, name) })
			if !slices.ContainsFunc(r.Files, func(c Change) bool { return c.Path == name }) || len(r.Files) > 8 {
				t.Errorf("the turn that wrote %s has the receipt %+v", name, r.Files)
			}
		})
	}
	turns.Wait()
}

func TestEmptyFolderWritesNothing(t *testing.T) {
	p := newProject(t, Options{})
	p.Prepare(p.dir)
	p.begin().Discard()
	p.turn(func() {})
	p.must(p.Close())
	if _, err := os.Stat(p.home); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the store exists: %v", err)
	}
}

func TestTurnBeforeTheFirstSnapshotIsDone(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "a", "b.md", "b")
	f, err := p.folder(p.dir)
	p.must(err)
	listed, err := p.scan(t.Context(), f, effort{list: time.Minute})
	p.must(err)
	w := p.open(f, start{at: time.Now(), tree: listed})
	defer w.Discard()
	w.running["shell"] = &span{anywhere: true}
	p.write("a.md", "changed", "c.md", "c")
	p.wantFiles(p.receipt(w), "changed a.md not undoable", "created c.md")
}

func TestPrepareFinishesInTheBackground(t *testing.T) {
	p := newProject(t, Options{})
	fillVault(p, 600)
	p.Prepare(p.dir)
	p.tasks.Wait()
	if files, _ := p.listStore(); len(files) != 600 {
		t.Errorf("the store has %d of 600 notes", len(files))
	}
	p.must(filepath.Walk(p.home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !portable.HasMode(info, info.Mode().Perm()&^0o077) {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestHugeFolderDegrades(t *testing.T) {
	var log strings.Builder
	p := newProject(t, Options{Log: slog.New(slog.NewTextHandler(&log, nil))}, "1/2/3/a.md", "a")
	p.maxEntries = 20
	for i := range 30 {
		p.write(fmt.Sprintf("1/2/3/4/%d", i), "x")
	}
	r := p.turn(func() { p.write("1/2/3/a.md", "A", "1/2/3/4/0", "X") })
	p.wantFiles(r, "changed 1/2/3/a.md")
	p.must(p.Close())
	if !r.Partial || !strings.Contains(r.Line(i18n.English), "too large") || strings.Count(log.String(), "too many files") != 1 {
		t.Errorf("Partial = %v, line %q, log %q", r.Partial, r.Line(i18n.English), log.String())
	}
}

func TestMovingALargeFolderDoesNotDegrade(t *testing.T) {
	p := newProject(t, Options{})
	p.maxEntries = 20
	for i := range 15 {
		p.write(fmt.Sprintf("1/2/3/4/%d", i), "x")
	}
	if r := p.turn(func() { p.must(os.Rename(p.path("1"), p.path("one"))) }); r.Partial || len(r.Files) != 30 {
		t.Errorf("Partial = %v with %d files", r.Partial, len(r.Files))
	}
}

func TestChangedSince(t *testing.T) {
	p := newProject(t, Options{}, "old.md", "old", "sub/new.md", "new", "node_modules/x", "x")
	then := time.Now().Add(-2 * time.Hour)
	p.must(os.Chtimes(p.path("old.md"), then, then))
	got, err := p.ChangedSince(t.Context(), p.dir, time.Now().Add(-time.Hour))
	if err != nil || !slices.Equal(got, []string{"sub/new.md"}) {
		t.Errorf("ChangedSince = %q, %v", got, err)
	}
}

func TestBeginRefuses(t *testing.T) {
	p := newProject(t, Options{}, "sub/a.md", "a")
	p.must(os.Symlink(t.TempDir(), p.path("out")))
	for _, c := range []struct{ dir, extra, want string }{
		{"relative", "a", "not absolute"},
		{p.path("missing"), "a", "missing"},
		{p.path("sub/a.md"), "a", "a.md"},
		{p.dir, "../a", "outside"},
		{p.dir, "out/a", "outside"},
		{p.dir, "sub", "is a folder"},
	} {
		if _, err := p.Begin(t.Context(), c.dir, c.extra); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Begin(%s, %s): %v, want %q", c.dir, c.extra, err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Begin(ctx, p.dir); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
	p.must(p.Close())
	if _, err := p.Begin(t.Context(), p.dir); !errors.Is(err, ErrClosed) || len(p.watches) != 0 {
		t.Errorf("when closed: %v, with %d watches left", err, len(p.watches))
	}
}
