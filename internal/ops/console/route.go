package console

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/gateway/intake"
	"wegate/internal/util/redact"
	"wegate/routing"
)

type routePage struct {
	Text, From, Sender string
	Known              []string // conversations to suggest
	Projects           []*config.Project

	// At most one of these is set, and neither before anything is typed.
	Problem string
	Route   *intake.Explanation
}

// route is `wegate explain` as a form.
func route(v *visit) (any, error) {
	p := routePage{
		Text: strings.ReplaceAll(v.PostForm.Get("text"), "\r\n", "\n"),
		From: strings.TrimSpace(v.PostForm.Get("from")), Sender: strings.TrimSpace(v.PostForm.Get("sender")),
	}
	if v.rules == nil {
		p.Problem = say(v.lang, "problem.needs-config")
		return p, nil
	}
	p.Known, p.Projects = v.knownConversations(), v.rules.Projects
	if p.Text == "" {
		return p, nil
	}
	from := cmp.Or(p.From, string(routing.Terminal))
	c, problem := v.conversation(from)
	sender, senderProblem := v.conversation(cmp.Or(p.Sender, from))
	p.Problem = cmp.Or(problem, senderProblem)
	if p.Problem != "" {
		return p, nil
	}
	e, admitted, err := intake.Explain(v.rules, v.store, c, sender, p.Text)
	if !admitted {
		p.Problem = say(v.lang, "route.turned-away", c.String())
		return p, err
	}
	var secrets redact.Filter
	secrets.Learn(v.rules.Secrets()...)
	for _, a := range v.rules.Accounts {
		secrets.Learn(a.Token)
	}
	e.Prompt, p.Route = secrets.Clean(e.Prompt), &e
	return p, nil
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
	}
	return c, say(v.lang, "problem.conversation", text)
}

// knownConversations lists those that the config and the accounts name in full.
func (v *visit) knownConversations() []string {
	known := []string{string(routing.Terminal)}
	if v.rules == nil {
		return known
	}
	for _, a := range v.rules.Accounts {
		known = append(known, string(routing.WeChat)+":@"+a.Name)
	}
	for _, p := range v.rules.People {
		known = append(known, p.Name)
	}
	for _, p := range v.rules.Projects {
		for _, c := range p.Conversations {
			if !strings.Contains(c, "*") && !slices.Contains(known, c) {
				known = append(known, c)
			}
		}
	}
	return known
}
