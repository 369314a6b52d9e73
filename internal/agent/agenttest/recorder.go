package agenttest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
)

// Recorder is an Observer that keeps what it is told. Its zero value permits everything.
type Recorder struct {
	// Decide, if set, answers requests for permission.
	Decide func(context.Context, agent.ToolCall) bool

	mu       sync.Mutex
	text     strings.Builder
	calls    []agent.ToolCall
	places   map[string]int // in calls, by ID
	requests []agent.ToolCall
	events   int
}

// Text implements agent.Observer.
func (r *Recorder) Text(delta string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events++
	r.text.WriteString(delta)
}

// Tool implements agent.Observer.
func (r *Recorder) Tool(c agent.ToolCall) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events++
	if i, known := r.places[c.ID]; known {
		r.calls[i] = c
		return
	}
	if r.places == nil {
		r.places = map[string]int{}
	}
	r.places[c.ID] = len(r.calls)
	r.calls = append(r.calls, c)
}

// Permit implements agent.Observer.
func (r *Recorder) Permit(ctx context.Context, c agent.ToolCall) bool {
	r.mu.Lock()
	r.events++
	r.requests = append(r.requests, c)
	r.mu.Unlock()
	return r.Decide == nil || r.Decide(ctx, c)
}

// Answer returns the text so far.
func (r *Recorder) Answer() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// Calls returns each tool call as it was last reported.
func (r *Recorder) Calls() []agent.ToolCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// Requests returns the calls for which permission was asked.
func (r *Recorder) Requests() []agent.ToolCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

func (r *Recorder) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.events
}
