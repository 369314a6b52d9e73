package changes

import "golang.org/x/sys/unix"

// stampsNames reports whether the folder's stamp changes whenever its names do.
// FAT, FUSE and network file systems make no such promise.
func (d dir) stampsNames() bool {
	var fs unix.Statfs_t
	return unix.Fstatfs(int(d), &fs) == nil && unix.ByteSliceToString(fs.Fstypename[:]) == "apfs"
}

func inCloud(st *unix.Stat_t) bool { return st.Flags&unix.SF_DATALESS != 0 }
