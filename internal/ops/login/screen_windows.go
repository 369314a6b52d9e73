package login

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// screenOf turns on VT mode if w is a console.
func screenOf(w io.Writer) screen {
	file, isFile := w.(*os.File)
	if !isFile {
		return screen{}
	}
	console := windows.Handle(file.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil {
		return screen{} // a log or a pipe
	}
	refused := windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	codePage, _ := windows.GetConsoleOutputCP() // 0 if it is not known
	return windowsConsole(refused == nil, codePage, os.Getenv("WT_SESSION") != "", openPicture)
}

// openPicture does what a double click on the file would.
func openPicture(path string) error {
	file, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	return windows.ShellExecute(0, nil, file, nil, nil, windows.SW_SHOWNORMAL)
}
