// Package admission lets the owner decide from chat who may use wegate. It keeps
// the requests of strangers, and edits the config to allow or revoke.
package admission

import (
	"errors"
	"sync"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Options are the parts that a Service works with. Its caller owns them.
type Options struct {
	Rules  func() *access.Rules // those in force now
	Env    config.Env
	Store  *store.Store
	Outbox *outbox.Outbox
	// Apply puts a config in force.
	Apply func(*config.Config) error
	// Stop ends the turns of a sender, or in a group.
	Stop func(chat.Conversation) error
}

// Service takes requests and decisions. Its methods may be called concurrently.
type Service struct {
	opts    Options
	asking  sync.Mutex
	editing sync.Mutex
}

// New returns a service.
func New(opts Options) *Service { return &Service{opts: opts} }

// Refusal says why a decision changed nothing.
type Refusal struct{ i18n.Text }

func refuse(phrase i18n.Phrase, args ...any) error { return &Refusal{phrase.With(args...)} }

func (r *Refusal) Error() string { return r.In(i18n.English) }

// find returns the sender or group that the owner has named.
func find(rules *access.Rules, who string) (chat.Conversation, error) {
	c, err := rules.Find(who)
	if several, ok := errors.AsType[*config.AmbiguousNameError](err); ok {
		return c, refuse(sayWhichOne, who, several.Senders)
	}
	if err != nil {
		return c, refuse(sayNoSuchPerson, i18n.Clip(who, 40))
	}
	return c, nil
}

// edit changes the config on disk and puts it in force. It refuses unless that is
// the config which the rules have, since the decision was made on those.
func (s *Service) edit(rules *access.Rules, change func(*config.Editor)) error {
	editor, err := config.Edit(rules.Home, s.opts.Env)
	if err != nil {
		return refuse(sayConfigBroken, err)
	}
	onDisk, err := editor.Check()
	if err != nil {
		return refuse(sayConfigBroken, err)
	}
	if !onDisk.Same(rules.Config) {
		return refuse(sayJustEdited)
	}
	change(editor)
	saved, err := editor.Save()
	if err != nil {
		return refuse(sayNotSaved, err)
	}
	return s.opts.Apply(saved)
}

// removeEntries takes out of a list in the config each entry that stands for c.
func removeEntries(e *config.Editor, rules *access.Rules, table []string, key string, entries []string, c chat.Conversation) {
	for i := len(entries) - 1; i >= 0; i-- {
		if listed, err := rules.Find(entries[i]); err == nil && listed == c {
			e.RemoveFromList(table, key, i)
		}
	}
}
