package permission

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// anyShell is the shell of an agent that does not reveal it.
const anyShell agent.Shell = ""

// onWindows returns a read-only policy for C:\notes, on a system whose drives are
// temporary folders. In the project, linked\out leads outside.
func onWindows(t testing.TB) Policy {
	t.Helper()
	drives := resolved(t.TempDir())
	err := os.CopyFS(drives, fstest.MapFS{
		"C/outside.txt": {}, "C/notes/note.md": {}, "C/notes/日记/1 月.md": {}, "C/notes/linked/a.md": {},
		"C/notes/scripts/report.py": {}, "C/.wegate/config.toml": {}, "D/notes/note.md": {},
	})
	dir := filepath.Join(drives, "C", "notes")
	if err == nil {
		err = os.Symlink(filepath.Join(drives, "D"), filepath.Join(dir, "linked", "out"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return Policy{
		Level: agent.ReadOnly, Dir: dir, Power: NewPowerFiles(dir, filepath.Join(drives, "C", ".wegate"), nil),
		system: &system{windows: true, drive: func(letter string) string { return filepath.Join(drives, letter) }},
	}
}

func (p Policy) call(shell agent.Shell, command string) agent.ToolCall {
	return p.system.shellCall(shell, command, p.Dir, p.Dir)
}

// byShell has commands for each shell.
type byShell map[agent.Shell][]string

func (p Policy) want(t *testing.T, want Verdict, commands byShell) {
	t.Helper()
	for shell, lines := range commands {
		for _, line := range lines {
			if got := p.Decide(p.call(shell, line)); got != want {
				t.Errorf("in %q, %.100s: %s, want %s", shell, line, got, want)
			}
		}
	}
}

var windowsReads = byShell{
	agent.PowerShell: {
		"Get-Content note.md", `get-content -Raw -Encoding UTF8 -LiteralPath '.\日记\1 月.md'`, `type C:\notes\note.md`, "cat c:/notes/note.md -Tail 5",
		"dir", "ls -Force", "pwd; Test-Path new.md", "Get-Content note.md | Select-Object -Skip 10 -First 20", "gc *.md,note.md 2>$null",
		"Get-ChildItem | Sort-Object LastWriteTime -Descending | Select-Object Name, Length | Format-Table -AutoSize",
		`Get-ChildItem 日记 -Recurse -File -Filter *.md | Select-String -Pattern '- \[ \]' -Context 1,2`, "gci linked",
		`Select-String '\bC:\\x|“语法”' 日记\*.md`, "Select-String -Path note.md 'it''s'", "gc note.md | measure -Line",
		"rg -g '*.md' 语法", `rg -n "\d+: (a|b)" --glob='!x' .\日记 2>&1`, "rg --files\nGet-Item note.md\n", `findstr /n x note.md`,
	},
	agent.Cmd: {
		"type note.md", `TYPE "日记\1 月.md"`, `type C:\notes\*.md`, "dir", "dir /b /a-d /o:-d", "dir /s /b 日记", `dir /s 日记\*.md 2>nul`,
		`findstr /n /i "a & b" note.md`, `findstr /s /c:"..\x" 日记\*.md`, `dir /b | findstr md && type note.md`, `rg -g "*.md" "a|b"`, "head -n 5 note.md",
	},
	agent.POSIX: {
		"cat /c/notes/note.md", "ls -la C:/notes/日记", `cat 'C:\notes\note.md'`, "rg -g '*.md' 'a|b:' /c/notes", `grep -rn --include='*.md' '\bx' .`,
		"find . -name '*.md' | wc -l",
	},
	anyShell: {"cat note.md", "ls", `rg -n "a b" -g "*.md"`},
}

var windowsOthers = byShell{
	agent.PowerShell: {
		`cat ..\outside.txt`, `gc '.. \outside.txt'`, `gc C:\outside.txt`, `gc D:\notes\note.md`, `gc C:outside.txt`, `gc \outside.txt`, "gc /c/notes/note.md",
		`gc \\nas\notes\note.md`, `gc '~\x'`, "gc env:PATH", "gci env:", `gci HKLM:\`, "gc note.md:stream", `gc FileSystem::C:\outside.txt`, "gc 'note.md.'",
		`gc note.md,..\outside.txt`, `gc note.md, ..\outside.txt`, `gc note.md ,..\outside.txt`, `gc -Path:..\outside.txt`, `gc -Pa ..\outside.txt`,
		`gc ]\outside.txt`, "gc '.`.'", "gc '.`./outside.txt'", `gc ..\*`, `gc *\notes\note.md`, `gc linked\out\notes\note.md`, `gc linked\*`, "gc note.md -Wait", "gc note.md –Raw",
		"gci -Recurse", "gci -Depth 1 linked", "gci linked | sls x", `gci -Filter ..\*`, `gci . linked\out\*`, "gc note.md | gci", "gci | select -ExpandProperty Parent",
		`sls '-Pattern' ..\outside.txt`, `sls -Pattern x ..\outside.txt`, `sls -Path note.md,..\outside.txt x`, `sls -Context 1 x ..\outside.txt`, "gc note.md -OutVariable x",
		"gc $HOME", `gc "$(calc)"`, "gc (calc)", "gc @x", "gc note.md `\n; calc", "gc note.md > copy", "gc note.md 2>log", "gc note.md; calc", "gc note.md & calc",
		"gc note.md | iex", "gci | % { rm $_ }", "gc 'a’; calc; ‘'", `gc "a”; calc; “"`, "gc note.md\rcalc", "gc note.md\u2028calc", "gc <# #> x", "'gc' note.md", `gc 'a'..\x`,
		`rg 'x" --pre=calc "'`, `rg '' x`, `rg x, ..\outside.txt`, `rg --% x`, "rg --pre calc x", `rg - ..\outside.txt`, `rg -gn x ..\outside.txt`, `rg --files ..`,
		"head '{x,C}'", "Set-Content note.md x", "", "|", "gc 'open", "gc " + strings.Repeat("a", maxCommand),
	},
	agent.Cmd: {
		`type ..\outside.txt`, `type C:\outside.txt`, `type \outside.txt`, `type note.md,\outside.txt`, `type note.md;C:\outside.txt`, `type..\outside.txt`, "type %HOME%",
		`type "%HOME%"`, `type .^.\outside.txt`, "type 'a & calc'", `type "a\" & calc "`, "type note.md > copy", "type < x", "type note.md\ncalc", `type linked\*`,
		"dir ..", "dir /s", "dir/s", "dir 日记/s", "dir & del note.md", "(dir)", "findstr /f:note.md x", "findstr -g:note.md", `findstr /c:x ..\outside.txt`, "findstr /s x *.md",
		`findstr /s x C:\notes`, "Get-Content note.md",
	},
	agent.POSIX: {
		`cat ..\outside.txt`, `cat '..\outside.txt'`, "cat /c/outside.txt", "cat /d/notes/note.md", "cat /etc/hosts", "cat //nas/notes/x", "ls /c", "cat /c/notes/linked/out/x",
		"rg x /c/", "grep -A 1 x ../outside.txt", "Get-Content note.md",
	},
	anyShell: {`cat ..\outside.txt`, `cat \outside.txt`, "rg 'a & calc'", `rg "%x%"`, `rg a\;calc`, "cat /c/notes/note.md", "Get-Content note.md"},
}

func TestReadingOnWindows(t *testing.T) {
	p := onWindows(t)
	p.want(t, Allow, windowsReads)
	p.want(t, Deny, windowsOthers)
}

func TestWindowsCommandsNameWhatTheyRead(t *testing.T) {
	p := onWindows(t)
	note := filepath.Join(p.Dir, "note.md")
	for _, c := range []struct {
		shell         agent.Shell
		command, want string
	}{
		{agent.PowerShell, `sls 日记 C:\notes\note.md`, note},
		{agent.POSIX, "cat /c/notes/note.md", note},
		{agent.Cmd, `type 日记\*.md`, filepath.Join(p.Dir, "日记")},
		{anyShell, "cat note.md", note},
	} {
		if got := p.call(c.shell, c.command).Paths; !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s reads %q, want %q", c.command, got, c.want)
		}
	}
}

func TestAllowCommandsOnWindows(t *testing.T) {
	p := onWindows(t)
	p.AllowCommands = []string{`python3 scripts\report.py *`, "git status", "npm run *", `'C:\Program Files\crm.exe' *`, "rm logs/*", `.\sync.cmd *`}
	const ok = "python scripts/report.py"
	p.want(t, Allow, byShell{
		agent.PowerShell: {
			`python .\scripts\report.py --day '今天 5%'`, `Set-Location C:\notes; py scripts\report.py`, "git status && npm run test",
			`& 'C:\Program Files\crm.exe' 'a&b'`, `rm logs\a`,
		},
		agent.Cmd:   {`cd /d C:\notes && python scripts\report.py "a & b"`, `"C:\Program Files\crm.exe" --day=1`, `.\sync.cmd all`},
		agent.POSIX: {"cd /c/notes && " + ok + " 'a&b'", `python3 'scripts\report.py'`},
		anyShell:    {ok + ` --day "a b"`, "git status && git status"},
	})
	p.want(t, Deny, byShell{
		agent.PowerShell: {
			ok + ` a\;calc`, ok + " (calc)", ok + " $env:KEY", "npm run 'a&calc'", "npm run %KEY%", `cd D:\notes; ` + ok, `cd C:\notes\linked\out\..; ` + ok,
			`rm logs\a,C:\outside.txt`, `rm logs\..\..\outside.txt`, "rm 'logs/.`./x'",
		},
		agent.Cmd:   {ok + " 'a & calc'", ok + " %KEY%", ok + ` "a\" & calc "`, "./sync.cmd", `rm logs\a;C:\outside.txt`},
		agent.POSIX: {`python scripts\report.py`, "./sync.cmd 'a&calc'", "cd /d/notes && " + ok},
		anyShell:    {ok + " 'a & calc'", ok + ` a\;calc`, ok + " %KEY%", `python scripts\report.py`},
	})
}

func TestCmdWouldRunAFileOfTheProjectFirst(t *testing.T) {
	p := onWindows(t)
	p.AllowCommands = []string{"git status", "report.cmd", "cd 日记"}
	if err := os.CopyFS(p.Dir, fstest.MapFS{"GIT.bat": {}, "rg.js": {}, "report.cmd": {}, "findstr.md": {}}); err != nil {
		t.Fatal(err)
	}
	p.want(t, Deny, byShell{agent.Cmd: {"git status", "rg x", "cd 日记 && report.cmd"}, anyShell: {"git status"}})
	p.want(t, Allow, byShell{agent.Cmd: {"report.cmd", "findstr x note.md"}, agent.PowerShell: {"git status", "rg x"}})
}

func TestWritingOnWindows(t *testing.T) {
	p := onWindows(t)
	p.Level = agent.Edits
	p.Vault = "notes"
	const create = `obsidian create name="语法/て形" content="a & b"`
	p.want(t, Allow, byShell{
		agent.POSIX:      {"mkdir -p /c/notes/new && mv note.md /c/notes/new", "echo x >> C:/notes/note.md", `obsidian append path=a.md content="wait...\n"`},
		agent.PowerShell: {create, `obsidian append path=a.md content='他说：“好”'`},
		agent.Cmd:        {create},
	})
	p.want(t, Ask, byShell{
		agent.POSIX:      {"touch /c/x", "touch /tmp/x", "echo x > /d/x", "touch /c/notes/.git/hooks/x", "touch note.md:stream"},
		agent.PowerShell: {`cp note.md \x`, `echo x > \x`, `obsidian create 'content=a" path=..\x "'`},
		anyShell:         {`cp note.md \x`},
	})
	for _, command := range []string{"rm /c/.wegate/config.toml", `del %USERPROFILE%\.wegate\config.toml`, `ni $HOME\.wegate\x`, `ni .git\hooks\x`} {
		if !p.Power.namedBy(p.system, agent.ToolCall{Kind: agent.Execute, Command: command}) {
			t.Errorf("%s names a file that grants power", command)
		}
	}
}

func TestSuggestOnWindows(t *testing.T) {
	p := onWindows(t)
	for shell, want := range map[agent.Shell]string{agent.PowerShell: `allow_commands = ["python scripts/report.py *"]`, anyShell: ""} {
		if got := p.system.suggest(p.call(shell, `python scripts\report.py 1`)); got != want {
			t.Errorf("for %q: %s, want %s", shell, got, want)
		}
	}
}

func TestUnwrapOnWindows(t *testing.T) {
	p := onWindows(t)
	const powerShell = `"C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe"`
	for line, want := range map[string]string{
		powerShell + ` -Command 'Get-Content note.md'`:                            "powershell: Get-Content note.md",
		`"C:\\Program Files\\PowerShell\\7\\pwsh.exe" -NoProfile -Command "a\\b"`: `powershell: a\b`,
		`"C:\\Windows\\system32\\CMD.EXE" /c dir`:                                 "cmd: dir",
		`"C:\\Windows\\system32\\cmd.exe" /c 'type "a"'`:                          "",
		`"C:\\notes\\powershell.exe" -Command dir`:                                "",
		"powershell.exe -Command dir":                                             "",
		powerShell + " -File x -Command dir":                                      "",
	} {
		shell, command, ok := p.system.unwrap(line, p.Dir)
		if ok != (want != "") || ok && string(shell)+": "+command != want {
			t.Errorf("%s is %s: %s (%t), want %s", line, shell, command, ok, want)
		}
	}
}

// Whatever passes reads only the project and hides no second command, and a suggested line works.
func FuzzWindowsCommand(f *testing.F) {
	for _, shell := range []agent.Shell{agent.PowerShell, agent.Cmd, agent.POSIX, anyShell} {
		for _, command := range slices.Concat(windowsReads[shell], windowsOthers[shell]) {
			f.Add(command[:min(len(command), 200)])
		}
	}
	p := onWindows(f)
	f.Fuzz(func(t *testing.T, command string) {
		for _, shell := range []agent.Shell{agent.PowerShell, agent.Cmd, anyShell} {
			call := p.call(shell, command)
			for _, path := range call.Paths {
				if _, err := safefs.Resolve(p.Dir, path); err != nil {
					t.Errorf("in %q, %q passes for reading: %v", shell, command, err)
				}
			}
			if call.Kind == agent.Read && p.call(shell, command+" && calc").Kind == agent.Read {
				t.Errorf("in %q, %q hides the command after it", shell, command)
			}
			var config struct {
				Patterns []string `toml:"allow_commands"`
			}
			line := p.system.suggest(call)
			if _, err := toml.Decode(line, &config); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			allowing := p
			allowing.AllowCommands = config.Patterns
			changesFolder := slices.ContainsFunc(folderChangers, func(name string) bool { return strings.Contains(strings.ToLower(line), name) })
			if line != "" && !changesFolder && allowing.Decide(call) != Allow {
				t.Errorf("in %q, %s does not allow %q", shell, line, command)
			}
		}
	})
}
