package changes

import "golang.org/x/sys/unix"

// stampsNames reports whether the folder's stamp changes whenever its names do.
// FAT, FUSE and network file systems make no such promise.
func (d dir) stampsNames() bool {
	const zfs = 0x2fc12fc1
	var fs unix.Statfs_t
	if unix.Fstatfs(int(d), &fs) != nil {
		return false
	}
	switch uint32(fs.Type) { //nolint:gosec // a 32-bit magic number in a wider field
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}

func inCloud(*unix.Stat_t) bool { return false }
