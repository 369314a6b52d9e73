package presets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/agent/agenttest"
	"wegate/internal/config"
	"wegate/internal/testkit/portable"
)

func TestMain(m *testing.M) {
	agenttest.ServeACPIfAsked()
	goleak.VerifyTestMain(m)
}

// tree is files by their path from the user's home. $HOME in a text stands for that.
type tree map[string]string

// desk is a user's home, with the project in repo/p.
type desk struct {
	testing.TB
	home string
}

func newDesk(t testing.TB, files tree) desk {
	d := desk{t, realPath(t.TempDir())}
	d.write(tree{"repo/.git": "", "repo/p/note.md": ""})
	d.write(files)
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.home, name) }

func (d desk) expand(text string) string {
	return strings.ReplaceAll(text, "$HOME", filepath.ToSlash(d.home))
}

func (d desk) write(files tree) {
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
			d.Fatal(err)
		}
		if err := os.WriteFile(d.path(name), []byte(d.expand(text)), 0o700); err != nil {
			d.Fatal(err)
		}
	}
}

// entry looks up an agent, given the tables of the config and more of the environment.
func (d desk) entry(name, tables string, env ...string) *Entry {
	d.write(tree{".wegate/config.toml": "[projects.p]\ndir = '$HOME/repo/p'\n" + tables})
	vars := portable.Env(d.home, d.path("bin"))
	for _, entry := range env {
		vars = append(vars, d.expand(entry))
	}
	cfg, err := config.Load(d.path(".wegate"), config.Env{UserHome: d.home, Vars: vars})
	if err != nil {
		d.Fatal(err)
	}
	return Lookup(cfg, name, d.path("repo/p"))
}

// short returns a path from the home, if something is there.
func (d desk) short(path string) (string, bool) {
	name, ok := strings.CutPrefix(path, d.home+string(filepath.Separator))
	return filepath.ToSlash(name), ok && exists(path)
}

// holding makes files that each hold their own name.
func holding(names string) tree {
	files := tree{}
	for name := range strings.FieldsSeq(names) {
		files[name] = name
	}
	return files
}
