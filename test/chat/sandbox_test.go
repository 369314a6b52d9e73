package chat

import (
	"os"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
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

func TestARunsReceiptNamesFilesThatGrantPower(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Program("write", "touch note.md opencode.json .git/hooks/pre-commit")
	r.Program("write-and-fail", "touch .git/hooks/pre-push; exit 1")
	r.Write("shop/.git/hooks/", "")
	r.Configure(`[projects.shop]
dir = "~/shop"
agent = "scripted"
[jobs.passes]
project = "shop"
steps = [{name = "write", run = ["write"]}]
[jobs.fails]
project = "shop"
steps = [{name = "write", run = ["write-and-fail"]}]
`)
	r.Run("jobs", "run", "passes")
	r.Try("jobs", "run", "fails")
	rig.Contains(t, r.Run("jobs", "show", "1"), "opencode.json, which can have commands", ".git/hooks/pre-commit, which can have commands", "created note.md")
	rig.Lacks(t, r.Run("jobs", "show", "1"), "note.md, which")
	rig.Contains(t, r.Run("jobs", "show", "2"), ".git/hooks/pre-push, which can have commands")
}
