package model

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// A message is one of the chat completions API. An assistant's keeps every
// field that its provider may want back, under the name by which it came.
type message struct {
	Role       string     `json:"role"`
	Content    text       `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	reasoning
	Extra json.RawMessage `json:"extra_content,omitempty"`

	pictures []picture
}

type reasoning struct {
	ReasoningContent text     `json:"reasoning_content,omitempty"`
	Reasoning        text     `json:"reasoning,omitempty"`
	Thinking         text     `json:"thinking,omitempty"`
	Details          []detail `json:"reasoning_details,omitempty"`
}

// A detail is a block of OpenRouter's or MiniMax's reasoning.
type detail struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	Format    string `json:"format,omitempty"`
	Index     int    `json:"index"`
	Text      string `json:"text,omitempty"`
	Summary   string `json:"summary,omitempty"`
	Data      string `json:"data,omitempty"`
	Signature string `json:"signature,omitempty"`
}

type toolCall struct {
	Index    *int   `json:"index,omitempty"` // only while streaming, and not always then
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content,omitempty"` // Gemini's thought signature
}

// text is a string that may arrive as a list of parts.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	var parts []struct{ Type, Text string }
	_ = json.Unmarshal(data, &parts) // any other shape holds no text
	var b strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			b.WriteString(part.Text)
		}
	}
	*t = text(b.String())
	return nil
}

// arguments is JSON text, which may arrive as an object instead of a string.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || bytes.Equal(data, []byte("null")) {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = arguments(data)
	return nil
}

// size estimates what messages take of the context, in bytes.
func size(messages ...message) int {
	const framing, perPicture = 16, 1500 * bytesPerToken
	n := 0
	for _, m := range messages {
		n += framing + len(m.Content) + len(m.ReasoningContent) + len(m.Reasoning) + len(m.Thinking) + perPicture*len(m.pictures)
		for _, c := range m.ToolCalls {
			n += framing + len(c.Function.Name) + len(c.Function.Arguments)
		}
	}
	return n
}

// clip keeps the start and the end of a text, within limit bytes, and says so.
func clip(s string, limit int) string {
	const gap = "\n[… left out for length …]\n"
	if len(s) <= limit {
		return s
	}
	keep := max(limit-len(gap), 0)
	head, tail := keep*3/4, len(s)-keep/4
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + gap + s[tail:]
}
