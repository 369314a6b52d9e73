package codex

import (
	"encoding/json"

	"wegate/internal/agent/stdio"
)

// What wegate writes.

// message is a JSON-RPC request, notification or response.
type message struct {
	ID     any       `json:"id,omitempty"`
	Method string    `json:"method,omitempty"`
	Params any       `json:"params,omitempty"`
	Result any       `json:"result,omitempty"`
	Error  *rpcError `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return "codex: " + e.Message }

const methodNotFound = -32601

type initializeParams struct {
	Client struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Experimental bool     `json:"experimentalApi"`
		OptOut       []string `json:"optOutNotificationMethods"`
	} `json:"capabilities"`
}

// target names what a request is about.
type target struct {
	ThreadID string `json:"threadId,omitempty"`
	TurnID   string `json:"turnId,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
}

type threadParams struct {
	target
	ExcludeTurns   bool      `json:"excludeTurns,omitempty"`
	Instructions   string    `json:"developerInstructions,omitempty"`
	ApprovalPolicy string    `json:"approvalPolicy"`
	Sandbox        string    `json:"sandbox"`
	Config         overrides `json:"config"`
}

// overrides are merged into the user's config.
type overrides struct {
	Servers map[string]mcpServer `json:"mcp_servers,omitempty"`
	// Goals stays false: a goal has Codex start turns by itself, which nobody would hear.
	Goals bool `json:"features.goals"`
	// Codex offers its tool for questions in every mode, and lets it work only in plan mode.
	OfferQuestions bool `json:"tools.experimental_request_user_input.enabled"`
	AllowQuestions bool `json:"features.default_mode_request_user_input"`
}

type mcpServer struct {
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"http_headers,omitempty"`
	Required bool              `json:"required"`
}

type turnParams struct {
	target
	Input          []input            `json:"input"`
	ApprovalPolicy string             `json:"approvalPolicy"`
	Reviewer       string             `json:"approvalsReviewer"`
	Sandbox        sandbox            `json:"sandboxPolicy"`
	Model          string             `json:"model,omitempty"`
	Mode           *collaborationMode `json:"collaborationMode,omitempty"`
}

type collaborationMode struct {
	Mode     string `json:"mode"`
	Settings struct {
		Model string `json:"model"`
	} `json:"settings"`
}

type steerParams struct {
	target
	ExpectedTurnID string  `json:"expectedTurnId"`
	Input          []input `json:"input"`
}

type listParams struct {
	target
	Sources []string `json:"sourceKinds"`
	SortKey string   `json:"sortKey"`
}

type sandbox struct {
	Type string `json:"type"`
}

type input struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	Path string `json:"path,omitempty"`
}

// What Codex writes.

type incoming struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params params          `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *rpcError       `json:"error"`
}

// params has the fields of every notification and request that wegate reads.
type params struct {
	ThreadID string `json:"threadId"`
	TurnID   string `json:"turnId"`
	Item     item   `json:"item"`
	Turn     struct {
		ID     string    `json:"id"`
		Status string    `json:"status"`
		Error  turnError `json:"error"`
	} `json:"turn"`
	Usage struct {
		Total  tokens `json:"total"`
		Last   tokens `json:"last"`
		Window int64  `json:"modelContextWindow"`
	} `json:"tokenUsage"`

	// error
	Error     turnError `json:"error"`
	WillRetry bool      `json:"willRetry"`

	// requests for approval
	ItemID    string           `json:"itemId"`
	Command   string           `json:"command"`
	Cwd       string           `json:"cwd"`
	Server    string           `json:"serverName"`
	Reason    string           `json:"reason"`
	Questions []stdio.Question `json:"questions"`
	Meta      struct {
		Kind string `json:"codex_approval_kind"`
		Tool string `json:"tool_name"`
	} `json:"_meta"`
}

type tokens struct {
	Input  int64 `json:"inputTokens"`
	Output int64 `json:"outputTokens"`
}

// item is one step of a turn.
type item struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Status    string          `json:"status"`
	Text      string          `json:"text"`
	Command   string          `json:"command"`
	Cwd       string          `json:"cwd"`
	Server    string          `json:"server"`
	Tool      string          `json:"tool"`
	Path      string          `json:"path"`
	Reason    string          `json:"-"` // from a request for approval
	Query     string          `json:"query"`
	Changes   []change        `json:"changes"`
	Arguments json.RawMessage `json:"arguments"`

	Output string   `json:"aggregatedOutput"` // of a command
	Result struct { // of an MCP call
		Content    stdio.Content   `json:"content"`
		Structured json.RawMessage `json:"structuredContent"`
		IsError    bool            `json:"isError"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`

	// The threads of subagents.
	Receivers []string `json:"receiverThreadIds"`
	Subagent  string   `json:"agentThreadId"`
}

// change is what a patch does to one file.
type change struct {
	Path string `json:"path"`
	Kind struct {
		Type     string `json:"type,omitempty"`
		MovePath string `json:"move_path,omitempty"`
	} `json:"kind"`
	Diff string `json:"diff,omitempty"`
}

type turnError struct {
	Message string `json:"message"`
	Details string `json:"additionalDetails"`
	// Info is a name, or an object whose one key is a name.
	Info json.RawMessage `json:"codexErrorInfo"`
}
