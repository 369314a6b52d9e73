package admission

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Grant is the owner's order to admit someone.
type Grant struct {
	Who     string `json:"who"` // a request's number, or a name or id
	Project string `json:"project"`
	Name    string `json:"name,omitempty"` // for [people]
}

// Decision is whom the owner has allowed or revoked. Its JSON is what `wegate
// allow` and `wegate revoke` print.
type Decision struct {
	Conversation chat.Conversation `json:"conversation"`
	Name         string            `json:"name,omitempty"`
	Project      string            `json:"project,omitempty"` // empty if they were revoked
	// Unknown says that the id had no name and no chat of its own, so it may be misspelt.
	Unknown bool `json:"unknown,omitempty"`
}

// Say confirms the decision to the owner.
func (d Decision) Say(lang i18n.Language) string {
	who := strings.TrimSpace(d.Name + " `" + d.Conversation.String() + "`")
	text := lang.Say(sayRevoked, who)
	if d.Project != "" {
		text = lang.Say(sayAllowed, who, d.Project)
	}
	if d.Unknown {
		text += "\n\n" + lang.Say(sayUnknown)
	}
	return text
}

func (s *Service) isUnknown(rules *access.Rules, c chat.Conversation) bool {
	window, err := s.opts.Store.SendWindow(c)
	return err == nil && window.Heard == 0 && rules.Name(c) == "" && channel.TraitsOf(c).Messenger
}

// Allow adds a conversation to a project in the config, lifts any revocation of
// it, and tells the newcomer. The error may be a *Refusal.
func (s *Service) Allow(g Grant) (Decision, error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	rules := s.opts.Rules()
	c, err := s.subject(rules, g.Who)
	if err != nil {
		return Decision{}, err
	}
	everything := rules.Caller(chat.Terminal, chat.Terminal)
	project, found := everything.FindProject(g.Project)
	if !found {
		return Decision{}, refuse(sayNoSuchProject, i18n.Clip(g.Project, 40), strings.Join(everything.Projects(), ", "))
	}
	if err := checkName(rules, c, g.Name); err != nil {
		return Decision{}, err
	}

	reached := slices.Contains(rules.Caller(c, c).Projects(), project)
	err = s.edit(rules, func(e *config.Editor) {
		var revoked []string
		for _, r := range rules.Revoked {
			revoked = append(revoked, r.String())
		}
		removeEntries(e, rules, nil, "revoked", revoked, c)
		if !reached {
			e.AddToList([]string{"projects", project}, "conversations", c.String())
		}
		if g.Name != "" {
			e.Set([]string{"people"}, c.String(), config.String(g.Name))
		}
	})
	if err != nil {
		return Decision{}, err
	}
	decision := Decision{Conversation: c, Name: s.opts.Rules().Name(c), Project: project, Unknown: s.isUnknown(rules, c)}
	if reached {
		return decision, nil
	}
	return decision, s.welcome(rules, c, project)
}

// subject returns the conversation that the owner means, by its request or by name.
func (s *Service) subject(rules *access.Rules, who string) (c chat.Conversation, err error) {
	if number, notNumber := strconv.ParseInt(strings.TrimPrefix(norm.NFKC.String(who), "#"), 10, 64); notNumber == nil {
		c, err = s.requester(rules, number)
	} else {
		c, err = find(rules, who)
	}
	switch {
	case err != nil:
		return c, err
	case rules.IsOwner(c):
		return c, refuse(sayIsOwner, identify(rules, c))
	case strings.Contains(c.String(), "*") || channel.IsAlias(c): // in the config it would stand for others
		return c, refuse(sayNotOneSender, identify(rules, c))
	}
	return c, nil
}

func (s *Service) requester(rules *access.Rules, number int64) (chat.Conversation, error) {
	requests, err := Waiting(rules, s.opts.Store)
	if err != nil {
		return chat.Conversation{}, err
	}
	i := slices.IndexFunc(requests, func(r store.Request) bool { return r.Number == number })
	if i < 0 {
		return chat.Conversation{}, refuse(sayNoSuchRequest, number)
	}
	return requests[i].Conversation, nil
}

// checkName refuses a name that could not stand for c alone.
func checkName(rules *access.Rules, c chat.Conversation, name string) error {
	if name == "" {
		return nil
	}
	if !config.IsPersonName(name) {
		return refuse(sayBadName, i18n.Clip(name, 40))
	}
	if holder, err := rules.Find(name); err == nil && holder != c {
		return refuse(sayNameTaken, name, identify(rules, holder))
	}
	return nil
}

// welcome closes c's request, and tells c if it has ever written.
func (s *Service) welcome(rules *access.Rules, c chat.Conversation, project string) error {
	closeRequest := func(tx *store.Tx) error { return tx.DeleteRequest(c) }
	window, err := s.opts.Store.SendWindow(c)
	if err != nil {
		return err
	}
	if window.Heard == 0 || !channel.TraitsOf(c).Messenger {
		return s.opts.Store.Write(closeRequest)
	}
	_, err = s.opts.Outbox.Send(outbox.Post{To: c, Purpose: chat.Notice, Text: rules.Language.Say(sayWelcome, project)}, closeRequest)
	return err
}

// Revoke shuts a sender or a group out of every project, also those that admit it
// by a wildcard or in a group, and stops its turns. The error may be a *Refusal.
func (s *Service) Revoke(who string) (Decision, error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	rules := s.opts.Rules()
	c, err := s.subject(rules, who)
	if err != nil {
		return Decision{}, err
	}
	err = s.edit(rules, func(e *config.Editor) {
		for _, p := range rules.Projects {
			removeEntries(e, rules, []string{"projects", p.Name}, "conversations", p.Conversations, c)
		}
		if !rules.IsRevoked(c) {
			e.AddToList(nil, "revoked", c.String())
		}
	})
	if err != nil {
		return Decision{}, err
	}
	if err := s.opts.Stop(c); err != nil {
		return Decision{}, err
	}
	err = s.opts.Store.Write(func(tx *store.Tx) error { return tx.DeleteRequest(c) })
	return Decision{Conversation: c, Name: rules.Name(c), Unknown: s.isUnknown(rules, c)}, err
}
