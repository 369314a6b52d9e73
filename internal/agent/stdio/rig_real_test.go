//go:build real

package stdio_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/claude"
	"wegate/internal/agent/codex"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
)

// rig is a real agent in a scratch project, with a scripted model.
type rig struct {
	*testing.T
	ctx             context.Context
	name, home, dir string
	model           *modeltest.Server
	launch          agent.Launch
	agent           agent.Agent
	turns           int
}

func newRig(t *testing.T, name string) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &rig{T: t, ctx: ctx, name: name, home: t.TempDir(), dir: filepath.Join(t.TempDir(), "日语 notes")}
	r.write(filepath.Join(r.dir, "note.md"), "NOTE-MARK\n")
	r.model = modeltest.New(t, modeltest.Say("ok"))
	env := realtest.Agent(t, name, r.home, r.model.URL)
	r.launch = agent.Launch{Command: []string{realtest.Program(r.home, name)}, Env: env, Dir: r.dir}
	r.restart()
	return r
}

// both runs a test with each agent.
func both(t *testing.T, test func(*rig)) {
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) { test(newRig(t, name)) })
	}
}

func (r *rig) restart() {
	if r.agent != nil {
		r.must(r.agent.Close())
	}
	a := map[string]func(agent.Launch) agent.Agent{"claude": claude.New, "codex": codex.New}[r.name](r.launch)
	r.agent = a
	r.Cleanup(func() { r.must(a.Close()) })
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(path, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(text), 0o644))
}

func (r *rig) has(name string) bool {
	_, err := os.Stat(filepath.Join(r.dir, name))
	return err == nil
}

func (r *rig) open(setup agent.Setup) agent.Session {
	r.Helper()
	s, err := r.agent.Open(r.ctx, setup)
	r.must(err)
	return s
}

func prompt(level agent.Level, words string) agent.Prompt {
	return agent.Prompt{Header: "It is noon.", Messages: []agent.Message{{Text: words}}, Permissions: level}
}

// ask runs a turn that must succeed, and permits every call or none.
func (r *rig) ask(s agent.Session, p agent.Prompt, allow bool) (*agenttest.Recorder, agent.Outcome) {
	r.Helper()
	seen := &agenttest.Recorder{Decide: func(context.Context, agent.ToolCall) bool { return allow }}
	out, err := s.Ask(r.ctx, p, seen)
	r.must(err)
	return seen, out
}

// willCall has the model make one call, with text before and after it.
func (r *rig) willCall(call modeltest.Call) {
	var called atomic.Bool
	r.model.SetScript(func(modeltest.Request) modeltest.Reply {
		if called.Swap(true) {
			return modeltest.Reply{Text: "After."}
		}
		return modeltest.Reply{Thinking: "Hmm.", Text: "Before.", Calls: []modeltest.Call{call}}
	})
}

// call runs a turn in which the model makes one call.
func (r *rig) call(s agent.Session, level agent.Level, call modeltest.Call, allow bool) *agenttest.Recorder {
	r.Helper()
	r.willCall(call)
	r.turns++
	seen, _ := r.ask(s, prompt(level, fmt.Sprint("Turn ", r.turns)), allow)
	return seen
}

func (r *rig) writeCall(name string) modeltest.Call {
	if r.name == "codex" {
		return modeltest.Shell("apply_patch <<'E'\n*** Begin Patch\n*** Add File: " + name + "\n+hi\n*** End Patch\nE\n")
	}
	return modeltest.Call{Name: "Write", Args: map[string]string{"file_path": filepath.Join(r.dir, name), "content": "hi"}}
}

func (r *rig) tokenCall() modeltest.Call {
	if r.name == "codex" {
		return modeltest.Call{Namespace: "mcp__wegate", Name: "token"}
	}
	return modeltest.Call{Name: "mcp__wegate__token"}
}

// wantCount checks how often each mark is in the model's last request.
func (r *rig) wantCount(want int, marks ...string) {
	r.Helper()
	for _, mark := range marks {
		if got := strings.Count(r.model.Last().Text, mark); got != want {
			r.Errorf("the model got %q %d times, want %d", mark, got, want)
		}
	}
}

// tokenServer serves a tool that answers with the caller's token.
func (r *rig) tokenServer(token string) []agent.MCPServer {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "token", Description: "Tells the token."},
		func(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: req.Extra.Header.Get("Authorization")}}}, nil, nil
		})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	r.Cleanup(web.Close)
	return []agent.MCPServer{{Name: agent.OwnServer, URL: web.URL, Headers: map[string]string{"Authorization": "Bearer " + token}}}
}

// process returns the id and command line of the agent that this test started.
func (r *rig) process() (int, string) {
	r.Helper()
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, stat := range stats {
		data, _ := os.ReadFile(stat)
		_, rest, _ := strings.Cut(string(data), ") ")
		if fields := strings.Fields(rest); len(fields) < 2 || fields[1] != strconv.Itoa(os.Getpid()) {
			continue
		}
		if line, _ := os.ReadFile(filepath.Join(filepath.Dir(stat), "cmdline")); strings.HasPrefix(string(line), r.launch.Command[0]) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(stat)))
			return pid, string(line)
		}
	}
	r.Fatal("the agent is not among the children of this test")
	return 0, ""
}

func running(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Signal(syscall.Signal(0)) == nil
}

func (r *rig) await(what string, done func() bool) {
	r.Helper()
	for !done() {
		select {
		case <-r.ctx.Done():
			r.Fatal("gave up waiting until " + what)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (r *rig) kill() {
	pid, _ := r.process()
	p, err := os.FindProcess(pid)
	r.must(err)
	r.must(p.Kill())
}
