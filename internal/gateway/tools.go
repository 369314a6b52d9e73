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
	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/jobs/remind"
	"wegate/internal/turn"
	"wegate/internal/util/safefs"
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
)

// offeredTools lists the tools of a conversation's sessions. Guests share a
// group's session, so only the owner's direct chats have all of them.
func offeredTools(who access.Caller) []agent.Tool {
	if who.Private {
		return []agent.Tool{sendFileTool, turn.HandOverTool, rememberTool, remind.Tool}
	}
	return []agent.Tool{sendFileTool, turn.HandOverTool}
}

// askedFiles are the files that the agent has asked to send during a turn.
type askedFiles struct {
	mu    sync.Mutex
	files []string
}

// tools returns the offered tools that the gateway serves, bound to this turn.
func (x *exchange) tools() []agent.Tool {
	send, remember, reminder := sendFileTool, rememberTool, remind.Tool
	send.Call, remember.Call, reminder.Call = agent.Handle(x.sendFile), agent.Handle(x.remember), x.remind
	if x.who.Private {
		return []agent.Tool{send, remember, reminder}
	}
	return []agent.Tool{send}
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
