package source

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"wegate/ilink"
	"wegate/internal/util/i18n"
)

// The files that lie beside an account's own.
const (
	cursorSuffix = ".sync.json"
	tokensSuffix = ".context-tokens.json"
)

// accountIDs lists the accounts in a folder.
func (r *reader) accountIDs(dir string) (ids []string) {
	for _, name := range r.list(dir) {
		if id, ok := strings.CutSuffix(name, ".json"); ok && !strings.HasSuffix(name, cursorSuffix) && !strings.HasSuffix(name, tokensSuffix) {
			ids = append(ids, id)
		}
	}
	return ids
}

// account reads an account's files, which both products lay out alike.
func (r *reader) account(dir, id string) Login {
	saved := r.json(dir + "/" + id + ".json")
	l := Login{
		BotID: id, UserID: saved.first("user_id", "userId"), Token: r.secret(saved.first("token")),
		BaseURL: saved.first("base_url", "baseUrl"), Cursor: r.json(dir + "/" + id + cursorSuffix).first("get_updates_buf"),
		ReplyTokens: map[string]string{},
	}
	l.savedAt, _ = time.Parse(time.RFC3339, saved.first("saved_at", "savedAt")) // without one, it counts as oldest
	for user, token := range r.json(dir + "/" + id + tokensSuffix).fields() {
		if isUserID(user) && token.text() != "" {
			l.ReplyTokens[user] = r.secret(token.text())
		}
	}
	return l
}

// addLogin keeps a login if it is usable and its user's newest. If the login
// does not say who scanned, it is taken to be the one user whom its reply
// tokens and the clues all name.
func (r *reader) addLogin(l Login, clues []string) {
	remedy := sayScanAgain.With()
	if l.Token == "" || !isUserID(l.Token) {
		r.lose("login", l.BotID, sayNoToken, remedy)
		return
	}
	l.BaseURL = strings.TrimRight(l.BaseURL, "/")
	if l.BaseURL == ilink.DefaultBaseURL {
		l.BaseURL = ""
	}
	if l.BaseURL != "" && hostOf(l.BaseURL) == "" {
		r.lose("login", l.BotID, sayBadBaseURL, remedy)
		return
	}
	if !isUserID(l.UserID) {
		l.UserID = onlyUser(l.ReplyTokens, clues)
		if l.UserID == "" {
			r.lose("login", l.BotID, sayUnknownScanner, remedy)
			return
		}
		r.note("login", l.BotID, sayAssumedScanner, l.UserID)
	}
	i := slices.IndexFunc(r.Logins, func(other Login) bool { return other.UserID == l.UserID })
	if i < 0 {
		r.Logins = append(r.Logins, l)
		return
	}
	if !l.savedAt.Before(r.Logins[i].savedAt) {
		l, r.Logins[i] = r.Logins[i], l
	}
	r.lose("login", l.BotID, sayReplacedLogin)
}

func onlyUser(tokens map[string]string, clues []string) string {
	users := slices.DeleteFunc(slices.Clone(clues), func(id string) bool { return !isUserID(id) })
	for user := range tokens {
		users = append(users, user)
	}
	slices.Sort(users)
	if len(slices.Compact(users)) != 1 {
		return ""
	}
	return users[0]
}

// allow admits users one by one. A wildcard would admit strangers.
func (r *reader) allow(users []string) {
	for _, user := range users {
		switch {
		case strings.Contains(user, "*"):
			r.refuseOpenAccess()
		case !isUserID(user):
			r.lose("guest", user, sayNotWeChatID)
		case !slices.Contains(r.Allowed, user):
			r.Allowed = append(r.Allowed, user)
		}
	}
}

func (r *reader) refuseOpenAccess() {
	r.lose("guest", "everyone", sayOpenWeChat, r.Product)
}

// isUserID reports whether text can be an opaque id: one word, which the
// config would not take for a pattern, a variable or an account's name.
func isUserID(text string) bool {
	odd := func(r rune) bool { return r == '*' || unicode.IsSpace(r) || !unicode.IsPrint(r) }
	return text != "" && text[0] != '@' && !strings.Contains(text, "${") && !strings.ContainsFunc(text, odd)
}

// hostOf returns the host of a web address, or "" if it is none.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

// isFileName reports whether an id from a file can be part of a file's name.
func isFileName(id string) bool { return id != "" && id != ".." && !strings.ContainsAny(id, "/\\\x00") }

func oldestFirst(a, b Login) int { return cmp.Compare(a.savedAt.Unix(), b.savedAt.Unix()) }

var (
	sayScanAgain      = i18n.Phrase{ZH: "运行 `wegate login` 重新扫码", EN: "run `wegate login` and scan again"}
	sayNoToken        = i18n.Phrase{ZH: "它没有可用的令牌：请%s", EN: "it has no usable token: %s"}
	sayBadBaseURL     = i18n.Phrase{ZH: "它的 base URL 不是网址：请改正，或者%s", EN: "its base URL is not a web address: mend that, or %s"}
	sayUnknownScanner = i18n.Phrase{
		ZH: "它没有记录是谁扫的码，也就不知道主人是谁：请%s",
		EN: "it does not say who scanned its code, and so who the owner is: %s",
	}
	sayAssumedScanner = i18n.Phrase{
		ZH: "它没有记录是谁扫的码，所以认定是它唯一认识的用户 %s",
		EN: "it does not say who scanned its code, so that is taken to be %s, the only user whom it knows",
	}
	sayReplacedLogin = i18n.Phrase{ZH: "同一用户后来又扫过码，它已被取代", EN: "a later scan by the same user has replaced it"}
	sayNotWeChatID   = i18n.Phrase{ZH: "这不是微信用户的 id", EN: "this is not a WeChat user id"}
	sayOpenWeChat    = i18n.Phrase{
		ZH: "%s 会回答任何人。智能体能读到你的文件，所以 wegate 只允许你指定的人使用：请把他们写进项目的 `conversations`",
		EN: "%s answered anyone who wrote. wegate admits only those whom you name, since an agent can read your files: add them to a project's `conversations`",
	}
)
