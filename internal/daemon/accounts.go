package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/store"
)

// Account is a linked WeChat account, as it may be shown.
type Account struct {
	Name         string            `json:"name"`
	Conversation chat.Conversation `json:"conversation"`
	Owner        bool              `json:"owner"`
}

func accountsOf(rules *access.Rules) []Account {
	list := []Account{}
	for _, a := range rules.Accounts {
		list = append(list, Account{a.Name, a.Conversation(), rules.IsOwner(a.Conversation())})
	}
	return list
}

// CheckAccountName says what is wrong with a name for an account. An empty one
// is fine: Link then chooses.
func CheckAccountName(name string) error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if len(name) > 64 || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("%q cannot name an account: use a few letters, digits, - and _", name)
	}
	return nil
}

// Link stores an account and starts serving it. One without a name keeps the
// name that its user had, or gets a new one. So does one whose name is taken,
// since the scan has already ended any earlier login, and must not be lost.
func (h *Daemon) Link(a store.Account) (Account, error) {
	if err := CheckAccountName(a.Name); err != nil {
		return Account{}, err
	}
	if a.UserID == "" || a.Token == "" {
		return Account{}, errors.New("the login gave no user or no token: run `wegate login` again")
	}
	a.Name, a.LinkedAt = nameFor(a, h.Rules().Accounts), time.Now()
	if err := h.store.Commit(func(tx *store.Tx) error { return tx.Link(a) }); err != nil {
		return Account{}, err
	}
	if err := h.reconnect(); err != nil {
		return Account{}, err
	}
	h.noteLink()
	h.log.Info("linked a WeChat account", "name", a.Name)
	return Account{a.Name, a.Conversation(), h.Rules().IsOwner(a.Conversation())}, nil
}

// reconnect tries every account again, since a login can revive the same token.
func (h *Daemon) reconnect() error {
	h.logins.Add(1)
	return h.applyConfig(nil)
}

// Linked returns a context that ends once this process has linked an account.
func (h *Daemon) Linked() context.Context { return h.linked }

func nameFor(a store.Account, linked []store.Account) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(linked, func(b store.Account) bool { return b.Name == name && b.UserID != a.UserID })
	}
	if i := slices.IndexFunc(linked, func(b store.Account) bool { return b.UserID == a.UserID }); i >= 0 && (a.Name == "" || taken(a.Name)) {
		return linked[i].Name
	}
	stem := a.Name
	if stem == "" && len(linked) == 0 {
		return "me"
	} else if stem == "" {
		stem = "user"
	}
	name := stem
	for n := 2; taken(name); n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

func (h *Daemon) unlink(name string) (string, error) {
	var names []string
	for _, a := range h.Rules().Accounts {
		names = append(names, a.Name)
	}
	name = strings.TrimPrefix(name, "@")
	switch {
	case len(names) == 0:
		return "", errors.New("no WeChat account is linked")
	case name == "" && len(names) == 1:
		name = names[0]
	case !slices.Contains(names, name):
		return "", fmt.Errorf("say which account to unlink: %s", strings.Join(names, ", "))
	}
	if err := h.store.Commit(func(tx *store.Tx) error { return tx.Unlink(name) }); err != nil {
		return "", err
	}
	return name, h.applyConfig(nil)
}
