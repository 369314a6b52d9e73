//go:build unix

package control

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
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
		return fmt.Errorf("%s belongs to another user: remove it, or choose another WEGATE_HOME", dir)
	}
	return nil
}

func restrict(socket string) error { return os.Chmod(socket, 0o600) }
