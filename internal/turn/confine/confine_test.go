//go:build !windows

package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/util/sandbox"
)

// machine is a user's home with the projects crm, which has guests, and notes.
type machine struct {
	t    *testing.T
	home string
	cfg  *config.Config
}

func newMachine(t *testing.T, keys string) machine {
	t.Helper()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	m := machine{t: t, home: home}
	for _, name := range []string{"crm/a", "notes/a", "data/a", "我的 数据/a", "lone.csv", ".ssh/id", ".claude/skills/s/SKILL.md", ".claude/projects/a"} {
		m.write(name, "")
	}
	if !strings.Contains(keys, "dir =") {
		keys = "dir = '~/crm'\n" + keys
	}
	m.write(".wegate/config.toml", "default_project = 'notes'\n[agents.mine]\ntype = 'acp'\ncommand = ['mine']\n"+
		"[projects.notes]\ndir = '~/notes'\nagent = 'claude'\n[projects.crm]\nconversations = ['wechat:guest']\n"+keys)
	var err error
	if m.cfg, err = config.Load(m.path(".wegate"), config.Env{UserHome: home, Vars: []string{"HOME=" + home}}); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.home, name) }

func (m machine) write(name, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(m.path(name)), 0o700), os.WriteFile(m.path(name), []byte(text), 0o600)); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) confine(guest bool, name string) Confinement {
	p := m.cfg.Project("crm")
	turn := Turn{Config: m.cfg, Project: p, Level: p.Permissions, Shared: guest, Conversation: "wechat:guest", Sender: "wechat:guest"}
	if guest {
		turn.Level = p.GuestPermissions
	}
	return turn.Confine(turn.Agent(name), Needs{
		Skills: []briefing.Skill{{Path: m.path(".claude/skills/s/SKILL.md")}},
		Sources: []briefing.Source{
			{Path: m.path("CLAUDE.md"), LoadedBy: briefing.ByAgent}, {Path: m.path(".claude/imported.md"), LoadedBy: briefing.ByAgent},
		},
	})
}

func TestWhatAConfinedProgramReaches(t *testing.T) {
	const alwaysClosed = ".wegate/config.toml .wegate/wegate.sock .wegate/sandbox/other .ssh/id "
	const histories = ".claude/projects/a .claude/imported.md .claude.json .codex/sessions .hermes/state.db .local/share/opencode/db "
	for _, c := range []struct {
		guest               bool
		keys                string
		write, read, closed string
	}{
		{true, "", ".claude/.credentials.json", "crm/a CLAUDE.md .claude/skills/s/run.py .wegate/skills/a .wegate/scripts/a", alwaysClosed + histories + "notes/a data/a .bashrc"},
		{true, "sandbox_paths = ['~/data', '~/.ssh']", "", "crm/a data/a .ssh/id", "notes/a"},
		{true, "sandbox_paths = ['~', '~/.wegate', '~/.claude/projects']\nguest_permissions = 'edits'", "crm/a notes/a", "", alwaysClosed + histories},
		{true, "allow_commands = ['python3 x.py']", "crm/a notes/a data/a", ".bashrc .wegate/scripts/a", alwaysClosed + histories},
		{true, "guest_permissions = 'all'", "crm/a notes/a", "", alwaysClosed + histories},
		{true, "allow_commands = ['python3 x.py']\nsandbox = 'all'", "crm/a", "", "notes/a data/a"},
		{true, "dir = '~'\nguest_permissions = 'edits'", "lone.csv notes/a", "", alwaysClosed + histories},
		{true, "dir = '~/.wegate'", "", "", alwaysClosed},
		{true, "dir = '~/.hermes/workspace'", "", ".hermes/workspace/a", histories},
		{false, "sandbox = 'all'\nsandbox_paths = ['~/data']", "crm/a data/a .claude/projects/a .claude/skills/s/SKILL.md", ".bashrc", alwaysClosed + "notes/a .codex/sessions"},
	} {
		m := newMachine(t, c.keys)
		policy := m.confine(c.guest, "claude").policy
		for want, names := range map[sandbox.Access]string{sandbox.Write: c.write, sandbox.Read: c.read, sandbox.Closed: c.closed} {
			for name := range strings.FieldsSeq(names) {
				if got := policy.Access(m.path(name)); got != want {
					t.Errorf("%q: %s has access %d, want %d", c.keys, name, got, want)
				}
			}
		}
	}
}

func TestWhoIsConfined(t *testing.T) {
	for mode, want := range map[string]string{"guests": "guest's claude;", "off": "", "all": "guest's claude;guest's mine;owner's claude;owner's mine;"} {
		m := newMachine(t, "sandbox = '"+mode+"'")
		var got string
		for _, who := range []string{"guest", "owner"} {
			for _, name := range []string{"claude", "mine", "capture"} {
				if m.confine(who == "guest", name).Enforced() {
					got += who + "'s " + name + ";"
				}
			}
		}
		if got != want {
			t.Errorf("%s confines %q, want %q", mode, got, want)
		}
		guest, owner := m.confine(true, "codex"), m.confine(false, "codex")
		if !guest.OwnProcess || guest.Agent.Stamp() == owner.Agent.Stamp() || guest.Agent.Stamp() != m.confine(true, "codex").Agent.Stamp() {
			t.Errorf("%s: a guest has no steady process of their own", mode)
		}
	}
}

func wantWarning(t *testing.T, keys, want string) {
	t.Helper()
	m := newMachine(t, keys)
	warnings := Warnings(m.cfg, m.cfg.Project("crm"))
	got := fmt.Sprint(warnings)
	if !strings.Contains(got, want) || want == "" && len(warnings) > min(len(sandbox.Gaps()), 1) {
		t.Errorf("%q warns of %q, want %q", keys, got, want)
	}
	if others := Warnings(m.cfg, m.cfg.Project("notes")); len(others) > 0 {
		t.Errorf("a project without guests warns of %q", others)
	}
}

func TestWarnings(t *testing.T) {
	for keys, want := range map[string]string{
		"":                              "",
		"dir = '~'":                     "contains wegate's home",
		"allow_commands = ['ls']":       "keep the rest of the disk, other projects included",
		"sandbox = 'off'":               "every file of yours",
		"agent = 'mine'":                "agent mine is not a program that wegate knows, so it is not confined",
		"agent = 'hermes'":              "can read the login",
		"guest_permissions = 'all'":     "read the login",
		"sandbox_paths = ['~/.wegate']": "stays closed",
	} {
		wantWarning(t, keys, want)
	}
}

func TestWhereTheSystemCannotConfine(t *testing.T) {
	available = func() error { return fmt.Errorf("%w: an old kernel", sandbox.ErrUnavailable) }
	defer func() { available = sandbox.Available }()
	wantWarning(t, "", "an old kernel, so any read or command that the agent does not ask about lets a guest reach every file of yours")
	wantWarning(t, "sandbox = 'all'", "no turn will run")

	m := newMachine(t, "")
	if c := m.confine(true, "claude"); c.Enforced() || c.Reach().Access(m.path("notes/a")) != sandbox.Closed || Check(m.cfg.Project("crm")) != nil {
		t.Error("a guest's turn must run, judged and not said to be confined")
	}
	if err := Check(newMachine(t, "sandbox = 'all'").cfg.Project("crm")); !errors.Is(err, sandbox.ErrUnavailable) {
		t.Errorf("under all: %v", err)
	}
}

func TestBlocked(t *testing.T) {
	m := newMachine(t, "")
	c := m.confine(true, "claude")
	for output, want := range map[string]string{
		"cat: ../data/a: Permission denied":                              "data",
		"PermissionError: [Errno 13] Permission denied: '~/我的 数据/a'":     "我的 数据",
		"Error: EACCES: permission denied, scandir '~/notes'":            "notes",
		"sh: 1: cannot create ~/data/new: Permission denied":             "data",
		"cat: ~/lone.csv: Permission denied":                             "lone.csv",
		"cat: ~/data/b: No such file or directory":                       "",
		"cat: ~/crm/a: Permission denied":                                "",
		"cat: ~/.wegate/config.toml: Permission denied":                  "",
		"cat: ~/.ssh/id: Permission denied":                              "",
		"bash: ~/.bash_profile: Permission denied\nall went well ~/data": "",
	} {
		var block *Block
		if want != "" {
			block = &Block{Outside, m.path(want)}
		}
		m.wantBlock(c, output, block)
	}
	m.wantBlock(c, "sh: cannot create ~/new: Permission denied", &Block{Creating, m.home})
}

func TestBlockedOnABareNameInTheUsersHome(t *testing.T) {
	m := newMachine(t, "dir = '~'\nguest_permissions = 'edits'")
	m.write(".netrc", "")
	c := m.confine(true, "claude")
	var creating *Block
	if runtime.GOOS == "linux" { // elsewhere a file can be created there
		creating = &Block{Creating, m.home}
	}
	for output, want := range map[string]*Block{
		"bash: line 1: 我的 笔记.md: Permission denied\n":               creating,
		"mkdir: cannot create directory ‘new’: Permission denied":   creating,
		"PermissionError: [Errno 13] Permission denied: 'new.txt'":  creating,
		"cat: .netrc: Permission denied":                            nil,
		"head: cannot open '.netrc' for reading: Permission denied": nil,
		"ssh: git@example.com: Permission denied (publickey).":      nil,
		"bash: line 1: kill: (1) - Operation not permitted":         nil,
		"bash: line 1: data/a: Permission denied":                   nil,
	} {
		m.wantBlock(c, output, want)
	}
}

func (m machine) wantBlock(c Confinement, output string, want *Block) {
	m.t.Helper()
	if got := c.Blocked(agent.ToolCall{Output: strings.ReplaceAll(output, "~", m.home)}); !reflect.DeepEqual(got, want) {
		m.t.Errorf("%s: got %v, want %v", output, got, want)
	}
}

func TestPruneKeepsWhatIsInUse(t *testing.T) {
	m := newMachine(t, "")
	used, unused := m.confine(true, "claude"), m.confine(true, "codex")
	lastYear := time.Now().AddDate(-1, 0, 0)
	for _, c := range []Confinement{used, unused} {
		if err := errors.Join(c.Prepare(), os.Chtimes(c.turn.folder(c.Agent.Name), lastYear, lastYear)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(used.Prepare(), Prune(m.cfg.Home, time.Now().AddDate(0, -1, 0))); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(FolderOf(m.cfg.Home, "wechat:guest") + "/*")
	if len(left) != 1 || left[0] != used.turn.folder("claude") {
		t.Errorf("left: %q", left)
	}
}

func TestWhoseCommandsAreToldTheSender(t *testing.T) {
	for _, c := range []struct {
		keys, agent, conversation string
		shared, want              bool
	}{
		{"", "claude", "wechat:guest", true, true},
		{"", "claude", "wechat:guest", false, true},
		{"", "codex", "wechat:guest", false, false},
		{"allow_commands = ['ls']", "codex", "wechat:guest", false, true},
		{"allow_commands = ['ls']", "mine", "wechat:guest", false, false},
		{"guest_permissions = 'all'", "claude", "wecom:office:wrTeam", true, true},
		{"", "claude", "wecom:office:wrTeam", true, false},
		{"allow_commands = ['ls']", "claude", "wecom:office:wrTeam", true, true},
		{"", "mine", "wechat:guest", true, false},
		{"guest_tools = []", "mine", "wechat:guest", true, true},
		{"sandbox = 'all'", "mine", "wechat:guest", true, true},
	} {
		m := newMachine(t, "agent = '"+c.agent+"'\n"+c.keys)
		turn := Turn{Config: m.cfg, Project: m.cfg.Project("crm"), Shared: c.shared, Conversation: c.conversation, Sender: "wechat:guest"}
		e := turn.Confine(turn.Agent(c.agent), Needs{}).Agent
		told := strings.Contains(e.Stamp(), "WEGATE_SENDER=wechat:guest")
		keptApart := e.Variant() != turn.Agent(c.agent).Variant()
		if told != c.want || keptApart != c.want {
			t.Errorf("%+v: the program is told: %v, and kept apart: %v", c, told, keptApart)
		}
	}
}

func TestAControlSocketOutsideTheHomeCannotBeReplaced(t *testing.T) {
	m := newMachine(t, "agent = 'claude'\nallow_commands = ['ls']")
	turn := Turn{Config: m.cfg, Project: m.cfg.Project("crm"), Shared: true}
	tools := m.path("sockets/tools.sock")
	needs := Needs{ControlSocket: m.path("sockets/wegate.sock"), Tools: func() []string { return []string{tools} }}
	policy := turn.Confine(turn.Agent("claude"), needs).Policy()
	if policy.Access(m.path("sockets")) != sandbox.Closed || policy.Access(tools) != sandbox.Read {
		t.Errorf("the rules are %v", policy.Rules())
	}
}
