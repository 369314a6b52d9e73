package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// SetArguments keeps at most MaxOutput bytes of a call's arguments.
func (c *ToolCall) SetArguments(text string) { c.Arguments, _ = bounded(text) }

// End says that the call has just ended, and keeps at most MaxOutput bytes of
// what it returned.
func (c *ToolCall) End(status ToolStatus, output string) {
	c.Status = status
	c.EndedAt = time.Now()
	c.Output, c.OutputCut = bounded(output)
}

// bounded returns the whole characters at the start of text that fit MaxOutput.
func bounded(text string) (start string, cut bool) {
	if len(text) <= MaxOutput {
		return text, false
	}
	end := MaxOutput
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[:end]), true // a copy lets the rest be freed
}

// String names a call by its command, else by its tool and files.
func (c ToolCall) String() string {
	if c.Command != "" {
		return c.Command
	}
	name := c.Name
	if c.Server != "" {
		name = c.Server + "/" + name
	}
	return strings.Join(append([]string{name}, c.Paths...), " ")
}

// Purpose returns what a person needs besides String to judge a call: the reason
// that the agent gave, and the address or query of a web tool. Either may be empty.
func (c ToolCall) Purpose() (reason, target string) {
	var args struct{ Description, Justification, URL, Query, Prompt string }
	_ = json.Unmarshal([]byte(c.Arguments), &args) // what does not fit is not shown
	switch c.Kind {
	case Execute, Edit:
		return cmp.Or(args.Justification, args.Description), ""
	case Fetch:
		if target = cmp.Or(args.URL, args.Query); target != "" {
			return args.Prompt, target
		}
		return "", args.Prompt
	}
	return "", cmp.Or(args.URL, args.Query)
}

// MayHaveActed reports whether the call may have changed something.
func (c ToolCall) MayHaveActed() bool {
	return c.Status != Denied && c.Kind != Read && c.Kind != Fetch && c.Kind != Meta
}

// Handle makes a Tool's Call from a function whose arguments are a struct.
func Handle[Args any](fn func(context.Context, Args) (string, error)) func(context.Context, json.RawMessage) (string, error) {
	return func(ctx context.Context, raw json.RawMessage) (string, error) {
		var args Args
		if err := json.Unmarshal(raw, &args); err != nil {
			return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
		return fn(ctx, args)
	}
}
