package console

import (
	"errors"
	"slices"
	"strings"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
)

// maxRecent is how many conversations are offered because they have written.
const maxRecent = 100

// knownConversation is a conversation that a form offers.
type knownConversation struct {
	Value  string // as a person would type it
	Name   string // may be empty
	Pinned string // the project that /use has chosen there
}

// knownConversations lists the owner's chats, the other accounts, those that have
// written lately and those that the config names in full.
func (v *visit) knownConversations() (known []knownConversation, err error) {
	recent, err := v.store.RecentConversations(maxRecent)
	if err != nil {
		return nil, err
	}
	all := append(v.rules.OwnerChats(), chat.Terminal)
	aliases := map[chat.Conversation]string{}
	for _, a := range v.rules.Accounts {
		all = append(all, a.Conversation())
		aliases[a.Conversation()] = v.rules.ChannelAccount(a).Alias()
	}
	seen := map[chat.Conversation]bool{}
	for _, c := range slices.Concat(all, recent, v.configuredConversations()) {
		if seen[c] {
			continue
		}
		seen[c] = true
		state, err := v.store.RouteState(c)
		if err != nil {
			return nil, err
		}
		k := knownConversation{Value: c.String(), Name: v.rules.Name(c), Pinned: state.Pinned}
		if alias, linked := aliases[c]; linked {
			k.Value = alias
		}
		if strings.HasSuffix(k.Value, ":"+k.Name) {
			k.Name = "" // it would only repeat the value
		}
		known = append(known, k)
	}
	return known, nil
}

func (v *visit) configuredConversations() (list []chat.Conversation) {
	var names []string
	for _, p := range v.rules.People {
		names = append(names, p.Sender.String())
	}
	for _, p := range v.rules.Projects {
		names = append(names, p.Conversations...)
	}
	for _, name := range names {
		if c, err := v.rules.Find(name); err == nil && !strings.Contains(name, "*") {
			list = append(list, c)
		}
	}
	return list
}

// conversation returns the conversation that text names, or why there is none.
func (v *visit) conversation(text string) (c chat.Conversation, problem string) {
	c, err := v.rules.Find(text)
	several, ambiguous := errors.AsType[*config.AmbiguousNameError](err)
	switch {
	case err == nil:
		return c, ""
	case ambiguous:
		return c, say(v.lang, "problem.ambiguous", text, strings.Join(several.Senders, ", "))
	case errors.Is(err, access.ErrNotLinked):
		return c, say(v.lang, "problem.account", text)
	case v.config == nil:
		return c, say(v.lang, "problem.name-needs-config", text)
	}
	return c, say(v.lang, "problem.conversation", text)
}
