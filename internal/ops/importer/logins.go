package importer

import (
	"context"
	"slices"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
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
			p.say(Skip, loginPart, l.UserID, sayAsIs, err)
		case i < 0:
			p.say(Add, loginPart, l.UserID, sayAsIs, p.describeLogin(l)).write = func(ctx context.Context) error { return p.link(ctx, l, true) }
		case linked[i].Token != l.Token:
			p.say(Present, loginPart, l.UserID, sayKeepsOwnLogin, p.Product)
		case lacksToken(st, l):
			p.say(Add, loginPart, l.UserID, sayReplyTokens).write = func(ctx context.Context) error { return p.link(ctx, l, false) }
		default:
			p.say(Present, loginPart, l.UserID, sayLinked)
		}
	}
	return users
}

func (p *planner) describeLogin(l source.Login) i18n.Text {
	role := sayOwner.With()
	cursor := sayWithCursor.With()
	if l.UserID != p.owner {
		role = sayNotOwner.With(p.owner)
	}
	if l.Cursor == "" {
		cursor = sayNoCursor.With()
	}
	return sayLogin.With(role, cursor)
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
		p.say(Skip, "guest", name, sayRevoked)
	case admitted >= 0:
		p.say(Present, "guest", name, sayAdmitted, p.cfg.Projects[admitted].Name)
	default:
		detail := sayMayUse.With(project.Name, project.GuestPermissions, project.Dir)
		p.edit("guest", name, detail, func(e *config.Editor) {
			e.AddToList([]string{"projects", project.Name}, "conversations", c.String())
		})
	}
}

var (
	sayKeepsOwnLogin = i18n.Phrase{
		ZH: "wegate 保留自己对这个用户的登录。要改用 %s 的，请运行 `wegate logout` 后再导入",
		EN: "wegate keeps its own login of this user. To take %s's, run `wegate logout` and import again",
	}
	sayReplyTokens = i18n.Phrase{ZH: "它的回复令牌", EN: "its reply tokens"}
	sayLinked      = i18n.Phrase{ZH: "已绑定", EN: "linked"}
	sayOwner       = i18n.Phrase{ZH: "主人", EN: "the owner"}
	sayWithCursor  = i18n.Phrase{ZH: "带有收消息的进度", EN: "with its cursor"}
	sayNotOwner    = i18n.Phrase{ZH: "不是主人，主人是 %s", EN: "not the owner, who is %s"}
	sayNoCursor    = i18n.Phrase{ZH: "没有收消息的进度，最近的消息可能会再收到一次", EN: "with no cursor, so recent messages may arrive again"}
	sayLogin       = i18n.Phrase{ZH: "%s；%s；不用重新扫码", EN: "%s; %s; no new scan is needed"}
	sayRevoked     = i18n.Phrase{
		ZH: "你已经移除了对方：用 `wegate allow` 可以重新允许",
		EN: "you have revoked them: `wegate allow` admits them again",
	}
	sayAdmitted = i18n.Phrase{ZH: "已经可以使用 %s", EN: "admitted to %s"}
	sayMayUse   = i18n.Phrase{ZH: "可以使用 %s（%s），也就能读到 %s 里的内容", EN: "may use %s (%s), which lets them read what is in %s"}
)
