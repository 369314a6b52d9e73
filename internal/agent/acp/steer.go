package acp

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"wegate/internal/agent/stdio"
)

// Qwen's own methods.
const (
	// methodDrain asks, after each round of tool calls, what the user has added.
	methodDrain = "craft/drainMidTurnQueue"
	// methodEndTurn ends a turn that Qwen began itself, when background work finished.
	methodEndTurn = "_qwencode/end_turn"
)

type drainResponse struct {
	Messages        []string `json:"messages"`
	HasQueuedPrompt bool     `json:"hasQueuedPrompt"`
}

func (c *conn) drain(params json.RawMessage) drainResponse {
	var p struct{ SessionID string }
	stdio.Decode(params, &p)
	response := drainResponse{Messages: []string{}}
	if t := c.turnOf(p.SessionID); t != nil && t.enter() {
		defer t.work.Done()
		if words := t.steering.Take(); words != "" {
			response.Messages = append(response.Messages, words)
		}
	}
	return response
}

// promptAndSteer is prompt for an agent that lets a second prompt join the turn.
// One that comes a moment too late runs by itself, so all are waited for.
func (s *session) promptAndSteer(t *turn, blocks []block) (promptResponse, error) {
	ctx, stopSteering := context.WithCancel(t.ctx)
	var prompts sync.WaitGroup
	prompts.Go(func() {
		select {
		case <-t.underway: // so that no prompt overtakes the first
		case <-ctx.Done():
			return
		}
		t.steering.Forward(ctx, func(words string) bool {
			prompts.Go(func() {
				if _, err := s.prompt(t.ctx, []block{textBlock(words)}); err != nil {
					t.stop(explain(err))
				}
			})
			return true
		})
	})
	r, err := s.prompt(t.ctx, blocks)
	stopSteering()
	prompts.Wait()
	return r, err
}

// background collects what an agent says of work that outlasted its turn.
type background struct {
	mu      sync.Mutex
	text    strings.Builder
	deliver func(text string) // the last prompt's; may be nil
}

func (b *background) deliverTo(deliver func(string)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.deliver = deliver
}

// take reports whether u belongs to background work.
func (b *background) take(u *update) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case u.SessionUpdate == methodEndTurn:
		if text := strings.TrimSpace(b.text.String()); text != "" && b.deliver != nil {
			b.deliver(text)
		}
		b.text.Reset()
	case !strings.HasPrefix(u.Meta.Source, "background_"):
		return false
	case u.SessionUpdate == "agent_message_chunk" && u.Meta.Source == "background_notification_response" && b.text.Len() < maxAnswer:
		b.text.WriteString(u.text())
	}
	return true
}
