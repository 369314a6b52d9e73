//go:build unix

package diskspace

import "golang.org/x/sys/unix"

// Free returns the space that this user can still fill on dir's disk.
func Free(dir string) (uint64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err //nolint:gosec // a block's size is positive
}
