package wecomtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Bubble is one message from the program, as its reader sees it now.
type Bubble struct {
	// Type is WeCom's msgtype: "stream", "markdown", "text", "template_card", "image", "file" and so on.
	Type string
	// Text leaves out invisible marks. A card's is its title and texts, a line each.
	Text string
	// Spinning says that it is a stream which was never finished.
	Spinning bool
	Buttons  []string // a card's labels
	Name     string   // a file's
	Data     []byte   // a file's or a picture's
}

// Screen is what the users of a robot, an app, a webhook or a customer-service
// account see. A chat is named by its user's id, or its group's.
type Screen struct {
	server  *Server
	chats   map[string][]*Bubble
	changed chan struct{}
}

func newScreen(s *Server) Screen {
	return Screen{server: s, chats: map[string][]*Bubble{}, changed: make(chan struct{})}
}

func (s *Screen) show(chat string, b Bubble) *Bubble {
	s.chats[chat] = append(s.chats[chat], &b)
	s.refresh()
	return &b
}

func (s *Screen) refresh() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// Bubbles returns a chat's bubbles, oldest first.
func (s *Screen) Bubbles(chat string) []Bubble {
	bubbles, _ := s.look(chat)
	return bubbles
}

func (s *Screen) look(chat string) (bubbles []Bubble, changed <-chan struct{}) {
	defer s.server.lock()()
	for _, b := range s.chats[chat] {
		bubbles = append(bubbles, *b)
	}
	return bubbles, s.changed
}

// Texts returns the text of each bubble that has some and is not spinning.
func (s *Screen) Texts(chat string) (texts []string) {
	for _, b := range s.Bubbles(chat) {
		if b.Text != "" && !b.Spinning {
			texts = append(texts, b.Text)
		}
	}
	return texts
}

// Files returns the content of each file and picture.
func (s *Screen) Files(chat string) (files [][]byte) {
	for _, b := range s.Bubbles(chat) {
		if b.Data != nil {
			files = append(files, b.Data)
		}
	}
	return files
}

// Wait returns the chat's first bubble that matches, as soon as there is one.
func (s *Screen) Wait(ctx context.Context, chat string, match func(Bubble) bool) (Bubble, error) {
	for {
		bubbles, changed := s.look(chat)
		if i := slices.IndexFunc(bubbles, match); i >= 0 {
			return bubbles[i], nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Bubble{}, fmt.Errorf("no such bubble in %s, whose texts are %q: %w", chat, s.Texts(chat), ctx.Err())
		}
	}
}

// WaitText waits for a bubble that contains text and is not spinning.
func (s *Screen) WaitText(ctx context.Context, chat, text string) (Bubble, error) {
	return s.Wait(ctx, chat, func(b Bubble) bool { return !b.Spinning && strings.Contains(b.Text, text) })
}

func visible(text string) string { return strings.ReplaceAll(text, "\u200b", "") }
