package ilinktest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// bot is one link between a user and a gateway.
type bot struct {
	id, token string
	used      bool // it has been linked
	online    bool

	log          []json.RawMessage
	delivered    int               // how much of log some poll has returned
	acknowledged int               // how much of log some poll's cursor has passed
	sent         map[string]string // message ids by client_id
}

func (s *Server) newBot() *bot {
	id := fmt.Sprintf("%012x@im.bot", s.nextID()&0xffffffffffff)
	return &bot{id: id, token: id + ":" + randomHex(), sent: map[string]string{}}
}

func (b *bot) cursor(position int) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s/%d", b.id, position))
}

// position reads a cursor, and reports false for one that is not this bot's.
func (b *bot) position(cursor string) (int, bool) {
	if cursor == "" {
		return b.acknowledged, true
	}
	text, _ := base64.StdEncoding.DecodeString(cursor)
	digits, ours := strings.CutPrefix(string(text), b.id+"/")
	n, err := strconv.Atoi(digits)
	return n, ours && err == nil && 0 <= n && n <= len(b.log)
}

func (s *Server) getUpdates(r *request) (body object, refused *refusal) {
	var req struct {
		Cursor string `json:"get_updates_buf"`
	}
	if json.Unmarshal(r.Body, &req) != nil {
		return nil, invalid
	}
	b, from, valid := r.bot, 0, false
	s.update(func() {
		if from, valid = b.position(req.Cursor); valid {
			b.acknowledged = max(b.acknowledged, from)
		}
	})
	if !valid {
		return nil, &refusal{code: -3}
	}
	// take runs under the lock, so that two pollers never consume the same message.
	take := func(evenIfEmpty bool) bool {
		if s.bots[b.token] == nil {
			refused = staleToken
			return true
		}
		if s.behavior.ConsumeOnDelivery {
			from = b.delivered
		}
		if r.ctx.Err() == nil && (from < len(b.log) || evenIfEmpty) {
			body = s.batch(b, from)
		}
		return body != nil
	}
	s.hold(r.ctx, read(s, func() Behavior { return s.behavior }).PollHold, func() bool { return take(false) })
	if body == nil && refused == nil {
		s.update(func() { take(true) })
	}
	return body, refused
}

func (s *Server) batch(b *bot, from int) object {
	to := len(b.log)
	if over(to-from, s.behavior.BatchSize) {
		to = from + s.behavior.BatchSize
	}
	b.delivered = max(b.delivered, to)
	body := object{
		"msgs": append([]json.RawMessage{}, b.log[from:to]...), "get_updates_buf": b.cursor(to),
		"sync_buf": "CAYQAA==", // a decoy: as a cursor it is rejected
	}
	if from == to && s.behavior.EmptyIdleCursor {
		body["get_updates_buf"] = ""
	}
	if s.behavior.PollTimeout > 0 {
		body["longpolling_timeout_ms"] = s.behavior.PollTimeout.Milliseconds()
	}
	return body
}
