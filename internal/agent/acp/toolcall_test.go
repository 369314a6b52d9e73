package acp

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
	"wegate/internal/testkit/portable"
)

var testLaunch = agent.Launch{Dir: portable.Abs("/p"), Env: portable.Env(portable.Abs("/home/mei"), "")}

func run(name, command string) agent.ToolCall {
	return agent.ToolCall{Kind: agent.Execute, Name: name, Command: command}
}

func mcpCall(server, tool string) agent.ToolCall {
	return agent.ToolCall{Kind: agent.MCP, Server: server, Name: tool}
}

// Each case is the updates of one call, a line each.
var toolCallCases = map[string]agent.ToolCall{
	`{"kind":"execute","title":"Shell"}` + "\n" + `{"rawInput":{"command":"ls -l"},"_meta":{"toolName":"shell"}}`: run("shell", "ls -l"),

	`{"kind":"execute","title":"ls"}`:                                                   run("ls", "ls"),
	`{"title":"x","rawInput":{"command":"date"}}`:                                       run("x", "date"),
	`{"kind":"execute","title":"x","rawInput":{"command":["/bin/bash","-lc","a; b"]}}`:  run("x", "a; b"),
	`{"kind":"execute","title":"x","rawInput":{"command":"zsh -lc 'a; b'"}}`:            run("x", "a; b"),
	`{"kind":"execute","title":"x","rawInput":{"command":"bash -c a; b"}}`:              run("x", "bash -c a; b"),
	`{"kind":"execute","title":"x","rawInput":{"command":["./bash","-c","a; b"]}}`:      run("x", "./bash -c 'a; b'"),
	`{"kind":"execute","title":"x","rawInput":{"cmd":"make","workdir":"/p/"}}`:          run("x", "make"),
	`{"kind":"execute","title":"x","rawInput":{"command":"make","directory":"../a b"}}`: run("x", "cd '"+portable.Abs("/a b")+"' && make"),
	`{"kind":"execute","title":"mcp__wegate__remember"}`:                                run("mcp__wegate__remember", "mcp__wegate__remember"),

	`{"kind":"other","title":"mcp__wegate__send_file"}`:                            mcpCall("wegate", "send_file"),
	`{"kind":"other","title":"wegate_send_file"}`:                                  mcpCall("wegate", "send_file"),
	`{"kind":"other","title":"quote (stock MCP Server)"}`:                          mcpCall("stock", "quote"),
	`{"kind":"read","title":"{}","_meta":{"toolName":"mcp__my_db__query"}}`:        mcpCall("my_db", "query"),
	`{"_meta":{"gemini-cli":{"mcp":{"server_name":"stock","tool_name":"quote"}}}}`: mcpCall("stock", "quote"),

	`{"kind":"move","title":"x","locations":[{"path":"/p/a"}],"content":[{"type":"diff","path":"../b"}],"rawInput":{"filePath":"a"}}`: {Kind: agent.Edit, Name: "x", Paths: []string{portable.Abs("/b"), portable.Abs("/p/a")}},

	`{"kind":"read","title":"x","rawInput":{"file_path":"~/.ssh/id"}}`: {Kind: agent.Read, Name: "x", Paths: []string{portable.Abs("/home/mei/.ssh/id")}},
	`{"kind":"read","_meta":{"toolName":"tool_search"}}`:               {Kind: agent.Meta, Name: "tool_search"},
	`{"kind":"switch_mode","title":"x","rawInput":"odd"}`:              {Kind: agent.Unknown, Name: "x"},
}

func TestDescribeToolCall(t *testing.T) {
	for updates, want := range toolCallCases {
		c := toolCall{shell: agent.POSIX} // unless it is known, Windows takes no wrapper off
		for line := range strings.Lines(updates) {
			var u update
			if !stdio.Decode([]byte(line), &u) {
				t.Fatalf("not JSON: %s", line)
			}
			c.merge(&u)
		}
		if diff := cmp.Diff(want, c.describe(testLaunch), cmpopts.IgnoreFields(want, "Arguments", "Shell")); diff != "" {
			t.Errorf("%s\n%s", updates, diff)
		}
	}
}

func FuzzSieve(f *testing.F) {
	f.Add("banner {\"id\":1,\"result\":{}}\n\x00\n{}")
	for updates := range toolCallCases {
		f.Add(`{"method":"session/update","params":{"update":` + updates + "}}\n")
	}
	f.Fuzz(func(t *testing.T, output string) {
		var c toolCall
		passed, err := io.ReadAll(newSieve(strings.NewReader(output), func(_ string, u *update) {
			c.merge(u)
			if call := c.describe(testLaunch); call.Kind == "" {
				t.Errorf("a call has no kind: %+v", call)
			}
		}, func(error) {}))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(passed)) {
			if !stdio.Decode([]byte(line), new(struct{})) {
				t.Errorf("garbage got through: %q", line)
			}
		}
	})
}
