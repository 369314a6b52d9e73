// Package capture is the agent that needs no model: it adds the user's words to
// the daily note, and says where.
package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
	"wegate/vaults"
)

// New returns the capture agent of the project in dir, which need not be a vault.
func New(dir string, lang i18n.Language) agent.Agent {
	return &capturer{dir: dir, lang: lang}
}

type capturer struct {
	dir    string
	lang   i18n.Language
	closed atomic.Bool
}

func (c *capturer) Open(ctx context.Context, s agent.Setup) (agent.Session, error) {
	if err := usable(ctx, &c.closed); err != nil {
		return nil, err
	}
	if s.Resume != "" {
		return nil, agent.ErrSessionLost
	}
	return session{dir: c.dir, lang: c.lang, closed: &c.closed}, nil
}

func (c *capturer) Close() error {
	c.closed.Store(true)
	return nil
}

func usable(ctx context.Context, closed *atomic.Bool) error {
	if closed.Load() {
		return agent.ErrCutOff
	}
	return ctx.Err()
}

// session keeps no history.
type session struct {
	dir    string
	lang   i18n.Language
	closed *atomic.Bool // whether its agent is
}

func (session) ID() string   { return "" }
func (session) Close() error { return nil }

// Ask adds each message to the note of the day on which it was sent. It asks no
// permission, as the words to be written are the user's own.
func (s session) Ask(ctx context.Context, p agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	outcome := agent.Outcome{Sent: p.Words()}
	if err := usable(ctx, s.closed); err != nil {
		return outcome, err
	}
	if p.Permissions == agent.ReadOnly {
		o.Text(s.lang.Say(sayReadOnly))
		return outcome, nil
	}
	vault := vaults.OpenWith(s.dir, p.Capture)
	forwarded := forwards{vault: vault, folder: p.Clippings, lang: s.lang, observer: o}
	var messages []agent.Message
	for _, m := range p.Messages {
		m, err := forwarded.resolve(m)
		if err != nil {
			return outcome, fmt.Errorf("cannot save the chat record: %w", err)
		}
		messages = append(messages, m)
	}
	var said []string
	for i, m := range entriesOf(vault, messages) {
		note, err := write(ctx, vault, m, p.Resumed, "capture-"+strconv.Itoa(i+1), o)
		if err != nil {
			return outcome, fmt.Errorf("cannot add to the daily note: %w", err)
		}
		if rel, err := filepath.Rel(vault.Dir, note); err == nil && !slices.Contains(said, rel) {
			if len(said) > 0 {
				o.Text("\n")
			}
			o.Text(s.lang.Say(saySaved, vault.Name, filepath.ToSlash(rel)))
			said = append(said, rel)
		}
	}
	switch {
	case len(said) > 0:
	case slices.ContainsFunc(messages, hasRecording):
		o.Text(s.lang.Say(sayNoWords))
	default:
		o.Text(s.lang.Say(sayNothing))
	}
	forwarded.report()
	return outcome, nil
}

// write adds one entry, and reports that as a tool call.
func write(ctx context.Context, vault *vaults.Vault, m agent.Message, resumed bool, id string, o agent.Observer) (string, error) {
	note, err := vault.DailyNote(m.SentAt)
	if err != nil {
		return "", err
	}
	if resumed && vault.EndsWith(m.SentAt, m.Text, m.Files) {
		return note, nil // the try that was cut off had come this far
	}
	if m.Text != "" && vault.EndsWith(m.SentAt, "", m.Files) {
		m.Files = nil // a late caption goes below the photos that it takes along
	}
	call := agent.ToolCall{ID: id, Kind: agent.Edit, Name: "capture", Paths: []string{note}, Status: agent.Running, StartedAt: time.Now()}
	arguments, _ := json.Marshal(struct { // strings always encode
		Text  string   `json:"text"`
		Files []string `json:"files,omitempty"`
	}{m.Text, m.Files})
	call.SetArguments(string(arguments))
	if template := vault.Template(m.SentAt); template != "" {
		changes.Template(ctx, note, template)
	}
	o.Tool(call)
	add := vault.Append
	if m.Task {
		add = vault.AppendTask
	}
	_, err = add(m.SentAt, m.Text, m.Files)
	switch {
	case err == nil:
		call.End(agent.Completed, "")
	case errors.Is(err, textfile.ErrNotDownloaded), errors.Is(err, textfile.ErrEncoding),
		errors.Is(err, safefs.ErrOutside), errors.Is(err, safefs.ErrFull), errors.Is(err, safefs.ErrReadOnly),
		errors.Is(err, safefs.ErrHeld), errors.Is(err, safefs.ErrInvalidName):
		call.End(agent.Denied, err.Error()) // the note is as it was
	default:
		call.End(agent.Failed, err.Error())
	}
	o.Tool(call)
	return note, err
}
