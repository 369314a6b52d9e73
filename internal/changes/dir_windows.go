package changes

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// dir is a folder, known by its path. On Windows a listing carries each file's
// details, so every scan lists the folder and asks nothing more.
type dir struct {
	path   string
	listed map[string]fs.DirEntry
}

func openRoot(path string) (dir, error) {
	info, err := os.Lstat(path)
	if err == nil && !info.IsDir() {
		err = errors.New("not a folder")
	}
	return dir{path, map[string]fs.DirEntry{}}, err
}

func (d dir) open(name string) (dir, error) { return openRoot(filepath.Join(d.path, name)) }
func (d dir) close()                        {}
func (d dir) stampsNames() bool             { return false }

// self gives only the folder's number, which tells it from another at the same path.
func (d dir) self() (stamp, error) {
	f, err := os.Open(d.path)
	if err != nil {
		return stamp{}, err
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info)
	return stamp{inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}, err
}

func (d dir) openFile(name string) (io.ReadSeekCloser, error) {
	return os.Open(filepath.Join(d.path, name))
}

func (d dir) readlink(name string) (string, error) { return os.Readlink(filepath.Join(d.path, name)) }

// names lists the folder, and stops soon after limit.
func (d dir) names(limit int) (names []string, err error) {
	f, err := os.Open(d.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	for len(names) <= limit {
		batch, err := f.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, e := range batch {
			names = append(names, e.Name())
			d.listed[e.Name()] = e
		}
	}
	return names, nil
}

func (d dir) stat(name string) (st stamp, err error) {
	var info fs.FileInfo
	if e, ok := d.listed[name]; ok {
		info, err = e.Info()
	} else {
		info, err = os.Lstat(filepath.Join(d.path, name))
	}
	if err != nil {
		return st, err
	}
	st = stamp{size: info.Size(), mtime: info.ModTime().UnixNano(), mode: info.Mode() & (fs.ModeType | fs.ModePerm), cloud: inCloud(info)}
	// Synced files are reparse points, which Go calls irregular.
	st.mode &^= fs.ModeIrregular
	if st.mode&fs.ModeSymlink != 0 {
		st.mode = fs.ModeSymlink
	}
	return st, nil
}

func inCloud(info fs.FileInfo) bool {
	const remote = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_OPEN | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&remote != 0
}

// freeSpace returns how many bytes this user can still write beside path.
func freeSpace(path string) (int64, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err //nolint:gosec // no disk is that large
}
