package console

import (
	"cmp"
	"strings"

	"wegate/internal/config"
	"wegate/internal/gateway/intake"
	"wegate/internal/util/redact"
)

type routePage struct {
	Text string
	// From is the known conversation that is chosen. Other, if it is typed, overrules it.
	From, Other, Sender string
	Known               []knownConversation
	Projects            []*config.Project

	// At most one of these is set, and neither before anything is typed.
	Problem string
	Route   *intake.Explanation
}

// route is `wegate explain` as a form.
func route(v *visit) (any, error) {
	v.live = true // a /use or an edit of the config changes the route
	known, err := v.knownConversations()
	if err != nil {
		return nil, err
	}
	p := routePage{
		Text:     strings.ReplaceAll(v.PostForm.Get("text"), "\r\n", "\n"),
		From:     cmp.Or(strings.TrimSpace(v.PostForm.Get("from")), known[0].Value),
		Other:    strings.TrimSpace(v.PostForm.Get("other")),
		Sender:   strings.TrimSpace(v.PostForm.Get("sender")),
		Known:    known,
		Projects: v.rules.Projects,
	}
	if v.config == nil {
		p.Problem = say(v.lang, "problem.needs-config")
		return p, nil
	}
	if p.Text == "" {
		return p, nil
	}
	from := cmp.Or(p.Other, p.From)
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
	for i, problem := range e.Problems {
		e.Warnings[i] = v.lang.Explain(problem)
	}
	var secrets redact.Filter
	secrets.Learn(v.rules.Secrets()...)
	for _, a := range v.rules.Accounts {
		secrets.Learn(a.Token)
	}
	e.Prompt, p.Route = secrets.Clean(e.Prompt), &e
	return p, nil
}
