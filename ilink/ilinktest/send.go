package ilinktest

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

type sentMessage struct {
	To           string     `json:"to_user_id"`
	ClientID     string     `json:"client_id"`
	Type         int        `json:"message_type"`
	ContextToken string     `json:"context_token"`
	Items        []sentItem `json:"item_list"`
}

type sentItem struct {
	Kind Kind `json:"type"`
	Text struct {
		Text string `json:"text"`
	} `json:"text_item"`
	Image *sentMedia `json:"image_item"`
	File  *sentMedia `json:"file_item"`
	Video *sentMedia `json:"video_item"`
}

type sentMedia struct {
	Name  string `json:"file_name"`
	Len   string `json:"len"`
	Media struct {
		Param string `json:"encrypt_query_param"`
		Key   string `json:"aes_key"`
	} `json:"media"`
}

func (s *Server) sendMessage(r *request) (object, *refusal) {
	var req struct {
		Message sentMessage `json:"msg"`
	}
	err := json.Unmarshal(r.Body, &req)
	m := req.Message
	if err != nil || len(m.Items) != 1 || m.To == "" || m.Type != 2 {
		return nil, invalid
	}
	if id, repeated := r.bot.sent[m.ClientID]; repeated && !s.behavior.ShowDuplicates {
		return s.accepted(id), nil
	}
	p, item := s.correspondent(r, m.To), m.Items[0]
	text, fits := s.behavior.fit(item.Text.Text)
	if p == nil || p.throttled() || !fits || !p.maySend(m.ContextToken) {
		return nil, prepareFailed
	}
	p.sends++
	bubble := Bubble{ID: strconv.FormatUint(s.nextID(), 10), ClientID: m.ClientID, At: s.now(), Kind: item.Kind, Text: text}
	if m.ClientID != "" {
		r.bot.sent[m.ClientID] = bubble.ID
	}
	switch visible := item.Kind == KindText || s.openMedia(&bubble, cmp.Or(item.Image, item.File, item.Video)); {
	case !visible || s.behavior.Suppress:
	case s.behavior.DelayDelivery:
		p.delayed = append(p.delayed, bubble)
	default:
		p.bubbles = append(p.bubbles, bubble)
	}
	return s.accepted(bubble.ID), nil
}

// correspondent returns the phone of a user who chats with the calling bot.
func (s *Server) correspondent(r *request, userID string) *Phone {
	if p := s.phones[userID]; p != nil && p.owner.bot == r.bot {
		return p
	}
	return nil
}

func (s *Server) accepted(id string) object {
	switch {
	case s.behavior.Suppress:
		return object{"ret": 0}
	case s.behavior.LegacySuccess:
		return nil
	}
	return object{"message_id": s.wireID(id)}
}

// fit returns text as it would be shown, or false if it is refused for its length.
func (b Behavior) fit(text string) (string, bool) {
	cut := text
	if over(utf8.RuneCountInString(cut), b.TextRunes) {
		cut = string([]rune(cut)[:b.TextRunes])
	}
	if over(len(cut), b.TextBytes) {
		cut = strings.ToValidUTF8(cut[:b.TextBytes], "")
	}
	return cut, cut == text || b.TruncateText
}

func (p *Phone) maySend(contextToken string) bool {
	b, now := p.s.behavior, p.s.now()
	issued, known := p.tokens[contextToken]
	switch {
	case p.lastWrote.IsZero(), over(now.Sub(p.lastWrote), b.SendWindow):
	case over(p.sends+1, b.SendBudget), over(p.sends, b.PushBudget):
	case b.TokenRequired && !known, known && over(now.Sub(issued), b.TokenLife):
	default:
		return true
	}
	return false
}

// throttled notes an attempt to send, and reports whether it is one too many.
func (p *Phone) throttled() bool {
	now := p.s.now()
	burst := now.Sub(p.recentSends[0]) < time.Second
	p.recentSends = [2]time.Time{p.recentSends[1], now}
	if !p.s.behavior.BurstThrottle || !burst && !now.Before(p.blockedUntil) {
		return false
	}
	p.blockedUntil = now.Add(time.Hour)
	return true
}

type typingRequest struct {
	User   string `json:"ilink_user_id"`
	Ticket string `json:"typing_ticket"`
	Status int    `json:"status"`
}

var noUser = &refusal{-2, "ilink_user_id required"}

func (s *Server) getConfig(r *request) (object, *refusal) {
	var req typingRequest
	if json.Unmarshal(r.Body, &req) != nil || req.User == "" {
		return nil, noUser
	}
	p := s.correspondent(r, req.User)
	if p == nil || len(p.tokens) == 0 {
		return nil, &refusal{-4, "GetTypingTicket rpc failed"}
	}
	ticket := randomHex()
	p.tickets[ticket] = s.now()
	return object{"ret": 0, "typing_ticket": ticket}, nil
}

func (s *Server) sendTyping(r *request) (object, *refusal) {
	var req typingRequest
	if json.Unmarshal(r.Body, &req) != nil || req.User == "" {
		return nil, noUser
	}
	p := s.correspondent(r, req.User)
	if p == nil || req.Status != 1 && req.Status != 2 {
		return nil, invalid
	}
	if issued, known := p.tickets[req.Ticket]; !known || over(s.now().Sub(issued), s.behavior.TicketLife) {
		return nil, invalid
	}
	p.typing = req.Status == 1
	return nil, nil
}

func notify(r *request) (object, *refusal) {
	r.bot.online = r.Endpoint == NotifyStart
	return nil, nil
}
