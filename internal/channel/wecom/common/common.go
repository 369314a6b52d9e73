// Package common is what the three WeCom channels share: the translation of
// package wecom's messages and errors into package chat's.
package common

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"wegate/internal/chat"
	"wegate/routing"
	"wegate/wecom"
)

// Name is the channel name of the robot, app or webhook with this name.
func Name(name string) string { return string(routing.WeCom) + ":" + name }

// Logger returns log, which may be nil, labelled with the channel.
func Logger(log *slog.Logger, name string) *slog.Logger {
	return cmp.Or(log, slog.New(slog.DiscardHandler)).With("channel", Name(name))
}

// Message translates a message to the robot or app with this name.
func Message(name string, m wecom.Message) chat.Message {
	out := chat.Message{
		ID:           m.ID,
		Conversation: chat.Conversation{Channel: routing.WeCom, Name: name, ID: m.Chat.ID},
		Sender:       chat.Conversation{Channel: routing.WeCom, Name: name, ID: m.From},
		SentAt:       m.SentAt,
		Text:         m.Text,
		Voice:        m.Voice,
		Unreadable:   m.Unreadable,
	}
	if m.Quote != "" {
		out.Quote = &chat.Quote{Text: m.Quote}
	}
	for _, media := range m.Media {
		ref, _ := json.Marshal(media) // strings always marshal
		out.Attachments = append(out.Attachments, chat.Attachment{Kind: chat.MediaKind(media.Kind), Name: media.Name, Ref: string(ref)})
	}
	return out
}

// Media returns what [Message] made the attachment from.
func Media(a chat.Attachment) (m wecom.Media, err error) {
	if json.Unmarshal([]byte(a.Ref), &m) != nil {
		return m, errors.New("the attachment's record is damaged: send the file again")
	}
	return m, nil
}

// WithFile calls use on the file that out sends.
func WithFile(out chat.Outgoing, use func(wecom.File) error) error {
	// Before opening, which would block on a named pipe.
	if info, err := os.Stat(out.Path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%w: %s is not a regular file", chat.ErrRejected, out.Path)
	}
	f, err := os.Open(out.Path)
	if err != nil {
		return fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return use(wecom.File{Name: cmp.Or(out.Name, filepath.Base(out.Path)), Size: info.Size(), Content: f})
}

// SendError tells the outbox what to do about err, which may be nil.
func SendError(err error) error {
	switch {
	case errors.Is(err, wecom.ErrDisconnected), errors.Is(err, wecom.ErrCredentials):
		return classified{err, chat.ErrOffline}
	case errors.Is(err, wecom.ErrRefused):
		return classified{err, chat.ErrRejected}
	}
	return err
}

// classified is an error that already says in its own words what class it is of.
type classified struct {
	error
	class error
}

func (e classified) Unwrap() []error { return []error{e.error, e.class} }

// Fault remembers an error that only the operator can mend, until a call works
// again. Its zero value is no fault.
type Fault struct {
	mu  sync.Mutex
	err error
}

// Note records the outcome of a call to WeCom, and returns it.
func (f *Fault) Note(err error) error {
	if err == nil || errors.Is(err, wecom.ErrCredentials) || errors.Is(err, wecom.ErrSetup) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.err = err
	}
	return err
}

// Health is that of a channel with nothing else wrong.
func (f *Fault) Health() chat.Health {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return chat.Health{State: chat.Failing, Detail: f.err.Error()}
	}
	return chat.Health{State: chat.Connected}
}
