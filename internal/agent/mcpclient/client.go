// Package mcpclient calls the tools of an MCP server, over stdio or HTTP.
package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/util/proc"
)

const (
	connectTimeout = time.Minute // npx and uvx may first have to download the server
	maxResult      = 4 << 20
	maxMessage     = 4 * maxResult // a result may come twice, as text and structured, and escaped
	maxTools       = 1000
	exitGrace      = 500 * time.Millisecond // for a server whose pipe has closed to exit
)

// ErrTooLarge means that a tool's result was refused for its size.
var ErrTooLarge = errors.New("the result is larger than 4 MiB; ask the tool for less")

// ErrKeyRefused means that a server over HTTP did not let the client in.
var ErrKeyRefused = errors.New("the server refused the key")

// ToolError is the server's own report that a call failed. The connection is still good.
type ToolError struct {
	Tool    string
	Message string
}

func (e *ToolError) Error() string { return "tool " + e.Tool + " failed: " + e.Message }

// Tool is one of a server's tools.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage // JSON Schema of the arguments
	// These are the server's marks. If it marks every tool destructive, none is.
	ReadOnly, Destructive bool
}

// Result is what a tool returned.
type Result struct {
	// Text is the text content, or else Structured as text.
	Text string
	// Structured is the structured content, if there is any.
	Structured json.RawMessage
}

// Client is a connection to one server. Its methods may be called concurrently.
type Client struct {
	// Name and Version are what the server calls itself.
	Name, Version string

	server  agent.MCPServer
	session *mcp.ClientSession
	process *proc.Process // nil over HTTP
	site    *roundTripper // nil for a process
	release func()        // ends the process, or drops idle connections
	ended   chan struct{} // closed once the session is over
}

// Connect starts or reaches a server. A command runs in dir, with env and the
// server's own variables as its whole environment; if it is missing, the error
// wraps agent.ErrNotFound. ctx bounds only the connecting.
func Connect(ctx context.Context, server agent.MCPServer, dir string, env []string) (*Client, error) {
	c := &Client{server: server, release: func() {}, ended: make(chan struct{})}
	transport, err := c.open(dir, env)
	if err != nil {
		return nil, c.describe(ctx, err)
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, c.release)
	defer keep()
	client := mcp.NewClient(&mcp.Implementation{Name: "wegate", Version: "1"}, nil)
	//nolint:staticcheck // roots are deprecated, but servers still ask for them to learn the folder
	client.AddRoots(&mcp.Root{URI: (&url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}).String()})
	if c.session, err = c.handshake(ctx, client, transport); err != nil {
		defer c.release()
		return nil, c.describe(ctx, err)
	}
	go func() {
		defer close(c.ended)
		_ = c.session.Wait() // it reports only how the server went away
	}()
	if info := c.session.InitializeResult().ServerInfo; info != nil {
		c.Name, c.Version = info.Name, info.Version
	}
	return c, nil
}

// Alive reports whether the connection still stands. Servers exit, and hosts
// drop an event stream that has been idle.
func (c *Client) Alive() bool {
	select {
	case <-c.ended:
		return false
	default:
		return true
	}
}

// Tools lists the server's tools.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	listed, err := c.list(ctx)
	if err != nil {
		return nil, c.describe(ctx, err)
	}
	destructive := destructiveNames(listed)
	var tools []Tool
	for _, t := range listed {
		schema, err := json.Marshal(t.InputSchema)
		if err != nil {
			return nil, c.describe(ctx, err)
		}
		tools = append(tools, Tool{
			Name:        t.Name,
			Description: t.Description,
			Schema:      schema,
			ReadOnly:    t.Annotations != nil && t.Annotations.ReadOnlyHint,
			Destructive: slices.Contains(destructive, t.Name),
		})
	}
	return tools, nil
}

func (c *Client) list(ctx context.Context) (tools []*mcp.Tool, err error) {
	for t, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(tools) == maxTools {
			return nil, fmt.Errorf("it lists more than %d tools", maxTools)
		}
		tools = append(tools, t)
	}
	return tools, nil
}

// Call runs a tool with a JSON object of arguments, or none. If the server
// refuses the call or the tool fails, the error is a *ToolError.
func (c *Client) Call(ctx context.Context, tool string, args json.RawMessage) (Result, error) {
	return c.CallFor(ctx, agent.ToolAccess{}, tool, args)
}

// CallFor is Call in a sender's name. If they may not make the call, the error
// wraps ErrNotPermitted.
func (c *Client) CallFor(ctx context.Context, access agent.ToolAccess, tool string, args json.RawMessage) (Result, error) {
	if len(args) == 0 {
		args = json.RawMessage("{}")
	}
	reply, err := c.callFor(ctx, access, &mcp.CallToolParams{Name: tool, Arguments: args})
	if errors.Is(err, ErrNotPermitted) {
		return Result{}, err
	}
	if e, ok := errors.AsType[*jsonrpc.Error](err); ok && isRefusal(e) {
		return Result{}, &ToolError{tool, c.redact(e.Message)}
	}
	if err != nil {
		return Result{}, c.describe(ctx, err)
	}
	r := Result{Text: textOf(reply.Content)}
	if reply.StructuredContent != nil {
		if r.Structured, err = json.Marshal(reply.StructuredContent); err != nil {
			return Result{}, c.describe(ctx, err)
		}
	}
	if r.Text == "" {
		r.Text = string(r.Structured)
	}
	switch {
	case max(len(r.Text), len(r.Structured)) > maxResult:
		return Result{}, fmt.Errorf("tool %s: %w", tool, ErrTooLarge)
	case reply.IsError:
		return Result{}, &ToolError{tool, c.redact(r.Text)}
	}
	return r, nil
}

// isRefusal tells a server's answer from the SDK's own errors about the
// connection, which have codes in the range kept for implementations.
func isRefusal(e *jsonrpc.Error) bool { return e.Code > -32000 || e.Code < -32099 }

// Close ends the connection, and the server's process if it has one.
func (c *Client) Close() error {
	if c.process != nil {
		c.process.Stop() // first, so that no call can hold up the session's end
	}
	_ = c.session.Close() // it reports only how the server went away
	c.release()
	return nil
}

func textOf(content []mcp.Content) string {
	var parts []string
	for _, item := range content {
		switch v := item.(type) {
		case *mcp.TextContent:
			parts = append(parts, v.Text)
		case *mcp.ResourceLink:
			parts = append(parts, v.URI)
		case *mcp.EmbeddedResource:
			if v.Resource != nil {
				parts = append(parts, v.Resource.Text)
			}
		default:
			parts = append(parts, "[content that is not text]")
		}
	}
	return strings.Join(parts, "\n")
}
