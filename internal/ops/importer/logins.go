package importer

import (
	"context"
	"fmt"
	"slices"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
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
	for _, user := range appendNew(linked, p.from.Allowed...) {
		if user != p.owner {
			p.guest(user, wechat(user))
		}
	}
}

// guest admits a conversation to the default project. name is what the plan calls it.
func (p *planner) guest(name string, c chat.Conversation) {
	project := p.cfg.Project(p.cfg.DefaultProject)
	admitted := slices.IndexFunc(p.cfg.Projects, func(p *config.Project) bool { return slices.Contains(p.Conversations, c.String()) })
	switch {
	case slices.Contains(p.cfg.Owners, c):
	case slices.Contains(p.cfg.Revoked, c):
		p.say(Skip, "guest", name, "you have revoked them: `wegate allow` admits them again")
	case admitted >= 0:
		p.say(Present, "guest", name, "admitted to %s", p.cfg.Projects[admitted].Name)
	default:
		detail := fmt.Sprintf("may use %s (%s), which lets them read what is in %s", project.Name, project.GuestPermissions, project.Dir)
		p.edit("guest", name, detail, func(e *config.Editor) {
			e.AddToList([]string{"projects", project.Name}, "conversations", c.String())
		})
	}
}
