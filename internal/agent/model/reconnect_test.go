package model

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

func TestAStreamDroppedBetweenTurnsCostsNoCall(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "stock"}, nil)
	server.AddTool(&mcp.Tool{Name: "price", InputSchema: json.RawMessage(noSchema)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "12.5"}}}, nil
	})
	web := httptest.NewServer(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	r := newRig(t, Options{})
	r.setup.MCP = []agent.MCPServer{{Name: "stock", URL: web.URL}}
	r.use("mcp__stock__price", "{}", agent.Completed, "12.5")

	web.CloseClientConnections()
	r.model.servers.links[0].client.Wait()
	r.use("mcp__stock__price", "{}", agent.Completed, "12.5")
}
