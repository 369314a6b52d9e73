package proc

import (
	"os/exec"
	"path/filepath"
	"runtime"

	"wegate/internal/util/i18n"
)

// LookPath returns the file that l would run. A bare name is looked for on the
// PATH in l.Env, not on wegate's own; a relative path starts at l.Dir. The error
// wraps ErrNotFound.
func LookPath(l Launch) (string, error) {
	if len(l.Command) == 0 || l.Command[0] == "" {
		return "", i18n.Errorf(sayEmptyCommand, ErrNotFound)
	}
	name := l.Command[0]
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(l.Dir, name)
		}
		path, err := exec.LookPath(name)
		if err != nil {
			return "", i18n.Errorf(sayNotExecutable, ErrNotFound, name)
		}
		return path, nil
	}
	names := []string{name}
	if runtime.GOOS == "windows" {
		names = windowsNames(name)
	}
	folders := l.Getenv("PATH")
	if path := search(filepath.SplitList(folders), names); path != "" {
		return path, nil
	}
	return "", i18n.Errorf(sayNotOnPath, ErrNotFound, name, folders)
}

// search returns the program with the first of the names that any folder has, or "".
func search(folders, names []string) string {
	for _, name := range names {
		for _, dir := range folders {
			// A relative entry would let a file in the project pose as the program.
			if !filepath.IsAbs(dir) {
				continue
			}
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !isStoreStub(path) {
				return path
			}
		}
	}
	return ""
}
