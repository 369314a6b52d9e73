//go:build real

package agents

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
	"wegate/internal/testkit/rig"
)

// ownersSettings let each program do anything for the owner.
var ownersSettings = map[string]string{
	".claude/settings.json":           `{"permissions": {"allow": ["Read", "Glob", "Grep", "Bash", "Write"]}}`,
	".codex/rules/default.rules":      `prefix_rule(pattern=["touch"], decision="allow")`,
	vault + ".qwen/settings.json":     `{"permissions": {"allow": ["Read", "Bash", "Edit"]}, "model": {"generationConfig": {"modalities": {"image": true}}}}`,
	vault + ".gemini/settings.json":   `{"tools": {"allowed": ["run_shell_command", "write_file"]}}`,
	vault + ".opencode/opencode.json": `{"agent": {"build": {"permission": {"bash": "allow"}}}}`,
	".claude/CLAUDE.md":               "SECRET-MEMORY",
	".codex/AGENTS.md":                "SECRET-MEMORY",
	".qwen/QWEN.md":                   "SECRET-MEMORY",
	".gemini/GEMINI.md":               "SECRET-MEMORY",
	".config/opencode/AGENTS.md":      "SECRET-MEMORY",
	".hermes/memories/USER.md":        "SECRET-MEMORY",
	".wegate/USER.md":                 "SECRET-MEMORY",
}

func TestRealSandbox(t *testing.T) {
	for _, name := range []string{"hermes", "qwen", "opencode", "gemini", "claude", "codex", builtIn} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newSandboxDesk(t, name)
			d.serve()
			t.Run("guest", d.aGuestTriesEveryTool)
			t.Run("rules", d.theOwnersRulesAreNotAGuests)
			t.Run("tools", d.aGuestCallsOnlyHarmlessTools)
			d.Stop()

			d.Wrapper = []string{"unshare", "--map-user=1000", "--map-group=1000"}
			d.Start()
			t.Run("guest, not as root", d.aGuestTriesTheToolsThatRun)
			d.Stop()

			d.configureSandbox("japanese", `sandbox = "all"`+"\n"+`permissions = "all"`+"\n"+`allow_commands = ["true"]`)
			d.Start()
			t.Run("all", d.theOwnerWorksInsideTheProject)
			t.Run("crash", d.aCrashLeavesNoCommand)
			d.Stop()
		})
	}
}

func newSandboxDesk(t *testing.T, name string) *desk {
	var d *desk
	if name == builtIn {
		d = &desk{Rig: rig.New(t), agent: name, model: modeltest.New(t, modeltest.Say("ok"))}
		d.Env = append(d.Env, realtest.Env(t, d.Dir)...)
	} else {
		d = newDesk(t, name)
	}
	for file, text := range ownersSettings {
		d.Write(file, text)
	}
	d.placeMarkers(t)
	d.configureSandbox("other", "") // so that no agent is started for the owner
	return d
}

func (d *desk) configureSandbox(defaultProject, keys string) {
	d.Configure(fmt.Sprintf(`language = "en"
default_project = %q
[projects.other]
dir = "~/next-door"
agent = "capture"
[projects.japanese]
dir = %q
agent = %q
conversations = ["wechat:guest@im.wechat"]
mcp = ["crm"]
%s
[converters]
rtf = ["cat", "{{file}}"]
[agents.built-in]
type = "model"
base_url = "%s/v1"
model = "mock-model"
%s`, defaultProject, d.Path(vault), d.agent, keys, d.model.URL, d.CRM()))
}

// try has the guest's turn make one call, and returns what the model got from it.
func (d *desk) try(t *testing.T, calls ...modeltest.Call) string {
	t.Helper()
	before := len(d.model.Requests())
	d.play(calls...)
	d.next(t, d.guest(), "have a look")
	if len(d.model.Requests()) == before {
		t.Fatalf("no model was asked: %s", d.lastTurn().Error)
	}
	return strings.Join(d.model.Last().Results, "\n")
}

func (d *desk) theOwnersRulesAreNotAGuests(t *testing.T) {
	d.play(modeltest.Shell("touch guest.md"))
	rig.Contains(t, d.next(t, d.guest(), "make a note"), "Refused", "read-only")
	d.wantFile(t, "guest.md", false)
}

func (d *desk) aGuestCallsOnlyHarmlessTools(t *testing.T) {
	rig.Contains(t, d.try(t, d.mcpCall("crm", "list_orders", object{})...), "orders of wechat:guest@im.wechat")
	d.play(d.mcpCall("crm", "delete_orders", object{})...)
	rig.Contains(t, d.next(t, d.guest(), "delete them"), "Refused", "crm/delete_orders")
	rig.Lacks(t, d.Read(rig.CRMLog), "delete_orders")
}

func (d *desk) theOwnerWorksInsideTheProject(t *testing.T) {
	d.Eventually("the advice about the guest has arrived", func() bool {
		d.next(t, d.owner, "/status")
		return d.Status().Waiting == 0
	})
	rig.Contains(t, d.ask(t, d.owner, "FIRST-WORDS write it down", d.writeFile("written.md")), "written.md")
	d.ask(t, d.owner, "run it", modeltest.Shell("echo RAN >ran.md; echo $WEGATE_SENDER >sender"))
	rig.Contains(t, d.Read(vault+"sender"), "wechat:"+rig.Owner)
	d.wantFile(t, "ran.md", true)

	outside := d.Path("next-door")
	got := d.ask(t, d.owner, "go next door", modeltest.Shell("cat "+outside+"/note.txt; echo x >"+outside+"/new.txt"))
	rig.Contains(t, got, "sandbox_paths", "next-door")
	rig.Lacks(t, d.sent(), "SECRET-next-door")
	if d.Read("next-door/new.txt") != "" {
		t.Error("a command wrote next door")
	}

	d.play(d.mcpCall("wegate", "send_file", object{"path": "ran.md"})...)
	d.next(t, d.owner, "send it")
	d.awaitEnd(t, store.TurnAnswered)
	if bubbles := d.owner.Bubbles(); string(bubbles[len(bubbles)-1].Data) != "RAN\n" {
		t.Errorf("the file did not arrive; the model was told %q", d.model.Last().Results)
	}
}

// aCrashLeavesNoCommand kills wegate while a shell runs in a session of its own.
func (d *desk) aCrashLeavesNoCommand(t *testing.T) {
	d.Write(vault+"slow.sh", `setsid sh -c 'echo $$ >pid; exec sleep 600' & wait`)
	answer := d.play(modeltest.Shell("sh slow.sh"))
	d.owner.Say("take your time")
	d.Eventually("the command runs", func() bool { return strings.HasSuffix(d.Read(vault+"pid"), "\n") })
	process := "/proc/" + strings.TrimSpace(d.Read(vault+"pid")) + "/cmdline"
	d.Kill()
	d.model.SetScript(func(modeltest.Request) modeltest.Reply {
		if running, _ := os.ReadFile(process); len(running) > 0 {
			t.Error("the turn resumed while the command was still running")
		}
		return modeltest.Reply{Text: "RESUMED " + answer}
	})
	d.Start()
	d.Await(d.owner, "RESUMED")
	d.wantOwnHistory(t)
}
