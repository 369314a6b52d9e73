package dispatch

import (
	"fmt"

	"wegate/context/briefing"
	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/channel"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/tools"
)

// BaseRequest is the part of a request that depends only on who asks, and on
// the message's plan. It is the same for a turn, a dry run and a warm-up.
func BaseRequest(rules *access.Rules, caller access.Caller, p *config.Project, plan store.Plan) turn.Request {
	traits := channel.TraitsOf(caller.Conversation)
	overAPI := traits.Program && !traits.AlwaysOwner
	req := turn.Request{
		Config:         rules.Config,
		Project:        p,
		Agents:         p.Agents,
		RequireTools:   p.RequireTools,
		CheckFigures:   p.FigureCheck(overAPI),
		DraftsAreFinal: !traits.Messenger,
		Level:          caller.Level(p),
		Private:        caller.Private,
		Trusted:        caller.Owner,
		Attended:       isAttended(caller),
		Compact:        plan.Compact,
		Header: briefing.Header{
			Conversation: caller.Conversation.String(),
			Sender:       caller.Sender.String(),
			SenderName:   rules.Name(caller.Sender),
			Group:        caller.Conversation != caller.Sender,
			Guest:        !caller.Owner,
		},
		Tools: &tools.Turn{
			Config:          rules.Config,
			Project:         p,
			Conversation:    caller.Conversation,
			Private:         caller.Private,
			Guest:           !caller.Owner,
			Level:           caller.Level(p),
			Reachable:       caller.Projects(),
			HandOverTargets: handOverTargets(rules, caller, p, plan.Reason),
		},
	}
	if plan.Capture {
		req.Agents = []string{string(config.Capture)}
		req.RequireTools = config.RequireTools{}
		req.Clip = plan.Clip
	}
	return req
}

// request builds a turn's request.
func (d *Dispatcher) request(t *chatTurn, messages []agent.Message) (turn.Request, error) {
	plan := t.sources[len(t.sources)-1].Plan // a /retry of a /note is a /note
	plan.Reason = t.record.Reason
	req := BaseRequest(t.rules, t.caller, t.project, plan)
	req.Messages = messages
	req.PriorAttempt = t.prior
	req.Prepared = t.record.Prepared
	req.Session = turnSession(d.opts.Store, t.session)
	if t.last().Plan.Capture { // the session's agents may be at work meanwhile
		req.Session = turn.Session{Key: req.Session.Key + captureSuffix}
	}
	req.Tools.Reminders = d.opts.Reminders
	req.Header.SentAt = messages[0].SentAt
	t.addToHeader(&req.Header)
	d.attend(t, &req)
	if err := t.noteOpenPlan(d.opts.Store, &req); err != nil {
		return req, err
	}
	err := ApplyChoice(d.opts.Store, t.caller.Conversation, plan, &req)
	return req, err
}

// addToHeader adds what the agent should know of the messages besides their words.
func (t *chatTurn) addToHeader(h *briefing.Header) {
	h.Attachments = t.record.Files
	h.Voice = t.transcribed
	for _, m := range t.sources {
		h.Voice = h.Voice || m.Voice
		h.Quote = agent.Paragraphs(h.Quote, m.Plan.Quoted)
		if m.Quote != nil && m.Plan.Quoted == "" {
			h.Notes = append(h.Notes, "The message quotes an earlier one, whose text is not available.")
		}
		if m.Unreadable {
			h.Notes = append(h.Notes, "The message also held something that could not be read, such as a sticker.")
		}
	}
	if len(t.problems) > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("%d of the attachments did not arrive. The user is told so.", len(t.problems)))
	}
	if t.record.Text == "" {
		h.Notes = append(h.Notes, "The user sent this without any words.")
	}
}
