package permission

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsPowerName reports whether a file or folder of this name grants power, or has
// files that do, wherever it lies. It is quick enough for every name in a project.
func IsPowerName(name string) bool {
	return slices.ContainsFunc(topNames, func(known string) bool { return strings.EqualFold(known, name) })
}

// Places returns the paths in the project that grant power whatever their names:
// scripts, what hooks and settings link to, and wegate's config. They have
// slashes, and need not exist.
func (p PowerFiles) Places() (places []string) {
	paths := slices.Concat(p.scripts, p.linked)
	if p.home != "" {
		paths = append(paths, filepath.Join(p.home, "config.toml"), filepath.Join(p.home, ".env"))
	}
	for _, path := range paths {
		place, err := filepath.Rel(p.dir, path)
		if err != nil || !filepath.IsLocal(place) {
			continue
		}
		place = filepath.ToSlash(place)
		if !strings.Contains(place, "*") {
			places = append(places, place)
			continue
		}
		matches, _ := fs.Glob(os.DirFS(p.dir), place) // a malformed pattern has none
		places = append(places, matches...)
	}
	return places
}

// Reports says whether a receipt should report a file that was found below a
// power name or one of the Places. path is relative to the project, and leads
// through no symlink.
func (p PowerFiles) Reports(path string) bool {
	if filepath.Ext(path) == ".sample" || filepath.Base(path) == "data.json" { // Obsidian's plugins write that all day
		return false
	}
	return namesPower(components(path)) || p.isLinkedTo(p.absolute(path))
}
