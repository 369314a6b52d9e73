// Package tools is the registry of wegate's own tools, such as send_file.
package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
)

var registry = []Tool{
	sendFile,
	handOver,
	remember,
	remind,
	calculate,
	clipPage,
	searchNotes,
	readDocument,
}

// Tool is one of wegate's own tools.
type Tool struct {
	Name        string
	Description string
	Schema      string // JSON Schema of the arguments
	Audience    Audience

	Reads   bool // it reads files of a project
	Writes  bool // it writes to a project or to wegate's home
	Network bool // it reaches other machines

	// Call's error is shown to the model, so it says what to do instead.
	Call func(ctx context.Context, t *Turn, args json.RawMessage) (string, error)
}

// Audience is the chats in which a tool is offered.
type Audience int

// The audiences. Guests share a group's session with the owner, so a tool is
// offered either to a whole conversation or not at all.
const (
	OwnersDirectChat Audience = iota
	Everyone
	EveryoneAndJobs
)

// withArgs makes a Tool's Call from a function whose arguments are a struct.
func withArgs[Args any](fn func(context.Context, *Turn, Args) (string, error)) func(context.Context, *Turn, json.RawMessage) (string, error) {
	return func(ctx context.Context, t *Turn, raw json.RawMessage) (string, error) {
		return agent.Handle(func(ctx context.Context, args Args) (string, error) { return fn(ctx, t, args) })(ctx, raw)
	}
}

// Turn is what the tools know of one chat turn, and what they have been asked
// to do with its answer. Its methods may be called concurrently.
type Turn struct {
	Config       *config.Config
	Project      *config.Project
	Conversation chat.Conversation
	Private      bool // it is the owner's direct chat
	Job          bool // it is a step of a job, and has no conversation
	Guest        bool // the sender is not the owner
	Level        agent.Level
	Reachable    []string // the names of the projects that the sender reaches
	// HandOverTargets lists the projects to which the message may be handed over.
	HandOverTargets []*config.Project
	Reminders       Reminders

	// The runner sets these.
	Sender string // empty if no person set the turn off
	// Changed reports whether the turn has changed files so far.
	Changed func(context.Context) bool

	mu       sync.Mutex
	files    []string
	handedTo *config.Project
}

// Offered returns the tools of the turn's conversation, bound to the turn. They
// are the same in each of its turns, except for guest_tools. A nil Turn has none.
func (t *Turn) Offered() []agent.Tool {
	if t == nil {
		return nil
	}
	var offered []agent.Tool
	for _, tool := range registry {
		if tool.Audience == OwnersDirectChat && !t.Private || !t.offers(tool.Name) || t.Job && tool.Audience != EveryoneAndJobs {
			continue
		}
		offered = append(offered, agent.Tool{
			Name:        tool.Name,
			Description: tool.Description,
			Schema:      json.RawMessage(tool.Schema),
			Call:        func(ctx context.Context, args json.RawMessage) (string, error) { return tool.Call(ctx, t, args) },
		})
	}
	return offered
}

// Find returns the own tool that a call uses, if it uses one. Some agents name
// no server, and give only a title such as "wegate.send_file".
func Find(call agent.ToolCall) (Tool, bool) {
	if call.Command != "" || call.Server != "" && call.Server != agent.OwnServer {
		return Tool{}, false
	}
	name := strings.TrimPrefix(leadingLetters(call.Name), agent.OwnServer)
	i := slices.IndexFunc(registry, func(tool Tool) bool { return leadingLetters(tool.Name) == name })
	if i < 0 {
		return Tool{}, false
	}
	return registry[i], true
}

// Identify returns calls in which each that uses an own tool has that tool's
// server and name, whatever its agent called it.
func Identify(calls []agent.ToolCall) []agent.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if tool, own := Find(call); own {
			calls[i].Server = agent.OwnServer
			calls[i].Name = tool.Name
		}
	}
	return calls
}

// leadingLetters returns the letters of a title before any arguments, in lower case.
func leadingLetters(title string) string {
	if i := strings.IndexAny(title, `:("+`); i >= 0 {
		title = title[:i]
	}
	letters := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ToLower(strings.Join(letters, ""))
}
