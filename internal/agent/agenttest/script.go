// Package agenttest has the suite that every Agent driver passes, and scripted
// agents for other tests to talk to.
//
// A scripted agent does what the directives in its prompt say, in order, and
// answers "ok" if none of them said anything. An argument holds no braces.
//
//	{say=TEXT}         add TEXT to the answer
//	{long=N}           answer with Line(0) to Line(N-1), a piece at a time
//	{think=TEXT}       think TEXT, which is no part of the answer
//	{cwd} {prompt}     answer with the session's folder, or the whole prompt
//	{env=NAME}         answer with "NAME=value;"
//	{turns}            answer with "turns=N;", the session's earlier turns
//	{sleep=MS}         wait, unless cancelled
//	{wait=FILE}        wait until FILE exists, unless cancelled
//	{touch=FILE}       create FILE quietly, to show how far the turn has come
//	{hang}             wait for ever, even if cancelled
//	{crash}            print CrashWords on standard error and exit
//	{garbage}          print lines that belong to no protocol
//	{flood}            print a line that is longer than any driver reads
//	{fail=STATUS}      fail as a provider does with that HTTP status
//	{tool=COMMAND}     report a shell command without asking; nothing is run
//	{calls=N}          report N such commands
//	{result=TEXT}      let the next call return TEXT
//	{error=TEXT}       let the next call fail with TEXT
//	{takes=MS}         let the next call last that long, after it has acted
//	{request=COMMAND}  ask first, then answer "allowed;" or "denied;"
//	{write=FILE:TEXT}  ask to write FILE, and write it or answer "denied;"
//	{mcp=SERVER TOOL "key":"value"}  ask, call that tool, and answer with its result
//
// The scripted ACP agent also obeys these, in the way that Qwen does:
//
//	{plan=TEXT}          present a plan; unless that is agreed, the prompt ends there
//	{question=TEXT|A|B}  ask a question with options, and answer "chose WORDS;"
//	{steered}            answer "steered WORDS;" with what the user has added meanwhile
//	{model}              answer "model=ID;"
//	{later=TEXT}         report TEXT after the turn, as from work in the background
//	{cut}                end as when the model's limit is reached
package agenttest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
)

// CrashWords is what {crash} prints on standard error.
const CrashWords = "scripted crash"

// Directive is one {verb=arg} of a prompt.
type Directive struct{ Verb, Arg string }

var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{(say|long|think|cwd|prompt|env|turns|sleep|wait|touch|hang|crash|garbage|flood|fail|tool|calls|result|error|takes|request|write|mcp|plan|question|steered|model|later|cut)(?:=([^{}]*))?\}`)
})

// Parse returns the directives in a prompt, for a scripted peer that cannot use Play.
func Parse(prompt string) []Directive {
	var all []Directive
	for _, m := range directivePattern().FindAllStringSubmatch(prompt, -1) {
		all = append(all, Directive{Verb: m[1], Arg: m[2]})
	}
	return all
}

// Line is line n of a {long} answer.
func Line(n int) string { return fmt.Sprintf("line %05d 很长的回答很长的回答\n", n) }

// Refusal is the provider's error that {fail} asks for.
type Refusal struct{ Status int }

// Error returns the provider's own message.
func (r *Refusal) Error() string {
	switch r.Status {
	case http.StatusUnauthorized:
		return "Incorrect API key provided"
	case http.StatusPaymentRequired:
		return "Insufficient Balance"
	case http.StatusTooManyRequests:
		return "Rate limit reached for requests"
	}
	return http.StatusText(r.Status)
}

// Stage is how a scripted agent acts in its own protocol.
type Stage struct {
	Dir   string // the session's folder
	Turns int    // the session's earlier turns
	MCP   []agent.MCPServer

	Say   func(text string)
	Think func(text string) // may be nil
	// Tool reports a call, requests permission if ask is set, calls run unless
	// that was refused, and reports the end. It returns whether run was called.
	Tool func(c agent.ToolCall, ask bool, run Action) bool
	// Extra obeys the directives that only the scripted ACP agent has, and returns what to say.
	Extra func(d Directive, callID string) (string, error)

	next scriptedEnd
}

// Action carries out a scripted call, and returns its output or its error's text.
type Action func() (output string, failed bool)

// scriptedEnd is how the next call is to end.
type scriptedEnd struct {
	output string
	failed bool
	takes  time.Duration
}

// Play acts out a prompt's directives. The error is ctx's, a *Refusal, or says
// why a directive could not be obeyed.
func (s Stage) Play(ctx context.Context, prompt string) error {
	say, said := s.Say, false
	s.Say = func(text string) {
		said = true
		say(text)
	}
	for i, d := range Parse(prompt) {
		if err := cmp.Or(s.obey(ctx, d, prompt, fmt.Sprintf("call-%d-%d", s.Turns, i)), ctx.Err()); err != nil {
			return err
		}
	}
	if !said {
		say("ok")
	}
	return nil
}

func (s *Stage) obey(ctx context.Context, d Directive, prompt, callID string) error {
	n, _ := strconv.Atoi(d.Arg)
	switch d.Verb {
	case "say":
		s.Say(d.Arg)
	case "long":
		for i := range n {
			s.Say(Line(i))
		}
	case "think":
		if s.Think != nil {
			s.Think(d.Arg)
		}
	case "cwd":
		s.Say(s.Dir)
	case "prompt":
		s.Say(prompt)
	case "env":
		s.Say(d.Arg + "=" + os.Getenv(d.Arg) + ";")
	case "turns":
		s.Say(fmt.Sprintf("turns=%d;", s.Turns))
	case "sleep":
		sleep(ctx, time.Duration(n)*time.Millisecond)
	case "wait":
		awaitFile(ctx, s.path(d.Arg))
	case "touch":
		return os.WriteFile(s.path(d.Arg), nil, 0o644)
	case "hang":
		time.Sleep(24 * time.Hour)
	case "crash":
		fmt.Fprintln(os.Stderr, CrashWords)
		os.Exit(3)
	case "garbage":
		_, _ = os.Stdout.WriteString("Update available!\n{\"half\": \n[1,2]\n{}\nnull\n\x00\xff\x1b[2J\n")
	case "flood":
		_, _ = os.Stdout.WriteString(`{"method":"session/update","text":"` + strings.Repeat("x", 65<<20) + "\"}\n")
	case "fail":
		return &Refusal{Status: n}
	case "result", "error":
		s.next.output = d.Arg
		s.next.failed = d.Verb == "error"
	case "takes":
		s.next.takes = time.Duration(n) * time.Millisecond
	case "calls":
		for i := range n {
			s.useTool(ctx, Directive{"tool", "echo " + strconv.Itoa(i)}, callID+"-"+strconv.Itoa(i))
		}
	case "tool", "request", "write", "mcp":
		s.useTool(ctx, d, callID)
	default:
		text, err := s.Extra(d, callID)
		if text != "" {
			s.Say(text)
		}
		return err
	}
	return nil
}

func (s *Stage) useTool(ctx context.Context, d Directive, id string) {
	call := agent.ToolCall{ID: id, Kind: agent.Execute, Name: "shell", Command: d.Arg}
	run, answer := func() error { return nil }, ""
	switch d.Verb {
	case "request":
		answer = "allowed;"
	case "write":
		name, text, _ := strings.Cut(d.Arg, ":")
		path := s.path(name)
		call = agent.ToolCall{ID: id, Kind: agent.Edit, Name: "write", Paths: []string{path}}
		run = func() error {
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			return os.WriteFile(path, []byte(cmp.Or(text, "written by the agent")+"\n"), 0o644)
		}
	case "mcp":
		server, rest, _ := strings.Cut(d.Arg, " ")
		tool, args, _ := strings.Cut(rest, " ")
		call = agent.ToolCall{ID: id, Kind: agent.MCP, Server: server, Name: tool, Arguments: "{" + args + "}"}
		run = func() (err error) {
			if answer, err = s.callMCP(ctx, server, tool, call.Arguments); err != nil {
				answer = "error: " + err.Error()
			}
			return err
		}
	}
	end := s.next
	s.next = scriptedEnd{}
	act := func() (string, bool) {
		err := run()
		sleep(ctx, end.takes)
		if err != nil {
			return err.Error(), true
		}
		if call.Kind == agent.MCP {
			return answer, false
		}
		return end.output, end.failed
	}
	if !s.Tool(call, d.Verb != "tool", act) {
		answer = "denied;"
	}
	if answer != "" {
		s.Say(answer)
	}
}

func (s Stage) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func awaitFile(ctx context.Context, path string) bool {
	for ; ctx.Err() == nil; sleep(ctx, 5*time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}
