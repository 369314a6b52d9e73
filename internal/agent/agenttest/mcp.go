package agenttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

func (s Stage) callMCP(ctx context.Context, server, tool, args string) (string, error) {
	i := slices.IndexFunc(s.MCP, func(m agent.MCPServer) bool { return m.Name == server })
	if i < 0 {
		return "", fmt.Errorf("the session has no MCP server %q", server)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "scripted", Version: "1"}, nil)
	session, err := client.Connect(ctx, s.transport(s.MCP[i]), nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, content := range result.Content {
		if t, ok := content.(*mcp.TextContent); ok {
			text.WriteString(t.Text)
		}
	}
	if result.IsError {
		return "", errors.New(text.String())
	}
	return text.String(), nil
}

func (s Stage) transport(server agent.MCPServer) mcp.Transport {
	if server.URL != "" {
		return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: withHeaders(server.Headers)}}
	}
	cmd := exec.Command(server.Command[0], server.Command[1:]...)
	cmd.Dir, cmd.Env = s.Dir, os.Environ()
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return &mcp.CommandTransport{Command: cmd}
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// shout is a tool that returns its text in capitals.
func shout() agent.Tool {
	return agent.Tool{
		Name:        "shout",
		Description: "Returns the text in capitals.",
		Schema:      json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}}}`),
		Call: func(_ context.Context, raw json.RawMessage) (string, error) {
			var args struct{ Text string }
			err := json.Unmarshal(raw, &args)
			if err == nil && args.Text == "" {
				err = errors.New("nothing to shout")
			}
			return strings.ToUpper(args.Text), err
		},
	}
}

// serveTool offers a tool on loopback, to those who send the server's headers.
func serveTool(t *testing.T, tool agent.Tool) agent.MCPServer {
	server := mcp.NewServer(&mcp.Implementation{Name: agent.OwnServer, Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema},
		func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := tool.Call(ctx, r.Params.Arguments)
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer suite" {
			http.Error(w, "no token", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	return agent.MCPServer{Name: agent.OwnServer, URL: web.URL, Headers: map[string]string{"Authorization": "Bearer suite"}}
}
