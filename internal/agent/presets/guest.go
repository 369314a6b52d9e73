package presets

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/context/briefing"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
)

// guestHome is a folder in which a program keeps a history apart from the
// owner's. The program can write there, so wegate does so only through an os.Root.
type guestHome struct {
	dir string
	layout
}

// ForGuests returns the entry of a program that has its history and settings in
// dir, and still uses the owner's login. It changes nothing on disk. It returns e
// for a program without a preset, and on Windows, where links need a privilege.
func (e *Entry) ForGuests(dir string) *Entry {
	if layouts[e.Preset] == nil || runtime.GOOS == "windows" {
		return e
	}
	l := e.layout()
	guest := e.WithEnv(l.env...)
	guest.guest = &guestHome{dir, l}
	guest.stamp += dir + l.loginStamp()
	return guest
}

// WithEnv returns the entry of a program that also has these variables.
func (e *Entry) WithEnv(env ...string) *Entry {
	changed := *e
	changed.launch.Env = slices.Concat(e.launch.Env, env)
	changed.stamp += strings.Join(env, "\x00")
	return &changed
}

// Confined returns the entry of a program that runs under a policy.
func (e *Entry) Confined(policy *sandbox.Policy) *Entry {
	confined := *e
	confined.launch.Sandbox = policy
	confined.stamp += fmt.Sprint(policy.Rules())
	return &confined
}

// Writes returns the paths that the program changes as it runs.
func (e *Entry) Writes() []string {
	if e.guest == nil {
		l := e.layout()
		return slices.Concat(l.own, l.keychain)
	}
	return slices.Concat([]string{e.guest.dir}, e.guest.keychain, slices.Sorted(maps.Values(e.guest.logins)))
}

// reads returns the owner's files that the home links to.
func (g *guestHome) reads() []string {
	return slices.Concat(slices.Sorted(maps.Values(g.shared)), slices.Sorted(maps.Values(g.skills)))
}

// withoutPersonal leaves out the owner's own rules and memory. The settings stay,
// so that a change to them restarts the program with a new copy.
func (g *guestHome) withoutPersonal(n briefing.Native) briefing.Native {
	personal := func(path string) bool {
		return filepath.Ext(path) == ".md" && !slices.Contains(g.reads(), path) &&
			slices.ContainsFunc(g.own, func(own string) bool { return safefs.Within(own, path) })
	}
	n.Files = slices.DeleteFunc(n.Files, func(f briefing.NativeFile) bool { return personal(f.Path) })
	n.Other = slices.DeleteFunc(n.Other, personal)
	return n
}

// locationEnv returns the variables that point the program at the home.
func (g *guestHome) locationEnv() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(g.variables)) {
		env = append(env, name+"="+filepath.Join(g.dir, g.variables[name]))
	}
	return env
}

// inGuestHome returns the entry as the running program sees things. Until then it
// looks at the owner's files, so that a guest's home need not exist.
func (e *Entry) inGuestHome() *Entry {
	if e.guest == nil {
		return e
	}
	return e.WithEnv(e.guest.locationEnv()...)
}

func (g *guestHome) open() (*os.Root, error) {
	if err := os.MkdirAll(g.dir, 0o700); err != nil {
		return nil, err
	}
	return os.OpenRoot(g.dir)
}

func (g *guestHome) fill() error {
	root, err := g.open()
	if err != nil {
		return err
	}
	defer root.Close()
	for name, text := range g.settings {
		if err := makeRoom(root, name); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(text), 0o600); err != nil {
			return err
		}
	}
	for name, target := range g.links() {
		if err := link(root, name, target); err != nil {
			return err
		}
	}
	return nil
}

// links has one for each skill, since programs add their own to the folder.
func (g *guestHome) links() map[string]string {
	links := map[string]string{}
	maps.Copy(links, g.shared)
	for name, folder := range g.skills {
		entries, _ := os.ReadDir(folder) // most owners have none
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				links[filepath.Join(name, entry.Name())] = filepath.Join(folder, entry.Name())
			}
		}
	}
	return links
}

// link makes name a symlink to target, if that exists.
func link(root *os.Root, name, target string) error {
	if err := makeRoom(root, name); err != nil || !exists(target) {
		return err
	}
	return root.Symlink(target, name)
}

// makeRoom makes the folder for name, and removes what has that name.
func makeRoom(root *os.Root, name string) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return root.RemoveAll(name)
}

// SavedResults returns where a guest's program saves long results of tools, for
// the model to read.
func (e *Entry) SavedResults() []string {
	if e.guest == nil || e.guest.results == "" {
		return nil
	}
	return []string{filepath.Join(e.guest.dir, e.guest.results)}
}

// ReadsUnasked reports whether the program has tools that read any file without
// asking, the login that it runs with included.
func (e *Entry) ReadsUnasked() bool { return e.layout().readsUnasked }
