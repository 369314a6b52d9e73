package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/redact"
)

// maxRetryWait is how long Claude may wait, in all, to retry one model request.
const maxRetryWait = 10 * time.Second

// turn reads the events of one Ask.
type turn struct {
	*stdio.Turn
	id         string // of the user's message
	dir        string
	guard      guard
	limits     agent.Limits
	allowed    sync.Map // the id of each running call that Permit allowed, and that call
	put        agent.Put
	unanswered atomic.Bool // wegate has ended the turn, as nobody answered a plan or question
	steering   steering

	// Only the process's reader uses these.
	model     string // of the last reply
	queued    bool   // the message waits behind a turn that Claude began by itself
	spoke     bool
	errorKind string
	retryWait time.Duration
}

func (t *turn) follow(e event) {
	switch {
	case e.Type == "assistant" && e.Error != "":
		t.errorKind = e.Error // its text is an error message, not an answer
	case e.Type == "assistant":
		t.retryWait = 0
		t.assistant(e)
	case e.Type == "user":
		t.toolResults(e)
	case e.Subtype == "api_retry":
		t.retry(e)
	case e.Type == "command_lifecycle":
		if e.Command == t.id {
			t.queued = e.State == "queued"
		}
		t.steering.follow(e)
	}
}

func (t *turn) assistant(e event) {
	if used := e.Message.Usage; e.Parent == "" && used.allInput() > 0 {
		t.model = e.Message.Model
		t.Note(func(o *agent.Outcome) { o.Context.Used = used.allInput() + used.Output })
	}
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "text" && e.Parent == "":
			t.spoke = true
			t.Say(b.Text)
		case b.Type == "tool_use":
			if _, known := t.Call(b.ID); !known {
				t.Tool(describe(b.ID, b.Name, b.Input, t.dir, t.dir))
			}
		}
	}
}

func (t *turn) toolResults(e event) {
	for _, b := range e.Message.Content {
		t.allowed.Delete(b.ToolUseID)
		call, _ := t.Call(b.ToolUseID)
		if b.Type != "tool_result" || call.Status != agent.Running {
			continue
		}
		status := agent.Completed
		if b.IsError {
			status = agent.Failed
		}
		call.End(status, string(b.Content))
		call.OutputCut = call.OutputCut || e.ToolResult.SavedIn != ""
		t.Tool(call)
	}
}

// retry gives up when the provider asks for a long wait, or the user's settings
// allow many retries. Otherwise the last attempt's error says more than e does.
func (t *turn) retry(e event) {
	delay := time.Duration(e.RetryDelayMS * float64(time.Millisecond))
	if t.retryWait += delay; t.retryWait > maxRetryWait {
		refusal := classify(e.RetryStatus, e.Error, cmp.Or(e.Error, "no answer")+"; Claude kept retrying")
		refusal.RetryAfter = delay
		t.GiveUp(refusal)
	}
}

func (t *turn) finish(e event) {
	if t.queued && !slices.Contains(e.Answers, t.id) {
		return
	}
	t.Note(func(o *agent.Outcome) { o.Context.Size = cmp.Or(e.Windows[t.model].Size, o.Context.Size) })
	last := t.steering.closeIfIdle()
	switch {
	case t.unanswered.Load():
		t.End(nil)
	case t.errorKind == "max_output_tokens" && t.spoke:
		t.Note(func(o *agent.Outcome) { o.Truncated = true })
		t.End(nil)
	case !e.IsError && !last:
		// Words that came too late for this result get one of their own.
	case !e.IsError:
		if !t.spoke {
			t.Say(e.Result) // the output of a /command
		}
		t.End(nil)
	case e.Subtype == "error_max_turns":
		t.End(agent.ErrTooManySteps)
	case e.Result == "":
		t.End(fmt.Errorf("claude ended the turn with %s: %s", e.Subtype, redact.Error(strings.Join(e.Errors, "; "))))
	default:
		t.End(classify(e.Status, t.errorKind, e.Result))
	}
}

// classify falls back on Claude's own name for the kind of error.
func classify(status int, kind, text string) *failure.Error {
	refusal := failure.FromText(text)
	if status >= 400 {
		refusal = failure.FromHTTP(status, nil, []byte(text))
	}
	if refusal.Class != failure.Other || refusal.Cause != "" {
		return refusal
	}
	switch kind {
	case "authentication_failed":
		refusal.Class = failure.Auth
	case "billing_error":
		refusal.Class = failure.Billing
	case "rate_limit":
		refusal.Class = failure.RateLimit
	case "server_error", "overloaded":
		refusal.Class = failure.Overloaded
	}
	return refusal
}
