package changes

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// project is a scratch folder with a service of its own.
type project struct {
	testing.TB
	*Service
	dir, home string
}

// newProject takes files as pairs of path and text.
func newProject(t testing.TB, opts Options, files ...string) *project {
	p := &project{TB: t, dir: realPath(t.TempDir()), home: filepath.Join(t.TempDir(), "snapshots")}
	p.restart(opts)
	p.write(files...)
	return p
}

func (p *project) restart(opts Options) {
	if p.Service != nil {
		p.must(p.Close())
	}
	s := NewService(p.home, opts)
	p.Service = s
	p.Cleanup(func() { p.must(s.Close()) })
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(files ...string) {
	p.Helper()
	for file := range slices.Chunk(files, 2) {
		p.must(os.MkdirAll(filepath.Dir(p.path(file[0])), 0o755))
		p.must(os.WriteFile(p.path(file[0]), []byte(file[1]), 0o644))
	}
}

func (p *project) remove(name string) { p.must(os.RemoveAll(p.path(name))) }

// begin opens a Watch in which a shell command is running.
func (p *project) begin(extra ...string) *Watch {
	p.Helper()
	w, err := p.Begin(p.Context(), p.dir, extra...)
	p.must(err)
	w.Start(p.Context(), Call{ID: "shell", Anywhere: true})
	return w
}

// receipt returns the receipt as it comes back from a turn's record.
func (p *project) receipt(w *Watch) (stored Receipt) {
	p.Helper()
	r, err := w.Receipt(p.Context())
	p.must(err)
	data, err := json.Marshal(r)
	p.must(errors.Join(err, json.Unmarshal(data, &stored)))
	return stored
}

func (p *project) turn(work func()) Receipt {
	p.Helper()
	w := p.begin()
	defer w.Discard()
	work()
	return p.receipt(w)
}

func (p *project) undo(r Receipt, names ...string) Report {
	p.Helper()
	report, err := p.Undo(r, names...)
	p.must(err)
	return report
}

// settle waits until the scans trust every stamp, as they do in a vault at rest.
func (p *project) settle() {
	time.Sleep(2 * fineTick)
	p.begin().Discard()
	p.tasks.Wait()
}

func (p *project) wantFiles(r Receipt, want ...string) {
	p.Helper()
	var got []string
	for _, c := range r.Files {
		line := string(c.Kind) + " " + c.Path
		if c.NotUndoable {
			line += " not undoable"
		}
		if c.Overlapped {
			line += " overlapped"
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("receipt (-want +got):\n%s", diff)
	}
}

func (p *project) wantReport(r Report, want ...string) {
	p.Helper()
	var got []string
	for _, f := range r.Files {
		got = append(got, string(f.Outcome)+" "+f.Path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("report (-want +got):\n%s\n%+v", diff, r)
	}
}

func (p *project) wantText(files ...string) {
	p.Helper()
	for file := range slices.Chunk(files, 2) {
		if got, err := os.ReadFile(p.path(file[0])); err != nil || string(got) != file[1] {
			p.Errorf("%s holds %q (%v), want %q", file[0], got, err, file[1])
		}
	}
}

// contents describes every file, symlink and folder, without the code under test.
func contents(dir string) (map[string]string, error) {
	all := map[string]string{}
	return all, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		text := ""
		if info.Mode()&fs.ModeSymlink != 0 {
			text, err = os.Readlink(path)
		} else if !d.IsDir() {
			var data []byte
			data, err = os.ReadFile(path) //nolint:gosec // nothing else writes to the scratch folder
			text = string(data)
		}
		all[path] = info.Mode().String() + " " + text
		return err
	})
}
