//go:build unix

package control

import (
	"os"
	"path/filepath"
	"syscall"

	"wegate/internal/util/i18n"
)

// checkFolder refuses a socket in a folder that another user could have made,
// as they can under /tmp. Root may use anyone's home.
func checkFolder(socket string) error {
	dir := filepath.Dir(socket)
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && os.Getuid() != 0 && int(stat.Uid) != os.Getuid() {
		return i18n.Errorf(sayForeignFolder, dir)
	}
	return nil
}

func restrict(socket string) error { return os.Chmod(socket, 0o600) }

var sayForeignFolder = i18n.Phrase{
	ZH: "%s 属于另一个用户：请删掉它，或者换一个 WEGATE_HOME",
	EN: "%s belongs to another user: remove it, or choose another WEGATE_HOME",
}
