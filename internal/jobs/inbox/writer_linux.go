package inbox

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// beingWritten reports whether a program is known to have a file open for
// writing. The kernel then refuses a read lease on it.
func beingWritten(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // which ends the lease
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
		return false
	}
	// Network file systems refuse leases for reasons of their own.
	var on unix.Statfs_t
	remote := []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}
	return unix.Fstatfs(int(file.Fd()), &on) == nil && !slices.Contains(remote, uint32(on.Type)) //nolint:gosec // magic numbers have 32 bits
}
