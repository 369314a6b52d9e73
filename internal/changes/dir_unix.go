//go:build linux || darwin

package changes

import (
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// dir is an open folder. Every call is relative to it, which spares the kernel
// a walk along the whole path, and none follows a symlink.
type dir int

func openRoot(path string) (dir, error) { return dir(unix.AT_FDCWD).open(path) }

func (d dir) open(name string) (dir, error) {
	fd, err := d.openat(name, unix.O_DIRECTORY)
	return dir(fd), err
}

func (d dir) openFile(name string) (io.ReadSeekCloser, error) {
	// The file may have become a pipe since it was examined.
	fd, err := d.openat(name, unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func (d dir) openat(name string, flags int) (fd int, err error) {
	err = uninterrupted(func() error {
		fd, err = unix.Openat(int(d), name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	return fd, err
}

func (d dir) close() { _ = unix.Close(int(d)) }

func (d dir) self() (stamp, error) {
	var st unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstat(int(d), &st) })
	return stampOf(&st), err
}

func (d dir) stat(name string) (stamp, error) {
	var st unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(int(d), name, &st, unix.AT_SYMLINK_NOFOLLOW) })
	return stampOf(&st), err
}

// names lists the folder, and stops soon after limit.
func (d dir) names(limit int) (names []string, err error) {
	buf := buffers.Get().(*buffer)
	defer buffers.Put(buf)
	for len(names) <= limit {
		var n int
		err = uninterrupted(func() error {
			n, err = unix.ReadDirent(int(d), buf[:])
			return err
		})
		if err != nil || n == 0 {
			break
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
	return names, err
}

func (d dir) readlink(name string) (string, error) {
	buf := make([]byte, unix.PathMax)
	n, err := unix.Readlinkat(int(d), name, buf)
	return string(buf[:max(n, 0)]), err
}

func stampOf(st *unix.Stat_t) stamp {
	mode := fs.FileMode(st.Mode) & fs.ModePerm
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return stamp{size: st.Size, mtime: st.Mtim.Nano(), ctime: st.Ctim.Nano(), inode: st.Ino, mode: mode, cloud: inCloud(st)}
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); err != unix.EINTR { //nolint:errorlint // system calls return bare errors
			return err
		}
	}
}

// freeSpace returns how many bytes an ordinary user can still write beside path.
func freeSpace(path string) (int64, error) {
	var st unix.Statfs_t
	err := uninterrupted(func() error { return unix.Statfs(path, &st) })
	return int64(st.Bavail) * int64(st.Bsize), err //nolint:gosec,unconvert // the fields' types differ by system
}
