package daemon

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Account is a linked WeChat account, as it may be shown.
type Account struct {
	Name         string            `json:"name"`
	Conversation chat.Conversation `json:"conversation"`
	Owner        bool              `json:"owner"`
	// State is that of the account's channel. Only a running gateway knows it.
	State chat.State `json:"state,omitempty"`
}

func accountOf(rules *access.Rules, a store.Account) Account {
	return Account{Name: a.Name, Conversation: a.Conversation(), Owner: rules.IsOwner(a.Conversation())}
}

// AccountsOf lists the linked accounts, without their states.
func AccountsOf(rules *access.Rules) []Account {
	list := []Account{}
	for _, a := range rules.Accounts {
		list = append(list, accountOf(rules, a))
	}
	return list
}

// addStates gives each of AccountsOf(rules) the state of its channel.
func addStates(accounts []Account, rules *access.Rules, channels []channel.Status) {
	states := map[string]chat.State{}
	for _, c := range channels {
		states[c.Name] = c.State
	}
	for i, a := range rules.Accounts {
		accounts[i].State = states[rules.ChannelAccount(a).ChannelName()]
	}
}

const maxAccountName = 64 // bytes

var (
	sayBadName = i18n.Phrase{
		ZH: "「%s」不能用作账号名：请起个短一些的名字，只用文字、数字、- 和 _，比如 %s",
		EN: "%q cannot name an account: use a few letters, digits, - and _, such as %s",
	}
	sayExampleName = i18n.Phrase{ZH: "妈妈", EN: "mum"}
)

// CheckAccountName says what is wrong with a name for an account, and suggests
// another. An empty one is fine: Link then chooses.
func CheckAccountName(name string) error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if len(name) <= maxAccountName && !strings.ContainsFunc(name, odd) {
		return nil
	}
	if near := strings.Join(strings.FieldsFunc(name, odd), "-"); near != "" && len(near) <= maxAccountName {
		return i18n.Errorf(sayBadName, i18n.Clip(name, maxAccountName), near)
	}
	return i18n.Errorf(sayBadName, i18n.Clip(name, maxAccountName), sayExampleName.With())
}

// Link stores an account and starts serving it. One without a name keeps the
// name that its user had, or gets a new one. So does one whose name is taken,
// since the scan has already ended any earlier login, and must not be lost.
func (h *Daemon) Link(a store.Account) (Account, error) {
	if err := CheckAccountName(a.Name); err != nil {
		return Account{}, err
	}
	if a.UserID == "" || a.Token == "" {
		return Account{}, i18n.Errorf(sayEmptyLogin)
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
	return accountOf(h.Rules(), a), nil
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
		return "", i18n.Errorf(sayNoAccount)
	case name == "" && len(names) == 1:
		name = names[0]
	case !slices.Contains(names, name):
		return "", i18n.Errorf(sayWhichAccount, strings.Join(names, ", "))
	}
	if err := h.store.Commit(func(tx *store.Tx) error { return tx.Unlink(name) }); err != nil {
		return "", err
	}
	return name, h.applyConfig(nil)
}

var (
	sayEmptyLogin = i18n.Phrase{
		ZH: "登录没有返回用户或令牌：请重新运行 `wegate login`",
		EN: "the login gave no user or no token: run `wegate login` again",
	}
	sayNoAccount    = i18n.Phrase{ZH: "还没有绑定微信账号", EN: "no WeChat account is linked"}
	sayWhichAccount = i18n.Phrase{ZH: "请指定要解绑哪个账号：%s", EN: "say which account to unlink: %s"}
)
