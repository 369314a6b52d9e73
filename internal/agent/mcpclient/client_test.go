package mcpclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
)

const secret = "Zq81LmPw0aXy77Tb" //nolint:gosec // made up

func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		_ = stock().Run(context.Background(), &mcp.StdioTransport{})
	case "crash":
		fmt.Fprintln(os.Stderr, "no database at", os.Getenv("TOKEN"))
		os.Exit(2)
	case "chatter":
		fmt.Println("Welcome!")
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "mute":
		time.Sleep(time.Hour)
	default:
		goleak.VerifyTestMain(m)
	}
}

func stock() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "stock", Version: "1.2"}, nil)
	text := func(s string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: s}} }
	for name, answer := range map[string]func(args string) mcp.CallToolResult{
		"echo": func(args string) mcp.CallToolResult { return mcp.CallToolResult{Content: text(args)} },
		"price": func(string) mcp.CallToolResult {
			return mcp.CallToolResult{StructuredContent: json.RawMessage(`{"id":9007199254740993,"p":1.5}`)}
		},
		"closed": func(string) mcp.CallToolResult {
			return mcp.CallToolResult{Content: text("market closed"), IsError: true}
		},
		"huge": func(string) mcp.CallToolResult {
			return mcp.CallToolResult{Content: text(strings.Repeat("x", 4<<20+1))}
		},
		"flood": func(string) mcp.CallToolResult {
			return mcp.CallToolResult{Content: text(strings.Repeat("x", 17<<20))}
		},
		"env": func(string) mcp.CallToolResult {
			return mcp.CallToolResult{Content: text(os.Getenv("TOKEN") + os.Getenv("OWN"))}
		},
		"exit": func(string) mcp.CallToolResult { panic("disk on fire") },
	} {
		s.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return new(answer(string(r.Params.Arguments))), nil
			})
	}
	return s
}

func program(t *testing.T, role string) agent.MCPServer {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return agent.MCPServer{Name: "prices", Command: []string{self, role}, Env: map[string]string{"TOKEN": secret}}
}

func site(t *testing.T, token string) agent.MCPServer {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return stock() }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != secret {
			http.Error(w, "who is that?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	return agent.MCPServer{Name: "prices", URL: web.URL + "?k=" + secret, Headers: map[string]string{"X-Token": token}}
}

func connect(ctx context.Context, t *testing.T, server agent.MCPServer) (*mcpclient.Client, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // the client must outlive it
	home := t.TempDir()
	c, err := mcpclient.Connect(ctx, server, home, []string{"HOME=" + home, "PATH=" + home, "TOKEN=old", "GORACE=atexit_sleep_ms=0"})
	if err == nil {
		t.Cleanup(func() { _ = c.Close() })
	}
	return c, err
}

func TestCalls(t *testing.T) {
	for name, server := range map[string]agent.MCPServer{"stdio": program(t, "serve"), "http": site(t, secret)} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			c, err := connect(ctx, t, server)
			if err != nil {
				t.Fatal(err)
			}
			if tools, err := c.Tools(ctx); err != nil || len(tools) != 7 || c.Name != "stock" || c.Version != "1.2" {
				t.Errorf("%s %s has %v, %v", c.Name, c.Version, tools, err)
			}
			if r, err := c.Call(ctx, "echo", json.RawMessage(`{"代码":1}`)); err != nil || r.Text != `{"代码":1}` {
				t.Errorf("echo: %v, %v", r, err)
			}
			if r, err := c.Call(ctx, "price", nil); err != nil || r.Text != `{"id":9007199254740993,"p":1.5}` || string(r.Structured) != r.Text {
				t.Errorf("price: %v, %v", r, err)
			}
			for tool, want := range map[string]string{"closed": "market closed", "missing": "unknown tool"} {
				_, err := c.Call(ctx, tool, nil)
				if e, ok := errors.AsType[*mcpclient.ToolError](err); !ok || !strings.Contains(e.Message, want) {
					t.Errorf("%s: %v", tool, err)
				}
			}
			if _, err := c.Call(ctx, "huge", nil); !errors.Is(err, mcpclient.ErrTooLarge) {
				t.Errorf("huge: %v", err)
			}
			if _, err := c.Call(ctx, "flood", nil); err == nil || ctx.Err() != nil {
				t.Errorf("a message that is too long to read: %v", err)
			}
		})
	}
}

func TestEnvironmentAndCrash(t *testing.T) {
	t.Setenv("OWN", "wegate's")
	c, err := connect(t.Context(), t, program(t, "serve"))
	if err != nil {
		t.Fatal(err)
	}
	if r, err := c.Call(t.Context(), "env", nil); err != nil || r.Text != secret {
		t.Errorf("env: %v, %v", r, err)
	}
	_, err = c.Call(t.Context(), "exit", nil)
	if _, isTool := errors.AsType[*mcpclient.ToolError](err); err == nil || isTool || !strings.Contains(err.Error(), "exited") {
		t.Errorf("exit: %v", err)
	}
}

func TestBadServers(t *testing.T) {
	for want, server := range map[string]agent.MCPServer{
		"no database at [redacted]": program(t, "crash"),
		"MCP server prices":         program(t, "chatter"),
		"Unauthorized":              site(t, "wrong"),
		"not found":                 {Command: []string{"no-such-server"}},
		"needs a command":           {URL: "ftp://127.0.0.1"},
	} {
		if _, err := connect(t.Context(), t, server); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := connect(ctx, t, program(t, "mute")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a mute server gives %v", err)
	}
}
