package wecomtest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Each method here returns an errcode, or 0.

const (
	maxRobotText = 20480
	eventWindow  = 5 * time.Second
)

type stream struct {
	bubble  *Bubble
	content string
	opened  time.Time
}

type card struct {
	bubble *Bubble
	keys   []string
}

// repliedTo finds the callback that a frame answers. Event is empty for a message.
func (r *Robot) repliedTo(f clientFrame, event string) (*replyTo, int) {
	to := r.replies[f.Headers.ID]
	switch {
	case to == nil || to.event != event || to.socket != r.socket && !r.options.RepliesOutliveSockets:
		return nil, 846605
	case event != "" && r.server.since(to.at) > eventWindow:
		return nil, CodeInvented
	}
	return to, 0
}

func (r *Robot) respond(f clientFrame) int {
	to, code := r.repliedTo(f, "")
	if code != 0 {
		return code
	}
	p, ok := parsePost(f.Body)
	if !ok {
		return 40008
	}
	key := f.Headers.ID + " " + p.payload.ID
	switch open := r.streams[key]; {
	case len(p.payload.Content) > maxRobotText:
		return 40058
	case p.Type == "stream" && open != nil:
		return r.refreshStream(open, p.payload)
	case r.server.since(to.at) > r.options.ReplyWindow:
		return 846604
	case p.Type != "stream":
		return r.post(to.chat, p)
	case !r.allow(to.chat):
		return 846607
	}
	r.streams[key] = &stream{bubble: r.show(to.chat, Bubble{Type: "stream", Spinning: true}), opened: r.server.now()}
	return r.refreshStream(r.streams[key], p.payload)
}

func (r *Robot) refreshStream(s *stream, p payload) int {
	switch {
	case !s.bubble.Spinning:
		return CodeInvented
	case r.server.since(s.opened) > r.options.StreamLife:
		return 846608
	case p.Finish && (strings.TrimSpace(visible(p.Content)) == "" || p.Content == s.content):
		return 0 // acked, yet ignored: the bubble keeps spinning
	}
	s.content = p.Content
	s.bubble.Text = visible(p.Content)
	s.bubble.Spinning = !p.Finish
	r.refresh()
	return 0
}

func (r *Robot) send(body []byte) int {
	p, ok := parsePost(body)
	if !ok {
		return 40008
	}
	group, known := r.isGroup[p.ChatID]
	recased := false
	for chat := range r.isGroup {
		recased = recased || !known && strings.EqualFold(chat, p.ChatID)
	}
	switch {
	case p.ChatID == "" || recased || known && p.ChatType != 0 && group != (p.ChatType == 2):
		return 93006
	case known || r.options.NoFirstContact:
		return r.post(p.ChatID, p)
	case p.ChatType == 2:
		return 93006
	}
	return 846607
}

// post shows a message that is not a stream.
func (r *Robot) post(chat string, p post) int {
	b, code := Bubble{}, 40008
	switch {
	case p.Type == "markdown":
		b, code = textBubble(p, maxRobotText)
	case isMedia(p.Type):
		b, code = r.server.mediaBubble(r.BotID, p)
	case p.Type == "template_card" && r.cards[p.payload.TaskID] != nil:
		code = CodeInvented
	case p.Type == "template_card":
		b, code = cardBubble(p.payload)
	}
	if code != 0 {
		return code
	}
	if !r.allow(chat) {
		return 846607
	}
	if shown := r.show(chat, b); p.Type == "template_card" {
		r.cards[p.payload.TaskID] = &card{shown, buttonKeys(p.payload)}
	}
	return 0
}

func (r *Robot) allow(chat string) bool {
	r.sends[chat] = cmp.Or(r.sends[chat], &rate{})
	return r.options.NoQuota || r.sends[chat].allow(r.server.now(), 30, 1000)
}

func cardBubble(p payload) (Bubble, int) {
	const idBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-@"
	keys := buttonKeys(p)
	slices.Sort(keys)
	if p.TaskID == "" || len(p.TaskID) > 128 || strings.Trim(p.TaskID, idBytes) != "" ||
		p.MainTitle.Title == "" || len(keys) > 6 || len(slices.Compact(keys)) != len(p.Buttons) {
		return Bubble{}, 40058
	}
	text := []rune(p.SubTitle)
	lines := []string{p.MainTitle.Title, p.MainTitle.Desc, string(text[:min(len(text), 112)])}
	b := Bubble{Type: "template_card", Text: strings.Join(slices.DeleteFunc(lines, func(s string) bool { return s == "" }), "\n")}
	for _, button := range p.Buttons {
		b.Buttons = append(b.Buttons, button.Text)
	}
	return b, 0
}

func buttonKeys(p payload) (keys []string) {
	for _, button := range p.Buttons {
		keys = append(keys, button.Key)
	}
	return keys
}

// updateCard changes a direct chat's card, or a group's unless only some
// members' copies are to change.
func (r *Robot) updateCard(f clientFrame) int {
	to, code := r.repliedTo(f, "template_card_event")
	if code != 0 {
		return code
	}
	var update struct {
		Card  payload  `json:"template_card"`
		Users []string `json:"userids"`
	}
	if json.Unmarshal(f.Body, &update) != nil || r.cards[update.Card.TaskID] == nil {
		return 40058
	}
	b, code := cardBubble(update.Card)
	if c := r.cards[update.Card.TaskID]; code == 0 && (!r.isGroup[to.chat] || update.Users == nil) {
		*c.bubble, c.keys = b, buttonKeys(update.Card)
		r.refresh()
	}
	return code
}

func (r *Robot) welcome(f clientFrame) int {
	to, code := r.repliedTo(f, "enter_chat")
	if code != 0 {
		return code
	}
	switch p, _ := parsePost(f.Body); p.Type {
	case "text":
		r.show(to.chat, Bubble{Type: p.Type, Text: p.payload.Content})
		return 0
	case "template_card":
		return r.post(to.chat, p)
	}
	return 40008
}
