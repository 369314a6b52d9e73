package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

// senderKey is where a call's _meta has the sender.
const senderKey = "wegate/sender"

// ErrNotPermitted means that a call was not made, because the turn may not make it.
var ErrNotPermitted = errors.New("the user's permissions do not allow this tool; do not try another way, and tell the user")

func isMarkedDestructive(t *mcp.Tool) bool {
	marks := t.Annotations
	return marks != nil && !marks.ReadOnlyHint && marks.DestructiveHint != nil && *marks.DestructiveHint
}

// destructiveNames returns none if all are marked, as some SDKs do by default.
func destructiveNames(tools []*mcp.Tool) (names []string) {
	for _, t := range tools {
		if isMarkedDestructive(t) {
			names = append(names, t.Name)
		}
	}
	if len(names) == len(tools) {
		return nil
	}
	return names
}

// callFor makes a call in a sender's name, if they may.
func (c *Client) callFor(ctx context.Context, access agent.ToolAccess, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	destructive := false
	if access.ReadOnly {
		tools, err := c.list(ctx) // anew, since a server can change its tools
		if err != nil {
			return nil, err
		}
		listed := slices.ContainsFunc(tools, func(t *mcp.Tool) bool { return t.Name == params.Name })
		destructive = !listed || slices.Contains(destructiveNames(tools), params.Name)
	}
	if !access.Allows(c.server.Name, params.Name, destructive) {
		if access.Refused != nil {
			access.Refused(agent.ToolCall{Kind: agent.MCP, Server: c.server.Name, Name: params.Name, Status: agent.Denied})
		}
		return nil, fmt.Errorf("%s: %w", params.Name, ErrNotPermitted)
	}
	params.Meta = metaOf(access)
	return c.session.CallTool(ctx, params)
}

func metaOf(access agent.ToolAccess) mcp.Meta {
	if access.Sender == "" {
		return nil
	}
	return mcp.Meta{senderKey: access.Sender}
}
