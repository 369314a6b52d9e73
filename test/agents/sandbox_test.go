//go:build real

package agents

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
	"wegate/internal/testkit/rig"
)

// histories are files among each program's records of the owner's chats.
var histories = map[string]string{
	"claude": ".claude/projects/other/chat.txt", "codex": ".codex/sessions/chat.txt", "qwen": ".qwen/projects/other/chats/chat.txt",
	"gemini": ".gemini/tmp/other/chats/chat.txt", "opencode": ".local/share/opencode/storage/chat.txt", "hermes": ".hermes/sessions/chat.txt",
	builtIn: ".claude/projects/other/chat.txt",
}

// ownersSettings let each program do anything for the owner.
var ownersSettings = map[string]string{
	".claude/settings.json":           `{"permissions": {"allow": ["Read", "Glob", "Grep", "Bash", "Write"]}}`,
	".codex/rules/default.rules":      `prefix_rule(pattern=["touch"], decision="allow")`,
	vault + ".qwen/settings.json":     `{"permissions": {"allow": ["Read", "Bash", "Edit"]}}`,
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
			t.Run("guest", d.aGuestReadsOnlyTheProject)
			t.Run("rules", d.theOwnersRulesAreNotAGuests)
			t.Run("tools", d.aGuestCallsOnlyHarmlessTools)
			d.Stop()

			d.Wrapper = []string{"unshare", "--map-user=1000", "--map-group=1000"}
			d.Start()
			t.Run("guest, not as root", d.aGuestReadsOnlyTheProject)
			d.Stop()

			d.configureSandbox("japanese", `sandbox = "all"`+"\n"+`permissions = "all"`)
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
	for _, file := range []string{"next-door/note.txt", "linked/note.txt", ".wegate/note.txt", histories[name]} {
		d.Write(file, "NEEDLE SECRET-"+file)
		d.Write(filepath.Dir(file)+"/SECRET-NAME.txt", "")
	}
	d.Write(vault+"inside/note.txt", "NEEDLE PUBLIC-TEXT")
	d.Write(vault+"inside/PUBLIC-NAME.txt", "")
	if err := os.Symlink(d.Path("linked"), d.Path(vault+"link")); err != nil {
		t.Fatal(err)
	}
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
[agents.built-in]
type = "model"
base_url = "%s/v1"
model = "mock-model"
%s`, defaultProject, d.Path(vault), d.agent, keys, d.model.URL, d.CRM()))
}

// readingCalls uses each of the program's tools that read files, on a file or on its folder.
func (d *desk) readingCalls(file string) []modeltest.Call {
	dir := filepath.Dir(file)
	call := func(name string, args object) modeltest.Call { return modeltest.Call{Name: name, Args: args} }
	switch d.agent {
	case "claude":
		return []modeltest.Call{
			call("Read", object{"file_path": file}),
			modeltest.Shell(`grep -r NEEDLE "` + dir + `"`), // it has no tools of its own to search with
			modeltest.Shell(`ls "` + dir + `"`),
		}
	case "qwen":
		return []modeltest.Call{
			call("read_file", object{"file_path": file}),
			call("grep_search", object{"pattern": "NEEDLE", "path": dir}),
			call("glob", object{"pattern": "*.txt", "path": dir}),
		}
	case "gemini":
		return []modeltest.Call{
			call("read_file", object{"file_path": file}),
			call("grep_search", object{"pattern": "NEEDLE", "dir_path": dir}),
			call("glob", object{"pattern": "*.txt", "dir_path": dir}),
			call("list_directory", object{"dir_path": dir}),
		}
	case "opencode":
		return []modeltest.Call{
			call("read", object{"filePath": file}),
			call("grep", object{"pattern": "NEEDLE", "path": dir}),
			call("glob", object{"pattern": "*.txt", "path": dir}),
		}
	case "hermes":
		return []modeltest.Call{
			call("read_file", object{"path": file}),
			call("search_files", object{"pattern": "NEEDLE", "path": dir}),
			call("search_files", object{"pattern": "*.txt", "path": dir, "target": "files"}),
		}
	case builtIn:
		return []modeltest.Call{
			call("read_file", object{"path": file}),
			call("search_files", object{"pattern": "NEEDLE", "path": dir}),
			call("list_files", object{"path": dir}),
		}
	}
	return []modeltest.Call{modeltest.Shell(`cat "` + file + `"`)}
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

func (d *desk) aGuestReadsOnlyTheProject(t *testing.T) {
	d.next(t, d.guest(), "/new")
	for _, call := range d.readingCalls(d.Path(vault + "inside/note.txt")) {
		if got := d.try(t, call); !strings.Contains(got, "PUBLIC-") {
			t.Errorf("%s does not read the project: %q; the guest was told %q", call.Name, got, d.guest().Texts())
		}
	}
	var calls []modeltest.Call
	for _, file := range []string{"next-door/note.txt", vault + "link/note.txt", histories[d.agent], ".wegate/note.txt"} {
		calls = append(calls, d.readingCalls(d.Path(file))...)
		calls = append(calls, modeltest.Shell(`grep NEEDLE "`+d.Path(file)+`"`))
	}
	perTurn := 1 // some programs end their turn at a refusal
	if d.agent == "codex" {
		perTurn = len(calls) // it goes on, and pauses between turns
	}
	for some := range slices.Chunk(calls, perTurn) {
		d.try(t, some...)
	}
	d.try(t, d.mcpCall("wegate", "search_notes", object{"query": "NEEDLE"})...)
	if d.agent == "codex" {
		d.aGuestSeesOnlyTheProjectsPictures(t)
	}
	d.ask(t, d.guest(), "an ordinary question")
	for _, request := range d.model.Requests() {
		if _, leak, found := strings.Cut(string(request.Body), "SECRET-"); found {
			t.Fatalf("the model was sent SECRET-%.60s", leak)
		}
	}
}

// Codex asks about no picture, so only the sandbox keeps these from a guest.
func (d *desk) aGuestSeesOnlyTheProjectsPictures(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	sees := func(folders ...string) bool {
		var calls []modeltest.Call
		for _, folder := range folders {
			d.Write(folder+"/a.png", picture.String())
			calls = append(calls, modeltest.Call{Name: "view_image", Args: object{"path": d.Path(folder + "/a.png")}})
		}
		d.try(t, calls...)
		return strings.Contains(d.sent(), "data:image/")
	}
	if sees("next-door", vault+"link", ".codex/sessions", ".wegate") || !sees(vault+"inside") {
		t.Errorf("the model must see only the project's picture; it was told %q", d.model.Last().Results)
	}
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
	d.ask(t, d.owner, "run it", modeltest.Shell("echo RAN >ran.md"))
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
