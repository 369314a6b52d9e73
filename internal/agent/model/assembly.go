package model

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
)

const (
	maxReply = 2 << 20 // bytes of text, thinking and arguments in one reply
	maxCalls = 64      // in one reply
)

// A reply is the model's whole answer to one request.
type reply struct {
	message
	malformed []bool // for each call, whether its arguments had to be replaced by {}
	leaked    bool   // a call was written into the text
	finish    string
	usage     agent.Usage
}

// A chunk is an event of a stream, or a whole response.
type chunk struct {
	Choices []struct {
		Delta   *message `json:"delta"`
		Message *message `json:"message"`
		Finish  string   `json:"finish_reason"`
		Usage   *usage   `json:"usage"` // where Kimi puts it
	} `json:"choices"`
	Usage *usage `json:"usage"`
}

type usage struct {
	Input  int64   `json:"prompt_tokens"`
	Output int64   `json:"completion_tokens"`
	Cost   float64 `json:"cost"` // OpenRouter's, in dollars
}

// An assembly puts a reply together from chunks.
type assembly struct {
	stallTimeout time.Duration

	filter filter
	begun  bool // a choice has come
	size   int
	finish string
	usage  usage

	content, reasoningContent, reasoning, thinking strings.Builder

	details []*partialDetail
	extra   json.RawMessage
	calls   []*partialCall
}

type partialDetail struct {
	detail
	text, summary strings.Builder
}

type partialCall struct {
	toolCall
	args []byte
}

func (a *assembly) add(data []byte) error {
	var c chunk
	_ = json.Unmarshal(data, &c) // data is valid; a field of an odd type must not lose the rest
	if len(c.Choices) == 0 || c.Choices[0].Finish != "" || bytes.Contains(data, []byte(`"error"`)) || bytes.Contains(data, []byte(`"base_resp"`)) {
		if e := failure.FromHTTP(http.StatusOK, nil, data); e != nil {
			return e
		}
	}
	if len(c.Choices) > 0 {
		choice := c.Choices[0]
		a.finish, c.Usage = cmp.Or(choice.Finish, a.finish), cmp.Or(c.Usage, choice.Usage)
		if choice.Delta != nil {
			a.merge(choice.Delta)
		} else if choice.Message != nil && a.size == 0 { // MiniMax repeats the whole at the end
			a.merge(choice.Message)
		}
	}
	a.usage = *cmp.Or(c.Usage, &a.usage)
	if a.size > maxReply || len(a.calls) > maxCalls {
		return garbled("the reply is larger than 2 MiB, or makes more than 64 calls")
	}
	return nil
}

func (a *assembly) merge(m *message) {
	a.begun = true
	a.size += len(m.Content) + len(m.ReasoningContent) + len(m.Reasoning) + len(m.Thinking)
	a.content.WriteString(string(m.Content))
	a.reasoningContent.WriteString(string(m.ReasoningContent))
	a.reasoning.WriteString(string(m.Reasoning))
	a.thinking.WriteString(string(m.Thinking))
	if m.ReasoningContent+m.Reasoning+m.Thinking != "" {
		a.filter.wary = false // the thinking has a field of its own
	}
	a.filter.write(string(m.Content))
	if present(m.Extra) {
		a.extra = m.Extra
	}
	for _, d := range m.Details {
		a.mergeDetail(d)
	}
	for _, piece := range m.ToolCalls {
		a.mergeCall(piece)
	}
}

func present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

func (a *assembly) mergeDetail(d detail) {
	a.size += len(d.Text) + len(d.Summary) + len(d.Data)
	n := len(a.details)
	continues := n > 0 && d.Data == "" && a.details[n-1].Type == d.Type && a.details[n-1].Index == d.Index
	if !continues {
		a.details = append(a.details, &partialDetail{detail: d})
	}
	last := a.details[len(a.details)-1]
	last.text.WriteString(d.Text)
	last.summary.WriteString(d.Summary)
	last.Signature = cmp.Or(d.Signature, last.Signature)
}

func (a *assembly) mergeCall(piece toolCall) {
	c := a.callFor(piece)
	if c == nil {
		c = &partialCall{toolCall: toolCall{Index: piece.Index}}
		a.calls = append(a.calls, c)
	}
	c.ID, c.Function.Name = cmp.Or(c.ID, piece.ID), cmp.Or(c.Function.Name, piece.Function.Name)
	c.args = append(c.args, piece.Function.Arguments...)
	a.size += len(piece.Function.Name) + len(piece.Function.Arguments)
	if present(piece.Extra) {
		c.Extra = piece.Extra
	}
}

// callFor returns the call that a piece continues, or nil if it starts one.
// An index may be missing, always 0, or start at 1, and an id may be missing.
func (a *assembly) callFor(piece toolCall) *partialCall {
	for _, c := range slices.Backward(a.calls) {
		otherIndex := piece.Index != nil && c.Index != nil && *piece.Index != *c.Index
		otherID := piece.ID != "" && c.ID != "" && piece.ID != c.ID
		if otherIndex || otherID {
			continue
		}
		// With nothing else to go by, a name and new arguments after whole ones are another call.
		if piece.Function.Name != "" && strings.HasPrefix(string(piece.Function.Arguments), "{") && json.Valid(c.args) {
			return nil
		}
		return c
	}
	return nil
}

// patience is how long the next event may take.
func (a *assembly) patience() time.Duration {
	if a.finish != "" {
		return usageWait
	}
	return a.stallTimeout
}

// ended checks a stream that has come to its end.
func (a *assembly) ended() error {
	if a.finish == "" {
		return cut("the stream ended before the answer did")
	}
	return nil
}

func (a *assembly) reply() *reply {
	a.filter.flush()
	r := &reply{
		message: message{Role: "assistant", Content: text(a.content.String()), Extra: a.extra, reasoning: reasoning{
			ReasoningContent: text(a.reasoningContent.String()),
			Reasoning:        text(a.reasoning.String()),
			Thinking:         text(a.thinking.String()),
		}},
		leaked: a.filter.state == leaking,
		finish: a.finish,
		usage:  agent.Usage{InputTokens: a.usage.Input, OutputTokens: a.usage.Output, CostUSD: a.usage.Cost},
	}
	for _, d := range a.details {
		d.Text, d.Summary = d.text.String(), d.summary.String()
		r.Details = append(r.Details, d.detail)
	}
	for _, c := range a.calls {
		args := bytes.TrimSpace(c.args)
		whole := bytes.HasPrefix(args, []byte("{")) && json.Valid(args)
		r.malformed = append(r.malformed, !whole && present(args))
		if !whole {
			args = []byte("{}") // broken arguments in the history would fail every later request
		}
		c.Index = nil
		c.Type = "function"
		c.ID = cmp.Or(c.ID, newID())
		c.Function.Name = cmp.Or(c.Function.Name, "unnamed")
		c.Function.Arguments = arguments(args)
		r.ToolCalls = append(r.ToolCalls, c.toolCall)
	}
	return r
}

func newID() string { return rand.Text()[:9] }
