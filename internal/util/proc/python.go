package proc

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// windowsNames returns the names under which Windows may have a program. The
// installer from python.org makes no python3, and by default puts only py on PATH.
func windowsNames(name string) []string {
	if name == "python3" || name == "python" {
		return []string{name, "python", "py"}
	}
	return []string{name}
}

// isStoreStub reports whether a file is the python.exe or python3.exe that comes
// with Windows, and only advertises the Store. Python from there adds a folder beside it.
func isStoreStub(path string) bool {
	dir, name := filepath.Split(path)
	if !strings.EqualFold(filepath.Base(dir), "WindowsApps") || !strings.HasPrefix(name, "python") {
		return false
	}
	installed, _ := fs.Glob(os.DirFS(dir), "PythonSoftwareFoundation.*") // the pattern is well formed
	return len(installed) == 0
}
