package acp

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/safefs"
)

// toolCall is what an agent has said of one call. The first update often has
// only a generic title, and a permission request only the id.
type toolCall struct {
	id           string // unique in the turn
	agentID      string
	title, name  string
	server       string // if the agent states it apart from the name
	kind         sdk.ToolKind
	status       agent.ToolStatus
	command, dir string
	shell        agent.Shell
	paths        []string
	arguments    string
	described    string // arguments that were read from a description
	inOwnFolder  bool   // Gemini has said that the command runs in the session's folder
	result       toolResult
	startedAt    time.Time
	place        int  // among the calls of its turn
	asked        bool // for permission
	reported     agent.ToolCall
}

// toolInput has the arguments that matter, under each agent's names for them.
type toolInput struct {
	Command                 json.RawMessage // a string, or a program and its arguments
	Cmd                     string
	Cwd, Workdir, Directory string
	DirPath                 string `json:"dir_path"`
	Path, FilePath          string
	SnakeFilePath           string `json:"file_path"`
	AbsolutePath            string `json:"absolute_path"`
	NotebookPath            string `json:"notebook_path"`
	Source, Destination     string
}

func (c *toolCall) merge(u *update) {
	c.title = cmp.Or(u.Title, c.title)
	c.kind = cmp.Or(u.Kind, c.kind)
	c.name = cmp.Or(u.Meta.Gemini.MCP.Tool, u.Meta.ToolName, u.Meta.ClaudeCode.ToolName, u.Name, c.name)
	c.server = cmp.Or(u.Meta.Gemini.MCP.Server, c.server)
	switch u.Status {
	case sdk.ToolCallStatusCompleted:
		c.status = agent.Completed
	case sdk.ToolCallStatusFailed:
		c.status = agent.Failed
	}

	// The content of an announcement or a request only describes the call.
	if u.SessionUpdate == "tool_call_update" || c.status != agent.Running {
		c.result.merge(u, c.kind)
	}
	// A request for permission may have other arguments than the model gave.
	if isObject(u.RawInput) && (u.SessionUpdate != "" || c.arguments == "") {
		c.arguments = string(u.RawInput)
	}

	if c.kind == sdk.ToolKindExecute && u.SessionUpdate != "tool_call_update" && c.described == "" {
		c.described = describedCommand(c.title, u.toolText())
		c.inOwnFolder = c.inOwnFolder || strings.HasPrefix(u.toolText(), "[current working directory ")
	}

	var in toolInput
	stdio.Decode(u.RawInput, &in)
	c.command = cmp.Or(c.shellText(in.Command), in.Cmd, c.command)
	c.dir = cmp.Or(in.Cwd, in.Workdir, in.Directory, in.DirPath, c.dir)
	c.addPaths(in.Path, in.FilePath, in.SnakeFilePath, in.AbsolutePath, in.NotebookPath, in.Source, in.Destination)
	var diffs []struct{ Path string }
	stdio.Decode(u.Content, &diffs)
	for _, place := range append(diffs, u.Locations...) {
		c.addPaths(place.Path)
	}
}

// describedCommand returns the arguments of a command that Gemini describes as
// "[current working directory /p] (List the notes)", or "" for another text.
func describedCommand(command, text string) string {
	_, reason, found := strings.Cut(text, "] (")
	if !found || !strings.HasPrefix(text, "[") {
		return ""
	}
	return commandArguments(command, strings.TrimSuffix(reason, ")"))
}

func commandArguments(command, reason string) string {
	text, _ := json.Marshal(struct { // strings always encode
		Command string `json:"command"`
		Reason  string `json:"description,omitempty"`
	}{command, reason})
	return string(text)
}

func (c *toolCall) addPaths(paths ...string) {
	for _, path := range paths {
		if path != "" {
			c.paths = append(c.paths, path)
		}
	}
	if len(c.paths) > 1 {
		slices.Sort(c.paths)
		c.paths = slices.Compact(c.paths)
	}
}

func (c *toolCall) describe(l agent.Launch) agent.ToolCall {
	call := agent.ToolCall{ID: c.id, Name: cmp.Or(c.name, c.title, string(c.kind), "tool"), Status: c.status, StartedAt: c.startedAt}
	call.SetArguments(cmp.Or(c.arguments, c.described))
	if server, tool := c.mcpTool(); server != "" {
		call.Kind = agent.MCP
		call.Server, call.Name = server, tool
		return call
	}
	call.Kind = c.ownKind()
	switch call.Kind {
	case agent.Execute:
		call.Shell = c.shell
		call.Command = cmp.Or(c.command, c.title) // Gemini gives only the title
		// The same words run something else in another folder.
		if dir := absolute(l, c.dir); dir != filepath.Clean(l.Dir) {
			call.Command = "cd " + quote(dir) + " && " + call.Command
		}
	case agent.Read, agent.Edit:
		for _, path := range c.paths {
			call.Paths = append(call.Paths, absolute(l, path))
		}
		slices.Sort(call.Paths)
		call.Paths = slices.Compact(call.Paths)
	}
	return call
}

// addResult completes the description of a call that has ended.
func (c *toolCall) addResult(call *agent.ToolCall) {
	if c.status == agent.Denied {
		call.End(agent.Denied, "")
		return
	}
	call.End(c.status, c.result.text)
	call.OutputCut = call.OutputCut || c.result.cut
	call.OutputUnknown = !c.result.known
	if c.result.failed {
		call.Status = agent.Failed
	}
}

func (c *toolCall) ownKind() agent.ToolKind {
	switch c.kind {
	case sdk.ToolKindEdit, sdk.ToolKindDelete, sdk.ToolKindMove:
		return agent.Edit
	case sdk.ToolKindExecute:
		return agent.Execute
	case sdk.ToolKindFetch:
		return agent.Fetch
	}
	if strings.HasPrefix(c.id, geminiEntersPlan) || strings.HasPrefix(c.id, geminiExitsPlan) {
		return agent.Meta
	}
	switch strings.ToLower(strings.ReplaceAll(c.name, "_", "")) {
	case "enterplanmode", "exitplanmode", "skill", "activateskill", "skillview", "skillslist", "toolsearch", "todo", "todowrite":
		return agent.Meta
	}
	switch c.kind {
	case sdk.ToolKindRead, sdk.ToolKindSearch:
		return agent.Read
	case sdk.ToolKindThink:
		return agent.Meta
	}
	if c.name == "" && c.command != "" { // all that is known of it is a command
		return agent.Execute
	}
	return agent.Unknown
}

// mcpNames are the ways in which agents name a server's tool. With a single
// underscore the split is ambiguous, so those forms match only wegate's server.
var mcpNames = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^mcp__(?P<server>[\w.-]+?)__(?P<tool>[\w.-]+)$`),
		regexp.MustCompile(`^(?P<tool>[\w.-]+) \((?P<server>[\w.-]+) MCP Server\)$`),
		regexp.MustCompile(`^(?:mcp_)?(?P<server>` + agent.OwnServer + `)_(?P<tool>\w+)$`),
	}
})

// mcpTool returns an empty server unless the call is to an MCP server. The title
// of a command or an edit is the model's to choose, so it proves nothing.
func (c *toolCall) mcpTool() (server, tool string) {
	if c.server != "" {
		return c.server, c.name
	}
	name := c.name
	if name == "" && (c.kind == "" || c.kind == sdk.ToolKindOther) && c.command == "" {
		name = c.title
	}
	if !strings.ContainsAny(name, "_(") {
		return "", ""
	}
	for _, pattern := range mcpNames() {
		if m := pattern.FindStringSubmatch(name); m != nil {
			return m[pattern.SubexpIndex("server")], m[pattern.SubexpIndex("tool")]
		}
	}
	return "", ""
}

// shellText returns a command as shell text, without any `bash -lc` around it.
// That stays if another shell might read it first, with other rules for quotes.
func (c *toolCall) shellText(raw json.RawMessage) string {
	var text string
	var args []string
	stdio.Decode(raw, &text)
	stdio.Decode(raw, &args)
	if strings.Contains(text, "sh -") && permission.OnlyPOSIX(c.shell) {
		args, _ = permission.Arguments(text)
	} else if len(args) > 0 {
		c.shell = "" // a list does not go to the agent's usual shell
	}
	if len(args) == 3 && isShell(args[0]) && (args[1] == "-c" || args[1] == "-lc") {
		return args[2]
	}
	if text != "" {
		return text
	}
	for i, arg := range args {
		args[i] = quote(arg)
	}
	return strings.Join(args, " ")
}

// isShell is false for a program in the project that is only named like a shell.
func isShell(program string) bool {
	dir, name := path.Split(program)
	return slices.Contains([]string{"", "/bin/", "/usr/bin/"}, dir) && slices.Contains([]string{"sh", "bash", "zsh"}, name)
}

func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return strconv.Quote(word) // it holds a NUL, so it can never run
	}
	return quoted
}

// absolute resolves a path as the agent would.
func absolute(l agent.Launch, name string) string {
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return filepath.Join(l.Home(), name[1:])
	}
	return safefs.Abs(l.Dir, name)
}

func sameCall(a, b agent.ToolCall) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.Server == b.Server && a.Command == b.Command &&
		a.Status == b.Status && a.Arguments == b.Arguments && slices.Equal(a.Paths, b.Paths)
}
