package changes

import (
	"os"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent/permission"
	"wegate/internal/util/i18n"
)

// watchPower opens a Watch in a project that allows the scripts in tools.
func (p *project) watchPower(cutOff time.Time) *Watch {
	p.Helper()
	w, err := p.Begin(p.Context(), p.dir)
	p.must(err)
	p.Cleanup(w.Discard)
	w.WatchPower(Power{Key: "turn", CutOff: cutOff, Files: func() permission.PowerFiles {
		return permission.NewPowerFiles(p.dir, "", [][]string{{"python3", "tools/*.py"}})
	}})
	return w
}

func (p *project) wantPowerFiles(r Receipt, want ...string) {
	p.Helper()
	p.wantFiles(r, want...)
	for _, c := range r.Files {
		if c.GrantsPower == (c.Path == "note.md") {
			p.Errorf("%s grants power: %v", c.Path, c.GrantsPower)
		}
	}
}

func TestPowerFilesAtAnyDepth(t *testing.T) {
	p := newProject(t, Options{},
		".gitignore", ".claude/\nclones/\ntools/\n.env\n", "lib/.git/config", "a", "lib/.git/hooks/pre-push", "a",
		"lib/.git/hooks/post-merge", "untouched", "sub/.env", "KEY=1", "clones/app/.git/HEAD", "a", "staged/hooks/pre-commit", "a")
	w := p.watchPower(time.Time{})
	w.Start(p.Context(), Call{ID: "shell", Anywhere: true})
	p.write("note.md", "a", "opencode.json", "{}", "lib/.git/config", "more", "lib/.git/modules/x/hooks/pre-commit", "a",
		"sub/.claude/settings.json", "{}", "sub/.env", "KEY=22", "clones/app/src/.mcp.json", "{}", "tools/report.py", "a",
		"lib/.git/index", "a", "lib/.git/refs/heads/config", "a", "sub/.claude/skills/a/SKILL.md", "a", "node_modules/a/.env", "a")
	p.remove("lib/.git/hooks/pre-push")
	p.must(os.Rename(p.path("staged/hooks"), p.path("clones/app/.git/hooks")))
	p.write("staged/hooks/pre-commit", "a")
	p.wantPowerFiles(p.receipt(w),
		"created clones/app/.git/hooks/pre-commit not undoable", "created clones/app/src/.mcp.json not undoable",
		"changed lib/.git/config not undoable", "deleted lib/.git/hooks/pre-push not undoable",
		"created lib/.git/modules/x/hooks/pre-commit not undoable", "created note.md", "created opencode.json",
		"created sub/.claude/settings.json not undoable", "changed sub/.env not undoable", "created tools/report.py not undoable")
}

func TestAPowerFileThatIsWrittenBeforeItsCallIsReported(t *testing.T) {
	p := newProject(t, Options{}, "lib/.git/config", "a")
	w := p.watchPower(time.Time{})
	time.Sleep(fineTick) // the disk's clock lags
	p.write("lib/.git/config", "more")
	w.Start(p.Context(), Call{ID: "shell", Anywhere: true, Since: time.Now()})
	p.wantPowerFiles(p.receipt(w), "changed lib/.git/config not undoable")
}

func TestUndoSaysWhyItLeavesAHook(t *testing.T) {
	p := newProject(t, Options{}, ".git/config", "a")
	w := p.watchPower(time.Time{})
	w.Start(p.Context(), Call{ID: "shell", Anywhere: true})
	p.write(".git/hooks/pre-commit", "a")
	text := p.undo(p.receipt(w)).Text(i18n.English)
	if !strings.Contains(text, "in .git") || !strings.Contains(text, "by hand: .git/hooks/pre-commit") {
		t.Errorf("the report is %q", text)
	}
}

func TestPowerFilesAcrossACrash(t *testing.T) {
	p := newProject(t, Options{}, "lib/.git/hooks/pre-push", "a", "lib/.git/config", "untouched")
	began := time.Now()
	p.watchPower(time.Time{}).Start(p.Context(), Call{ID: "shell", Anywhere: true})
	p.write("lib/.git/hooks/pre-commit", "a", ".mcp.json", "{}")
	p.remove("lib/.git/hooks/pre-push")

	p.restart(Options{})
	w := p.watchPower(began)
	if !w.Writing() {
		t.Error("the resumed turn would take no receipt")
	}
	p.wantPowerFiles(p.receipt(w),
		"created .mcp.json not undoable", "created lib/.git/hooks/pre-commit not undoable", "deleted lib/.git/hooks/pre-push not undoable")
	w.Discard()
	if left, _ := os.ReadDir(p.watchDir()); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}

func TestATurnWithoutCallsDoesNotLookForPowerFiles(t *testing.T) {
	p := newProject(t, Options{}, ".git/config", "a")
	w, err := p.Begin(p.Context(), p.dir)
	p.must(err)
	defer w.Discard()
	w.WatchPower(Power{Key: "turn", Files: func() permission.PowerFiles {
		t.Error("the files were asked for")
		return permission.PowerFiles{}
	}})
	w.Reserve(p.Context())
	p.wantFiles(p.receipt(w))
}
