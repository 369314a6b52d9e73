package config

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
	"wegate/routing"
)

// Person is a sender, or a group, with the name that [people] gives them.
type Person struct {
	Sender routing.Conversation // a WeChat ID may be "@name"
	Name   string
}

// ErrUnknownName means that [people] gives a name to nobody.
var ErrUnknownName = i18n.Errorf(sayNobodyNamed)

// AmbiguousNameError is a name that [people] gives to several senders.
type AmbiguousNameError struct {
	Name    string
	Senders []string
}

func (e *AmbiguousNameError) Error() string { return e.In(i18n.English) }

// In says the error in a language.
func (e *AmbiguousNameError) In(l i18n.Language) string {
	return l.Say(saySeveralNamed, e.Name, strings.Join(e.Senders, ", "))
}

// Named returns the sender with a name in [people], in any letter case or width,
// and with or without a leading @. Any other @name is that of a linked account.
// The error is ErrUnknownName or an *AmbiguousNameError.
func (c *Config) Named(name string) (routing.Conversation, error) {
	sender, err := c.inPeople(name)
	if errors.Is(err, ErrUnknownName) && len(name) > 1 && name[0] == '@' {
		return routing.Conversation{Channel: routing.WeChat, ID: name}, nil
	}
	return sender, err
}

func (c *Config) inPeople(name string) (routing.Conversation, error) {
	var found routing.Conversation
	var senders []string
	wanted := foldName(name)
	for _, p := range c.People {
		if foldName(p.Name) == wanted {
			found = p.Sender
			senders = append(senders, p.Sender.String())
		}
	}
	switch len(senders) {
	case 0:
		return found, ErrUnknownName
	case 1:
		return found, nil
	}
	return routing.Conversation{}, &AmbiguousNameError{name, senders}
}

func foldName(name string) string {
	return strings.TrimPrefix(cases.Fold().String(norm.NFKC.String(strings.Join(strings.Fields(name), " "))), "@")
}

// IsPersonName reports whether a text can be a name in [people]. A number
// cannot, since it would be taken for a request's.
func IsPersonName(name string) bool {
	odd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(":*`", r) }
	_, err := routing.ParseConversation(name)
	notNumber := strings.Trim(foldName(name), "0123456789#+-") != ""
	return err != nil && notNumber && len([]rune(name)) <= maxNameLength && !strings.ContainsFunc(name, odd)
}

func (l *loader) people(v value) {
	for _, entry := range v.table().entries() {
		sender, err := routing.ParseConversation(entry.key())
		if err != nil || strings.Contains(entry.key(), "*") {
			entry.fail(sayNotSender)
			continue
		}
		name := strings.TrimSpace(entry.text())
		if !IsPersonName(name) {
			entry.reject(sayBadPersonName, maxNameLength)
		}
		if _, err := l.c.inPeople(name); !errors.Is(err, ErrUnknownName) {
			entry.warn(i18n.AdviseAfterColon(saySharedName.With(name), saySharedNameRemedy.With()))
		}
		l.c.People = append(l.c.People, Person{sender, name})
	}
}

// senderText reads a conversation's text form, for which a name may stand.
func (v value) senderText() string {
	text := v.text()
	sender, err := v.l.c.Named(text)
	if err == nil {
		return sender.String()
	}
	if !errors.Is(err, ErrUnknownName) {
		v.failWith(err)
	}
	return text
}

func (l *loader) revoked(v value) {
	for _, item := range v.items() {
		sender, err := routing.ParseConversation(item.senderText())
		switch {
		case err != nil:
			item.reject(sayNotConversation)
		case strings.Contains(sender.String(), "*"):
			item.reject(sayWildRevoked)
		case slices.Contains(l.c.Owners, sender):
			item.reject(sayRevokedOwner)
		}
		l.c.Revoked = append(l.c.Revoked, sender)
	}
}
