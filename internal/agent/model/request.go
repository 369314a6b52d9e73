package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"wegate/internal/agent/failure"
)

// quirks are what an endpoint needs done differently. Some are guessed from the
// model's name, and the rest are learnt from its refusals.
type quirks struct {
	plain         bool // it rejects optional fields
	wantsThoughts bool // every assistant message needs a reasoning_content
	bareThoughts  bool // its thinking may come in the content, with no opening tag
	strictSchemas bool // it takes only Kimi's dialect of JSON Schema
}

func guessQuirks(model string) quirks {
	name := strings.ToLower(model)
	return quirks{
		bareThoughts:  containsAny(name, "minimax-m", "qwq", "-r1", "thinking"),
		strictSchemas: containsAny(name, "kimi", "moonshot"),
	}
}

func (c *client) quirks() quirks {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.known
}

// learn notes the quirk that a refusal reveals, and reports whether the request lacked it.
func (c *client) learn(used quirks, e *failure.Error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case e.Class != failure.Other:
		return false
	case !used.wantsThoughts && mentions(e, "reasoning_content") && mentions(e, "passed back", "missing"):
		c.known.wantsThoughts = true
	case !used.strictSchemas && mentions(e, "moonshot flavored"):
		c.known.strictSchemas = true
	case !used.plain && mentions(e, "stream_options", "include_usage", "clear_thinking", "'thinking'", `"thinking"`):
		c.known.plain = true
	default:
		return false
	}
	return true
}

// mentions reports whether the provider's own message holds one of the phrases.
func mentions(e *failure.Error, phrases ...string) bool {
	return containsAny(strings.ToLower(e.Detail), phrases...)
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

type request struct {
	Model         string          `json:"model"`
	Messages      []sentMessage   `json:"messages"`
	Tools         []offer         `json:"tools,omitempty"`
	Stream        bool            `json:"stream"`
	StreamOptions json.RawMessage `json:"stream_options,omitempty"`
	Thinking      json.RawMessage `json:"thinking,omitempty"`
}

type sentMessage struct {
	message
	Content any `json:"content"` // text, or a list of parts if there are pictures
}

type part struct {
	Type  string `json:"type"`
	Text  text   `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

type offer struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

func (c *client) encode(q quirks, messages []message, tools []tool) ([]byte, error) {
	r := request{Model: c.model, Stream: true}
	if !q.plain {
		r.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	for _, m := range messages {
		if m.ReasoningContent != "" && !q.plain && strings.HasPrefix(strings.ToLower(c.model), "glm") {
			r.Thinking = json.RawMessage(`{"type":"enabled","clear_thinking":false}`)
		}
		if m.ReasoningContent == "" && m.Role == "assistant" && q.wantsThoughts {
			m.ReasoningContent = " "
		}
		r.Messages = append(r.Messages, sentMessage{m, contentOf(m)})
	}
	for _, t := range tools {
		if q.strictSchemas {
			t.Parameters = strictSchema(t.Parameters)
		}
		r.Tools = append(r.Tools, offer{"function", t.function})
	}
	body, err := json.Marshal(r)
	if err != nil || len(c.extraBody) == 0 {
		return body, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	maps.Copy(fields, c.extraBody)
	return json.Marshal(fields)
}

func contentOf(m message) any {
	if len(m.pictures) == 0 {
		return string(m.Content)
	}
	parts := []part{{Type: "text", Text: m.Content}}
	for _, p := range m.pictures {
		image := part{Type: "image_url"}
		image.Image.URL = p.url
		parts = append(parts, image)
	}
	return parts
}
