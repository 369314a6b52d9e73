package proc

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Getenv returns a variable of the program's environment.
func (l Launch) Getenv(name string) string {
	for _, entry := range slices.Backward(l.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home returns the home folder as the program sees it.
func (l Launch) Home() string {
	name := "HOME"
	if runtime.GOOS == "windows" {
		name = "USERPROFILE"
	}
	return cmp.Or(l.Getenv(name), string(filepath.Separator))
}
