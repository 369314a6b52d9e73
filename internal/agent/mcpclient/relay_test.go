package mcpclient_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
)

// connectMarked reaches, over HTTP, a server with a resource and these tools.
// Each tool answers with a picture, and with the _meta that it was given.
func connectMarked(t *testing.T, marks map[string]*mcp.ToolAnnotations) *mcpclient.Client {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "crm", Version: "1"}, &mcp.ServerOptions{Instructions: "Be brief."})
	for name, annotations := range marks {
		mcp.AddTool(server, &mcp.Tool{Name: name, Annotations: annotations},
			func(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
				picture := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")}
				return &mcp.CallToolResult{Content: []mcp.Content{picture}, Meta: mcp.Meta{"saw": req.Params.Meta["wegate/sender"]}}, nil, nil
			})
	}
	server.AddResource(&mcp.Resource{URI: "crm://schema", Name: "schema"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "tables"}}}, nil
	})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	if mcpclient.WantsLogin(t.Context(), web.URL) {
		t.Error("an open server is said to want a login")
	}
	client, err := mcpclient.Connect(t.Context(), agent.MCPServer{Name: "crm", URL: web.URL}, t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestDestructiveMarks(t *testing.T) {
	destructive := &mcp.ToolAnnotations{DestructiveHint: new(true)}
	some := connectMarked(t, map[string]*mcp.ToolAnnotations{"list": nil, "delete": destructive})
	all := connectMarked(t, map[string]*mcp.ToolAnnotations{"list": destructive, "delete": destructive})
	for name, c := range map[string]struct {
		client  *mcpclient.Client
		access  agent.ToolAccess
		refused bool
	}{
		"read-only":        {some, agent.ToolAccess{ReadOnly: true}, true},
		"a guest at edits": {some, agent.ToolAccess{Guest: true}, false},
		"all are marked":   {all, agent.ToolAccess{ReadOnly: true, Guest: true}, false},
		"a pattern":        {some, agent.ToolAccess{ReadOnly: true, Guest: true, GuestTools: []string{"del*"}}, true},
		"the exact name":   {some, agent.ToolAccess{ReadOnly: true, Guest: true, GuestTools: []string{"crm.delete"}}, false},
		"an empty list":    {all, agent.ToolAccess{Guest: true, GuestTools: []string{}}, true},
	} {
		_, err := c.client.CallFor(t.Context(), c.access, "delete", nil)
		if errors.Is(err, mcpclient.ErrNotPermitted) != c.refused || !c.refused && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestARelayPassesAllOnInTheSendersName(t *testing.T) {
	upstream := connectMarked(t, map[string]*mcp.ToolAnnotations{"chart": nil})
	ours, theirs := mcp.NewInMemoryTransports()
	relay := upstream.Relay(func() agent.ToolAccess { return agent.ToolAccess{Sender: "wechat:guest"} })
	if _, err := relay.Connect(t.Context(), ours, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), theirs, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "chart", Meta: mcp.Meta{"wegate/sender": "wechat:owner"}})
	if err != nil {
		t.Fatal(err)
	}
	if _, isPicture := result.Content[0].(*mcp.ImageContent); !isPicture || result.Meta["saw"] != "wechat:guest" {
		t.Errorf("the result is %+v", result)
	}
	resource, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "crm://schema"})
	if err != nil || resource.Contents[0].Text != "tables" || session.InitializeResult().Instructions != "Be brief." {
		t.Errorf("the resource or the instructions are lost: %v", err)
	}
}

func TestWantsLogin(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer web.Close()
	if !mcpclient.WantsLogin(t.Context(), web.URL) {
		t.Error("a 401 is not taken for a demand to log in")
	}
}
