package briefing

import (
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

var errPrivate = i18n.AdviseApart(sayPrivate.With(), sayPrivateRemedy.With())

// guard keeps a project's links and imports away from wegate's home. Staying
// inside the root is not enough, since a root such as ~ holds the home.
type guard struct {
	root     string // the git root or the project, as configured
	home     string // this and the rest have no symlinks
	realRoot string
	dir      string
}

func newGuard(home, root, dir string) guard {
	g := guard{root: root, realRoot: resolved(root), dir: resolved(dir)}
	if home != "" {
		g.home = resolved(home)
	}
	return g
}

func resolved(path string) string {
	if target, err := safefs.Real(path); err == nil {
		return target
	}
	return path
}

func (g guard) projectIsHome() bool { return g.dir == g.home }

// spell writes a resolved path from the root as configured, if it lies there.
func (g guard) spell(target string) string {
	if rel, err := filepath.Rel(g.realRoot, target); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(g.root, rel)
	}
	return target
}

// allow refuses all of the home but its skills, and a project that lives in it.
func (g guard) allow(path string) error {
	if g.home == "" {
		return nil
	}
	target := resolved(path)
	if g.isSecret(target) {
		return errPrivate
	}
	switch {
	case safefs.Within(filepath.Join(g.home, "skills"), target):
	case safefs.Within(g.dir, target) && !safefs.Holds(g.dir, g.home):
	case safefs.Holds(g.home, target):
		return errPrivate
	}
	return nil
}

// isSecret also knows the files that the home only links to.
func (g guard) isSecret(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, name := range []string{".env", "config.toml"} {
		if secret, err := os.Stat(filepath.Join(g.home, name)); err == nil && os.SameFile(info, secret) {
			return true
		}
	}
	return false
}

// allowSkill lets a skill come from anywhere else, as long as it is Markdown.
func (g guard) allowSkill(path string) error {
	if !isLink(path) {
		// The home has no SKILL.md of its own, and this spares most skills a dozen stats.
		return nil
	}
	if err := g.allow(path); err != nil {
		return err
	}
	if target := resolved(path); !strings.EqualFold(filepath.Ext(target), ".md") {
		return i18n.AdviseApart(sayNotMarkdown.With(), sayNotMarkdownRemedy.With())
	}
	return nil
}
