package changes

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// seed makes a property test repeatable, unless the command line has chosen.
func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "5"); err != nil {
			t.Fatal(err)
		}
	}
}

// sharedVault is a folder in which a user and turns take turns. Every line is
// unique, and begins with who wrote it.
type sharedVault struct {
	*project
	t     *rapid.T
	lines int
}

var sharedNames = []string{"a.md", "b.md", "daily/c.md", "daily/d.md"}

func (v *sharedVault) name() string { return rapid.SampledFrom(sharedNames).Draw(v.t, "name") }

// act does one thing as author, to name and at most one other file.
func (v *sharedVault) act(author, name, other string) {
	data, _ := os.ReadFile(v.path(name)) // a missing file is empty
	lines := slices.Collect(strings.Lines(string(data)))
	at := rapid.IntRange(0, len(lines)).Draw(v.t, "line")
	v.lines++
	line := fmt.Sprintf("%s %d\n", author, v.lines)
	switch rapid.SampledFrom([]string{"insert", "insert", "insert", "replace", "rename", "delete"}).Draw(v.t, author) {
	case "insert":
		v.write(name, strings.Join(slices.Insert(lines, at, line), ""))
	case "replace":
		v.write(name, strings.Join(slices.Replace(lines, at, min(at+1, len(lines)), line), ""))
	case "rename":
		_ = os.Rename(v.path(name), v.path(other)) // there may be nothing to rename
	case "delete":
		v.remove(name)
	}
}

func (v *sharedVault) userActs() {
	for range rapid.IntRange(0, 2).Draw(v.t, "the user's acts") {
		v.act("user", v.name(), v.name())
	}
}

// sharedTurn runs calls of both kinds, with the user at work around them.
func (v *sharedVault) sharedTurn() Receipt {
	w := v.watch()
	defer w.Discard()
	for range rapid.IntRange(1, 3).Draw(v.t, "calls") {
		v.userActs()
		name, other := v.name(), v.name()
		call := Call{Anywhere: true}
		if rapid.Bool().Draw(v.t, "named") {
			call = Call{Paths: []string{name, other}}
		}
		v.call(w, call, func() {
			v.act("turn", name, other)
			if aside := v.name(); !call.Anywhere && !slices.Contains(call.Paths, aside) {
				v.act("user", aside, aside)
			}
		})
	}
	v.userActs()
	return v.receipt(w)
}

// present returns every line in the folder.
func (v *sharedVault) present() map[string]bool {
	files, err := contents(v.dir)
	v.must(err)
	lines := map[string]bool{}
	for _, described := range files {
		_, text, _ := strings.Cut(described, " ")
		for line := range strings.Lines(text) {
			lines[line] = true
		}
	}
	return lines
}

func (v *sharedVault) wantPresent(lines map[string]bool, after string) {
	now := v.present()
	for line := range lines {
		if !now[line] {
			v.t.Fatalf("%q is lost after %s", line, after)
		}
	}
}

func TestUsersWorkSurvivesUndoMoveAndRedo(t *testing.T) {
	seed(t)
	rapid.Check(t, func(rt *rapid.T) {
		v := &sharedVault{project: newProject(t, Options{}, ".obsidian/app.json", "", ".gitignore", "daily/\n"), t: rt}
		defer v.Close()
		v.userActs()
		type revert struct {
			turn    Receipt
			done    Receipt
			removed map[string]bool
		}
		turns := []Receipt{v.sharedTurn(), v.sharedTurn()}
		var reverts []revert
		for range rapid.IntRange(1, 6).Draw(rt, "commands") {
			v.userActs()
			before := v.present()
			command := rapid.SampledFrom([]string{"undo", "move", "redo"}).Draw(rt, "command")
			switch {
			case command == "redo" && len(reverts) > 0:
				last := reverts[len(reverts)-1]
				_, err := v.Reverse(last.done)
				v.must(err)
				v.wantPresent(last.removed, "its undo was reversed")
				// A redo takes away again what the turn had replaced, and nothing else.
				for _, c := range last.done.Files {
					text, _ := v.text(c.after())
					maps.DeleteFunc(before, func(line string, _ bool) bool { return strings.Contains(text, line) })
				}
				v.wantPresent(before, command)
				reverts, turns = reverts[:len(reverts)-1], append(turns, last.turn)
			case command != "redo" && len(turns) > 0:
				last := turns[len(turns)-1]
				takeBack := func(r Receipt) (Report, error) { return v.Undo(r) }
				if command == "move" {
					takeBack = v.UndoBeforeMove
				}
				report, err := takeBack(last)
				v.must(err)
				removed, now := maps.Clone(before), v.present()
				maps.DeleteFunc(removed, func(line string, _ bool) bool { return now[line] })
				maps.DeleteFunc(before, func(line string, _ bool) bool { return !strings.HasPrefix(line, "user") })
				v.wantPresent(before, command)
				reverts, turns = append(reverts, revert{last, report.Done, removed}), turns[:len(turns)-1]
			}
		}
	})
}
