package diskspace

import "golang.org/x/sys/windows"

// Free returns the space that this user can still fill on dir's disk.
func Free(dir string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
