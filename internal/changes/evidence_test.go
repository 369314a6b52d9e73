package changes

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/util/i18n"
)

// watch opens a Watch in which no call has started.
func (p *project) watch(state ...string) *Watch {
	p.Helper()
	w, err := p.Begin(p.Context(), p.dir, state...)
	p.must(err)
	p.Cleanup(w.Discard)
	return w
}

func (p *project) call(w *Watch, c Call, work func()) {
	w.Start(p.Context(), c)
	work()
	w.End(p.Context(), c.ID, true)
}

// edit writes one file in a call that names it.
func (p *project) edit(w *Watch, name, text string) {
	p.call(w, Call{Paths: []string{p.path(name)}}, func() { p.write(name, text) })
}

func (p *project) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

func (p *project) wantMeanwhile(r Receipt, want ...string) {
	p.Helper()
	p.wantFiles(Receipt{Files: r.Meanwhile}, want...)
}

func TestOnlyWhatACallCanHaveWrittenIsTheTurns(t *testing.T) {
	p := newProject(t, Options{}, "old.md", "old")
	w := p.watch()
	p.write("before.md", "mine")
	p.call(w, Call{Paths: []string{"agent.md"}}, func() { p.write("agent.md", "agent", "during.md", "mine") })
	p.call(w, Call{Anywhere: true}, func() { p.write("shell/out.md", "shell") })
	p.remove("old.md")
	r := p.receipt(w)
	p.wantFiles(r, "created agent.md", "created shell/out.md")
	p.wantMeanwhile(r, "created before.md", "created during.md", "deleted old.md")

	p.wantReport(p.undo(r), "removed agent.md", "removed shell/out.md")
	p.wantText("before.md", "mine", "during.md", "mine")
	p.wantReport(p.undo(r, "during", "old"), "removed during.md", "restored old.md")
}

func TestNamedFolderCoversItsFiles(t *testing.T) {
	p := newProject(t, Options{}, "sub/a.md", "a")
	w := p.watch()
	p.call(w, Call{Paths: []string{"sub"}}, func() {
		p.remove("sub")
		p.write("mine.md", "mine")
	})
	p.wantFiles(p.receipt(w), "deleted sub/a.md")
}

func TestCallsThatAreReportedLate(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "one\n")
	w := p.watch()
	p.write("early.md", "mine")
	time.Sleep(2 * fineTick)
	since := time.Now().Add(-fineTick)
	p.write("shell.md", "shell")
	p.call(w, Call{Anywhere: true, Since: since}, func() {})
	p.write("a.md", "two\n")
	p.call(w, Call{Paths: []string{"a.md"}, Since: time.Now()}, func() {})
	p.wantFiles(p.receipt(w), "changed a.md", "created shell.md")
}

func TestAFileThatIsCaughtWhileItIsEmptiedComesBackWhole(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "one\n")
	w := p.watch()
	p.must(os.Truncate(p.path("a.md"), 0))
	// The disk sets the file's time only when the emptying is over.
	late := Call{Paths: []string{"a.md"}, Since: time.Now().Add(time.Minute)}
	p.call(w, late, func() { p.write("a.md", "two\n") })
	_, err := p.Undo(p.receipt(w))
	p.must(err)
	if text, _ := os.ReadFile(p.path("a.md")); string(text) != "one\n" {
		t.Errorf("after the undo it holds %q", text)
	}
}

func TestAppWritesAMomentAfterTheCommand(t *testing.T) {
	p := newProject(t, Options{})
	w := p.watch()
	p.call(w, Call{Anywhere: true, Lingers: true}, func() {})
	w.lingering[0].until = time.Now().Add(time.Minute) // however slow this machine is
	p.write("app.md", "app", "later.md", "mine")
	p.must(os.Chtimes(p.path("later.md"), time.Time{}, time.Now().Add(time.Hour)))
	p.wantFiles(p.receipt(w), "created app.md")
}

func TestCallThatNeverRanOwnsNothing(t *testing.T) {
	p := newProject(t, Options{})
	w := p.watch()
	w.Start(t.Context(), Call{ID: "asks", Anywhere: true})
	p.write("mine.md", "typed while the approval waited")
	p.receipt(w)
	w.Cancel(t.Context(), "asks")
	p.wantFiles(p.receipt(w))
}

func TestBothWriteOneFileDuringTheTurn(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "start\n", "b.md", "start\n")
	w := p.watch()
	p.write("a.md", "start\nmine 1\n")
	p.edit(w, "a.md", "start\nmine 1\nagent 1\n")
	p.write("a.md", "start\nmine 1\nagent 1\nmine 2\n")
	p.edit(w, "a.md", "agent 2\nstart\nmine 1\nagent 1\nmine 2\n")
	p.write("a.md", p.read("a.md")+"mine 3\n")

	p.edit(w, "b.md", "agent\n")
	p.write("b.md", "agent, corrected\n")
	p.edit(w, "b.md", "agent, corrected\nmore\n")

	r := p.receipt(w)
	p.wantFiles(r, "changed a.md", "changed b.md not undoable")
	want := "Restored, keeping other edits: a.md\nEdited since, so left alone: b.md"
	if got := p.undo(r).Text(i18n.English); got != want {
		t.Errorf("Text = %q, want %q", got, want)
	}
	p.wantText("a.md", "start\nmine 1\nmine 2\nmine 3\n", "b.md", "agent, corrected\nmore\n")
}

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	for name, c := range map[string]struct{ base, target, now, want string }{
		"more below":            {"a\n\nentry\n", "a\n", "a\n\nentry\n\nmine\n", "a\n\nmine\n"},
		"no final newline":      {"a\n\nentry\n", "a", "a\n\nentry\nmine", "a\nmine"},
		"only the top edited":   {"a\nentry", "a\n", "mine\na\nentry", "mine\na\n"},
		"CRLF":                  {"a\r\n\r\nentry\r\n", "a", "a\r\n\r\nentry\r\nmine\r\n", "a\r\nmine\r\n"},
		"the line above edited": {"a\nentry\n", "a\n", "A\nentry\n", "A\n"},
		"among the turn's":      {"one\ntwo\n", "", "one\nmine\ntwo\n", "mine\n"},
		"the same words again":  {"a\nmilk\n", "a\n", "a\nmilk\nmilk\n", "a\nmilk\n"},
		"taken out by hand":     {"a\nentry\nb\n", "a\nb\n", "a\nb\nmine\n", "a\nb\nmine\n"},
		"put back above":        {"a\n", "a\nentry\n", "a\nmine\n", "a\nentry\nmine\n"},
		"put back by hand":      {"a\n", "a\nentry\n", "a\nentry\nmine\n", "a\nentry\nmine\n"},
		"GBK":                   {"\xb1\xca\n\xbc\xc7\n", "\xb1\xca\n", "\xb1\xca\n\xbc\xc7\n\xd6\xd0\n", "\xb1\xca\n\xd6\xd0\n"},
		"the entry edited":      {"a\nentry\n", "a\n", "a\nentry!\n", conflict},
		"not text":              {"a\x00\nb\n", "a\x00\n", "a\x00\nb\nc\n", conflict},
		"JSON that holds":       {"[\n1,\n2\n]", "[\n2\n]", "[\n1,\n2\n,3\n]", "[\n2\n,3\n]"},
		"JSON that breaks":      {"[\n1\n]", "[\n]", "[\n1\n,2\n]", conflict},
	} {
		got, err := merge(c.base, c.target, c.now)
		if err != nil {
			got = conflict
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOwnWritesAndAttachments(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "daily/\nclips/\n", "photo.png", "photo")
	w := p.watch()
	ctx := WithWatch(t.Context(), w)
	w.Attached(ctx, p.path("photo.png"))
	if r := p.receipt(w); !r.Empty() || w.Writing() {
		t.Errorf("an attachment alone has the receipt %+v", r)
	}
	Template(ctx, p.path("daily/today.md"), "# Today\n- [ ] run\n")
	write := Writing(ctx, p.path("daily/today.md"))
	p.write("daily/today.md", "# Today\n- [ ] run\n\nentry\n![[photo.png]]\n", "clips/picture.png", "picture")
	write.Created(p.path("clips/picture.png"))
	write.Done()
	r := p.receipt(w)
	if got, want := r.Line(i18n.English), "📝 created clips/picture.png, daily/today.md"; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}

	edited := "# Today\n- [x] run\n\nentry\n![[photo.png]]\nmine\n"
	p.write("daily/today.md", edited)
	report := p.undo(r)
	p.wantReport(report, "removed clips/picture.png", "restored daily/today.md", "removed photo.png")
	p.wantText("daily/today.md", "# Today\n- [x] run\nmine\n")
	_, err := p.Reverse(report.Done)
	p.must(err)
	p.wantText("daily/today.md", edited, "photo.png", "photo")
}

func TestReversePutsAVersionBesideWhatIsInItsWay(t *testing.T) {
	p := newProject(t, Options{})
	done := p.undo(p.turn(func() { p.write("a.md", "agent") })).Done
	p.write("a.md", "mine")
	report, err := p.Reverse(done)
	p.must(err)
	p.wantReport(report, "beside a.md")
	p.wantText("a.md", "mine", "a (redo).md", "agent")
}

func TestVaultTracksIgnoredNotesAndAttachments(t *testing.T) {
	p := newProject(t, Options{}, ".gitignore", "daily/\n*.png\n*.log\n.trash/\n", "daily/old.md", "old")
	files := []string{"daily/old.md", "daily/a/new.md", "daily/token.json", "p.png", "run.log", ".trash/x.md"}
	writeAll := func(text string) Receipt {
		return p.turn(func() {
			for _, name := range files {
				p.write(name, text)
			}
		})
	}
	p.wantFiles(writeAll("no vault"))
	p.write(".obsidian/app.json", "{}")
	r := writeAll("vault")
	p.wantFiles(r, "changed daily/a/new.md", "changed daily/old.md", "changed p.png")
	p.undo(r)
	p.wantText("daily/old.md", "no vault", "daily/token.json", "vault")
}

// The released version stored neither who wrote a file nor what kind it was.
func TestReleasedReceiptIsUndoneButForItsDatabase(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "new", "crm.db", sqliteMagic+"new")
	change := func(path, before string) Change {
		var ids []string
		for _, text := range []string{before, p.read(path)} {
			id, err := p.keepText(text)
			p.must(err)
			ids = append(ids, id.String())
		}
		return Change{Path: path, Kind: Changed, Before: ids[0], After: ids[1], BeforeMode: 0o644, AfterMode: 0o644}
	}
	r := Receipt{Dir: p.dir, Files: []Change{change("a.md", "old"), change("crm.db", sqliteMagic+"old")}}
	p.wantReport(p.undo(r), "restored a.md", "database crm.db")
	p.wantText("a.md", "old", "crm.db", sqliteMagic+"new")
}

func TestEmptyMountPointIsMissing(t *testing.T) {
	vault := newProject(t, Options{}, ".obsidian/app.json", "{}", "a.md", "a")
	vault.must(vault.Check(vault.dir))
	r := vault.turn(func() { vault.remove("a.md") })
	vault.remove(".obsidian")
	vault.write(".DS_Store", "litter")
	vault.restart(Options{})
	if _, err := vault.Undo(r); err == nil || !strings.Contains(err.Error(), ErrEmptied.Error()) {
		t.Errorf("Undo in an empty mount point: %v", err)
	}
	vault.write("meant.md", "")
	vault.must(vault.Check(vault.dir))

	inbox := newProject(t, Options{}, "a.md", "a")
	inbox.must(inbox.Check(inbox.dir))
	inbox.remove("a.md")
	inbox.must(inbox.Check(inbox.dir)) // the same plain folder, emptied
	inbox.write("a.md", "a")
	inbox.must(inbox.Check(inbox.dir))
	inbox.must(os.Rename(inbox.dir, inbox.dir+".away"))
	inbox.must(os.Mkdir(inbox.dir, 0o755))
	if err := inbox.Check(inbox.dir); err == nil {
		t.Error("another, empty folder passes for the one that held files")
	}
}

// disk gives the snapshots a disk on which they can use so many bytes.
func (p *project) disk(size int64) {
	p.tasks.Wait()
	s := p.Service
	s.store.freeSpace = func(string) (int64, error) {
		_, used := s.listStore()
		return size - used, nil
	}
}

func TestSnapshotsLeaveRoomAndGiveItBack(t *testing.T) {
	p := newProject(t, Options{})
	for _, letter := range "abcd" {
		p.write(string(letter)+".png", strings.Repeat(string(letter), 600<<10))
	}
	used := func() int64 {
		p.tasks.Wait()
		_, total := p.listStore()
		return total
	}
	p.write("today.md", "old\n")
	p.disk(8 << 20)
	p.settle()
	if used() != 0 {
		t.Errorf("with 8 MB free, the snapshots take %d bytes", used())
	}
	w := p.watch()
	p.edit(w, "today.md", "old\nentry\n")
	p.wantReport(p.undo(p.receipt(w)), "restored today.md")
	w.Discard()

	p.disk(1 << 30)
	p.settle()
	if used() < 4*600<<10 {
		t.Errorf("with room again, the snapshots take only %d bytes", used())
	}
	p.disk(used())
	p.GiveRoom()
	if used() > keptWhenShort {
		t.Errorf("on a full disk, the snapshots keep %d bytes", used())
	}
}

func TestRollbackNeedsNoRoom(t *testing.T) {
	p := newProject(t, Options{}, "STATE.md", "good\n")
	w := p.watch("STATE.md", "new.md")
	p.must(w.Persist("run"))
	w.Release() // so that nothing runs beside the test
	p.disk(0)
	p.call(w, Call{Anywhere: true}, func() { p.write("STATE.md", "invented\n", "new.md", "invented\n") })
	_, report, err := w.Rollback(t.Context(), "STATE.md", "new.md")
	p.must(err)
	p.wantReport(report, "restored STATE.md", "removed new.md")
	p.wantText("STATE.md", "good\n")
}

func TestKilledRunLosesOnlyItsOwnPart(t *testing.T) {
	p := newProject(t, Options{}, "seen.md", "good\n", "unseen.md", "good\n")
	w := p.begin("seen.md", "unseen.md")
	p.must(w.Persist("run"))
	p.write("seen.md", "good\ninvented\n")
	for seen := false; !seen; time.Sleep(pulse) {
		j, _, err := w.readJournal()
		p.must(err)
		seen = slices.ContainsFunc(j.Steps, func(st stepRecord) bool { return st.Size == int64(len("good\ninvented\n")) })
	}
	p.restart(Options{})
	p.write("seen.md", "good\ninvented\nmine\n", "unseen.md", "good\ninvented\nmine\n")
	p.must(os.Chtimes(p.path("unseen.md"), time.Time{}, time.Now().Add(24*time.Hour)))

	w, err := p.Resume(t.Context(), "run")
	p.must(err)
	defer w.Discard()
	_, report, err := w.Rollback(t.Context(), "seen.md", "unseen.md")
	p.must(err)
	p.wantReport(report, "restored seen.md", "unsure unseen.md")
	p.wantText("seen.md", "good\nmine\n", "unseen.md", "good\ninvented\nmine\n")
}

func TestMovedTextStaysIfItCannotGoBack(t *testing.T) {
	p := newProject(t, Options{}, "inbox.md", "my idea\n")
	r := p.turn(func() {
		p.remove("inbox.md")
		p.write("ideas.md", "# Ideas\nmy idea\n", "index.md", "index\n")
	})
	p.write("inbox.md", "the next one\n")
	p.wantReport(p.undo(r), "holds_moved ideas.md", "edited_since inbox.md", "removed index.md")
}
