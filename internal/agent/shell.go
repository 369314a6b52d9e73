package agent

// Shell is the language in which a command is read. The zero value says that
// the agent does not reveal it, so it may be any that the system has.
type Shell string

// The shells.
const (
	POSIX      Shell = "posix" // sh, Bash or Zsh; on Windows, Git Bash
	PowerShell Shell = "powershell"
	Cmd        Shell = "cmd"
)
