package inbox

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/util/safefs"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a watcher whose clock the test moves.
type fixture struct {
	*Watcher
	t     *testing.T
	dir   string
	now   time.Time
	taken []File
}

func newFixture(t *testing.T, pattern string) *fixture {
	project := t.TempDir()
	f := &fixture{t: t, dir: filepath.Join(project, "inbox"), now: time.Now()}
	f.Watcher = New(Options{
		Check: safefs.CheckFolder,
		Boxes: func() []Box { return []Box{{Project: project, Pattern: filepath.Join("inbox", pattern)}} },
		Taken: func(path string) (taken bool, _ error) {
			for _, file := range f.taken {
				taken = taken || file.Path == path
			}
			return taken, nil
		},
		Take: func(_ Box, file File) error {
			f.taken = append(f.taken, file)
			return nil
		},
		Log: slog.New(slog.DiscardHandler),
	})
	t.Cleanup(f.unwatch)
	if next := f.look(f.now); !next.IsZero() {
		t.Error("an empty inbox wants another look")
	}
	return f
}

func (f *fixture) write(name, text string) {
	f.t.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// after looks at the inbox a while later, and checks the texts taken so far.
func (f *fixture) after(d time.Duration, want string) {
	f.t.Helper()
	f.now = f.now.Add(d)
	f.look(f.now)
	var texts []string
	for _, file := range f.taken {
		texts = append(texts, file.Text)
	}
	if got := strings.Join(texts, " "); got != want {
		f.t.Fatalf("took %q, want %q", got, want)
	}
}

func (f *fixture) holds(want string) {
	f.t.Helper()
	var names []string
	_ = fs.WalkDir(os.DirFS(f.dir), ".", func(path string, d fs.DirEntry, _ error) error {
		if !d.IsDir() {
			names = append(names, path)
		}
		return nil
	})
	if got := strings.Join(names, " "); got != want {
		f.t.Fatalf("the inbox holds %q, want %q", got, want)
	}
}

func TestAFileIsTakenOnceItIsComplete(t *testing.T) {
	f := newFixture(t, "*.json")
	f.write("a.json", `{"id":`)
	f.after(0, "")
	f.after(patience-1, "")
	f.write("a.json", `{"id":1}`)
	f.after(1, "")
	f.after(quiet, `{"id":1}`)
	f.write("never.json", `[`)
	f.after(0, `{"id":1}`)
	f.after(patience, `{"id":1} [`)
	if next := f.look(f.now); !next.IsZero() {
		t.Error("files that are taken want another look")
	}
}

func TestJSONThatStopsInsideACharacterIsWaitedFor(t *testing.T) {
	const whole = `{"title":"测试完成"}`
	for n := range len(whole) {
		f := newFixture(t, "*.json")
		f.write("a.json", whole[:n])
		f.after(0, "")
		if f.after(quiet, ""); len(f.taken) > 0 {
			t.Errorf("took %q", whole[:n])
		}
		f.unwatch()
	}
}

func TestMarkedAndTemporaryFilesAreNotRun(t *testing.T) {
	f := newFixture(t, "*")
	for _, name := range []string{"a.json", "a.json.done", "b.json", "b.csv", "b.done", "c.done", ".d.json", "e.json.part"} {
		f.write(name, "1")
	}
	f.after(0, "")
	f.after(quiet, "")
	f.holds(".d.json c.done done/a.json done/a.json.done done/b.csv done/b.done done/b.json e.json.part")
}

func TestPutAwayReplacesNothingAndLeavesANewFile(t *testing.T) {
	f := newFixture(t, "*")
	putAway := func(text, then, folder string) {
		f.write("a.txt", text)
		file, err := Read(filepath.Join(f.dir, "a.txt"))
		if f.write("a.txt", then); err == nil {
			_, err = PutAway(file.Path, file.Digest, folder)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	putAway("1", "1", Done)
	putAway("2", "2", Done)
	putAway("3", "3", Failed)
	putAway("4", "5", Done)
	f.holds("a.txt done/a 1.txt done/a.txt failed/a.txt")
}

func TestOnlyTextBecomesAPayload(t *testing.T) {
	f := newFixture(t, "*")
	for text, opaque := range map[string]bool{"\xd6\xd0\xce\xc4": false, "\x89PNG\x00\x00\x00\x01": true, strings.Repeat("x", MaxText+1): true} {
		f.write("a", text)
		if file, err := Read(filepath.Join(f.dir, "a")); err != nil || file.Opaque != opaque || !opaque && file.Text != "中文" {
			t.Errorf("%.10q: got %.10q, %v, %v", text, file.Text, file.Opaque, err)
		}
	}
}
