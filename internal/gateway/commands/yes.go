package commands

import (
	"strings"

	"wegate/internal/util/i18n"
)

var yes = command{
	name: "yes", alias: "同意", audience: owner, takes: words,
	run:  func(r *Request) (Outcome, error) { return answerRequest(r, true) },
	help: i18n.Phrase{ZH: "允许智能体的请求", EN: "allows the agent's request"},
}

var no = command{
	name: "no", alias: "拒绝", audience: owner, takes: words,
	run:  func(r *Request) (Outcome, error) { return answerRequest(r, false) },
	help: i18n.Phrase{ZH: "拒绝智能体的请求", EN: "refuses it"},
}

var (
	sayWhichRequest = i18n.Phrase{ZH: "有好几个请求在等你，请带上编号：%s", EN: "Several requests are waiting. Add the number of one: %s"}
	sayNoRequest    = i18n.Phrase{ZH: "没有这个待确认的请求，可能已经超时了。", EN: "No such request is waiting. Its time may have run out."}
	sayAllowed      = i18n.Phrase{ZH: "已允许。", EN: "Allowed."}
	sayDenied       = i18n.Phrase{ZH: "已拒绝。", EN: "Refused."}
)

// answerRequest gives the verdict on the approval with the ticket, or on the only one.
func answerRequest(r *Request, allow bool) (Outcome, error) {
	approvals := r.Services.Approvals
	ticket := r.args
	if ticket == "" {
		pending := approvals.Pending(r.Message.Message)
		if len(pending) > 1 {
			return reply(r.say(sayWhichRequest, strings.Join(pending, ", ")))
		}
		if len(pending) == 1 {
			ticket = pending[0]
		}
	}
	if !approvals.IsOpen(r.Caller.Conversation, ticket) {
		return reply(r.say(sayNoRequest))
	}
	outcome := Outcome{Then: func() error {
		approvals.Answer(r.Caller.Conversation, ticket, allow)
		return nil
	}}
	switch {
	case !r.RequestReply: // the turn's answer follows, and sends are scarce
	case allow:
		outcome.Reply = r.say(sayAllowed)
	default:
		outcome.Reply = r.say(sayDenied)
	}
	return outcome, nil
}
