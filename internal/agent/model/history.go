package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

const (
	// bytesPerToken is about right for Chinese, and cautious for English.
	bytesPerToken = 3
	storedResult  = 8 << 10 // bytes of a tool's result that later turns see
	crampedResult = 1 << 10 // and that this turn sees when it runs out of room
	pictureTurns  = 2       // past turns whose pictures are shown again
	noAnswer      = "(This turn ended without an answer.)"
)

// A conversation is what the model is sent.
type conversation struct {
	system  message
	past    [][]message // whole turns, oldest first, so that no call loses its result
	current []message
	budget  int // bytes
}

func (c *conversation) add(messages ...message) { c.current = append(c.current, messages...) }

// fit returns the messages to send. To stay within the budget it forgets the
// oldest turns, and then shortens this turn's tool results, oldest first.
func (c *conversation) fit() []message {
	over := size(c.system) + size(c.current...) - c.budget
	for _, turn := range c.past {
		over += size(turn...)
	}
	for over > 0 && len(c.past) > 0 {
		over, c.past = over-size(c.past[0]...), c.past[1:]
	}
	for i := range c.current {
		if m := &c.current[i]; over > 0 && m.Role == "tool" {
			short := text(clip(string(m.Content), max(crampedResult, len(m.Content)-over)))
			over, m.Content = over-len(m.Content)+len(short), short
		}
	}
	return slices.Concat([]message{c.system}, slices.Concat(c.past...), c.current)
}

// squeeze gives up two thirds of what can be trimmed, and reports whether there was any.
func (c *conversation) squeeze() bool {
	fixed, before := size(c.system, c.current[0]), size(c.fit()...)
	c.budget = fixed + (before-fixed)/3
	return size(c.fit()...) < before
}

// A transcript is a turn as it is stored.
type transcript struct {
	Origin   string    `json:"origin"` // the provider and model that made it
	Messages []message `json:"messages"`
	Pictures []string  `json:"pictures,omitempty"` // the paths of those that the model saw
}

func (m *model) origin() string { return m.client.provider + " " + m.Model }

func (m *model) record(messages []message) json.RawMessage {
	t := transcript{Origin: m.origin(), Messages: slices.Clone(messages)}
	for i, msg := range t.Messages {
		if msg.Role == "tool" {
			t.Messages[i].Content = text(clip(string(msg.Content), storedResult))
		}
	}
	for _, p := range messages[0].pictures {
		t.Pictures = append(t.Pictures, p.path)
	}
	data, err := json.Marshal(t)
	if err != nil {
		return nil // later turns make do with the words and the answer
	}
	return []byte(m.client.hideKey(string(data)))
}

// recall returns the newest turns of history that fit into budget.
func (m *model) recall(history []agent.Exchange, budget int) [][]message {
	var past [][]message
	for _, e := range slices.Backward(history) {
		turn := m.replay(e, len(past) < pictureTurns)
		if turn == nil || size(turn...) > budget {
			turn = retell(e)
		}
		if budget -= size(turn...); budget < 0 {
			break
		}
		past = append(past, turn)
	}
	slices.Reverse(past)
	return past
}

// retell makes a turn of the words and the answer alone.
func retell(e agent.Exchange) []message {
	return []message{
		{Role: "user", Content: text("[" + e.At.Format(i18n.TimeLayout) + "] " + e.Text)},
		{Role: "assistant", Content: text(cmp.Or(e.Answer, noAnswer))},
	}
}

// replay returns a turn's own messages, or nil if no built-in agent recorded them.
func (m *model) replay(e agent.Exchange, withPictures bool) []message {
	var t transcript
	if json.Unmarshal(e.Transcript, &t) != nil || t.Origin == "" || !wellFormed(t.Messages) {
		return nil
	}
	if t.Messages[len(t.Messages)-1].Role != "assistant" {
		t.Messages = append(t.Messages, message{Role: "assistant", Content: noAnswer})
	}
	if t.Origin != m.origin() {
		m.convert(t.Messages, crc32.ChecksumIEEE(e.Transcript))
	}
	if withPictures {
		t.Messages[0].pictures, _ = m.loadPictures(t.Pictures)
	}
	return t.Messages
}

// wellFormed reports whether the user speaks first and each call's result follows it.
func wellFormed(messages []message) bool {
	var open []toolCall
	for _, m := range messages {
		switch {
		case m.Role != "tool" && len(open) == 0:
			open = m.ToolCalls
		case m.Role == "tool" && len(open) > 0 && m.ToolCallID == open[0].ID:
			open = open[1:]
		default:
			return false
		}
	}
	return len(messages) > 0 && messages[0].Role == "user" && len(open) == 0
}

// convert rids another model's messages of what only their maker understands.
// Calls get ids of nine letters and digits, which every provider accepts.
func (m *model) convert(messages []message, nextID uint32) {
	var signature json.RawMessage
	if strings.Contains(strings.ToLower(m.Model), "gemini") {
		signature = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)
	}
	var open []toolCall
	for i := range messages {
		switch msg := &messages[i]; msg.Role {
		case "assistant":
			*msg = message{Role: msg.Role, Content: text(visible(string(msg.Content))), ToolCalls: msg.ToolCalls}
			open = msg.ToolCalls
			for j := range open {
				open[j].ID, open[j].Extra = fmt.Sprintf("c%08x", nextID), signature
				nextID++
			}
		case "tool":
			msg.ToolCallID, open = open[0].ID, open[1:]
		}
	}
}
