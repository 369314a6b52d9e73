//go:build real

package agents

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// The project is a vault inside a git repository, whose name needs quoting.
const (
	repo  = "我的 it's/"
	vault = repo + "japanese/"
)

// builtIn is the name of the agent of the type model.
const builtIn = "built-in"

type object = map[string]any

// desk is a machine with one real agent installed.
type desk struct {
	*rig.Rig
	agent string
	model *modeltest.Server
	owner *ilinktest.Phone
	turns int
}

func newDesk(t *testing.T, agent string) *desk {
	d := &desk{Rig: rig.New(t), agent: agent, model: modeltest.New(t, modeltest.Say("ok"))}
	d.Env = append(d.Env, realtest.Agent(t, agent, d.Dir, d.model.URL)...)
	for _, folder := range []string{repo + ".git/objects/", repo + ".git/refs/", vault + ".obsidian/"} {
		d.Write(folder, "")
	}
	d.Write(repo+".git/HEAD", "ref: refs/heads/main\n")
	d.configure("")
	return d
}

// configure writes a config in which the agent is no more than its name.
func (d *desk) configure(more string) {
	d.Configure(fmt.Sprintf(`language = "en"
default_project = "japanese"
[projects.japanese]
dir = %q
agent = %q
conversations = ["wechat:guest@im.wechat"]
`, d.Path(vault), d.agent) + more)
}

func (d *desk) serve() {
	d.owner = d.Login(rig.Owner)
	d.Start()
}

// play has the model make the calls, one request after another, and then give
// the answer that it returns.
func (d *desk) play(calls ...modeltest.Call) string {
	d.turns++
	answer := fmt.Sprintf("ANSWER-%d.", d.turns)
	var asked atomic.Int64
	d.model.SetScript(func(modeltest.Request) modeltest.Reply {
		if i := int(asked.Add(1)) - 1; i < len(calls) {
			return modeltest.Reply{Thinking: "THINKING", Calls: calls[i : i+1]}
		}
		return modeltest.Reply{Text: answer}
	})
	return answer
}

// next sends a text, and returns the next bubble.
func (d *desk) next(t *testing.T, phone *ilinktest.Phone, text string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Patience)
	defer cancel()
	seen := len(phone.Bubbles())
	phone.Say(text)
	bubbles, err := phone.AwaitCount(ctx, seen+1)
	if err != nil {
		t.Fatal(err)
	}
	return bubbles[seen].Text
}

// ask runs a turn whose answer must come next, with no question before it.
func (d *desk) ask(t *testing.T, phone *ilinktest.Phone, text string, calls ...modeltest.Call) string {
	t.Helper()
	answer := d.play(calls...)
	got := d.next(t, phone, text)
	if !strings.HasPrefix(got, answer) {
		t.Fatalf("the phone shows %q, want %q first; the turn's error is %q", got, answer, d.lastTurn().Error)
	}
	return got
}

func (d *desk) lastTurn() store.TurnView { return d.Turns()[0] }

// shell runs a line as the user would at the desk.
func (d *desk) shell(t *testing.T, line string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.Env, cmd.Dir, cmd.WaitDelay = d.Env, d.Dir, time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// oneShot has the arguments that make each program answer once and exit.
var oneShot = map[string]string{
	"claude": "-p hello", "codex": "exec --skip-git-repo-check hello", "qwen": "-p hello",
	"gemini": "-p hello", "opencode": "run hello", "hermes": "chat -Q -q hello",
}

// inTerminal returns all that the program sends to the model when run by hand.
func (d *desk) inTerminal(t *testing.T) string {
	t.Helper()
	answer := d.play()
	rig.Contains(t, d.shell(t, `cd "`+vault+`" && exec `+d.agent+" "+oneShot[d.agent]), answer)
	return d.sent()
}

// sent returns the last request whole, since some list skills among their tools.
func (d *desk) sent() string { return string(d.model.Last().Body) }

// agentProcesses returns the gateway's children, each of which leads a process group.
func (d *desk) agentProcesses() (pids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", d.Status().PID))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

func (d *desk) killAgents(t *testing.T) {
	t.Helper()
	pids := d.agentProcesses()
	if len(pids) == 0 {
		t.Fatal("no agent is running")
	}
	for _, pid := range pids {
		id, err := strconv.Atoi(pid)
		if err != nil || syscall.Kill(-id, syscall.SIGKILL) != nil {
			t.Fatalf("cannot kill the agent %s", pid)
		}
	}
	d.Eventually("the agents are gone", func() bool {
		return !slices.ContainsFunc(pids, func(pid string) bool { _, err := os.Stat("/proc/" + pid); return err == nil })
	})
}

func (d *desk) sendFile(path string) []modeltest.Call {
	return d.mcpCall("wegate", "send_file", object{"path": path})
}

// mcpCall is how each agent's model calls a server's tool.
func (d *desk) mcpCall(server, tool string, args object) []modeltest.Call {
	name := "mcp__" + server + "__" + tool
	switch {
	case d.agent == "codex":
		return []modeltest.Call{{Namespace: "mcp__" + server, Name: tool, Args: args}}
	case d.agent == "qwen":
		return []modeltest.Call{
			{Name: "tool_search", Args: object{"query": "select:" + name}},
			{Name: "tool_call", Args: object{"name": name, "arguments": args}},
		}
	case d.agent == "gemini":
		name = "mcp_" + server + "_" + tool
	case d.agent == "opencode":
		name = server + "_" + tool
	case d.agent == builtIn && server == "wegate":
		name = tool
	}
	return []modeltest.Call{{Name: name, Args: args}}
}

// writeFile is how each agent's model creates a file in the vault.
func (d *desk) writeFile(name string) modeltest.Call {
	path := d.Path(vault + name)
	switch d.agent {
	case "claude":
		return modeltest.Call{Name: "Write", Args: map[string]string{"file_path": path, "content": "written\n"}}
	case "codex":
		return modeltest.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: " + name + "\n+written\n*** End Patch\nEOF")
	case "opencode":
		return modeltest.Call{Name: "write", Args: map[string]string{"filePath": path, "content": "written\n"}}
	case "hermes", builtIn:
		return modeltest.Call{Name: "write_file", Args: map[string]string{"path": path, "content": "written\n"}}
	}
	return modeltest.Call{Name: "write_file", Args: map[string]string{"file_path": path, "content": "written\n"}}
}
