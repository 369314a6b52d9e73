package presets

import (
	"strings"
	"testing"

	"wegate/internal/agent"
)

func TestShellsOnWindows(t *testing.T) {
	for env, want := range map[string]agent.Shell{
		"":                                    agent.Cmd,
		`ComSpec=C:\Windows\system32\cmd.exe`: agent.Cmd,
		`ComSpec=C:\Tools\PWSH.EXE`:           agent.PowerShell,
		"MSYSTEM=MINGW64":                     agent.POSIX,
		"MSYSTEM=UCRT64":                      agent.Cmd,
		"TERM=cygwin":                         agent.POSIX,
		`ComSpec=C:\Tools\tcc.exe`:            "",
	} {
		getenv := agent.Launch{Env: strings.Fields(env)}.Getenv
		if got := qwenShell("windows", getenv); got != want {
			t.Errorf("with %q, Qwen uses %q, want %q", env, got, want)
		}
		if got := qwenShell("darwin", getenv); got != agent.POSIX {
			t.Errorf("with %q on macOS, Qwen uses %q", env, got)
		}
	}
	if geminiShell("windows") != agent.PowerShell || geminiShell("linux") != agent.POSIX {
		t.Error("Gemini uses PowerShell on Windows, and only there")
	}
}
