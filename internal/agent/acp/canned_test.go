package acp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/agenttest"
)

const cannedArg = "canned"

// can has, for each method, the lines that the canned agent prints in answer.
// $ID stands for the request's id. After a request of its own, it reads a line.
// A method that is not listed is not found.
type can map[string][]string

func result(body string) string { return `{"jsonrpc":"2.0","id":$ID,"result":` + body + `}` }
func reject(body string) string { return `{"jsonrpc":"2.0","id":$ID,"error":` + body + `}` }
func stop(reason string) string { return result(`{"stopReason":"` + reason + `"}`) }

func update(kind, fields string) string {
	return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"` + kind + `",` + fields + `}}}`
}

func say(text string) string {
	return update("agent_message_chunk", `"content":{"type":"text","text":"`+text+`"}`)
}

func request(toolCall, options string) string {
	return `{"jsonrpc":"2.0","id":"r","method":"session/request_permission","params":{"sessionId":"s","toolCall":` + toolCall + `,"options":` + options + `}}`
}

func serveCanned() {
	home := os.Getenv("HOME")
	var lines can
	data, _ := os.ReadFile(filepath.Join(home, "can.json"))
	_ = json.Unmarshal(data, &lines)
	heard, _ := os.Create(filepath.Join(home, "heard"))
	in := bufio.NewScanner(os.Stdin)
	listen := func() bool {
		defer func() { fmt.Fprintln(heard, in.Text()) }()
		return in.Scan()
	}
	for listen() {
		var m struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.Unmarshal(in.Bytes(), &m)
		answer, known := lines[m.Method]
		if !known && m.ID != nil {
			answer = []string{reject(`{"code":-32601,"message":"method not found"}`)}
		}
		for _, line := range answer {
			fmt.Println(strings.Replace(line, "$ID", string(m.ID), 1))
			if strings.Contains(line, `"id":"r"`) {
				listen()
			}
		}
	}
	os.Exit(0)
}

// canned returns an agent that by default does the least that ACP allows, and a
// function that returns all that it has been sent.
func canned(t *testing.T, lines can, o acp.Options) (a agent.Agent, heard func() string) {
	t.Helper()
	for method, answer := range map[string]string{
		"initialize":     result(`{"protocolVersion":1,"authMethods":[],"agentCapabilities":{"loadSession":true}}`),
		"session/new":    result(`{"sessionId":"s"}`),
		"session/prompt": stop("end_turn"),
	} {
		if _, ok := lines[method]; !ok {
			lines[method] = []string{answer}
		}
	}
	dir := project(t)
	a = acp.New(agenttest.Launch(t, dir, cannedArg), o)
	t.Cleanup(func() { must(t, a.Close()) })
	data, err := json.Marshal(lines)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(agenttest.Home(dir), "can.json"), data, 0o600))
	return a, func() string {
		data, err := os.ReadFile(filepath.Join(agenttest.Home(dir), "heard"))
		must(t, err)
		return string(data)
	}
}
