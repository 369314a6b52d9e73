package presets

import (
	"strings"

	"wegate/internal/agent"
)

// geminiShell returns the shell in which Gemini runs commands on a system.
func geminiShell(goos string) agent.Shell {
	if goos == "windows" {
		return agent.PowerShell
	}
	return agent.POSIX
}

// qwenShell returns the shell in which Qwen runs commands. On Windows that is Git
// Bash if Qwen seems to have been started there, and otherwise what ComSpec names.
func qwenShell(goos string, getenv func(string) string) agent.Shell {
	msystem := getenv("MSYSTEM")
	term := getenv("TERM")
	inGitBash := strings.HasPrefix(msystem, "MINGW") || strings.HasPrefix(msystem, "MSYS") ||
		strings.Contains(term, "msys") || strings.Contains(term, "cygwin")
	switch comSpec := strings.ToLower(getenv("ComSpec")); {
	case goos != "windows" || inGitBash:
		return agent.POSIX
	case strings.HasSuffix(comSpec, "powershell.exe"), strings.HasSuffix(comSpec, "pwsh.exe"):
		return agent.PowerShell
	case comSpec == "", strings.HasSuffix(comSpec, "cmd.exe"):
		return agent.Cmd
	}
	return ""
}
