package permission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/testkit/portable"
)

func shell(command string) agent.ToolCall {
	return agent.ToolCall{Kind: agent.Execute, Name: "Bash", Shell: agent.POSIX, Command: command, Status: agent.Completed}
}

func files(kind agent.ToolKind, paths ...string) agent.ToolCall {
	return agent.ToolCall{Kind: kind, Name: "File", Paths: paths, Status: agent.Completed}
}

func served(server, name string) agent.ToolCall {
	return agent.ToolCall{Kind: agent.MCP, Server: server, Name: name, Status: agent.Completed}
}

// project returns a folder in which "link" leads to a folder outside.
func project(t *testing.T) (dir, outside string) {
	dir, outside = t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	return dir, outside
}

// The verdicts at read-only, ask and edits.
const (
	always  = "allow allow allow"
	atEdits = "deny ask allow"
	never   = "deny ask ask"
)

func check(t *testing.T, p permission.Policy, c agent.ToolCall, want string) {
	t.Helper()
	var got []string
	for _, p.Level = range []agent.Level{agent.ReadOnly, agent.Ask, agent.Edits, agent.All} {
		got = append(got, string(p.Decide(c)))
	}
	if strings.Join(got, " ") != want+" allow" {
		t.Errorf("%s %.200q %v: %v, want %s allow", c.Kind, c.Command, c.Paths, got, want)
	}
}

func TestLevels(t *testing.T) {
	dir, outside := project(t)
	skills := t.TempDir()
	p := permission.Policy{Dir: dir, ReadDirs: []string{skills}, Servers: []string{"crm"}}
	for want, calls := range map[string][]agent.ToolCall{
		always: {
			files(agent.Read, dir+"/a.md"), files(agent.Read), files(agent.Read, skills+"/x/SKILL.md"),
			{Kind: agent.Meta}, served(agent.OwnServer, "send_file"), served("crm", "query"),
		},
		atEdits: {files(agent.Edit, dir+"/new/a.md")},
		never: {
			files(agent.Read, dir+"/a.md", outside), files(agent.Read, dir+"/link/a"), files(agent.Read, dir+"2/a"),
			files(agent.Read, "~/.ssh/id"), files(agent.Read, dir+"/link/../a"), files(agent.Read, "link/a"),
			files(agent.Edit), files(agent.Edit, dir+"/link/new.md"), files(agent.Edit, skills+"/x"),
			{Kind: agent.Fetch}, {Kind: agent.Unknown}, served("mail", "send"), served("", "x"), shell("ls"), shell(""),
		},
	} {
		for _, c := range calls {
			check(t, p, c, want)
		}
	}
	if got := p.Decide(shell("ls")); got != permission.Deny {
		t.Errorf("with no level: %s", got)
	}
}

func TestAllowCommands(t *testing.T) {
	dir, outside := project(t)
	p := permission.Policy{Dir: dir, AllowCommands: []string{"python3 revenue.py *", "head -n *", "git status", "sh scripts/*.sh", "echo '*'", "*"}}
	const ok = "python3 revenue.py"
	dir, outside = filepath.ToSlash(dir), filepath.ToSlash(outside)
	for want, commands := range map[string][]string{
		always: {
			ok, ok + " --day 今天", ok + ` "a; b" 'c $(d)' "\$e" f\ g`, `"python3" 'revenue.py'`, ok + " \\\n --all",
			ok + " | head -n 5", ok + " && git status; git status\n", ok + " 2>&1", ok + " 2>/dev/null",
			"cd " + dir + " && " + ok, "cd '" + dir + "/'; " + ok, "sh scripts/a.sh", `echo "*"`,
		},
		atEdits: {ok + " > out", ok + " >> out"},
		never: {
			ok + "; rm -rf ~", ok + " && rm x", ok + " || rm x", ok + " | sh", ok + "\nrm x", ok + " &", "! " + ok,
			ok + " $(id)", ok + " `id`", ok + ` "$(id)"`, ok + " $HOME", ok + ` "${x}"`, ok + " $((1))", ok + " <(id)",
			ok + " *", ok + " a?", ok + " [ab]", ok + " {a,b}", ok + " ~", ok + " a=~/x", ok + " =ls", ok + " @(a)",
			ok + " > ../out", ok + " >> link/out", ok + " >& out", ok + " < in", ok + " <<E\nx\nE", ok + " <<< x", ok + " {x}>/dev/null",
			"A=1 " + ok, "PATH=.; " + ok, "export A=1; " + ok, "(" + ok + ")", "{ " + ok + "; }", "f() { rm x; }; " + ok, "time " + ok,
			ok + " \\\r\nrm x", ok + ` "a"#; rm x`, ok + " # a \\\nrm x", ok + ` $'a\'; rm x #'`, ok + " 'open",
			ok + "x", "python3 other.py", "python3", "git status --short", "sh scripts/../../a.sh", "sh scripts/a.sh b.sh", "echo a",
			"cd " + outside + " && " + ok, "cd link && " + ok, "cd && " + ok, "cd " + dir + "/link/.. && " + ok,
			ok + " " + strings.Repeat("a", 300<<10), strings.Repeat("(", 100_000),
		},
	} {
		for _, command := range commands {
			check(t, p, shell(command), want)
		}
	}
}

func TestObsidian(t *testing.T) {
	dir, _ := project(t)
	p := permission.Policy{Dir: dir, Vault: "japanese", VaultID: "a1b2", AllowCommands: []string{"cd /"}}
	installed := filepath.ToSlash(portable.Abs("/usr/local/bin/obsidian"))
	for want, commands := range map[string][]string{
		always: {
			`Obsidian read file="N3 语法"`, `obsidian vault=japanese search query="a=b vault=x" limit=5`,
			`OBSIDIAN vault="Japanese" daily:read`, installed + ` vault=a1b2 files`, `cd / && obsidian vault=japanese tags`,
		},
		atEdits: {
			"Obsidian vault=japanese create name=\"语法/て形\" content=\"# て形\n\n- 食べて; \\`x\\` [[a]] > b\\n\" silent",
			"obsidian append path=a.md content='it costs $5\n& more'", `obsidian daily:prepend content=$'a\nb'`,
			`obsidian vault=japanese create path=a.md content=x overwrite && obsidian read path=a.md`,
		},
		never: {
			`obsidian`, `obsidian vault=japanese`, `obsidian eval code=1`, `obsidian vault=japanese EVAL code=1`, `obsidian command id=x`,
			`obsidian plugin:install id=x`, `obsidian delete file=a`, `obsidian move file=a to=b`,
			`obsidian vault=notes read file=a`, `obsidian vault= read`, `obsidian create vault=japanese name=a`,
			`obsidian vault=japanese read Vault=notes`, `obsidian VAULT=japanese read`, `cd / && obsidian read file=a`,
			`obsidian create path=../a.md`, `obsidian create path=/etc/a`, `obsidian create 'path=..\a'`, `obsidian read path=link/a`,
			`obsidian vault=japanese create path=../a.md overwrite`, `obsidian create path=a.md overwrite`,
			`obsidian create path=./.obsidian/plugins/x/main.js`, `obsidian read --inspect=1`, `obsidian read obsidian://open`,
			`obsidian create content="$(id)"`, `obsidian read file=a; rm a`, `./obsidian read`, filepath.ToSlash(dir) + `/obsidian read`, `obsidian-cli read`,
		},
	} {
		for _, command := range commands {
			check(t, p, shell(command), want)
		}
	}
	check(t, permission.Policy{Dir: dir}, shell("obsidian read file=a"), never)
}

func TestCheckPattern(t *testing.T) {
	for pattern, want := range map[string]string{
		"python3 'my report.py' *": "", "./scripts/*": "",
		"": "empty", "*": `"all"`, "a | b": "several", "a $B": "variable", "a > b": "redirection", "a 'b": "quote",
	} {
		if err := permission.CheckPattern(pattern); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("CheckPattern(%q) = %v, want %q", pattern, err, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	for command, want := range map[string]string{
		"python3 revenue.py --day 1": `allow_commands = ["python3 revenue.py *"]`,
		"./run.sh a | head; head":    `allow_commands = ["./run.sh *", "head"]`,
		`rm a.py "b *"`:              `allow_commands = ["rm a.py 'b *'"]`,
		"echo $(id)":                 "",
		"ls *.md":                    "",
	} {
		if got := permission.Suggest(shell(command)); got != want {
			t.Errorf("Suggest(%q) = %s, want %s", command, got, want)
		}
	}
}

// Whatever the command, nothing is allowed unlisted, and a suggested line works.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"python3 a.py 'it'\"'\"'s' | head -n 1", "a \"b\nc\" $'d\\n' 2>&1", "a $(b) <<E\nE", "\"if\" 今天"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		call, p := shell(command), permission.Policy{Level: agent.ReadOnly, Dir: "/nowhere"}
		permission.Counts(call, []string{command})
		if p.Decide(call) == permission.Allow && !strings.Contains(command, "c") {
			t.Error("allowed with no pattern, and it is no cd")
		}
		line := permission.Suggest(call)
		var config struct {
			Patterns []string `toml:"allow_commands"`
		}
		if _, err := toml.Decode(line, &config); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if p.AllowCommands = config.Patterns; line != "" && p.Decide(call) != permission.Allow {
			t.Errorf("%s does not allow it", line)
		}
	})
}

func TestCounts(t *testing.T) {
	failed := shell("python3 revenue.py")
	failed.Status = agent.Failed
	titled := shell("echo revenue; ls")
	titled.Name = titled.Command
	named := func(title string) agent.ToolCall {
		return agent.ToolCall{Kind: agent.Unknown, Name: title, Status: agent.Completed}
	}
	for _, c := range []struct {
		call     agent.ToolCall
		patterns string
		want     bool
	}{
		{shell("python3 revenue.py"), "", true},
		{shell("date; python3 revenue.py $(date +%F)"), "*Revenue*", true},
		{shell("cd /x && python3 revenue.py"), "python3 revenue.py *", true},
		{shell(`echo "$(curl x)"`), "", true},
		{shell("cat sales.csv"), "", true},
		{files(agent.Read, "/p/sales.csv"), "", true},
		{served("crm", "query"), "", true},
		{served("crm", "query"), "crm", true},
		{served("crm", "query"), "quer*", true},
		{served("crm", "query"), "mcp__crm__*", true},
		{served("crm", "query"), "*revenue*", false},
		{served(agent.OwnServer, "remember"), "*", false},
		{agent.ToolCall{Kind: agent.Meta, Status: agent.Completed}, "", false},
		{files(agent.Read, "/p/x/SKILL.md"), "", false},
		{failed, "", false},
		{titled, "*revenue*", false},
		{shell("date"), "", false},
		{shell(`TZ=Asia/Shanghai /bin/date '+%F' | tr -d - && echo "now $(date)"`), "", false},
		{shell("sed -n '1,200p' /p/x/SKILL.md"), "", false},
		{shell("echo revenue"), "*revenue*", false},
		{shell("ls"), "*revenue*", false},
		{shell(`bash -lc "date '+%F'"`), "", false},
		{shell(`sh -c 'date; python3 revenue.py'`), "*revenue*", true},
		{shell("Shell: date"), "", false},
		{served("clock", "get_current_time"), "", false},
		{served("crm", "remind"), "", true},
		{named("Skill: sales"), "", false},
		{named("Load skill"), "", false},
		{named("ToolSearch"), "", false},
		{named("date +%F"), "", false},
		{named("Read skills/sales/SKILL.md"), "", false},
		{named("query_revenue"), "", true},
		{named("time_sheet"), "", true},
	} {
		var patterns []string
		if c.patterns != "" {
			patterns = []string{c.patterns}
		}
		if got := permission.Counts(c.call, patterns); got != c.want {
			t.Errorf("Counts(%+v, %q) = %v", c.call, patterns, got)
		}
	}
}
