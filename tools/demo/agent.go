package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	acp "github.com/coder/acp-go-sdk"
)

// object is JSON on its way out.
type object = map[string]any

// standIn is the demo's agent. It speaks ACP, and has one session in its own folder.
type standIn struct {
	ready chan struct{} // closed once conn is set
	conn  *acp.Connection
	turns int
}

func serveStandIn() {
	a := &standIn{ready: make(chan struct{})}
	a.conn = acp.NewConnection(a.handle, os.Stdout, os.Stdin)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	close(a.ready)
	<-a.conn.Done()
}

func (a *standIn) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	<-a.ready
	switch method {
	case acp.AgentMethodInitialize:
		return object{"protocolVersion": 1}, nil
	case acp.AgentMethodSessionNew:
		return object{"sessionId": "demo"}, nil
	case acp.AgentMethodSessionPrompt:
		var p struct{ Prompt []struct{ Text string } }
		if err := json.Unmarshal(params, &p); err != nil {
			return nil, acp.NewInvalidParams(err.Error())
		}
		a.turns++
		a.update(ctx, object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": a.answer(ctx, p.Prompt[0].Text)}})
		return object{"stopReason": "end_turn"}, nil
	}
	return nil, acp.NewMethodNotFound(method)
}

// answer plays the task, or repeats the marked lines of its briefing.
func (a *standIn) answer(ctx context.Context, prompt string) string {
	if strings.Contains(prompt, "计划") {
		return a.tidyUp(ctx)
	}
	var told []string
	for _, line := range regexp.MustCompile(`(?:规则|技能|记忆)：[^。]+`).FindAllString(prompt, -1) {
		if !slices.Contains(told, line) {
			told = append(told, line)
		}
	}
	if len(told) == 0 {
		return fmt.Sprintf("这是同一个会话的第 %d 句，规则不必再给我一遍。", a.turns)
	}
	dir, _ := os.Getwd()
	return fmt.Sprintf("我在 %s 里运行，收到了：%s。", filepath.Base(dir), strings.Join(told, "；"))
}

// tidyUp presents a plan, writes a note, and asks to run three commands, of which it runs none.
func (a *standIn) tidyUp(ctx context.Context) string {
	const plan = "1. 写一篇周报\n2. 检查链接\n3. 提交并推送"
	if !a.permitted(ctx, object{"toolCallId": "plan", "kind": "switch_mode", "rawInput": object{"plan": plan}}) {
		return "好，先不做。"
	}
	a.update(ctx, object{"sessionUpdate": "tool_call", "toolCallId": "write", "kind": "edit", "rawInput": object{"path": "周报.md"}})
	if err := os.WriteFile("周报.md", []byte("- 买牛奶\n"), 0o600); err != nil {
		return err.Error()
	}
	a.finish(ctx, "write")
	for _, step := range []struct {
		command, reason string
		takes           time.Duration
	}{
		{"python3 links.py", "检查有没有失效的链接", progressAfter * 3 / 2},
		{"git commit -am 周报", "提交改动", 0},
		{"git push", "推送到远端", 0},
	} {
		input := object{"command": step.command, "description": step.reason}
		if !a.permitted(ctx, object{"toolCallId": step.command, "kind": "execute", "rawInput": input}) {
			return "那就先停在这里。"
		}
		time.Sleep(step.takes)
		a.finish(ctx, step.command)
	}
	return "周报写好了，三条命令只问了你一次。"
}

func (a *standIn) permitted(ctx context.Context, call object) bool {
	type response struct{ Outcome struct{ OptionID string } }
	r, err := acp.SendRequest[response](a.conn, ctx, acp.ClientMethodSessionRequestPermission, object{
		"sessionId": "demo",
		"toolCall":  call,
		"options":   []object{{"optionId": "yes", "kind": "allow_once"}, {"optionId": "no", "kind": "reject_once"}},
	})
	return err == nil && r.Outcome.OptionID == "yes"
}

func (a *standIn) finish(ctx context.Context, call string) {
	a.update(ctx, object{"sessionUpdate": "tool_call_update", "toolCallId": call, "status": "completed"})
}

func (a *standIn) update(ctx context.Context, update object) {
	_ = a.conn.SendNotification(ctx, acp.ClientMethodSessionUpdate, object{"sessionId": "demo", "update": update}) // wegate has gone
}
