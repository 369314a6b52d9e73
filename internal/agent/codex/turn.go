package codex

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
)

// maxRetries is how often in a row Codex may start a model request over. Each
// time it makes several attempts of its own first.
const maxRetries = 1

// turn reads the events of one Ask.
type turn struct {
	*stdio.Turn
	thread     *thread
	level      agent.Level
	done       chan struct{} // closed when run returns
	put        agent.Put
	unanswered atomic.Bool // wegate has ended the turn, as nobody answered a question

	// Only the server's reader uses these.
	retries  int
	spoke    bool
	mcpCalls []string // the ids of MCP calls that are under way and not yet asked about

	mu          sync.Mutex
	id          string // known once Codex has started the turn
	interrupted bool
	plan        string // what Codex proposes, if it is in plan mode
}

// run makes the request that starts the turn, and waits for the turn's end.
func (t *turn) run(method string, p turnParams, steering agent.Steering) (agent.Outcome, error) {
	defer close(t.done)
	defer t.thread.turn.Store(nil)
	server := t.thread.server
	p.ThreadID = t.thread.id
	p.setLevel(t.level)

	// A cancel must not abandon this call, or the turn would run on unseen.
	ctx, cancel := context.WithCancel(context.Background())
	var starting sync.WaitGroup
	starting.Go(func() {
		if err := server.call(ctx, method, p, nil); err != nil {
			t.End(err)
		}
	})
	t.Go(func(ctx context.Context) { steering.Forward(ctx, t.steer) })
	outcome, err := t.Wait(server.conn, t.interrupt)
	cancel()
	starting.Wait()
	if err != nil {
		t.endCommands()
	}
	return outcome, err
}

// steer adds words to the turn. Codex refuses them if the turn is over. The call is
// never abandoned, since only its answer tells whether the words were taken.
func (t *turn) steer(words string) bool {
	p := steerParams{target: target{ThreadID: t.thread.id}, ExpectedTurnID: t.currentID(), Input: textInput(words)}
	return t.thread.server.call(context.Background(), "turn/steer", p, nil) == nil
}

func (t *turn) proposedPlan() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.plan
}

// endCommands ends the thread's running commands, which an interrupt leaves alone.
func (t *turn) endCommands() {
	t.thread.server.tell("thread/backgroundTerminals/clean", target{ThreadID: t.thread.id})
}

func (t *turn) currentID() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.id
}

func (t *turn) interrupt() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interrupted = true
	t.interruptLocked()
}

func (t *turn) started(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.id = id
	t.interruptLocked()
}

func (t *turn) interruptLocked() {
	if t.interrupted && t.id != "" {
		t.thread.server.tell("turn/interrupt", target{ThreadID: t.thread.id, TurnID: t.id})
	}
}

func (t *turn) follow(method string, p params) {
	switch {
	case method == "turn/started":
		t.started(p.Turn.ID)
	case method == "error" && p.WillRetry:
		t.retry(p.Error)
	case method == "turn/completed" && p.Turn.ID == t.currentID():
		switch {
		case p.Turn.Status == "completed", t.unanswered.Load():
			t.End(nil)
		case t.spoke && strings.HasSuffix(p.Turn.Error.Message, "max_output_tokens"):
			t.Note(func(o *agent.Outcome) { o.Truncated = true })
			t.End(nil)
		case p.Turn.Status == "failed":
			t.End(p.Turn.Error.classify())
		default:
			t.End(errors.New("codex ended the turn as " + p.Turn.Status))
		}
	}
}

// step takes an item that has started or completed. Of a subagent's items, only
// the tool calls count.
func (t *turn) step(it item, completed, own bool) {
	if completed && own {
		t.retries = 0
	}
	if it.Type == "agentMessage" && completed && own {
		t.spoke = true
		t.Say(it.Text)
	}
	if it.Type == "plan" && completed && own {
		t.mu.Lock()
		t.plan = it.Text
		t.mu.Unlock()
	}
	call, isCall := describe(it, t.thread.server.dir)
	if !isCall {
		return
	}
	if completed {
		t.mcpCalls = slices.DeleteFunc(t.mcpCalls, func(id string) bool { return id == call.ID })
		endCall(&call, it)
	} else if call.Kind == agent.MCP {
		t.mcpCalls = append(t.mcpCalls, call.ID)
	}
	t.Tool(call)
}

func (t *turn) retry(e turnError) {
	// Behind a proxy that blocks WebSockets, Codex gets through by using up its
	// retries and then falling back on HTTP.
	if details := strings.ToLower(e.Details); strings.Contains(details, "websocket") || strings.Contains(details, "wss://") {
		return
	}
	t.retries++
	refusal := e.classify()
	// A rate limit is not waited out either: Codex does not say for how long it would sleep.
	mayPass := refusal.Class == failure.Other || refusal.Class == failure.Overloaded
	if !mayPass || t.retries > maxRetries {
		t.GiveUp(refusal)
	}
}

// classify falls back on Codex's own name for the kind of error.
func (e turnError) classify() *failure.Error {
	text := e.Details
	if !strings.HasPrefix(e.Message, "Reconnecting") || text == "" {
		text = strings.TrimSpace(e.Message + " " + e.Details)
	}
	refusal := failure.FromText(text)
	if refusal.Class != failure.Other || refusal.Cause != "" {
		return refusal
	}
	var kind string
	var withStatus map[string]struct {
		Status int `json:"httpStatusCode"`
	}
	if json.Unmarshal(e.Info, &kind) != nil && stdio.Decode(e.Info, &withStatus) {
		for name, info := range withStatus {
			if kind = name; info.Status >= 400 {
				return failure.FromHTTP(info.Status, nil, []byte(text))
			}
		}
	}
	switch kind {
	case "unauthorized":
		refusal.Class = failure.Auth
	case "apiKeySpendLimitExceeded", "projectSpendLimitExceeded", "organizationSpendLimitExceeded":
		refusal.Class, refusal.Cause = failure.Billing, failure.SpendCap
	case "usageLimitExceeded":
		refusal.Class = failure.UsageWindow
	case "rateLimitExceeded":
		refusal.Class = failure.RateLimit
	case "contextWindowExceeded":
		refusal.Class = failure.ContextLength
	case "serverOverloaded", "internalServerError", "responseStreamDisconnected":
		refusal.Class = failure.Overloaded
	}
	return refusal
}
