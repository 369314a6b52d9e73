package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/daemon"
	"wegate/internal/ops/login"
	"wegate/internal/util/i18n"
)

// maxNameShown is how many characters of a refused name go back into the form.
const maxNameShown = 100

type loginPage struct {
	linkState
	Possible bool // the config is good
	Failure  string
	// Holds says that the last login succeeded, and has not been ended since.
	Holds bool

	// Name was typed for the account, and refused because of BadName.
	Name    string
	BadName error

	Accounts []daemon.Account
	Ended    []daemon.Account // those whose login WeChat has ended
	// OwnerGone says that there is an owner, whose account has been logged out.
	OwnerGone bool
	Stopped   bool // no gateway runs, so no login is known to work
}

func (s *Server) login(v *visit) (any, error) {
	v.live = true
	p := loginPage{linkState: s.linker.now(), Possible: v.config != nil, Name: v.Form.Get("name"), Accounts: daemon.AccountsOf(v.rules)}
	p.BadName = daemon.CheckAccountName(p.Name)
	status, err := s.status(v)
	p.Stopped = err == nil && (status == nil || !status.Running)
	if status != nil {
		p.Accounts = status.Accounts
		p.Ended = endedLogins(status.Accounts)
	}
	owner, err := v.store.Owner()
	if err != nil {
		return nil, err
	}
	p.OwnerGone = owner != "" && !slices.ContainsFunc(p.Accounts, func(a daemon.Account) bool { return a.Conversation.ID == owner })

	switch failed, known := errors.AsType[*login.Error](p.err); {
	case errors.Is(p.err, context.Canceled):
	case known:
		p.Failure = failed.Say(v.lang)
	case p.err != nil:
		p.Failure = say(v.lang, "login.not-stored", p.err)
	case p.Step.Kind == login.Linked:
		p.Holds = p.loginHolds()
	}
	return p, nil
}

// loginHolds looks for the account of the last login. WeChat does not name one that
// was linked already, so then every account must work.
func (p loginPage) loginHolds() bool {
	if p.Account.Name == "" {
		return len(p.Accounts) > 0 && len(p.Ended) == 0 && !p.OwnerGone
	}
	isIt := func(a daemon.Account) bool { return a.Conversation == p.Account.Conversation }
	return slices.ContainsFunc(p.Accounts, isIt) && !slices.ContainsFunc(p.Ended, isIt)
}

func endedLogins(accounts []daemon.Account) []daemon.Account {
	return slices.DeleteFunc(slices.Clone(accounts), func(a daemon.Account) bool { return a.State != chat.NeedsLogin })
}

func (s *Server) steerLogin(v *visit) (url.Values, error) {
	switch name := strings.TrimSpace(v.PostForm.Get("name")); {
	case v.PostForm.Has("cancel"):
		s.linker.stop()
	case v.PostForm.Has("code"):
		s.linker.offer(v.PostForm.Get("code"))
	case v.config == nil:
		return nil, v.refuse(http.StatusConflict, "problem.needs-config")
	case daemon.CheckAccountName(name) != nil:
		return url.Values{"name": {i18n.Clip(name, maxNameShown)}}, nil
	default:
		s.linker.start(s.options, v.rules, name)
	}
	return nil, nil
}

func (s *Server) qr(w http.ResponseWriter, r *http.Request) {
	link := s.linker.now().Step.Link
	if link == "" {
		http.NotFound(w, r)
		return
	}
	picture, err := login.PNG(link)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(picture) // the browser has gone
}
