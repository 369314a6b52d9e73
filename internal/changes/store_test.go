package changes

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"
)

// age makes everything in the store older.
func (p *project) age(by time.Duration) {
	p.tasks.Wait()
	files, _ := p.listStore()
	for _, f := range files {
		p.must(os.Chtimes(p.store.path(f.id), time.Time{}, time.Unix(0, f.mtime).Add(-by)))
	}
}

func TestExpiryKeepsTheBaseline(t *testing.T) {
	p := newProject(t, Options{Expiry: time.Hour}, "a.md", "a", "b.md", "b")
	p.settle()
	old := p.turn(func() { p.write("a.md", "A") })
	p.age(2 * time.Hour)
	p.sweep()
	p.wantReport(p.undo(old), "expired a.md")

	// The snapshot of b.md is as old, but its receipt starts the clock again.
	recent := p.turn(func() { p.write("b.md", "B") })
	p.tasks.Wait()
	p.sweep()
	p.wantReport(p.undo(recent), "restored b.md")
}

func TestSizeLimitDropsTheOldest(t *testing.T) {
	p := newProject(t, Options{MaxTotal: 1000}, "keep.md", strings.Repeat("k", 100))
	var receipts []Receipt
	for letter := 'A'; letter < 'A'+20; letter++ {
		receipts = append(receipts, p.turn(func() { p.write("a.md", strings.Repeat(string(letter), 100)) }))
		p.age(time.Minute)
	}
	if _, total := p.listStore(); total > 1000 {
		t.Errorf("the store holds %d bytes", total)
	}
	p.wantReport(p.undo(receipts[19]), "restored a.md")
	if _, err := p.Diff(receipts[1].Files[0]); !errors.Is(err, ErrExpired) {
		t.Errorf("the oldest change: %v", err)
	}
	p.wantReport(p.undo(p.turn(func() { p.remove("keep.md") })), "restored keep.md")
}

func TestUnwritableStoreStillGivesReceipts(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "a")
	p.must(os.WriteFile(p.home, nil, 0o600))
	p.wantFiles(p.turn(func() { p.write("a.md", "A") }), "changed a.md not undoable")
}

func TestKilledRunIsRolledBackAtTheNextStart(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "STATE.md\nstate/\n", "STATE.md", "good", "note.md", "note", "table.md", "table")
	w := p.begin("STATE.md", "state/new.json", "./STATE.md")
	w.Start(t.Context(), Call{ID: "edit", Paths: []string{"table.md"}})
	p.must(w.Persist("run/1"))
	p.write("STATE.md", "invented")
	p.wantFiles(p.receipt(w), "changed STATE.md")
	p.write("state/new.json", "{}", "table.md", "invented", "note.md", "the user's")
	p.wantFiles(p.receipt(w), "changed STATE.md", "changed note.md", "created state/new.json", "changed table.md")

	p.age(30 * 24 * time.Hour)
	p.restart(Options{})
	p.Prepare(p.dir)
	p.tasks.Wait()
	w, err := p.Resume(t.Context(), "run/1")
	p.must(err)
	r, report, err := w.Rollback(t.Context(), "STATE.md", "state/new.json", p.path("table.md"), "untouched.md", "../outside")
	p.must(err)
	p.wantReport(report, "restored STATE.md", "removed state/new.json", "restored table.md")
	p.wantText("STATE.md", "good", "table.md", "table", "note.md", "the user's")
	var replaced strings.Builder
	if err := p.Content(&replaced, r.Files[0].After); err != nil || replaced.String() != "invented" || len(r.All()) != 4 {
		t.Errorf("the record has %q (%v) and %d files", replaced.String(), err, len(r.Files))
	}
	w.Discard()
	if _, err := p.Resume(t.Context(), "run/1"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Discard: %v", err)
	}
}

func FuzzDecodeStart(f *testing.F) {
	var seed bytes.Buffer
	tree := &node{entries: []entry{{name: "a", state: subdir, child: beyondReach}, {name: "b", state: saved, id: contentID{1}}}}
	if err := encodeStart(&seed, "/vault", start{tree: tree, extra: []entry{{name: "STATE.md"}}}); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())
	f.Add(seed.Bytes()[:seed.Len()/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, st, err := decodeStart(bytes.NewReader(data))
		if err != nil {
			return
		}
		_, again, _ := decodeStart(bytes.NewReader(data))
		var c comparison
		if c.folders("", st.tree, again.tree); len(c.files) > 0 {
			t.Errorf("a state differs from itself: %+v", c.files)
		}
	})
}
