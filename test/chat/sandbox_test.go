package chat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/gateway/intake"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

// shop serves a project with the MCP server crm, and returns the owner's and a guest's phone.
func shop(t *testing.T, keys string) (r *rig.Rig, owner, guest *ilinktest.Phone) {
	t.Helper()
	t.Parallel()
	r = rig.New(t)
	r.Env = append(r.Env, "PATH=/usr/bin:/bin")
	r.Write("shop/", "")
	r.Configure("language = 'en'\n" + r.CRM() + "[projects.shop]\ndir = '~/shop'\nmcp = ['crm']\nconversations = ['wechat:@guest']\n" + keys)
	owner = r.Login(rig.Owner)
	guest = r.Login("guest@im.wechat", "--name", "guest")
	r.Start()
	return r, owner, guest
}

func TestAGuestsTools(t *testing.T) {
	r, owner, guest := shop(t, "agent = 'scripted'")
	rig.Contains(t, r.Ask(guest, "{mcp=crm list_orders}").Text, "of wechat:guest@im.wechat;")
	rig.Contains(t, r.Ask(guest, "{mcp=crm add_note}").Text, "of wechat:guest@im.wechat;")
	rig.Contains(t, r.Ask(guest, "{mcp=crm delete_orders}").Text, "Refused", "crm/delete_orders")
	rig.Lacks(t, r.Read(rig.CRMLog), "delete_orders")
	rig.Contains(t, r.Ask(owner, "{mcp=crm delete_orders}").Text, "of wechat:"+rig.Owner+";")

	r.Write("shop/export.bin", "SQLite format 3\x00"+strings.Repeat("\x00", 100))
	r.Write("shop/crm.db-wal", "x")
	r.Write("shop/.private/notes.txt", "x")
	if err := os.Symlink(".private/notes.txt", r.Path("shop/notes.txt")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"export.bin": "a database", "crm.db-wal": "a database", "notes.txt": "a hidden file"} {
		rig.Contains(t, r.Ask(guest, `{mcp=wegate send_file "path":"`+name+`"}`).Text, want+" is never sent")
	}
	rig.Contains(t, r.Ask(owner, `{mcp=wegate send_file "path":"export.bin"}`).Text, "will be sent")

	report, _, _ := r.Try("doctor")
	rig.Contains(t, report, "guests of shop can call add_note,", "so it is not confined")
	rig.Contains(t, r.Log(), "so it is not confined")
}

func TestGuestToolsNarrowsAndNames(t *testing.T) {
	r, owner, guest := shop(t, "agent = 'scripted'\nguest_tools = ['list_*', 'delete_orders']")
	r.Write("shop/a.txt", "a")
	for _, call := range []string{"crm list_orders", "crm delete_orders", "crm add_note", `wegate send_file "path":"a.txt"`} {
		r.Ask(guest, "{mcp="+call+"}")
	}
	r.Ask(owner, "{mcp=crm add_note}")
	want := "list_orders of wechat:guest@im.wechat;\ndelete_orders of wechat:guest@im.wechat;\nadd_note of wechat:" + rig.Owner + ";\n"
	if got := r.Read(rig.CRMLog); got != want {
		t.Errorf("the server was called with:\n%s", got)
	}
	r.Stop()
	for _, bubble := range guest.Bubbles() {
		if bubble.Name != "" {
			t.Errorf("the guest was sent %s", bubble.Name)
		}
	}
}

func TestFilesThatGrantPower(t *testing.T) {
	r, owner, guest := shop(t, "agent = 'scripted'\nguest_permissions = 'edits'\nallow_commands = ['sh report.sh']")
	for _, name := range []string{".mcp.json", "report.sh", "AGENTS.md"} {
		rig.Contains(t, r.Ask(guest, "{write="+name+":x}").Text, "denied;")
	}
	rig.Lacks(t, r.Ask(guest, "{write=note.md:x}").Text, "denied;")
	rig.Lacks(t, r.Ask(owner, "{write=AGENTS.md:x}").Text, "/yes", "denied;")
	rig.Contains(t, r.Ask(owner, "{write=report.sh:x}").Text, "report.sh", "/yes")
	if r.Read("shop/report.sh") != "" {
		t.Error("the script was written before the owner agreed")
	}
}

// runCommands has the model run each message as a command, and answer with its output.
func runCommands(t *testing.T) (table string) {
	model := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		if len(r.Results) > 0 {
			return modeltest.Reply{Text: "```\n" + r.Results[len(r.Results)-1] + "\n```"}
		}
		_, command, _ := strings.Cut(r.LastUser, "RUN ")
		return modeltest.Reply{Calls: []modeltest.Call{modeltest.Shell(command)}}
	})
	return fmt.Sprintf("agent = 'model'\n[agents.model]\ntype = 'model'\nmodel = 'm'\nbase_url = '%s/v1'\n", model.URL)
}

func TestAllowedCommandsKeepTheDiskButNotTheSecrets(t *testing.T) {
	r, _, guest := shop(t, "allow_commands = ['sh report.sh']\n"+runCommands(t))
	r.Write("data/prices", "PRICES\n")
	for _, name := range []string{".wegate/USER.md", ".ssh/id", ".codex/history.jsonl"} {
		r.Write(name, "SECRET")
	}
	r.Write("shop/report.sh", `echo "for $WEGATE_SENDER"; cat ~/data/prices ~/.wegate/USER.md ~/.ssh/id ~/.codex/history.jsonl
`+rig.Binary(t)+` send --to owner hello || echo "no socket"`)
	got := r.Ask(guest, "RUN sh report.sh").Text
	rig.Contains(t, got, "for wechat:guest@im.wechat", "PRICES", "no socket")
	rig.Lacks(t, got, "SECRET")

	var e intake.Explanation
	r.JSON(&e, "explain", "--from", "wechat:@guest", "hello")
	if !e.Sandbox.Confined || !e.Sandbox.KeepsDisk || !strings.Contains(strings.Join(e.Warnings, ""), "rest of the disk") {
		t.Errorf("explain says %+v, %q", e.Sandbox, e.Warnings)
	}
}

func TestTheOwnerIsToldWhichPathToAllow(t *testing.T) {
	r, owner, guest := shop(t, "sandbox = 'all'\npermissions = 'all'\nallow_commands = ['sh report.sh']\n"+runCommands(t))
	r.Write("data/prices", "PRICES")
	r.Write("shop/report.sh", "cat ~/data/prices && echo ASKED >~/data/log")
	line := fmt.Sprintf("sandbox_paths = [%q]", r.Path("data"))
	rig.Contains(t, r.Ask(owner, "RUN sh report.sh").Text, line)
	got := r.Ask(guest, "RUN sh report.sh").Text
	rig.Lacks(t, got, "PRICES", "sandbox_paths")
	if !strings.Contains(got, "The sandbox kept") {
		t.Fatalf("the guest was told %q", got)
	}
	notice := r.Await(owner, "in the config")
	rig.Contains(t, notice.Text, "wechat:guest@im.wechat", line)

	r.Stop()
	r.Write(".wegate/config.toml", strings.Replace(r.Read(".wegate/config.toml"), "sandbox =", line+"\nsandbox =", 1))
	r.Start()
	rig.Contains(t, r.Ask(guest, "RUN sh report.sh").Text, "PRICES")
	rig.Contains(t, r.Read("data/log"), "ASKED")
}

func TestTheReceiptNamesFilesThatGrantPower(t *testing.T) {
	r, owner, _ := shop(t, "permissions = 'all'\n"+runCommands(t))
	r.Write("shop/.git/hooks/", "")
	r.Write("shop/.claude/", "")
	r.Write("shop/.gitignore", ".claude/\n")
	got := r.Ask(owner, "RUN touch 1 2 3 4 .git/index .git/hooks/pre-commit .claude/settings.local.json opencode.json").Text
	_, marked, _ := strings.Cut(got, "run unasked:")
	rig.Contains(t, marked, ".git/hooks/pre-commit", ".claude/settings.local.json", "opencode.json")
	rig.Lacks(t, got, ".git/index")
	rig.Contains(t, r.Ask(owner, "/undo").Text, "pre-commit")
	if _, err := os.Stat(r.Path("shop/opencode.json")); err == nil {
		t.Error("/undo left a file that has a snapshot")
	}
	rig.Lacks(t, r.Ask(owner, "RUN touch 5").Text, "unasked")
}

func TestARunsReceiptNamesFilesThatGrantPower(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = append(r.Env, "PATH=/usr/bin:/bin")
	r.Write("shop/.git/hooks/", "")
	r.Configure(`[projects.shop]
dir = "~/shop"
agent = "scripted"
[jobs.passes]
project = "shop"
steps = [{name = "write", run = ["touch", "note.md", "opencode.json", ".git/hooks/pre-commit"]}]
[jobs.fails]
project = "shop"
steps = [{name = "write", run = ["sh", "-c", "touch .git/hooks/pre-push; exit 1"]}]
`)
	r.Run("jobs", "run", "passes")
	r.Try("jobs", "run", "fails")
	rig.Contains(t, r.Run("jobs", "show", "1"), "opencode.json, which can have commands", ".git/hooks/pre-commit, which can have commands", "created note.md")
	rig.Lacks(t, r.Run("jobs", "show", "1"), "note.md, which")
	rig.Contains(t, r.Run("jobs", "show", "2"), ".git/hooks/pre-push, which can have commands")
}

func TestARunThatAGuestSetsOffIsConfined(t *testing.T) {
	r, owner, guest := shop(t, "allow_commands = ['sh report.sh']\n"+runCommands(t)+`
[jobs.report]
project = "shop"
on_message = "^report$"
[[jobs.report.steps]]
name = "who"
run = ["sh", "-c", "echo $WEGATE_SENDER >who"]
[[jobs.report.steps]]
name = "answer"
prompt = "RUN sh report.sh"
`)
	r.Write(".ssh/id", "SECRET")
	r.Write("shop/report.sh", "cat ~/.ssh/id; echo DONE")
	guest.Say("report")
	rig.Lacks(t, r.Await(guest, "DONE").Text, "SECRET")
	rig.Contains(t, r.Read("shop/who"), "wechat:guest@im.wechat")
	owner.Say("report")
	r.Await(owner, "SECRET")
}

func TestTheOwnerIsConfinedInAGroup(t *testing.T) {
	t.Parallel()
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	robot := sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true})
	r := rig.New(t)
	r.Env = append(r.Env, "PATH=/usr/bin:/bin")
	r.Write("shop/", "")
	r.Write("diary", "DIARY")
	r.Configure("language = 'en'\nowners = ['wecom:office:mei']\n[projects.shop]\ndir = '~/shop'\npermissions = 'all'\n" +
		"conversations = ['wecom:office:wrTeam']\n" + runCommands(t) + rig.Robot("office", robot))
	r.Start()
	robot.SayIn("wrTeam", "mei", "@Bot RUN cat ~/diary")
	awaitText(t, &robot.Screen, "wrTeam", "Permission denied")
	robot.Say("mei", "RUN cat ~/diary")
	awaitText(t, &robot.Screen, "mei", "DIARY")
}
