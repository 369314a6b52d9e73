// Package common is what the WeCom channels share: the translation of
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
	"time"

	"golang.org/x/time/rate"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/routing"
	"wegate/wecom"
)

// Name is the channel name of the robot, app, webhook or account with this name.
func Name(name string) string { return string(routing.WeCom) + ":" + name }

// Conversation is a chat on the channel with this name.
func Conversation(name, id string) chat.Conversation {
	return chat.Conversation{Channel: routing.WeCom, Name: name, ID: id}
}

// Logger returns log, which may be nil, labelled with the channel.
func Logger(log *slog.Logger, name string) *slog.Logger {
	return cmp.Or(log, slog.New(slog.DiscardHandler)).With("channel", Name(name))
}

// CallbackPath is where the callbacks of the app or account with this name arrive.
func CallbackPath(name string) string { return "/wecom/" + name }

// LogRefusals returns a function that logs why a callback was refused. It logs
// only now and then, since anyone can cause that.
func LogRefusals(log *slog.Logger) func(error) {
	sometimes := &rate.Sometimes{First: 10, Interval: 10 * time.Second}
	return func(err error) {
		sometimes.Do(func() { log.Warn("refused a callback", "error", err) })
	}
}

// Message translates a message to the robot or app with this name.
func Message(name string, m wecom.Message) chat.Message {
	out := chat.Message{
		ID:           m.ID,
		Conversation: Conversation(name, m.Chat.ID),
		Sender:       Conversation(name, m.From),
		SentAt:       m.SentAt,
		Text:         m.Text,
		Voice:        m.Voice,
		Unreadable:   m.Unreadable,
	}
	if m.Quote != "" {
		out.Quote = &chat.Quote{Text: m.Quote}
	}
	for _, media := range m.Media {
		out.Attachments = append(out.Attachments, Attachment(media))
	}
	return out
}

// Attachment refers to media that WeCom holds.
func Attachment(m wecom.Media) chat.Attachment {
	ref, _ := json.Marshal(m) // strings always marshal
	return chat.Attachment{Kind: chat.MediaKind(m.Kind), Name: m.Name, Ref: string(ref)}
}

// Media returns what [Attachment] was given.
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
	case errors.Is(err, wecom.ErrAllowanceSpent):
		return classified{err, chat.HoldReason("WeCom allows 5 messages, within 48 hours of the user's last one")}
	case errors.Is(err, wecom.ErrTakenOver):
		return classified{err, chat.HoldReason("a human agent has taken the conversation over (error 95018), and must first end it in WeCom")}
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
		return chat.HealthOf(chat.Failing, i18n.Cause(f.err))
	}
	return chat.Health{State: chat.Connected}
}
