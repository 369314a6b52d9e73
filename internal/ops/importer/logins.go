package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
	"wegate/internal/util/textfile"
	"wegate/routing"
)

const loginPart = "login"

func wechat(user string) chat.Conversation {
	return chat.Conversation{Channel: routing.WeChat, ID: user}
}

// logins plans the accounts, and returns their users. A login that wegate has
// is never replaced, since its token and cursor may be the newer ones.
func (p *planner) logins() (users []string) {
	st, err := store.OpenReadOnly(p.o.Home.Store())
	var linked []store.Account
	if err == nil {
		defer st.Close()
		if linked, err = st.Accounts(); err == nil {
			p.owner, err = st.Owner()
		}
	}
	for _, l := range p.from.Logins {
		if p.owner == "" {
			p.owner = l.UserID
		}
		users = append(users, l.UserID)
		i := slices.IndexFunc(linked, func(a store.Account) bool { return a.UserID == l.UserID || a.BotID == l.BotID })
		switch {
		case err != nil:
			p.say(Skip, loginPart, l.UserID, "%v", err)
		case i < 0:
			p.say(Add, loginPart, l.UserID, "%s", p.describeLogin(l)).write = func(ctx context.Context) error { return p.link(ctx, l, true) }
		case linked[i].Token != l.Token:
			p.say(Present, loginPart, l.UserID, "wegate keeps its own login of this user. To take %s's, run `wegate logout` and import again", p.Product)
		case lacksToken(st, l):
			p.say(Add, loginPart, l.UserID, "its reply tokens").write = func(ctx context.Context) error { return p.link(ctx, l, false) }
		default:
			p.say(Present, loginPart, l.UserID, "linked")
		}
	}
	return users
}

func (p *planner) describeLogin(l source.Login) string {
	role, cursor := "the owner", "with its cursor"
	if l.UserID != p.owner {
		role = fmt.Sprintf("not the owner, who is %s", p.owner)
	}
	if l.Cursor == "" {
		cursor = "with no cursor, so recent messages may arrive again"
	}
	return fmt.Sprintf("%s; %s; no new scan is needed", role, cursor)
}

func lacksToken(st *store.Store, l source.Login) bool {
	for user := range l.ReplyTokens {
		if line, err := st.SendWindow(wechat(user)); err == nil && line.ReplyToken == "" {
			return true
		}
	}
	return false
}

func (p *Plan) link(ctx context.Context, l source.Login, isNew bool) error {
	return daemon.WithSocket(ctx, p.o, func(socket string) error {
		if isNew {
			a := store.Account{UserID: l.UserID, BotID: l.BotID, Token: l.Token, BaseURL: l.BaseURL, Cursor: l.Cursor}
			if _, err := daemon.LinkRoute.Call(ctx, socket, a); err != nil {
				return err
			}
		}
		_, err := daemon.ReplyTokensRoute.Call(ctx, socket, daemon.ReplyTokens{BotID: l.BotID, ByUser: l.ReplyTokens})
		return err
	})
}

// guests admits the allowed users, and those of further logins, to the default project.
func (p *planner) guests(linked []string) {
	project := p.cfg.Project(p.cfg.DefaultProject)
	for _, user := range appendNew(linked, p.from.Allowed...) {
		guest := wechat(user).String()
		admitted := slices.IndexFunc(p.cfg.Projects, func(p *config.Project) bool { return slices.Contains(p.Conversations, guest) })
		switch list := p.cfg.Project(project.Name).Conversations; {
		case user == p.owner || slices.Contains(p.cfg.Owners, wechat(user)):
		case admitted >= 0:
			p.say(Present, "guest", user, "admitted to %s", p.cfg.Projects[admitted].Name)
		case !p.canRewrite(project.Conversations):
			p.say(Skip, "guest", user, "rewriting the `conversations` of %s could lose your comments or variables: add %q to them yourself", project.Name, guest)
		default:
			detail := fmt.Sprintf("may use %s (%s), which lets them read what is in %s", project.Name, project.GuestPermissions, project.Dir)
			p.edit("guest", user, detail, func(e *config.Editor) {
				e.Set([]string{"projects", project.Name}, "conversations", config.Strings(append(slices.Clone(list), guest)...))
			})
		}
	}
}

// canRewrite reports whether the config file spells a list of conversations out
// on one line, so that nothing is lost by writing it again.
func (p *planner) canRewrite(list []string) bool {
	if len(list) == 0 {
		return true
	}
	text, _ := textfile.Read(p.o.Home.Config()) // if it cannot be read, no line is found
	for line := range strings.Lines(text) {
		_, value, _ := strings.Cut(line, "conversations")
		isOpen := strings.Count(value, "[") > strings.Count(value, "]")
		if !isOpen && !slices.ContainsFunc(list, func(c string) bool { return !strings.Contains(value, c) }) {
			return true
		}
	}
	return false
}
