// Package access says who a sender is and which projects they reach. It joins
// the config with the linked accounts, which the config may refer to by name.
package access

import (
	"slices"

	"wegate/internal/agent"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

// Rules is one version of the config together with the accounts of the moment.
// It never changes, so a message is handled under one version throughout.
type Rules struct {
	*config.Config
	Accounts []store.Account
	// ReloadError says why the config on disk is not the one in force, if it is not.
	ReloadError error

	owners  []chat.Conversation // the one who linked first leads
	table   *routing.Table
	names   map[chat.Conversation]string
	revoked map[chat.Conversation]bool
}

// Load reads the accounts from the store, and joins them with cfg.
func Load(cfg *config.Config, st *store.Store) (*Rules, error) {
	accounts, err := st.Accounts()
	if err != nil {
		return nil, err
	}
	first, err := st.Owner()
	if err != nil {
		return nil, err
	}
	r := &Rules{Config: cfg, Accounts: accounts}
	if first != "" {
		r.owners = append(r.owners, chat.Conversation{Channel: routing.WeChat, ID: first})
	}
	for _, owner := range cfg.Owners {
		if owner, known := r.Resolve(owner); known {
			r.owners = append(r.owners, owner)
		}
	}
	r.names = r.namesOf()
	r.revoked = map[chat.Conversation]bool{}
	for _, c := range cfg.Revoked {
		c, _ = r.Resolve(c)
		r.revoked[c] = true
	}
	table := routing.Config{Default: cfg.DefaultProject, FollowUp: cfg.FollowUp}
	for _, p := range cfg.Projects {
		table.Projects = append(table.Projects, routing.Project{
			Name: p.Name, Aliases: p.Aliases, Keywords: p.Keywords, Patterns: p.Patterns,
			Conversations: r.resolvePatterns(p.Conversations),
		})
	}
	r.table = routing.New(table)
	return r, nil
}

func (r *Rules) resolvePatterns(patterns []string) (resolved []string) {
	for _, pattern := range patterns {
		if c, err := routing.ParseConversation(pattern); err == nil {
			c, _ = r.Resolve(c)
			pattern = c.String()
		}
		resolved = append(resolved, pattern)
	}
	return resolved
}

// OwnerChats lists the owners' direct chats that can be written to unasked.
func (r *Rules) OwnerChats() []chat.Conversation {
	return slices.DeleteFunc(slices.Clone(r.owners), func(c chat.Conversation) bool { return !channel.TraitsOf(c).Messenger })
}

// OwnerChat returns the direct chat in which the owner gets notices.
func (r *Rules) OwnerChat() (chat.Conversation, bool) {
	if chats := r.OwnerChats(); len(chats) > 0 {
		return chats[0], true
	}
	return chat.Conversation{}, false
}

// IsOwner reports whether a sender is the owner.
func (r *Rules) IsOwner(sender chat.Conversation) bool {
	return channel.TraitsOf(sender).AlwaysOwner || slices.Contains(r.owners, sender)
}

// Caller is a sender in a conversation.
type Caller struct {
	Conversation chat.Conversation
	Sender       chat.Conversation
	Owner        bool
	// Private says that this is the owner's direct chat, which reaches every
	// project and may see the profile and the global memory.
	Private bool
	// Revoked says that the sender or the group is shut out, and reaches nothing.
	Revoked bool

	table *routing.Table
}

// Caller identifies a sender in a conversation.
func (r *Rules) Caller(c, sender chat.Conversation) Caller {
	owner := r.IsOwner(sender)
	caller := Caller{Conversation: c, Sender: sender, Owner: owner, Private: owner && c == sender, table: r.table}
	if r.IsRevoked(c) || r.IsRevoked(sender) {
		caller.Revoked = true
		caller.table = routing.New(routing.Config{})
	}
	return caller
}

// Shadows lists the keywords that take messages from one another.
func (r *Rules) Shadows() []routing.Shadow { return r.table.Shadows() }

// Projects lists the projects that the caller may use. A stranger has none.
func (c Caller) Projects() []string { return c.table.Reach(c.Conversation, c.Private) }

// DefaultProject returns the conversation's default project, or "" for a stranger.
func (c Caller) DefaultProject() string { return c.table.Home(c.Conversation, c.Private) }

// FindProject returns the reachable project with a name or alias.
func (c Caller) FindProject(name string) (string, bool) {
	return c.table.Find(name, c.Conversation, c.Private)
}

// Route chooses the project for the caller's message. It reports false for a stranger.
func (c Caller) Route(m routing.Message, s routing.State) (routing.Route, bool) {
	m.Conversation, m.OwnerDirect = c.Conversation, c.Private
	return c.table.Route(m, s)
}

// Level returns what the caller's turns may do in a project.
func (c Caller) Level(p *config.Project) agent.Level {
	if c.Owner {
		return p.Permissions
	}
	return p.GuestPermissions
}
