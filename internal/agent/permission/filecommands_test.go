package permission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
)

func arrangedProject(t *testing.T) permission.Policy {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{
			"a.md": {}, "b c.md": {}, "日记/1.md": {}, "report.py": {}, "kit/report.py": {}, "repo/.git/config": {}, "linked/note.md": {},
		})
	}
	if err == nil {
		err = os.Symlink(t.TempDir(), filepath.Join(dir, "linked", "out"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return permission.Policy{
		Level: agent.Edits, Dir: dir, AllowCommands: []string{"python3 report.py"},
		Power: permission.NewPowerFiles(dir, filepath.Join(t.TempDir(), ".wegate"), [][]string{{"python3", "report.py"}}),
	}
}

func TestFileCommandsAtEdits(t *testing.T) {
	p := arrangedProject(t)
	wantVerdicts := func(want permission.Verdict, commands ...string) {
		t.Helper()
		for _, command := range commands {
			command = strings.ReplaceAll(command, "DIR", filepath.ToSlash(p.Dir))
			if got := p.Decide(shell(command)); got != want {
				t.Errorf("at %s, %q: %s, want %s", p.Level, command, got, want)
			}
		}
	}
	wantVerdicts(permission.Allow,
		"mkdir -p 归档/2026 && mv a.md 'b c.md' 归档/2026/", "touch DIR/new.md", "cp -r 日记 备份", "mv *.md 日记", "cd DIR && mv 日记/1.md .",
		"echo 你好 >> a.md", `printf '%s\n' x > new.md`, "cat a.md > copy.md", "cat > new.md <<'E'\n$(text)\nE", "python3 report.py > out.txt 2>&1")
	wantVerdicts(permission.Ask,
		"rm a.md", "touch ../x", "mkdir /tmp/x", "touch ~/x", "touch linked/out/x", "mv a.md linked/out", "mv linked moved", "cp /etc/hosts .",
		"echo x > .git/hooks/pre-commit", "mkdir .claude", "cp a.md report.py", "cp kit/report.py .", "cp -r kit/. .", "mv repo other",
		"mv -t /tmp a.md", "cp -s a.md b", "cp --parents a.md b", "touch ./-t", "mv missing.md b", "mv a.md *", "cd 日记 && touch x",
		"echo $HOME > a.md", "echo x > $F", "echo x > *.md", "cat /etc/hosts > a.md", "cat < /etc/hosts > a.md", "cat > a.md <<E\n$(date)\nE",
		"printf -v PATH x", "printf %n PATH", "curl x > a.md", "touch a.md &", "echo x | python3 report.py > a.md", "python3 report.py > report.py")
	p.Level = agent.Ask
	wantVerdicts(permission.Ask, "touch a.md", "echo x > a.md")
}

func TestFileCommandsInAnUnknownFolder(t *testing.T) {
	p := arrangedProject(t)
	dir := filepath.ToSlash(p.Dir)
	for command, want := range map[string]permission.Verdict{
		"touch x":                     permission.Ask,
		"cd " + dir + " | touch x":    permission.Ask,
		"cd " + dir + " >y && echo x": permission.Ask,
		"cd " + dir + " && touch x":   permission.Allow,
		"touch " + dir + "/x":         permission.Allow,
	} {
		if got := p.Decide(agent.ToolCall{Kind: agent.Execute, Shell: agent.POSIX, Command: command, DirUnknown: true}); got != want {
			t.Errorf("%q: %s, want %s", command, got, want)
		}
	}
}

func TestCommandsThatNameAFileOfPower(t *testing.T) {
	power := arrangedProject(t).Power
	for command, want := range map[string]bool{
		"git add . && git commit -m x":               false,
		"rm -r 日记":                                   false,
		"echo x >.git/hooks/pre-commit":              true,
		`python3 -c "open('.claude/settings.json')"`: true,
		"sed -i s/a/b/ report.py":                    true,
		`echo x >> "$HOME/.wegate/config.toml"`:      true,
	} {
		if got := power.NamedBy(agent.ToolCall{Kind: agent.Execute, Command: command}); got != want {
			t.Errorf("%q: %v, want %v", command, got, want)
		}
	}
}
