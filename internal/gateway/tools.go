package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"wegate/context/memory"
	"wegate/internal/admit"
	"wegate/internal/agent"
	"wegate/internal/jobs/remind"
	"wegate/internal/safefs"
)

// maxFiles is how many files one answer can carry.
const maxFiles = 10

var (
	sendFileTool = agent.Tool{
		Name:        "send_file",
		Description: "Send a file from this project to the user, together with your reply.",
		Schema: json.RawMessage(`{"type":"object","required":["path"],"properties":{
			"path":{"type":"string","description":"Absolute, or relative to the project."}}}`),
	}
	rememberTool = agent.Tool{
		Name:        "remember",
		Description: "Keep one short, lasting fact for later sessions, in this project's MEMORY.md.",
		Schema: json.RawMessage(`{"type":"object","required":["text"],"properties":{"text":{"type":"string"},
			"global":{"type":"boolean","description":"Keep it for every project instead."}}}`),
	}
	handOverTool = agent.Tool{
		Name:        "hand_over",
		Description: "Pass the user's message to another project, when this turn's header lists one that it clearly belongs in. Call it before writing anything, then end your turn.",
		Schema:      json.RawMessage(`{"type":"object","required":["project"],"properties":{"project":{"type":"string"}}}`),
	}
)

// offeredTools lists the tools of a conversation's sessions. Guests share a
// group's session, so only the owner's direct chats have all of them.
func offeredTools(who admit.Visitor) []agent.Tool {
	if who.Private {
		return []agent.Tool{sendFileTool, handOverTool, rememberTool, remind.Tool}
	}
	return []agent.Tool{sendFileTool, handOverTool}
}

// toolRequests is what the agent has asked of wegate's tools during a turn.
type toolRequests struct {
	mu       sync.Mutex
	files    []string
	handOver string // a project
	wrote    bool   // one of its own tools may have changed something
}

// tools returns the offered tools, bound to this turn.
func (x *exchange) tools() []agent.Tool {
	tools := offeredTools(x.who)
	for i, tool := range tools {
		switch tool.Name {
		case sendFileTool.Name:
			tools[i].Call = agent.Handle(x.sendFile)
		case rememberTool.Name:
			tools[i].Call = agent.Handle(x.remember)
		case handOverTool.Name:
			tools[i].Call = agent.Handle(x.handOver)
		case remind.Tool.Name:
			tools[i].Call = x.remind
		}
	}
	return tools
}

func (x *exchange) sendFile(_ context.Context, args struct{ Path string }) (string, error) {
	path, err := x.leavable(args.Path)
	if err != nil {
		return "", err
	}
	x.asked.mu.Lock()
	defer x.asked.mu.Unlock()
	if len(x.asked.files) >= maxFiles {
		return "", fmt.Errorf("one reply can carry %d files: put the rest in an archive", maxFiles)
	}
	if !slices.Contains(x.asked.files, path) {
		x.asked.files = append(x.asked.files, path)
	}
	return "It will be sent with your reply. Leave it in place until then.", nil
}

// leavable returns the path of a file that may be sent: one inside the project,
// and not wegate's own, should its home lie there.
func (x *exchange) leavable(name string) (string, error) {
	path, err := safefs.Resolve(x.project.Dir, name)
	if err != nil {
		return "", fmt.Errorf("only files inside %s can be sent: %w", x.project.Dir, err)
	}
	if _, err := safefs.Resolve(x.rules.Home, path); err == nil {
		if _, err := safefs.Resolve(x.rules.Home, x.project.Dir); err != nil {
			return "", errors.New("wegate's own files cannot be sent")
		}
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", path)
	}
	return path, nil
}

func (x *exchange) remember(_ context.Context, args struct {
	Text   string
	Global bool
}) (string, error) {
	file := memory.Global(x.rules.Home)
	if !args.Global {
		if x.who.Level(x.project) == agent.ReadOnly {
			return "", errors.New("this project is read-only")
		}
		file = memory.Project(x.project.Dir, x.rules.Home)
	}
	if _, err := file.Remember(args.Text); err != nil {
		return "", err
	}
	return "Kept in " + file.Path(), nil
}

func (x *exchange) handOver(_ context.Context, args struct{ Project string }) (string, error) {
	target, known := x.who.Find(args.Project)
	x.asked.mu.Lock()
	defer x.asked.mu.Unlock()
	switch {
	case len(handOverTargets(x.rules, x.who, x.project, x.record.Reason)) == 0:
		return "", errors.New("this message cannot be handed over: answer it here")
	case !known || target == x.project.Name:
		return "", fmt.Errorf("%q is not one of the other projects in the header", args.Project)
	case x.asked.handOver != "":
		return "", errors.New("it has been handed over already: end your turn")
	case x.asked.wrote:
		return "", errors.New("you have already written here, so finish here; the user can send /move")
	}
	x.asked.handOver = target
	return "Handed over to " + target + ". Do nothing more, and end your turn.", nil
}

// noteWrites remembers whether the agent has edited files, which rules out a hand-over.
func (r *toolRequests) noteWrites(calls []agent.ToolCall) {
	wrote := slices.ContainsFunc(calls, func(c agent.ToolCall) bool { return c.Kind == agent.Edit && c.Status == agent.Completed })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrote = wrote
}
