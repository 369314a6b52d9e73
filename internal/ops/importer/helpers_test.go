package importer

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
)

// machine is a user's home folder. In what is written there, $DIR stands for it.
type machine struct {
	t    *testing.T
	dir  string
	vars []string
}

type files = map[string]string

func newMachine(t *testing.T, sets ...files) *machine {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{t: t, dir: dir}
	for _, set := range sets {
		m.write(set)
	}
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, filepath.FromSlash(name)) }

func (m *machine) write(set files) {
	for name, text := range set {
		m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
		m.must(os.WriteFile(m.path(name), []byte(strings.ReplaceAll(text, "$DIR", filepath.ToSlash(m.dir))), 0o600))
	}
}

func (m *machine) read(name string) string {
	data, _ := os.ReadFile(m.path(name))
	return string(data)
}

func (m *machine) options() daemon.Options {
	return daemon.Options{Home: home.Dir(m.path(".wegate")), Env: config.Env{UserHome: m.dir, Vars: m.vars}, Log: io.Discard}
}

func (m *machine) plan() *Plan {
	m.t.Helper()
	setup, err := source.Hermes(m.options().Env, m.path(".hermes"), "")
	m.must(err)
	plan, err := Prepare(m.options(), setup)
	m.must(err)
	return plan
}

// run imports, and checks what holds for every import: planning changes
// nothing, the source stays as it is, and a second run has nothing to do.
func (m *machine) run() (*Plan, *config.Config) {
	m.t.Helper()
	before, old := m.snapshot("."), m.snapshot(".hermes")
	plan := m.plan()
	m.unchanged("planning", ".", before)
	m.must(plan.Apply(m.t.Context()))
	m.unchanged("the import", ".hermes", old)
	if plan.Count(Failed) > 0 {
		m.t.Fatalf("parts failed:\n%s", lines(plan))
	}
	after, again := m.snapshot("."), m.plan()
	m.must(again.Apply(m.t.Context()))
	m.unchanged("the second import", ".", after)
	if again.Count(Add) > 0 {
		m.t.Errorf("the second import adds:\n%s", lines(again))
	}
	cfg, err := config.Load(m.path(".wegate"), m.options().Env)
	m.must(err)
	return plan, cfg
}

func (m *machine) snapshot(dir string) files {
	all := files{}
	m.must(filepath.WalkDir(m.path(dir), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) //nolint:gosec // the test's own folder
		all[path] = string(data)
		return err
	}))
	return all
}

func (m *machine) unchanged(by, dir string, before files) {
	m.t.Helper()
	if diff := cmp.Diff(before, m.snapshot(dir)); diff != "" {
		m.t.Errorf("%s changed %s:\n%.2000s", by, dir, diff)
	}
}

func (m *machine) store(use func(*store.Store)) {
	m.must(m.options().Home.Create())
	st, err := store.Open(m.options().Home.Store())
	m.must(err)
	use(st)
	m.must(st.Close())
}

func lines(plan *Plan) string {
	var b strings.Builder
	for _, item := range plan.Items {
		b.WriteString(strings.Join([]string{string(item.Action), item.Part, item.Name + ":", item.Detail}, " ") + "\n")
	}
	return b.String()
}

func says(t *testing.T, plan *Plan, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(lines(plan), want) {
			t.Errorf("the plan lacks %q:\n%s", want, lines(plan))
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
