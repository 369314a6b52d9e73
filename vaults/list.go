package vaults

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

// System is the machine on which to look for vaults.
type System struct {
	Home   string              // the user's home folder
	Getenv func(string) string // nil means an empty environment
	OS     string              // as in runtime.GOOS, which is the default
	Root   string              // where WSL's /mnt and /proc are; "/" by default
}

// Entry is a vault in Obsidian's own list.
type Entry struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	Path string `json:"path"` // absolute
}

// List returns the vaults that Obsidian knows and whose folders exist, by name.
// On Linux it includes those of Flatpak and Snap, and under WSL those of Windows.
func List(sys System) (entries []Entry, warnings []string) {
	entries, missing, unreadable := sys.list()
	for _, err := range unreadable {
		warnings = append(warnings, err.Error())
	}
	for _, e := range missing {
		warnings = append(warnings, e.missing().Error())
	}
	return entries, warnings
}

// ErrMissing means that Obsidian lists a vault whose folder is not there, as
// when its disk is not mounted.
var ErrMissing = i18n.Errorf(sayFolderMissing)

// Find returns the one vault with this name or id. Letter case matters only if
// it tells two vaults apart. With ErrMissing it still returns the entry.
func Find(sys System, name string) (Entry, error) {
	entries, missing, unreadable := sys.list()
	name = nfc(strings.TrimSpace(name))
	for _, differs := range []func(Entry) bool{
		func(e Entry) bool { return e.Name != name && e.ID != name },
		func(e Entry) bool { return !strings.EqualFold(e.Name, name) },
	} {
		found := slices.DeleteFunc(slices.Clone(entries), differs)
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return Entry{}, i18n.Errorf(saySeveralVaults,
				len(found), name, joinBy(found, func(e Entry) string { return e.Path }))
		}
		if gone := slices.DeleteFunc(slices.Clone(missing), differs); len(gone) > 0 {
			return gone[0], gone[0].missing()
		}
	}
	known := sayListsNone.With()
	if len(entries) > 0 {
		known = sayKnows.With(joinBy(entries, func(e Entry) string { return e.Name }))
	}
	for _, err := range unreadable {
		known = sayAndAlso.With(known, err)
	}
	return Entry{}, i18n.Errorf(sayNoSuchVault, name, known)
}

func (e Entry) missing() error {
	return i18n.Errorf(sayListedAt, e.Name, e.Path, ErrMissing)
}

func joinBy(entries []Entry, part func(Entry) string) string {
	parts := make([]string, len(entries))
	for i, e := range entries {
		parts[i] = part(e)
	}
	return strings.Join(parts, ", ")
}

func (sys System) list() (entries, missing []Entry, unreadable []error) {
	seen := map[string]bool{} // several installations may list one folder
	for _, file := range sys.registries() {
		var registry struct {
			Vaults map[string]struct {
				Path string `json:"path"`
			} `json:"vaults"`
		}
		if err := readJSON(file, &registry); err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = append(unreadable, i18n.Errorf(sayBadList, file, err))
		}
		for _, id := range slices.Sorted(maps.Keys(registry.Vaults)) {
			if registry.Vaults[id].Path == "" {
				continue
			}
			dir := sys.localPath(registry.Vaults[id].Path)
			e := Entry{Name: nfc(filepath.Base(dir)), ID: id, Path: dir}
			resolved, err := filepath.EvalSymlinks(dir)
			if err != nil || !filepath.IsAbs(dir) || !isDir(dir) {
				missing = append(missing, e)
			} else if !seen[resolved] {
				seen[resolved] = true
				entries = append(entries, e)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, missing, unreadable
}

// registries returns every place where Obsidian may keep its list.
func (sys System) registries() (files []string) {
	add := func(elem ...string) {
		if dir := filepath.Join(elem...); filepath.IsAbs(dir) {
			files = append(files, filepath.Join(dir, "obsidian", "obsidian.json"))
		}
	}
	switch cmp.Or(sys.OS, runtime.GOOS) {
	case "darwin":
		add(sys.Home, "Library", "Application Support")
	case "windows":
		add(cmp.Or(sys.getenv("APPDATA"), filepath.Join(sys.Home, "AppData", "Roaming")))
	default:
		add(sys.getenv("XDG_CONFIG_HOME"))
		add(sys.Home, ".config")
		add(sys.Home, ".var", "app", "md.obsidian.Obsidian", "config")
		add(sys.snapHome(), ".config")
		if sys.isWSL() {
			users := sys.path("mnt", "c", "Users")
			for _, user := range slices.Sorted(slices.Values(namesIn(users, maxRootNames))) {
				// Other users' folders are there too, and closed.
				if roaming := filepath.Join(users, user, "AppData", "Roaming"); isDir(roaming) {
					add(roaming)
				}
			}
		}
	}
	return slices.Compact(files)
}

// snapHome returns the folder of the current revision, or else of the newest.
func (sys System) snapHome() string {
	dir := filepath.Join(sys.Home, "snap", "obsidian")
	newest := ""
	for _, name := range namesIn(dir, maxRootNames) {
		if !isDir(filepath.Join(dir, name, ".config")) {
			continue
		}
		if name == "current" {
			return filepath.Join(dir, name)
		}
		if cmp.Or(len(name)-len(newest), strings.Compare(name, newest)) > 0 {
			newest = name
		}
	}
	return filepath.Join(dir, newest)
}

// isWSL does not rely on the environment alone, which a service lacks.
func (sys System) isWSL() bool {
	if sys.getenv("WSL_DISTRO_NAME") != "" {
		return true
	}
	release, _ := os.ReadFile(sys.path("proc", "sys", "kernel", "osrelease"))
	return strings.Contains(strings.ToLower(string(release)), "microsoft")
}

// localPath turns a path that Obsidian wrote on Windows into WSL's.
func (sys System) localPath(path string) string {
	if cmp.Or(sys.OS, runtime.GOOS) != "linux" {
		return filepath.Clean(path)
	}
	slashed := strings.ReplaceAll(path, `\`, "/")
	if len(path) > 2 && slashed[1:3] == ":/" {
		return sys.path("mnt", strings.ToLower(path[:1]), slashed[3:])
	}
	if parts := strings.SplitN(slashed, "/", 5); len(parts) == 5 && parts[0]+parts[1] == "" {
		host, distro := strings.ToLower(parts[2]), parts[3]
		if (host == "wsl$" || host == "wsl.localhost") && strings.EqualFold(distro, cmp.Or(sys.getenv("WSL_DISTRO_NAME"), distro)) {
			return sys.path(parts[4])
		}
	}
	return filepath.Clean(path)
}

func (sys System) path(elem ...string) string {
	return filepath.Join(cmp.Or(sys.Root, "/"), filepath.Join(elem...))
}

func (sys System) getenv(name string) string {
	if sys.Getenv == nil {
		return ""
	}
	return sys.Getenv(name)
}
