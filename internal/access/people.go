package access

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

// WithoutConfig returns rules that know only the linked accounts and their owner,
// so that the record can be read by name while the config is broken.
func WithoutConfig(st *store.Store) (*Rules, error) { return Load(&config.Config{}, st) }

// namesOf returns what each sender is called: their name in [people], else the
// @name of their linked account.
func (r *Rules) namesOf() map[chat.Conversation]string {
	names := map[chat.Conversation]string{}
	for _, a := range r.Accounts {
		names[a.Conversation()] = "@" + a.Name
	}
	for _, p := range r.People {
		if sender, known := r.Resolve(p.Sender); known {
			names[sender] = p.Name
		}
	}
	return names
}

// Name returns what a sender or a group is called, or "". The rules may be nil,
// as when the config is broken.
func (r *Rules) Name(c chat.Conversation) string {
	if r == nil {
		return ""
	}
	return r.names[c]
}

// NameOrID returns what a sender or a group is called, or else its text form.
func (r *Rules) NameOrID(c chat.Conversation) string { return cmp.Or(r.Name(c), c.String()) }

// NameAndID returns a sender's text form, after their name if they have one.
func (r *Rules) NameAndID(c chat.Conversation) string {
	if name := r.Name(c); name != "" {
		return fmt.Sprintf("%s (%s)", name, c)
	}
	return c.String()
}

// Find returns the sender or group that a text stands for: a name in [people], an
// account's @name, or a conversation's text form. With nil rules, only the last.
func (r *Rules) Find(text string) (chat.Conversation, error) {
	text = strings.TrimSpace(text)
	c, err := routing.ParseConversation(text)
	if r == nil {
		return c, err
	}
	if err != nil {
		c, err = r.Named(text)
	}
	if errors.Is(err, config.ErrUnknownName) {
		return c, fmt.Errorf("%q is not a conversation, and %w in [people]: write a name, wechat:USER, wecom:NAME:ID, api:CLIENT or terminal", text, err)
	}
	if err != nil {
		return c, err
	}
	c, known := r.Resolve(c)
	if !known {
		return c, fmt.Errorf("%w as %s: `wegate status` lists the names", ErrNotLinked, c)
	}
	return c, nil
}

// ErrNotLinked means that no account has a name.
var ErrNotLinked = errors.New("no WeChat account is linked")

// IsRevoked reports whether a sender or a group is shut out, whatever the projects list.
func (r *Rules) IsRevoked(c chat.Conversation) bool { return r.revoked[c] && !r.IsOwner(c) }
