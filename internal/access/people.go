package access

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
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
		return c, i18n.Errorf(sayUnknownPerson, text, err)
	}
	if err != nil {
		return c, err
	}
	c, known := r.Resolve(c)
	if !known {
		return c, i18n.Errorf(sayNotLinkedAs, ErrNotLinked, c)
	}
	return c, nil
}

// ErrNotLinked means that no account has a name.
var ErrNotLinked = i18n.Errorf(sayNotLinked)

// IsRevoked reports whether a sender or a group is shut out, whatever the projects list.
func (r *Rules) IsRevoked(c chat.Conversation) bool { return r.revoked[c] && !r.IsOwner(c) }

var (
	sayUnknownPerson = i18n.Phrase{
		ZH: "%q 不是对话，在 [people] 里也查不到（%w）：请写名字、wechat:用户、wecom:名字:ID、api:客户端 或 terminal",
		EN: "%q is not a conversation, and %w in [people]: write a name, wechat:USER, wecom:NAME:ID, api:CLIENT or terminal",
	}
	sayNotLinkedAs = i18n.Phrase{
		ZH: "%w（%s）：用 `wegate status` 查看账号名",
		EN: "%w as %s: `wegate status` lists the names",
	}
	sayNotLinked = i18n.Phrase{ZH: "没有绑定这个微信账号", EN: "no WeChat account is linked"}
)
