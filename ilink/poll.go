package ilink

import (
	"cmp"
	"context"
	"encoding/json"
	"time"
)

const (
	opPoll = "getupdates"

	pollMargin = 5 * time.Second // allowed beyond the time that the server names
	maxHoldMS  = 5 * 60 * 1000
)

// Updates is the result of one poll.
type Updates struct {
	Messages []Message
	// Cursor is for the next poll. The server may never deliver these messages
	// again, so store both together first.
	Cursor string
	// Skipped counts the bot's own messages, and those that name no sender.
	Skipped int
}

// Poll waits for the messages after cursor, which is empty the first time.
// After about half a minute it returns with none.
func (c *Client) Poll(ctx context.Context, cursor string) (Updates, error) {
	body := struct {
		Cursor string `json:"get_updates_buf"`
		envelope
	}{cursor, c.envelope()}
	var resp struct {
		status
		Messages []json.RawMessage `json:"msgs"`
		Cursor   string            `json:"get_updates_buf"`
		HoldMS   number            `json:"longpolling_timeout_ms"`
	}
	timeout := cmp.Or(time.Duration(c.pollTimeout.Load()), longPollTimeout)
	if err := c.call(ctx, request{op: opPoll, body: body, timeout: timeout}, &resp); err != nil {
		if heldTooLong(ctx, err) {
			err = nil
		}
		return Updates{Cursor: cursor}, err
	}
	if resp.HoldMS > 0 {
		c.pollTimeout.Store(int64(time.Duration(min(resp.HoldMS, maxHoldMS))*time.Millisecond + pollMargin))
	}
	u := Updates{Cursor: cmp.Or(resp.Cursor, cursor)}
	for _, raw := range resp.Messages {
		if m, ok := parseMessage(raw); ok {
			u.Messages = append(u.Messages, m)
		} else {
			u.Skipped++
		}
	}
	return u, nil
}
