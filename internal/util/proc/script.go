package proc

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

// CheckScript returns an error for a script that this system starts only through its interpreter.
func CheckScript(path string) error { return checkScript(runtime.GOOS, path) }

func checkScript(system, path string) error {
	scripts := []string{".js", ".mjs", ".ps1", ".py", ".sh", ".vbs"}
	if system == "windows" && slices.Contains(scripts, strings.ToLower(filepath.Ext(path))) {
		return i18n.Errorf(sayNotAProgram, path)
	}
	return nil
}
