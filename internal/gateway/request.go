package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wegate/context/briefing"
	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/gateway/approval"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/routing"
)

// historyTurns is how many earlier turns an agent without a memory can be given.
const historyTurns = 50

// baseRequest is the part of a request that depends only on who asks, where,
// and why there. It is the same for a turn, a dry run and a warm-up.
func baseRequest(rules *access.Rules, who access.Caller, p *config.Project, reason routing.Reason) turn.Request {
	return turn.Request{
		Config: rules.Config, Project: p, Agents: p.Agents, RequireTools: p.RequireTools,
		Level: who.Level(p), Private: who.Private, Trusted: who.Owner, Offered: offeredTools(who),
		HandOverTargets: handOverTargets(rules, who, p, reason),
		Header: briefing.Header{
			Conversation: who.Conversation.String(), Sender: who.Sender.String(),
			Group: who.Conversation != who.Sender, Guest: !who.Owner,
		},
	}
}

// request builds the turn's request.
func (x *exchange) request(messages []agent.Message, show *presentation) turn.Request {
	req := baseRequest(x.rules, x.who, x.project, x.record.Reason)
	req.Messages, req.PriorAttempt, req.Progress, req.Tools = messages, x.earlier, x.progress, x.tools()
	req.Session = x.turnSession(x.who.Conversation, x.session)
	req.Session.Turn = x.record.ID
	if x.sources[len(x.sources)-1].Plan.Capture {
		req.Agents, req.RequireTools = []string{string(config.Capture)}, config.RequireTools{}
	}
	if show != nil {
		req.Draft = show.draft
	}
	if x.who.Owner && x.who.Conversation.Channel != routing.API {
		req.Approve = x.approve
	}

	h := &req.Header
	h.SentAt, h.Attachments = messages[0].SentAt, x.record.Files
	for _, m := range x.sources {
		h.Voice = h.Voice || m.Voice
		h.Quote = agent.Paragraphs(h.Quote, m.Plan.Quoted)
		if m.Quote != nil && m.Plan.Quoted == "" {
			h.Notes = append(h.Notes, "The message quotes an earlier one, whose text is not available.")
		}
		if m.Unreadable {
			h.Notes = append(h.Notes, "The message also held something that could not be read, such as a sticker.")
		}
	}
	if len(x.problems) > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("%d of the attachments did not arrive. The user is told so.", len(x.problems)))
	}
	if x.record.Text == "" {
		h.Notes = append(h.Notes, "The user sent this without any words.")
	}
	return req
}

func (g *Gateway) turnSession(c chat.Conversation, s store.Session) turn.Session {
	return turn.Session{Key: sessionKey(s.ID), Answered: s.Answered, ResumeStates: s.Agents, History: func() ([]turn.Past, error) {
		turns, err := g.Store.Turns(store.TurnFilter{Conversation: c, Session: s.ID, Status: store.TurnAnswered, Limit: historyTurns})
		var history []turn.Past
		for _, t := range slices.Backward(turns) {
			text := strings.Join(append([]string{t.Text}, t.Files...), "\n")
			history = append(history, turn.Past{Turn: t.ID, Exchange: agent.Exchange{At: t.StartedAt, Text: text, Answer: t.Answer, Transcript: t.Transcript}})
		}
		return history, err
	}}
}

func (x *exchange) approve(ctx context.Context, call agent.ToolCall) (bool, error) {
	return x.desk.Ask(ctx, approval.Request{
		Message: x.last().Message, Project: x.project.Name, Call: call,
		Timeout: x.rules.ApprovalTimeout, Language: x.rules.Language,
	})
}

// Warm gets the default project's agent ready for the owner's next message.
func (g *Gateway) Warm() error {
	rules := g.Rules()
	c, known := rules.OwnerChat()
	if !known {
		c = chat.Conversation{Channel: routing.Terminal}
	}
	who := rules.Caller(c, c)
	return g.warm(rules, who, rules.Project(who.DefaultProject()))
}

func (g *Gateway) warm(rules *access.Rules, who access.Caller, p *config.Project) error {
	session, err := g.Store.CurrentSession(who.Conversation, p.Name)
	if err == nil && session.ID == 0 {
		err = g.Store.Write(func(tx *store.Tx) (err error) {
			session.ID, _, err = sessionFor(tx, who.Conversation, p, func(store.Session) bool { return false })
			return err
		})
	}
	if err != nil {
		return err
	}
	req := baseRequest(rules, who, p, routing.ByDefault)
	req.Session = g.turnSession(who.Conversation, session)
	g.Runner.Warm(req)
	return nil
}

// Explanation is a dry run of one message.
type Explanation struct {
	Project string         `json:"project"`
	Reason  routing.Reason `json:"reason"`
	Matched string         `json:"matched"`
	Dir     string         `json:"dir"`
	Agent   string         `json:"agent"`
	Agents  []string       `json:"agents"` // the whole chain
	Level   agent.Level    `json:"permissions"`
	turn.Explanation
}

// Explain says what would become of text if sender wrote it in c now. It
// reports false if c reaches no project. It changes nothing.
func Explain(rules *access.Rules, st *store.Store, c, sender chat.Conversation, text string) (Explanation, bool, error) {
	course, err := st.RouteState(c)
	if err != nil {
		return Explanation{}, false, err
	}
	who, now := rules.Caller(c, sender), time.Now().In(rules.Location)
	route, admitted := who.Route(routing.Message{Text: text, SentAt: now}, course.At(now))
	if !admitted {
		return Explanation{}, false, nil
	}
	p := rules.Project(route.Project)
	if strings.TrimSpace(route.Text) == "" {
		route.Text = p.EmptyMessage
	}
	req := baseRequest(rules, who, p, route.Reason)
	req.Messages = []agent.Message{{Text: route.Text, SentAt: now}}
	e := Explanation{
		Project: p.Name, Reason: route.Reason, Matched: route.Matched, Dir: p.Dir,
		Agent: p.Agents[0], Agents: p.Agents, Level: req.Level, Explanation: new(turn.Briefer).Explain(req),
	}
	e.Warnings = append(e.Warnings, rules.Warnings...)
	if job := rules.JobFor(who, text); job != nil {
		e.Warnings = append(e.Warnings, "this text fits the on_message of the job "+job.Name+", which would run in place of this turn")
	}
	return e, true, nil
}
