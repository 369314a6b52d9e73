//go:build unix

package doctor

import "golang.org/x/sys/unix"

// freeBytes returns the space that this user can still fill on dir's disk.
func freeBytes(dir string) (uint64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err //nolint:gosec // a block's size is positive
}
