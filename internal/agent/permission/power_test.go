package permission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/util/sandbox"
)

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
}

func wantPower(t *testing.T, p permission.PowerFiles, want bool, paths string) {
	t.Helper()
	for path := range strings.FieldsSeq(paths) {
		if p.Contains(path) != want {
			t.Errorf("%s grants power: %v, want %v", path, !want, want)
		}
	}
}

func TestPowerFilesByName(t *testing.T) {
	p := permission.NewPowerFiles(t.TempDir(), t.TempDir(), nil)
	wantPower(t, p, true, `.git .git/hooks .git/hooks/pre-commit .git/config .GIT/Config .git./config sub/.git/hooks/x
		.git/modules/lib/config .claude .claude/settings.local.json .claude/agents/a.md .mcp.json .codex/config.toml
		.codex/rules/a.rules .qwen/settings.json .gemini/settings.json opencode.json .opencode/plugin/a.js .hermes/plugins/a.py
		.obsidian .obsidian/plugins/a/main.js .obsidian/community-plugins.json .claude/skills/../settings.json .env`)
	wantPower(t, p, false, `. note.md AGENTS.md CLAUDE.md .claude/CLAUDE.md .claude/rules/a.md .claude/skills/a/SKILL.md
		.agents/skills/a/run.py .codex/skills/a/SKILL.md .git/objects .git/index .gitignore .obsidian/workspace.json config hooks/a`)
}

func TestPowerFilesThatRunUnasked(t *testing.T) {
	dir := t.TempDir()
	var commands [][]string
	for _, pattern := range []string{
		"python3 revenue.py *", "./bin/report", "cat notes.md", "node 'my tools/*.js'", "make test", "python3 -m crm.sync", "a && b",
	} {
		commands = append(commands, permission.PatternArguments(pattern))
	}
	p := permission.NewPowerFiles(dir, "", commands)
	wantPower(t, p, true, "revenue.py Revenue.PY bin/report bin Makefile crm/sync.py "+dir+"/revenue.py")
	wantPower(t, p, false, "notes.md other.py bin/readme.md crm/data.csv "+dir)
	if !p.Contains("my tools/a.js") {
		t.Error("a script that a star matches grants no power")
	}
}

func TestPowerFilesBehindSymlinks(t *testing.T) {
	dir := t.TempDir()
	symlink(t, "../../tools/check", dir+"/.git/hooks/pre-commit")
	symlink(t, ".git/hooks", dir+"/innocent")
	symlink(t, "shared", dir+"/.claude")
	symlink(t, dir, dir+"-link")
	p := permission.NewPowerFiles(dir+"-link", "", nil)
	wantPower(t, p, true, "tools/check innocent/post-merge shared/settings.json "+dir+"-link/.claude/settings.json")
	wantPower(t, p, false, "tools/other shared/skills/a/SKILL.md")
}

func TestPowerFilesAndTheHome(t *testing.T) {
	user := t.TempDir()
	home := user + "/.config/wegate"
	around := permission.NewPowerFiles(user, home, nil)
	wantPower(t, around, true, ".config/wegate/config.toml .config/wegate .config .bashrc")
	wantPower(t, around, false, "note.md .config/other")

	within := permission.NewPowerFiles(home+"/.hermes/notes", home, nil)
	wantPower(t, within, true, home+"/config.toml .git/config")
	wantPower(t, within, false, "note.md")
}

func TestWhoMayWritePowerFiles(t *testing.T) {
	dir := t.TempDir()
	power := permission.NewPowerFiles(dir, dir+"/.wegate", [][]string{{"python3", "tools/revenue.py"}})
	owner := permission.Policy{Dir: dir, Power: power, Vault: "notes"}
	guest := permission.Policy{Dir: dir, Power: power, Guest: true}
	wantOfGuests := func(name string, want permission.Verdict) {
		t.Helper()
		for _, guest.Level = range []agent.Level{agent.Edits, agent.All} {
			if got := guest.Decide(files(agent.Edit, filepath.Join(dir, name))); got != want {
				t.Errorf("a guest at %s writes %s: %s, want %s", guest.Level, name, got, want)
			}
		}
	}
	for _, name := range []string{".git/hooks/pre-commit", ".claude/settings.local.json", "tools/revenue.py", ".wegate/config.toml"} {
		check(t, owner, files(agent.Edit, filepath.Join(dir, name)), never)
		wantOfGuests(name, permission.Deny)
	}
	for _, name := range []string{"AGENTS.md", "sub/CLAUDE.md", "MEMORY.md", ".agents/skills/a/run.sh", ".claude/rules/a.md", "tools/json.py"} {
		check(t, owner, files(agent.Edit, filepath.Join(dir, name)), atEdits)
		wantOfGuests(name, permission.Deny)
	}
	wantOfGuests("note.md", permission.Allow)
	check(t, owner, shell("obsidian create path=.git/hooks/pre-commit content=x"), never)
	check(t, owner, files(agent.Read, dir+"/.wegate/.env"), never)
	check(t, owner, files(agent.Read, dir+"/.git/config"), always)
}

func TestAReachTakesThePlaceOfTheProject(t *testing.T) {
	dir, outside := project(t)
	data := t.TempDir()
	symlink(t, "id", dir+"/.ssh/link")
	reach := new(sandbox.Policy)
	reach.Set(sandbox.Write, dir, data)
	reach.Set(sandbox.Closed, dir+"/.ssh")
	p := permission.Policy{Dir: dir, Reach: reach, Guest: true}
	check(t, p, files(agent.Read, dir+"/a.md", data+"/b"), always)
	check(t, p, files(agent.Edit, data+"/b"), atEdits)
	check(t, p, files(agent.Read, outside+"/a"), never)
	check(t, p, files(agent.Read, dir+"/link/a"), never)
	check(t, p, files(agent.Read, dir), never) // nothing keeps a search out of .ssh
	p.Confined = true
	check(t, p, files(agent.Read, dir), always)

	p.Level = agent.All
	for _, name := range []string{".ssh/id", ".env", "sub/.env.local"} {
		if got := p.Decide(files(agent.Read, filepath.Join(dir, name))); got != permission.Deny {
			t.Errorf("a guest reads %s: %s", name, got)
		}
		if got := p.Decide(files(agent.Edit, filepath.Join(dir, name))); got != permission.Deny {
			t.Errorf("a guest writes %s: %s", name, got)
		}
	}
}
