package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/util/safefs"
)

const (
	maxResult = 32 << 10 // bytes of one result that the model is shown
	noSchema  = `{"type":"object","properties":{}}`
)

var (
	errMalformed = errors.New("the arguments are not one complete JSON object; make the call again")
	errDenied    = errors.New("the user's permissions do not allow this, and it was not done; " +
		"do not try another way round, and tell the user")
)

// A tool is something that the model can call.
type tool struct {
	function
	report agent.ToolCall // how its calls are reported, before their arguments are known
	// plan reads the arguments without acting on them, adds to call what a
	// permission depends on, and returns the action.
	plan func(args json.RawMessage, call *agent.ToolCall) (action, error)
}

type action func(context.Context) (string, error)

// builtin makes a tool whose arguments decode into A.
func builtin[A any](kind agent.ToolKind, name, description, schema string, plan func(A, *agent.ToolCall) (action, error)) tool {
	return tool{
		function: function{name, description, json.RawMessage(schema)},
		report:   agent.ToolCall{Kind: kind, Name: name},
		plan: func(raw json.RawMessage, call *agent.ToolCall) (action, error) {
			var args A
			if err := json.Unmarshal(raw, &args); err != nil {
				return nil, fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
			}
			return plan(args, call)
		},
	}
}

// served makes a tool of one of an MCP server's, which the model knows as alias.
func served(server, alias string, t agent.Tool) tool {
	if !present(t.Schema) {
		t.Schema = json.RawMessage(noSchema)
	}
	return tool{
		function: function{alias, t.Description, t.Schema},
		report:   agent.ToolCall{Kind: agent.MCP, Server: server, Name: t.Name},
		plan: func(args json.RawMessage, _ *agent.ToolCall) (action, error) {
			return func(ctx context.Context) (string, error) { return t.Call(ctx, args) }, nil
		},
	}
}

func ownTools(own []agent.Tool) []tool {
	tools := make([]tool, len(own))
	for i, t := range own {
		tools[i] = served(agent.OwnServer, t.Name, t)
	}
	return tools
}

// A workspace is where the built-in tools work in one turn.
type workspace struct {
	Options
	limits agent.Limits
}

func (w workspace) builtins() []tool {
	return []tool{
		builtin(agent.Read, "read_file", "Read a text file or a document (docx, xlsx, pptx, pdf) of the project or of a skill. A long one comes in parts.",
			`{"type":"object","properties":{"path":{"type":"string"},"line":{"type":"integer","description":"The line to start at, from 1"}},"required":["path"]}`,
			w.planRead),
		builtin(agent.Read, "list_files", "List a folder of the project.",
			`{"type":"object","properties":{"path":{"type":"string","description":"Default: the project's folder"}}}`,
			w.planList),
		builtin(agent.Read, "search_files", "Find the file names and lines in the project that match a regular expression, in any letter case.",
			`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string","description":"The folder or file to search"}},"required":["pattern"]}`,
			w.planSearch),
		builtin(agent.Edit, "write_file", "Create or replace a text file in the project, or add to its end. Folders are created as needed.",
			`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"},"append":{"type":"boolean"}},"required":["path","content"]}`,
			w.planWrite),
		builtin(agent.Edit, "edit_file", "Replace a piece of text that occurs exactly once in a file of the project.",
			`{"type":"object","properties":{"path":{"type":"string"},"old":{"type":"string"},"new":{"type":"string"}},"required":["path","old","new"]}`,
			w.planEdit),
		builtin(agent.Execute, "run_command", "Run a shell command in the project's folder. The user may have to approve it.",
			`{"type":"object","properties":{"command":{"type":"string"},"seconds":{"type":"integer","description":"Time limit; default 120, at most 600"}},"required":["command"]}`,
			w.planCommand),
		builtin(agent.Meta, "load_skill", "Get a skill's instructions. Do so before any task that a skill covers, or when the user writes /name.",
			`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`,
			w.planSkill),
	}
}

func offerSize(tools []tool) int {
	n := 0
	for _, t := range tools {
		n += len(t.Name) + len(t.Description) + len(t.Parameters)
	}
	return n
}

// use runs a call if it is permitted, and returns what the model is told.
func (t *turn) use(ctx context.Context, c toolCall, malformed bool) string {
	if ctx.Err() != nil {
		return "Error: the turn was stopped before this call ran"
	}
	call, run, err := t.plan(c, malformed)
	call.ID = newID() // a provider's own ids may repeat
	call.Status = agent.Running
	call.StartedAt = time.Now()
	call.SetArguments(t.model.client.hideKey(string(c.Function.Arguments)))
	t.observer.Tool(call)
	if err == nil && !t.observer.Permit(ctx, call) {
		err = errDenied
	}
	err = cmp.Or(err, ctx.Err())
	var result string
	if err == nil {
		t.acted = true
		call.StartedAt = time.Now()
		result, err = run(ctx)
	}
	if err != nil {
		result = agent.Paragraphs("Error: "+err.Error(), result)
	}
	result = t.model.client.hideKey(result)
	call.End(statusOf(err), result)
	t.observer.Tool(call)
	return clip(cmp.Or(result, "(no output)"), maxResult)
}

func statusOf(err error) agent.ToolStatus {
	switch {
	case err == nil:
		return agent.Completed
	case errors.Is(err, errDenied), errors.Is(err, safefs.ErrOutside), errors.Is(err, mcpclient.ErrNotPermitted):
		return agent.Denied
	}
	return agent.Failed
}

func (t *turn) plan(c toolCall, malformed bool) (agent.ToolCall, action, error) {
	name := t.model.client.hideKey(c.Function.Name)
	i := slices.IndexFunc(t.tools, func(candidate tool) bool { return candidate.Name == name })
	if i < 0 {
		var names []string
		for _, candidate := range t.tools {
			names = append(names, candidate.Name)
		}
		return agent.ToolCall{Kind: agent.Unknown, Name: clip(name, 200)}, nil,
			fmt.Errorf("there is no such tool; there are %s", strings.Join(names, ", "))
	}
	call := t.tools[i].report
	if malformed {
		return call, nil, errMalformed
	}
	run, err := t.tools[i].plan(json.RawMessage(t.model.client.hideKey(string(c.Function.Arguments))), &call)
	return call, run, err
}
