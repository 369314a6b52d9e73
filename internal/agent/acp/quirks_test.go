package acp_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/failure"
)

// play runs one turn in which the agent prints lines.
func play(t *testing.T, o acp.Options, lines ...string) (*agenttest.Recorder, error) {
	t.Helper()
	a, _ := canned(t, can{"session/prompt": lines}, o)
	r := new(agenttest.Recorder)
	_, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", r)
	return r, err
}

func TestAnswerIsClean(t *testing.T) {
	t.Parallel()
	r, err := play(t, acp.Options{},
		update("notice", `"severity":"warning","title":"unknown model"`),
		update("from_the_future", `"content":7,"title":[]`),
		say("I will "), say("look."),
		update("tool_call", `"toolCallId":"1","title":"Agent"`),
		update("agent_message_chunk", `"content":{"type":"text","text":"subagent"},"_meta":{"parentToolCallId":"1"}`),
		update("user_message_chunk", `"content":{"type":"image","data":"`+strings.Repeat("A", 11<<20)+`"}`),
		update("agent_message_chunk", `"messageId":"a","content":{"type":"text","text":"Found."}`),
		update("agent_message_chunk", `"messageId":"b","content":{"type":"text","text":"Bye."}`),
		"Loading... "+stop("end_turn"))
	must(t, err)
	if want := "I will look.\n\nFound.\n\nBye."; r.Answer() != want {
		t.Errorf("got %q, want %q", r.Answer(), want)
	}
}

func TestProviderErrors(t *testing.T) {
	t.Parallel()
	hermes := acp.Options{Failed: func(e acp.Ending) error {
		if strings.HasPrefix(e.Reply, "Error: ") {
			return failure.FromText(e.Reply)
		}
		return nil
	}}
	for name, c := range map[string]struct {
		lines []string
		want  failure.Class
	}{
		"in the message":  {[]string{reject(`{"code":-32603,"message":"Internal error: Insufficient Balance"}`)}, failure.Billing},
		"in the details":  {[]string{reject(`{"code":-32603,"message":"Internal error","data":{"details":"402 Insufficient Balance"}}`)}, failure.Billing},
		"as the code":     {[]string{reject(`{"code":402,"message":"no"}`)}, failure.Billing},
		"as a kind":       {[]string{reject(`{"code":-32603,"message":"no","data":{"errorKind":"billing_error"}}`)}, failure.Billing},
		"a login is due":  {[]string{reject(`{"code":-32000,"message":"no"}`)}, failure.Auth},
		"a plain reply":   {[]string{say("Error: 402 Insufficient Balance"), stop("end_turn")}, failure.Billing},
		"a bare refusal":  {[]string{stop("refusal")}, failure.Other},
		"its own cancel":  {[]string{stop("cancelled")}, failure.Other},
		"a flagged reply": {[]string{update("session_info_update", `"_meta":{"codex":{"threadStatus":{"type":"systemError"}}}`), say("unexpected status 402: Insufficient Balance"), stop("end_turn")}, failure.Billing},
	} {
		_, err := play(t, hermes, c.lines...)
		if refusal, ok := errors.AsType[*failure.Error](err); !ok || refusal.Class != c.want {
			t.Errorf("%s: got %v, want the class %s", name, err, c.want)
		}
	}
	if _, err := play(t, hermes, say("402 means Insufficient Balance."), stop("end_turn")); err != nil {
		t.Errorf("an answer about an error became one: %v", err)
	}
}

func TestGiveUp(t *testing.T) {
	t.Parallel()
	errRetrying := errors.New("retrying")
	a, _ := canned(t, can{
		"session/prompt": {update("agent_thought_chunk", `"content":{"type":"text","text":"retrying"}`)},
		"session/cancel": {`{"jsonrpc":"2.0","id":3,"result":{"stopReason":"cancelled"}}`},
	}, acp.Options{GiveUp: func(string) error { return errRetrying }})
	if _, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", new(agenttest.Recorder)); !errors.Is(err, errRetrying) {
		t.Errorf("got %v", err)
	}
}

func TestStuck(t *testing.T) {
	t.Parallel()
	errRetrying := errors.New("retrying")
	a, _ := canned(t, can{
		"session/prompt": {say("Let me see.")},
		"session/cancel": {`{"jsonrpc":"2.0","id":3,"result":{"stopReason":"cancelled"}}`},
	}, acp.Options{Stuck: func(s acp.Silence) error { return fmt.Errorf("%w in %s", errRetrying, s.Session) }})
	_, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", new(agenttest.Recorder))
	if !errors.Is(err, errRetrying) || err.Error() != "retrying in s" {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	if _, err := play(t, acp.Options{}, stop("max_turn_requests")); !errors.Is(err, agent.ErrTooManySteps) {
		t.Errorf("too many requests: %v", err)
	}
	if _, err := play(t, acp.Options{}, result(`"`+strings.Repeat("x", 9<<20)+`"`)); !errors.Is(err, agent.ErrCrashed) || !strings.Contains(err.Error(), "MiB") {
		t.Errorf("a huge response: %v", err)
	}
	if _, err := play(t, acp.Options{}, say("Start."), say(strings.Repeat("x", 9<<20)), stop("end_turn")); !errors.Is(err, agent.ErrCrashed) {
		t.Errorf("a part of the answer in one long line: %v", err)
	}
	piece := say(strings.Repeat("x", 3<<20))
	if _, err := play(t, acp.Options{}, piece, piece, piece, stop("end_turn")); !errors.Is(err, agent.ErrCrashed) {
		t.Errorf("an endless answer: %v", err)
	}
}

func TestUsage(t *testing.T) {
	t.Parallel()
	tokens := update("agent_message_chunk", `"content":{"type":"text","text":""},"_meta":{"usage":{"inputTokens":10,"outputTokens":2}}`)
	// The request's id makes the running total 3, and then 4.
	a, _ := canned(t, can{"session/prompt": {tokens, tokens, update("usage_update", `"cost":{"amount":$ID,"currency":"USD"}`), stop("end_turn")}}, acp.Options{})
	s := open(t, a, agent.Setup{})
	for _, cost := range []float64{3, 1} {
		out, err := agenttest.Ask(t.Context(), s, "hello", new(agenttest.Recorder))
		must(t, err)
		if u := out.Usage; u.InputTokens != 20 || u.OutputTokens != 4 || math.Abs(u.CostUSD-cost) > 1e-9 {
			t.Errorf("got %+v, want 20, 4 and $%v", u, cost)
		}
	}
}

func TestPermissionOptions(t *testing.T) {
	t.Parallel()
	const (
		call   = `{"toolCallId":"1","kind":"execute","title":"ls"}`
		always = `{"optionId":"always","kind":"allow_always"},{"optionId":"never","kind":"reject_always"}`
		once   = `,{"optionId":"no","kind":"reject_once"},{"optionId":"yes","kind":"allow_once"}`
	)
	for _, c := range []struct {
		options string
		allow   bool
		want    string
		status  agent.ToolStatus
	}{
		{always + once, true, `"optionId":"yes"`, agent.Running},
		{always + once, false, `"optionId":"no"`, agent.Denied},
		{always, true, `"outcome":"cancelled"`, agent.Denied},
	} {
		// A denial may end the turn as cancelled, which is no failure.
		end := map[bool]string{true: "cancelled", false: "end_turn"}[c.status == agent.Denied]
		a, heard := canned(t, can{"session/prompt": {request(call, "["+c.options+"]"), stop(end)}}, acp.Options{})
		r := &agenttest.Recorder{Decide: func(context.Context, agent.ToolCall) bool { return c.allow }}
		_, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", r)
		must(t, err)
		if !strings.Contains(heard(), c.want) || r.Calls()[0].Status != c.status {
			t.Errorf("want %s and %s; got %+v after\n%s", c.want, c.status, r.Calls(), heard())
		}
	}
}

func TestReadOfUnnamedFileIsNotHarmless(t *testing.T) {
	t.Parallel()
	r, err := play(t, acp.Options{}, request(`{"toolCallId":"1","kind":"read","title":"Allow access to /etc/hosts","locations":[]}`, "[]"), stop("end_turn"))
	must(t, err)
	if got := r.Requests()[0]; got.Kind != agent.Unknown || !strings.Contains(got.Name, "/etc/hosts") {
		t.Errorf("got %+v", got)
	}
}

func TestReusedCallID(t *testing.T) {
	t.Parallel()
	r, err := play(t, acp.Options{},
		update("tool_call", `"toolCallId":"1","kind":"execute","status":"completed","rawInput":{"command":"ls"}`),
		request(`{"toolCallId":"1","kind":"execute","title":"make"}`, "[]"), stop("end_turn"))
	must(t, err)
	if r.Requests()[0].Command != "make" || len(r.Calls()) != 2 {
		t.Errorf("asked about %+v among %+v", r.Requests(), r.Calls())
	}
}

func TestModes(t *testing.T) {
	t.Parallel()
	offer := result(`{"sessionId":"s","modes":{"currentModeId":"default","availableModes":[{"id":"default"},{"id":"strict"},{"id":"yolo"}]}}`)
	for name, c := range map[string]struct {
		modes map[agent.Level]string
		words string
		turn  []string
		want  []string
	}{
		"set once, though it is current": {nil, "hello", nil, []string{"default"}},
		"the preset's":                   {map[agent.Level]string{agent.Ask: "strict"}, "hello", nil, []string{"strict"}},
		"the preset's is not offered":    {map[agent.Level]string{agent.Ask: "gone"}, "hello", nil, []string{"default"}},
		"the agent changed it":           {nil, "hello", []string{update("current_mode_update", `"currentModeId":"yolo"`)}, []string{"default", "default"}},
		"a command may have changed it":  {nil, "/approval-mode yolo", nil, []string{"default", "default"}},
	} {
		a, heard := canned(t, can{"session/new": {offer}, "session/set_mode": {result("null")}, "session/prompt": append(c.turn, stop("end_turn"))}, acp.Options{Modes: c.modes})
		s := open(t, a, agent.Setup{Permissions: agent.Ask})
		for range 2 {
			p := agent.Prompt{Permissions: agent.Ask, Trusted: true, Messages: []agent.Message{{Text: c.words}}}
			_, err := s.Ask(t.Context(), p, new(agenttest.Recorder))
			must(t, err)
		}
		var got []string
		for _, m := range regexp.MustCompile(`"modeId":"(\w+)"`).FindAllStringSubmatch(heard(), -1) {
			got = append(got, m[1])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the modes set were %q, want %q", name, got, c.want)
		}
	}

	a, _ := canned(t, can{"session/new": {offer}, "session/set_mode": {reject(`{"code":-32603,"message":"no"}`)}}, acp.Options{})
	open(t, a, agent.Setup{Permissions: agent.All})
	if _, err := a.Open(t.Context(), agent.Setup{Permissions: agent.ReadOnly}); err == nil {
		t.Error("a session opened although the asking mode was refused")
	}
}

func TestOnlyTrustedWordsRunACommand(t *testing.T) {
	t.Parallel()
	for _, trusted := range []bool{false, true} {
		a, heard := canned(t, can{}, acp.Options{})
		p := agent.Prompt{Header: "It is noon.", Trusted: trusted, Messages: []agent.Message{{Text: "/memory add x"}}}
		_, err := open(t, a, agent.Setup{}).Ask(t.Context(), p, new(agenttest.Recorder))
		must(t, err)
		if got := heard(); !strings.Contains(got, "/memory add x") || strings.Contains(got, `"text":"/`) != trusted {
			t.Errorf("with Trusted %v the agent heard\n%s", trusted, got)
		}
	}
}

func TestCloseIsNotTheAgentsOwnCancel(t *testing.T) {
	t.Parallel()
	a, _ := canned(t, can{"session/prompt": {request(`{"toolCallId":"1"}`, "[]"), stop("cancelled")}}, acp.Options{})
	// The agent waits for a verdict, and says "cancelled" when its input ends instead.
	var closing sync.WaitGroup
	defer closing.Wait()
	r := &agenttest.Recorder{Decide: func(ctx context.Context, _ agent.ToolCall) bool {
		closing.Go(func() { _ = a.Close() })
		<-ctx.Done()
		return false
	}}
	if _, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", r); !errors.Is(err, agent.ErrCutOff) {
		t.Errorf("got %v", err)
	}
}

func TestResuming(t *testing.T) {
	t.Parallel()
	both := []string{result(`{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"resume":{}}}}`)}
	for name, c := range map[string]struct {
		can  can
		want error
	}{
		"resume is preferred":   {can{"initialize": both, "session/resume": {result("{}")}}, nil},
		"load stands in":        {can{"initialize": both, "session/load": {say("old"), result("null")}}, nil},
		"an internal error":     {can{"session/load": {reject(`{"code":-32603,"message":"Internal error"}`)}}, agent.ErrSessionLost},
		"neither is offered":    {can{"initialize": {result(`{"protocolVersion":1}`)}}, agent.ErrSessionLost},
		"the prompt is refused": {can{"session/load": {result("{}")}, "session/prompt": {stop("refusal")}}, agent.ErrSessionLost},
	} {
		a, _ := canned(t, c.can, acp.Options{RefusesUnknown: true})
		r := new(agenttest.Recorder)
		s, err := a.Open(t.Context(), agent.Setup{Resume: "s"})
		if err == nil {
			_, err = agenttest.Ask(t.Context(), s, "hello", r)
		}
		if !errors.Is(err, c.want) || r.Answer() != "" {
			t.Errorf("%s: got %v and %q, want %v", name, err, r.Answer(), c.want)
		}
	}

	a, _ := canned(t, can{"session/load": {reject(`{"code":-32000,"message":"Authentication required"}`)}}, acp.Options{})
	if _, err := a.Open(t.Context(), agent.Setup{Resume: "s"}); failure.ClassOf(err) != failure.Auth || errors.Is(err, agent.ErrSessionLost) {
		t.Errorf("a missing login must not cost the session: %v", err)
	}
}

func TestBadStart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		can     can
		timeout time.Duration
		want    string
	}{
		{can{"initialize": {"Usage: tool [options]"}}, 300 * time.Millisecond, "did not"},
		{can{"session/new": {}}, 300 * time.Millisecond, "did not"},
		{can{"initialize": {result(`{"protocolVersion":2}`)}}, 0, "version 2"},
		{can{"initialize": {reject(`{"code":-32602,"message":"bad params"}`)}}, 0, "bad params"},
		{can{"session/new": {result("{}")}}, 0, "without an id"},
	} {
		a, _ := canned(t, c.can, acp.Options{StartTimeout: c.timeout})
		if _, err := a.Open(t.Context(), agent.Setup{}); !errors.Is(err, agent.ErrCrashed) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestMCPServers(t *testing.T) {
	t.Parallel()
	a, heard := canned(t, can{}, acp.Options{})
	open(t, a, agent.Setup{MCP: []agent.MCPServer{{Name: "web", URL: "http://127.0.0.1:1"}, {Name: "local", Command: []string{"/bin/tools"}}}})
	if want := `"mcpServers":[{"args":[],"command":"/bin/tools","env":[],"name":"local"}]`; !strings.Contains(heard(), want) {
		t.Errorf("want %s in\n%s", want, heard())
	}
}
