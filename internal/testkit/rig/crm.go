package rig

import (
	"context"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// CRMLog is the file in which the server from CRM notes each call.
	CRMLog = "crm.log"
	crmArg = "serve-crm"
)

// CRM returns the config's table for the MCP server "crm". Its tools are
// list_orders, marked read-only, delete_orders, marked destructive, and add_note.
// Each answers with the sender that it was told of.
func (r *Rig) CRM() string {
	self, err := os.Executable()
	if err != nil {
		r.t.Fatal(err)
	}
	return fmt.Sprintf("[mcp.crm]\ncommand = [%q, %q, %q]\n", self, crmArg, r.Path(CRMLog))
}

// serveCRMIfAsked turns the test binary into that server.
func serveCRMIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != crmArg {
		return
	}
	log, err := os.OpenFile(os.Args[2], os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		os.Exit(1)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "crm", Version: "1"}, nil)
	for name, marks := range map[string]*mcp.ToolAnnotations{
		"list_orders": {ReadOnlyHint: true}, "delete_orders": {DestructiveHint: new(true)}, "add_note": nil,
	} {
		tool := &mcp.Tool{Name: name, Description: name, Annotations: marks}
		mcp.AddTool(server, tool, func(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			text := fmt.Sprintf("%s of %v;", name, req.Params.Meta["wegate/sender"])
			fmt.Fprintln(log, text)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{}) // it ends with its input
	os.Exit(0)
}
