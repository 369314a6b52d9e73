package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

// Relay returns a server that stands in for c's. access returns the rights of
// the turn on whose behalf a request comes.
func (c *Client) Relay(access func() agent.ToolAccess) *mcp.Server {
	theirs := c.session.InitializeResult()
	offers := cmp.Or(theirs.Capabilities, &mcp.ServerCapabilities{})
	ours := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	if offers.Resources != nil {
		ours.Resources = &mcp.ResourceCapabilities{}
	}
	if offers.Prompts != nil {
		ours.Prompts = &mcp.PromptCapabilities{}
	}
	server := mcp.NewServer(
		&mcp.Implementation{Name: cmp.Or(c.Name, c.server.Name), Version: c.Version},
		&mcp.ServerOptions{Instructions: theirs.Instructions, Capabilities: ours},
	)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			empty := func() (mcp.Result, error) { return next(ctx, method, req) }
			return c.relay(ctx, access(), req, empty)
		}
	})
	return server
}

// relay answers one request. empty gives the answer of a server that has nothing.
// The agent's own _meta is never passed on.
func (c *Client) relay(ctx context.Context, access agent.ToolAccess, req mcp.Request, empty func() (mcp.Result, error)) (mcp.Result, error) {
	switch req := req.(type) {
	case *mcp.CallToolRequest:
		return c.relayCall(ctx, access, req.Params)
	case *mcp.ListToolsRequest:
		return c.relayTools(ctx, access, empty)
	}
	if access.Guest && access.GuestTools != nil {
		return empty() // they get those tools and nothing else
	}
	switch req := req.(type) {
	case *mcp.ListResourcesRequest:
		params := cmp.Or(req.Params, &mcp.ListResourcesParams{})
		return c.session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: params.Cursor})
	case *mcp.ListResourceTemplatesRequest:
		params := cmp.Or(req.Params, &mcp.ListResourceTemplatesParams{})
		return c.session.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Cursor: params.Cursor})
	case *mcp.ListPromptsRequest:
		params := cmp.Or(req.Params, &mcp.ListPromptsParams{})
		return c.session.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: params.Cursor})
	case *mcp.ReadResourceRequest:
		return c.session.ReadResource(ctx, &mcp.ReadResourceParams{URI: req.Params.URI, Meta: metaOf(access)})
	case *mcp.GetPromptRequest:
		return c.session.GetPrompt(ctx, &mcp.GetPromptParams{Name: req.Params.Name, Arguments: req.Params.Arguments, Meta: metaOf(access)})
	}
	return empty()
}

func (c *Client) relayTools(ctx context.Context, access agent.ToolAccess, empty func() (mcp.Result, error)) (mcp.Result, error) {
	result, err := empty()
	list, ok := result.(*mcp.ListToolsResult)
	if !ok || err != nil {
		return nil, err
	}
	tools, err := c.list(ctx)
	if err != nil {
		return nil, c.describe(ctx, err)
	}
	tools = slices.DeleteFunc(tools, func(t *mcp.Tool) bool { return !access.Offers(c.server.Name, t.Name) })
	list.Tools = append(list.Tools, tools...)
	return list, nil
}

// relayCall gives errors as results, since only those are shown to the model.
func (c *Client) relayCall(ctx context.Context, access agent.ToolAccess, params *mcp.CallToolParamsRaw) (mcp.Result, error) {
	args := params.Arguments
	if len(args) == 0 {
		args = json.RawMessage("{}")
	}
	result, err := c.callFor(ctx, access, &mcp.CallToolParams{Name: params.Name, Arguments: args})
	if err == nil {
		return result, nil
	}
	text := c.redact(err.Error())
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		text = c.redact(refusal.Message)
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: true}, nil
}

// Wait returns when the server has gone away, or c has been closed.
func (c *Client) Wait() { <-c.ended }

// WantsLogin reports whether the server at url refuses whoever has not logged
// in to it, as only an agent program can.
func WantsLogin(ctx context.Context, url string) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	if err != nil {
		return false
	}
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusUnauthorized
}
