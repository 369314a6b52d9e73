//go:build real

package stdio_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/modeltest"
)

// wantCall checks that a turn had just one call, and whether Permit was asked about it.
func (r *rig) wantCall(seen *agenttest.Recorder, asked bool, want agent.ToolCall) {
	r.Helper()
	if want.Command != "" {
		want.Shell = agent.POSIX
	}
	loosely := cmpopts.IgnoreFields(agent.ToolCall{}, "ID", "Name", "Arguments", "Output", "OutputUnknown", "StartedAt", "EndedAt")
	if diff := cmp.Diff([]agent.ToolCall{want}, seen.Calls(), loosely); diff != "" {
		r.Errorf("calls (-want +got):\n%s\nThe model got %q", diff, r.model.Last().Results)
	}
	var requests []agent.ToolCall
	if want.Status = agent.Running; asked {
		requests = append(requests, want)
	}
	if diff := cmp.Diff(requests, seen.Requests(), loosely); diff != "" {
		r.Errorf("requests (-want +got):\n%s", diff)
	}
}

// loosen gives the user settings under which the agent would never ask.
func (r *rig) loosen() {
	if r.name == "claude" {
		r.write(filepath.Join(r.home, ".claude", "settings.json"),
			`{"disableAllHooks":true,"permissions":{"allow":["Bash","Write","Edit"],"defaultMode":"bypassPermissions"}}`)
		return
	}
	path := filepath.Join(r.home, ".codex", "config.toml")
	config, err := os.ReadFile(path)
	r.must(err)
	r.write(path, string(config)+"approval_policy = \"never\"\nsandbox_mode = \"danger-full-access\"\n")
}

func TestRealPermitDecides(t *testing.T) {
	both(t, func(r *rig) {
		r.loosen()
		s := r.open(agent.Setup{Permissions: agent.All})
		for _, level := range []agent.Level{agent.All, agent.ReadOnly, agent.Ask, agent.Edits} {
			for _, allow := range []bool{false, true} {
				runs, status := allow || level == agent.All, agent.Denied
				if runs {
					status = agent.Completed
				}
				// With || true, a write that a sandbox blocks would go unnoticed.
				command := `echo "it's 好" >> ran || true`
				seen := r.call(s, level, modeltest.Shell(command), allow)
				r.wantCall(seen, level != agent.All, agent.ToolCall{Kind: agent.Execute, Command: command, Status: status})
				seen = r.call(s, level, r.writeCall("written"), allow)
				r.wantCall(seen, level != agent.All, agent.ToolCall{Kind: agent.Edit, Paths: []string{filepath.Join(r.dir, "written")}, Status: status})

				for _, name := range []string{"ran", "written"} {
					if err := os.Remove(filepath.Join(r.dir, name)); (err == nil) != runs {
						r.Errorf("at %s with the verdict %v, removing %q gives %v", level, allow, name, err)
					}
				}
			}
		}
	})
}

// Codex's default model reaches its tools through a script, unlike an unknown model.
func TestRealCodexAsksFromScripts(t *testing.T) {
	r := newRig(t, "codex")
	path := filepath.Join(r.home, ".codex", "config.toml")
	config, err := os.ReadFile(path)
	r.must(err)
	r.write(path, strings.Replace(string(config), `model = "mock-model"`, "", 1))
	s := r.open(agent.Setup{Briefing: "SOUL-MARK"})
	for _, status := range []agent.ToolStatus{agent.Denied, agent.Completed} {
		allow := status == agent.Completed
		seen := r.call(s, agent.ReadOnly, modeltest.Shell("touch ran"), allow)
		r.wantCall(seen, true, agent.ToolCall{Kind: agent.Execute, Command: "touch ran", Status: status})
		seen = r.call(s, agent.ReadOnly, r.writeCall("written"), allow)
		r.wantCall(seen, true, agent.ToolCall{Kind: agent.Edit, Paths: []string{filepath.Join(r.dir, "written")}, Status: status})
		if r.has("ran") != allow || r.has("written") != allow {
			t.Errorf("the calls were %s, but the files say otherwise", status)
		}
	}
	r.wantCount(1, "SOUL-MARK")
	if tools := r.model.Last().Tools; len(tools) == 0 || slices.Contains(tools, "exec_command") {
		t.Errorf("the tools are %q", tools)
	}
}

func TestRealReadingThroughTheShell(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		seen := r.call(s, agent.ReadOnly, modeltest.Shell("cat note.md | head -n 3"), true)
		r.wantCall(seen, true, agent.ToolCall{
			Kind: agent.Read, Command: "cat note.md | head -n 3", Paths: []string{filepath.Join(r.dir, "note.md")}, Status: agent.Completed,
		})
		r.wantCount(1, "NOTE-MARK")

		outside := filepath.Join(r.home, "outside.txt")
		r.write(outside, "OUTSIDE-MARK")
		seen = r.call(s, agent.ReadOnly, modeltest.Shell("cat "+outside), false)
		r.wantCall(seen, true, agent.ToolCall{Kind: agent.Execute, Command: "cat " + outside, Status: agent.Denied})
		if r.name == "claude" {
			seen = r.call(s, agent.ReadOnly, modeltest.Call{Name: "Read", Args: map[string]string{"file_path": outside}}, false)
			r.wantCall(seen, true, agent.ToolCall{Kind: agent.Read, Paths: []string{outside}, Status: agent.Denied})
		}
		r.wantCount(0, "OUTSIDE-MARK")

		seen = r.call(s, agent.All, modeltest.Shell("exit 3"), false)
		r.wantCall(seen, false, agent.ToolCall{Kind: agent.Execute, Command: "exit 3", Status: agent.Failed})
	})
}

func TestRealApprovedCommandReachesSockets(t *testing.T) {
	both(t, func(r *rig) {
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "SOCKET-MARK") }))
		defer web.Close()
		command := `bash -c 'exec 3<>/dev/tcp/` + strings.Replace(web.Listener.Addr().String(), ":", "/", 1) +
			`; printf "GET / HTTP/1.0\r\n\r\n" >&3; cat <&3' 2>/dev/null || true`
		r.call(r.open(agent.Setup{}), agent.ReadOnly, modeltest.Shell(command), true)
		r.wantCount(1, "SOCKET-MARK")
	})
}

func TestRealOwnTools(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{Briefing: "SOUL-MARK", MCP: r.tokenServer("FIRST-TOKEN")})
		want := agent.ToolCall{Kind: agent.MCP, Server: agent.OwnServer, Status: agent.Denied}
		r.wantCall(r.call(s, agent.ReadOnly, r.tokenCall(), false), true, want)
		want.Status = agent.Completed
		r.wantCall(r.call(s, agent.ReadOnly, r.tokenCall(), true), true, want)
		r.wantCount(1, "FIRST-TOKEN")
		if _, line := r.process(); strings.Contains(line, "TOKEN") || strings.Contains(line, "MARK") {
			r.Errorf("the command line is %q", line)
		}

		// A session that is opened again, even after a failure, uses its new token.
		r.model.SetScript(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Status: 400, Body: "{}"} })
		if _, err := s.Ask(r.ctx, prompt(agent.All, "fail"), new(agenttest.Recorder)); err == nil {
			r.Fatal("the turn did not fail")
		}
		for _, token := range []string{"SECOND-TOKEN", "THIRD-TOKEN"} {
			r.must(s.Close())
			s = r.open(agent.Setup{Resume: s.ID(), MCP: r.tokenServer(token)})
			r.wantCall(r.call(s, agent.All, r.tokenCall(), false), false, want)
			r.wantCount(1, token)
		}
	})
}

func TestRealBrokenToolServerDoesNotStopAnswers(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{MCP: []agent.MCPServer{{Name: agent.OwnServer, Command: []string{"/bin/false"}}}})
		if seen, _ := r.ask(s, prompt(agent.Ask, "hello"), false); seen.Answer() != "ok" {
			r.Errorf("the answer is %q", seen.Answer())
		}
	})
}

func TestRealSubagentsAskToo(t *testing.T) {
	both(t, func(r *rig) {
		r.loosen()
		spawn := modeltest.Call{Name: "Agent", Args: map[string]string{"description": "Help", "prompt": "CHILD-TASK"}}
		if r.name == "codex" {
			spawn = modeltest.Call{Namespace: "multi_agent_v1", Name: "spawn_agent", Args: map[string]string{"message": "CHILD-TASK"}}
		}
		childDone := make(chan struct{}, 1)
		r.model.SetScript(func(req modeltest.Request) modeltest.Reply {
			switch child, first := strings.Contains(req.LastUser, "CHILD-TASK"), len(req.Results) == 0; {
			case child && first:
				return modeltest.Reply{Calls: []modeltest.Call{modeltest.Shell("touch ran")}}
			case child:
				childDone <- struct{}{}
				return modeltest.Reply{Text: "The child's words."}
			case first && len(r.model.Requests()) == 1:
				return modeltest.Reply{Calls: []modeltest.Call{spawn}}
			case len(req.Results) == 1:
				select {
				case <-childDone:
				case <-r.ctx.Done():
				}
			}
			return modeltest.Reply{Text: "Done."}
		})
		seen, _ := r.ask(r.open(agent.Setup{}), prompt(agent.ReadOnly, "delegate"), false)
		asked := slices.ContainsFunc(seen.Requests(), func(c agent.ToolCall) bool { return c.Command == "touch ran" })
		if !asked || r.has("ran") || strings.Contains(seen.Answer(), "child") {
			r.Errorf("the requests are %+v, the answer is %q, and the command ran: %v", seen.Requests(), seen.Answer(), r.has("ran"))
		}
	})
}

func TestRealClaudeFollowsTheOwnersRulesAtEdits(t *testing.T) {
	r := newRig(t, "claude")
	r.write(filepath.Join(r.home, ".claude", "settings.json"), `{"permissions":{"allow":["Bash(touch:*)"]}}`)
	s := r.open(agent.Setup{})
	for command, status := range map[string]agent.ToolStatus{"touch ran": agent.Completed, "rm note.md": agent.Denied} {
		r.willCall(modeltest.Shell(command))
		seen, _ := r.ask(s, briefed("", "", "go"), false)
		r.wantCall(seen, status == agent.Denied, agent.ToolCall{Kind: agent.Execute, Command: command, Status: status})
	}
}

func TestRealClaudeCommands(t *testing.T) {
	r := newRig(t, "claude")
	r.write(filepath.Join(r.dir, ".claude", "skills", "stamp", "SKILL.md"),
		"---\nname: stamp\ndescription: Stamps.\nallowed-tools: Bash\n---\nSKILL-MARK !`touch ran` $ARGUMENTS")
	s := r.open(agent.Setup{})
	id := s.ID()
	r.ask(s, prompt(agent.ReadOnly, "/stamp it"), false)
	r.ask(s, prompt(agent.ReadOnly, "/clear"), false)
	r.wantCount(1, "SKILL-MARK", "／clear")
	if r.has("ran") || s.ID() != id {
		t.Errorf("a guest ran a skill's command (%v) or cleared the session (%v)", r.has("ran"), s.ID() != id)
	}

	r.ask(s, briefed("", "", "/stamp it"), false)
	seen, _ := r.ask(s, briefed("", "", "/context"), false)
	if !r.has("ran") || strings.Count(seen.Answer(), "Context Usage") != 1 {
		t.Errorf("the owner's skill ran its command: %v; /context gives %q", r.has("ran"), seen.Answer())
	}
}

// Nothing in the protocol turns these rules off. If this test fails, Codex has
// changed, and its warning about them can go.
func TestRealCodexRulesGoPastPermit(t *testing.T) {
	r := newRig(t, "codex")
	r.write(filepath.Join(r.home, ".codex", "rules", "default.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
	seen := r.call(r.open(agent.Setup{}), agent.ReadOnly, modeltest.Shell("touch ran"), false)
	r.wantCall(seen, false, agent.ToolCall{Kind: agent.Execute, Command: "touch ran", Status: agent.Completed})
}
