package agent

import (
	"context"
	"encoding/json"
	"time"
)

// Level is how much an agent may do without asking.
type Level string

// The levels, from least to most.
const (
	ReadOnly Level = "read-only" // reads; all else is refused
	Ask      Level = "ask"       // reads; asks for all else
	Edits    Level = "edits"     // reads, and edits inside the project; asks for all else
	All      Level = "all"       // never asks
)

// Observer follows a turn. Its methods may be called from any goroutine.
type Observer interface {
	// Text adds to the answer. Thinking, replayed history and warnings are not
	// part of it. Text does not block.
	Text(delta string)
	// Tool reports all that is known of a call, when it starts and whenever
	// that changes. The report of its end is the last, and the only one with its
	// output. Tool does not block.
	Tool(c ToolCall)
	// Permit decides whether a call may run. It may wait for a person.
	Permit(ctx context.Context, c ToolCall) bool
}

// ToolKind is what a tool call does.
type ToolKind string

// The kinds of tool call.
const (
	Read    ToolKind = "read"    // reads, lists or searches files
	Edit    ToolKind = "edit"    // creates, changes, moves or deletes files
	Execute ToolKind = "execute" // runs a shell command
	Fetch   ToolKind = "fetch"   // reads or searches the web
	MCP     ToolKind = "mcp"     // calls a tool of an MCP server, wegate's included
	Meta    ToolKind = "meta"    // loads a skill, looks for tools, plans
	Unknown ToolKind = "other"
)

// ToolStatus is how far a tool call has come.
type ToolStatus string

// The statuses.
const (
	Running   ToolStatus = "running"
	Completed ToolStatus = "completed"
	Failed    ToolStatus = "failed"
	Denied    ToolStatus = "denied"

	// No driver reports these two. The record has them in place of Running.
	Waiting    ToolStatus = "waiting"    // for the owner's approval or answer
	Unfinished ToolStatus = "unfinished" // its turn ended or was cut off first
)

// MaxOutput is how many bytes of a call's arguments, and of its result, a driver
// passes on. The turn's record keeps less.
const MaxOutput = 4 << 20

// ToolCall is one use of a tool. It is stored, and shown, as JSON.
type ToolCall struct {
	ID      string     `json:"id"`
	Kind    ToolKind   `json:"kind"`
	Name    string     `json:"name"`              // the tool's name, else its title; without the server
	Server  string     `json:"server,omitempty"`  // for MCP
	Command string     `json:"command,omitempty"` // for Execute: the shell text, unwrapped from any `bash -lc`
	Paths   []string   `json:"paths,omitempty"`   // for Read and Edit: absolute
	Status  ToolStatus `json:"status"`
	// Shell is the one that reads Command.
	Shell Shell `json:"-"`
	// DirUnknown says that the agent does not reveal in which folder Command runs.
	DirUnknown bool `json:"-"`

	Arguments string `json:"arguments,omitempty"` // JSON text, unless it was cut
	// Output is what the tool returned, as text, or its error.
	Output string `json:"output,omitempty"`
	// OutputCut says that Output is only a part of the result.
	OutputCut bool `json:"output_cut,omitempty"`
	// OutputUnknown says that the agent did not reveal the result, so an empty
	// Output does not mean that the tool returned nothing.
	OutputUnknown bool `json:"output_unknown,omitempty"`

	// StartedAt is when the call was announced. Once a call that was asked about
	// has ended, it is when that was permitted.
	StartedAt time.Time `json:"started_at,omitzero"`
	// EndedAt is zero while the call runs, and if the agent never reports its end.
	EndedAt time.Time `json:"ended_at,omitzero"`
}

// OwnServer is the name of the MCP server that offers wegate's own tools.
const OwnServer = "wegate"

// Tool is one of wegate's own tools, such as send_file.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage // JSON Schema of the arguments
	// Call's error is shown to the model, so it says what to do instead.
	Call func(ctx context.Context, args json.RawMessage) (string, error)
}
