package agent

import (
	"context"
	"errors"
	"time"
)

// ErrUnsupported means that the agent has no way to do what was asked.
var ErrUnsupported = errors.New("the agent cannot do that")

// Model is a model that an agent offers.
type Model struct {
	ID      string // the value for Prompt.Model
	Name    string // for people; may be empty
	Default bool   // a new session starts with it
}

// ModelLister is a Session that knows the models to which it can switch.
type ModelLister interface {
	Models(ctx context.Context) ([]Model, error)
}

// StoredSession is a session that a program has on disk, wherever it began.
type StoredSession struct {
	ID        string // the value for Setup.Resume
	Title     string // its first words, or the program's own title
	UpdatedAt time.Time
}

// SessionLister is an Agent that can list the stored sessions of its folder.
type SessionLister interface {
	Sessions(ctx context.Context) ([]StoredSession, error)
}
