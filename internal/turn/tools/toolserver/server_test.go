package toolserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/daemon/home"
	"wegate/internal/testkit/portable"
	"wegate/internal/turn/tools/toolserver"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "bridge" {
		if err := toolserver.Bridge(context.Background(), os.Getenv, os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newServer(t testing.TB) *toolserver.Server {
	return newServerAt(t, home.Dir(t.TempDir()).Socket("tools.sock"))
}

func newServerAt(t testing.TB, socket string) *toolserver.Server {
	self, err := os.Executable()
	must(t, err)
	s := toolserver.New([]string{self, "bridge"}, socket)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func dial(t *testing.T, server agent.MCPServer) (*mcpclient.Client, error) {
	home := t.TempDir()
	c, err := mcpclient.Connect(t.Context(), server, home, []string{"HOME=" + home, "PATH=" + home, "GORACE=atexit_sleep_ms=0"})
	if err == nil {
		t.Cleanup(func() { must(t, c.Close()) })
	}
	return c, err
}

func saying(name, answer string) agent.Tool {
	return agent.Tool{Name: name, Call: func(_ context.Context, args json.RawMessage) (string, error) { return answer + string(args), nil }}
}

func want(t *testing.T, c *mcpclient.Client, tool, part string) {
	t.Helper()
	r, err := c.Call(t.Context(), tool, json.RawMessage(`{"a":1}`))
	if got := fmt.Sprint(r.Text, err); !strings.Contains(got, part) {
		t.Errorf("%s gives %q, want %q", tool, got, part)
	}
}

func TestATokenGrantsOneSessionsTurn(t *testing.T) {
	s := newServer(t)
	owner := s.Grant("owner", []agent.Tool{{Name: "send_file"}, {Name: "remember"}})
	guest := s.Grant("guest", []agent.Tool{{Name: "send_file"}})
	if s.Grant("owner", nil) != owner {
		t.Error("a second Grant made a new one")
	}
	a, err := dial(t, owner.MCP())
	must(t, err)
	b, err := dial(t, guest.MCP())
	must(t, err)
	if tools, err := b.Tools(t.Context()); err != nil || len(tools) != 1 {
		t.Errorf("the guest sees %v, %v", tools, err)
	}

	done := owner.Use(t.Context(), []agent.Tool{saying("send_file", "owner"), saying("remember", "kept")})
	want(t, a, "remember", `kept{"a":1}`)
	want(t, b, "send_file", "no message is being answered")
	defer guest.Use(t.Context(), []agent.Tool{saying("send_file", "guest"), saying("remember", "kept")})()
	want(t, b, "send_file", "guest")
	want(t, b, "remember", "unknown tool")
	done()
	want(t, a, "remember", "no message is being answered")

	defer owner.Use(t.Context(), []agent.Tool{{Name: "send_file", Call: func(context.Context, json.RawMessage) (string, error) { panic("oops") }}})()
	done() // a stale one must not end the new turn
	want(t, a, "remember", "not available for this message")
	want(t, a, "send_file", "oops")
}

func TestRevoke(t *testing.T) {
	s := newServer(t)
	g := s.Grant("a", []agent.Tool{{Name: "x"}})
	defer g.Use(t.Context(), []agent.Tool{saying("x", "ran")})()
	c, err := dial(t, g.MCP())
	must(t, err)
	s.Revoke("a")
	if r, err := c.Call(t.Context(), "x", nil); err == nil {
		t.Errorf("after Revoke the call gave %q", r.Text)
	}
	if _, err := dial(t, g.MCP()); err == nil || !strings.Contains(err.Error(), "refused the token") {
		t.Errorf("the old token gives %v", err)
	}
}

func TestDoneStopsRunningCalls(t *testing.T) {
	g := newServer(t).Grant("a", []agent.Tool{{Name: "slow"}})
	started, ended := make(chan struct{}), false
	done := g.Use(t.Context(), []agent.Tool{{Name: "slow", Call: func(ctx context.Context, _ json.RawMessage) (string, error) {
		close(started)
		<-ctx.Done()
		ended = true
		return "", ctx.Err()
	}}})
	c, err := dial(t, g.MCP())
	must(t, err)
	result := make(chan error)
	go func() {
		_, err := c.Call(t.Context(), "slow", nil)
		result <- err
	}()
	<-started
	if done(); !ended {
		t.Error("done returned while the call ran")
	}
	if _, ok := errors.AsType[*mcpclient.ToolError](<-result); !ok {
		t.Error("the agent was not told")
	}
}

func TestSocketIsPrivateAndRemoved(t *testing.T) {
	socket := home.Dir(filepath.Join(t.TempDir(), strings.Repeat("x", 120))).Socket("tools.sock")
	defer os.Remove(filepath.Dir(socket))
	s := newServerAt(t, socket)
	server := s.Grant("a", nil).MCP()
	folder := filepath.Dir(server.Env["WEGATE_TOOLS_SOCKET"])
	if info, err := os.Stat(folder); err != nil || !portable.HasMode(info, 0o700) {
		t.Errorf("the folder is %v, %v", info, err)
	}
	_, err := dial(t, server)
	must(t, err)
	must(t, s.Close())
	if _, err := os.Stat(socket); err == nil || s.Listen() == nil {
		t.Error("the socket outlives Close")
	}
	for part, env := range map[string]map[string]string{"no longer running": server.Env, "is not set": nil} {
		err := toolserver.Bridge(t.Context(), func(name string) string { return env[name] }, strings.NewReader(""), io.Discard)
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("Bridge gives %v, want %q", err, part)
		}
	}
}

func TestGarbageEndsOnlyItsConnection(t *testing.T) {
	server := newServer(t).Grant("a", nil).MCP()
	for _, input := range []string{"", "not json\n", `{"a":"` + strings.Repeat("x", 5<<20)} {
		_ = toolserver.Bridge(t.Context(), func(name string) string { return server.Env[name] }, strings.NewReader(input), io.Discard)
	}
	_, err := dial(t, server)
	must(t, err)
}

func BenchmarkTurn(b *testing.B) {
	s, tools := newServer(b), []agent.Tool{saying("x", "")}
	b.ReportAllocs()
	for b.Loop() {
		s.Grant("a", tools).Use(b.Context(), tools)()
	}
}
