package portable

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Exe is what the file name of a program ends in.
const Exe = ".exe"

const root = `C:\`

// HOME is for scripts. SYSTEMROOT is needed to open a socket.
func homeVars(home string) []string {
	return []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"),
		"LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
		"SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"TMP=" + os.TempDir(),
	}
}

// link copies: a symbolic link needs a privilege, and a hard link cannot be
// removed while the program runs under another of its names.
func link(program, path string) error {
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o700)
}

// HasMode reports whether a file has these permissions, as far as this system
// keeps them: Windows knows only whether it is read-only.
func HasMode(info fs.FileInfo, perm fs.FileMode) bool { return info.Mode()&0o200 == perm&0o200 }

// Running reports whether a process exists.
func Running(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process)
	event, _ := windows.WaitForSingleObject(process, 0)
	return event == uint32(windows.WAIT_TIMEOUT)
}
