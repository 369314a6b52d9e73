package claude

import (
	"encoding/json"

	"wegate/internal/agent/stdio"
)

// What wegate writes.

type userMessage struct {
	Type    string `json:"type"`
	UUID    string `json:"uuid"`
	Message struct {
		Role    string       `json:"role"`
		Content []inputBlock `json:"content"`
	} `json:"message"`
}

type inputBlock struct {
	Type   string       `json:"type"`
	Text   string       `json:"text,omitempty"`
	Source *imageSource `json:"source,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

type controlRequest struct {
	Type    string  `json:"type"`
	ID      string  `json:"request_id"`
	Request control `json:"request"`
}

// control has the fields of every request that wegate makes.
type control struct {
	Subtype            string               `json:"subtype"`
	AppendSystemPrompt string               `json:"appendSystemPrompt,omitempty"`
	Hooks              map[string][]hook    `json:"hooks,omitempty"`
	Servers            map[string]mcpServer `json:"servers,omitempty"`
	Mode               string               `json:"mode,omitempty"`
	Model              string               `json:"model,omitempty"`
	CancelQueued       bool                 `json:"cancel_queued,omitempty"`
	Settings           *settings            `json:"settings,omitempty"`
}

type hook struct {
	CallbackIDs []string `json:"hookCallbackIds"`
	Timeout     int      `json:"timeout"` // seconds
}

type mcpServer struct {
	Type    string            `json:"type"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// AlwaysLoad spares the model a search before it can call the server's tools.
	AlwaysLoad bool `json:"alwaysLoad"`
}

// settings override the user's. A null goes back to theirs.
type settings struct {
	DisableSkillShell *bool `json:"disableSkillShellExecution"`
}

type controlResponse struct {
	Type     string        `json:"type"`
	Response response[any] `json:"response"`
}

type response[T any] struct {
	Subtype  string `json:"subtype"`
	ID       string `json:"request_id"`
	Response T      `json:"response,omitempty"`
	Error    string `json:"error,omitempty"`
}

type hookOutput struct {
	Output *hookDecision `json:"hookSpecificOutput,omitempty"`
}

type hookDecision struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

type toolAnswer struct {
	Behavior  string          `json:"behavior"`
	Input     json.RawMessage `json:"updatedInput,omitempty"`
	Message   string          `json:"message,omitempty"`
	Interrupt bool            `json:"interrupt,omitempty"` // a denial also ends the turn
}

// What Claude writes.

// event has the fields of every kind of line that wegate reads.
type event struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`

	// control_request, control_response
	RequestID string                    `json:"request_id"`
	Request   question                  `json:"request"`
	Response  response[json.RawMessage] `json:"response"`

	// assistant, user
	Message struct {
		Content []block `json:"content"`
		Model   string  `json:"model"`
		Usage   tokens  `json:"usage"`
	} `json:"message"`
	Parent     string `json:"parent_tool_use_id"` // set for a subagent's messages
	Error      string `json:"error"`              // the kind of API error that this reports
	ToolResult struct {
		// SavedIn is set if the output was so long that the model saw only its start.
		SavedIn string `json:"persistedOutputPath"`
	} `json:"tool_use_result"`

	// command_lifecycle
	Command string `json:"command_uuid"`
	State   string `json:"state"`

	// system
	Mode       string `json:"permissionMode"`
	Compaction struct {
		TokensLeft int64 `json:"post_tokens"`
	} `json:"compact_metadata"`

	// system, api_retry
	RetryStatus  int     `json:"error_status"`
	RetryDelayMS float64 `json:"retry_delay_ms"`

	// result
	Result    string   `json:"result"`
	IsError   bool     `json:"is_error"`
	Errors    []string `json:"errors"`
	Status    int      `json:"api_error_status"`
	Answers   []string `json:"user_message_uuids"`
	TotalCost float64  `json:"total_cost_usd"`
	Usage     tokens   `json:"usage"`
	Windows   map[string]struct {
		Size int64 `json:"contextWindow"`
	} `json:"modelUsage"`
	ModelUsage map[string]struct {
		Input      int64   `json:"inputTokens"`
		CacheWrite int64   `json:"cacheCreationInputTokens"`
		CacheRead  int64   `json:"cacheReadInputTokens"`
		Output     int64   `json:"outputTokens"`
		Cost       float64 `json:"costUSD"`
	} `json:"model_usage_since_last_result"`
}

type tokens struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (t tokens) allInput() int64 { return t.Input + t.CacheWrite + t.CacheRead }

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// tool_use
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	// tool_result
	ToolUseID string        `json:"tool_use_id"`
	IsError   bool          `json:"is_error"`
	Content   stdio.Content `json:"content"`
}

// question is a control request from Claude.
type question struct {
	Subtype   string `json:"subtype"`
	ToolUseID string `json:"tool_use_id"`
	ToolName  string `json:"tool_name"`
	// Input is the tool's for can_use_tool, and a hookInput for hook_callback.
	Input json.RawMessage `json:"input"`
}

type hookInput struct {
	Cwd       string          `json:"cwd"`
	ToolUseID string          `json:"tool_use_id"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
}
