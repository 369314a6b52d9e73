package presets

import (
	"os"
	"path/filepath"
	"strings"
)

// layout is where a program keeps the owner's things, and what a guest's home
// gets of them. The keys of its maps are paths inside a guest's home.
type layout struct {
	own       []string // its history, memory, settings and login
	installed []string // where its own installer puts it

	variables map[string]string // those that move it, each to a path in the guest's home
	env       []string          // more for a guest
	settings  map[string]string // the text of the owner's settings, without allow rules, hooks and servers
	shared    map[string]string // the owner's files that a guest's agent reads
	skills    map[string]string // the owner's folders of skills
	logins    map[string]string // the owner's files that the program rewrites
	keychain  []string          // where else it keeps a login
	// followsLinks says that it saves a login by renaming a new file onto a
	// symlink's target, which the sandbox cannot allow.
	followsLinks bool
	results      string // where it saves long results of tools
	readsUnasked bool
}

// layouts are keyed by the names in package programs.
var layouts = map[string]func(*Entry) layout{
	"claude":   claudeLayout,
	"codex":    codexLayout,
	"qwen":     qwenLayout,
	"gemini":   geminiLayout,
	"opencode": opencodeLayout,
	"hermes":   hermesLayout,
}

// layout is empty for a program without a preset.
func (e *Entry) layout() layout {
	if of := layouts[e.Preset]; of != nil {
		return of(e)
	}
	return layout{}
}

// sameNames maps each name in the folder guest to that name in the folder owner.
func sameNames(guest, owner string, names ...string) map[string]string {
	paths := map[string]string{}
	for _, name := range names {
		paths[filepath.Join(guest, name)] = filepath.Join(owner, name)
	}
	return paths
}

// text returns one of the agent's files, or "".
func (e *Entry) text(path string) string {
	return load(e, path, func(text string) string { return text })
}

func (e *Entry) jsonSettings(path string) members { return load(e, path, fromJSON[members]) }

// OwnPaths returns where the program keeps the owner's history, memory, settings
// and login. They need not exist.
func (e *Entry) OwnPaths() []string { return e.ownPaths() }

// CreateOwnFolders makes those of OwnPaths that are folders, which a confined
// program could not do itself.
func (e *Entry) CreateOwnFolders() error {
	for _, path := range e.OwnPaths() {
		if strings.Contains(filepath.Base(path), ".json") {
			continue
		}
		if err := os.MkdirAll(path, 0o700); err != nil {
			return err
		}
	}
	return nil
}
