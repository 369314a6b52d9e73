//go:build amd64 || arm64

package briefing

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// statPath is a path as the kernel takes it. The usual calls convert theirs each
// time, which for every skill in every turn would be most of a turn's garbage.
type statPath struct{ c *byte }

func newStatPath(path string) statPath {
	c, _ := unix.BytePtrFromString(path) // nil for a path with a NUL, and then stat fails
	return statPath{c}
}

func (p statPath) stat() stamp {
	var st unix.Stat_t
	cwd := unix.AT_FDCWD
	//nolint:gosec // the call of unix.Stat, with the path already converted
	_, _, errno := unix.Syscall6(unix.SYS_NEWFSTATAT, uintptr(cwd), uintptr(unsafe.Pointer(p.c)), uintptr(unsafe.Pointer(&st)), 0, 0, 0)
	if errno != 0 {
		return stamp{}
	}
	return stamp{st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino, st.Mode}
}
