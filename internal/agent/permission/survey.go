package permission

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"wegate/internal/util/safefs"
)

// maxSurveyed bounds the entries that one survey looks at below each start.
const maxSurveyed = 500

// Survey is the state of the files that grant power at the top of a project, by
// their paths there. It has those that a receipt would leave out, such as Git's
// hooks and settings that Git ignores.
type Survey map[string]fs.FileInfo

// Survey looks at the files as they are now.
func (p PowerFiles) Survey() Survey {
	survey := Survey{}
	starts := slices.Concat(p.scripts, p.linked)
	for _, name := range slices.Concat(powerNames, agentFolders, surveyedNames) {
		starts = append(starts, filepath.Join(p.dir, name))
	}
	if p.home != "" {
		starts = append(starts, filepath.Join(p.home, "config.toml"), filepath.Join(p.home, ".env"))
	}
	for _, start := range starts {
		if safefs.Within(p.dir, start) {
			p.surveyBelow(start, survey)
		}
	}
	return survey
}

func (p PowerFiles) surveyBelow(start string, survey Survey) {
	seen := 0
	_ = filepath.WalkDir(start, func(path string, d fs.DirEntry, err error) error {
		seen++
		name, _ := filepath.Rel(p.dir, path)
		switch {
		case err != nil: // most of them do not exist
		case seen > maxSurveyed:
			return fs.SkipAll
		case d.IsDir() && (d.Name() == "node_modules" || !namesPower(components(name))):
			return fs.SkipDir
		case d.IsDir() || filepath.Ext(name) == ".sample" || d.Name() == "data.json": // Obsidian's plugins write that all day
		case path == start || namesPower(components(name)):
			if info, err := d.Info(); err == nil {
				survey[filepath.ToSlash(name)] = info
			}
		}
		return nil
	})
}

// ChangedSince returns the paths of the files that are new, gone or different, in order.
func (s Survey) ChangedSince(before Survey) (paths []string) {
	all := maps.Clone(s)
	maps.Copy(all, before)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		a, b := before[path], s[path]
		if a == nil || b == nil || !os.SameFile(a, b) || a.Size() != b.Size() || a.Mode() != b.Mode() || !a.ModTime().Equal(b.ModTime()) {
			paths = append(paths, path)
		}
	}
	return paths
}
