package acp

import (
	"bytes"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent/stdio"
)

// What agents send is read into these types and not the SDK's, because they
// take one pass, and have the fields that agents add under _meta.

// update is any session update, and the tool call of a permission request.
type update struct {
	SessionUpdate string
	Content       json.RawMessage // a block for a chunk, a list for a tool call
	MessageID     string
	CurrentModeID string
	ConfigOptions []configOption
	Used, Size    int64 // tokens of context
	Cost          *struct {
		Amount   float64 // the session's running total
		Currency string
	}

	ToolCallID string
	Title      string
	Name       string
	Kind       sdk.ToolKind
	Status     sdk.ToolCallStatus
	Locations  []struct{ Path string }
	RawInput   json.RawMessage
	RawOutput  json.RawMessage

	Meta struct {
		Usage            tokens // Qwen: of one model request
		ParentToolCallID string // Qwen: this comes from a subagent
		ToolName         string // Qwen
		Source           string // Qwen: what gave rise to a chunk
		ClaudeCode       struct{ ToolName string }
		Codex            struct{ ThreadStatus struct{ Type string } }
		Gemini           struct {
			MCP struct {
				Server string `json:"server_name"`
				Tool   string `json:"tool_name"`
			}
		} `json:"gemini-cli"`
	} `json:"_meta"`
}

// text returns the text of a chunk.
func (u *update) text() string {
	var block struct{ Text string }
	stdio.Decode(u.Content, &block)
	return block.Text
}

// newMode returns the mode to which the agent says that it has changed, or "".
func (u *update) newMode() string {
	if u.SessionUpdate != "agent_message_chunk" || !bytes.Contains(u.Content, []byte(geminiModeMark)) {
		return u.CurrentModeID
	}
	mode, marked := strings.CutPrefix(u.text(), geminiModeMark)
	if !marked || strings.ContainsAny(mode, " \n") {
		return ""
	}
	return mode
}

// geminiModeMark starts the chunk of answer in which Gemini names its new mode.
const geminiModeMark = "[MODE_UPDATE] "

type tokens struct{ InputTokens, OutputTokens int64 }

type openResponse struct {
	SessionID string
	Modes     struct{ AvailableModes []struct{ ID string } }
	Models    struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name string }
	}
	ConfigOptions []configOption
}

type listResponse struct {
	Sessions []struct{ SessionID, Cwd, Title, UpdatedAt string }
}

type promptResponse struct {
	StopReason sdk.StopReason
	Usage      tokens
}

type permissionRequest struct {
	SessionID string
	ToolCall  update
	Options   []struct {
		OptionID string
		Kind     sdk.PermissionOptionKind
	}
}

type permissionResponse struct {
	Outcome struct {
		Outcome  string `json:"outcome"`
		OptionID string `json:"optionId,omitempty"`
	} `json:"outcome"`
	Answers map[int]string `json:"answers,omitempty"` // Qwen: by the question's index
}

func cancelled() (r permissionResponse) {
	r.Outcome.Outcome = "cancelled"
	return r
}

// choose selects the first option of a kind, since ids and order differ by agent.
func (p permissionRequest) choose(kind sdk.PermissionOptionKind) (r permissionResponse, ok bool) {
	for _, option := range p.Options {
		if option.Kind == kind {
			r.Outcome.Outcome, r.Outcome.OptionID = "selected", option.OptionID
			return r, true
		}
	}
	return cancelled(), false
}

// promptRequest is used in place of the SDK's, which encodes each block twice and
// decodes it between.
type promptRequest struct {
	SessionID string  `json:"sessionId"`
	Prompt    []block `json:"prompt"`
}

// block is a prompt's text, or one of its pictures.
type block struct {
	Type     string  `json:"type"`
	Text     *string `json:"text,omitempty"`
	Data     []byte  `json:"data,omitempty"`
	MimeType string  `json:"mimeType,omitempty"`
}

func textBlock(text string) block { return block{Type: "text", Text: &text} }
