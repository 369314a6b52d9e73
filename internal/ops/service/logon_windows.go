package service

import (
	"golang.org/x/sys/windows"

	"wegate/internal/config"
)

// logonEnv returns the variables that the user gets at logon, without what a shell has added.
func logonEnv(shell config.Env) []string {
	var token windows.Token
	if windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &token) != nil {
		return shell.Vars
	}
	defer token.Close()
	vars, err := token.Environ(false)
	if err != nil {
		return shell.Vars
	}
	return vars
}

// leaveConsole closes the window that Windows opens for a task.
func leaveConsole() {
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("FreeConsole").Call()
}
