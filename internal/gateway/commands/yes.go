package commands

import (
	"cmp"
	"slices"
	"strings"

	"wegate/internal/gateway/approval"
	"wegate/internal/util/i18n"
)

var yes = command{
	name: "yes", alias: "同意", audience: owner, takes: words, joined: []string{"同意"}, run: runYes,
	help:    i18n.Phrase{ZH: "允许智能体的请求；/同意 全部 则这一轮都允许", EN: "allows the agent's request, or with all the rest of its turn"},
	example: i18n.Phrase{ZH: "/同意 全部", EN: "/yes all"},
}

var no = command{
	name: "no", alias: "拒绝", audience: owner, takes: words,
	run: func(r *Request) (Outcome, error) {
		return r.answerRequest(r.args, approval.Reply{Verdict: approval.No, Words: "No."})
	},
	help: i18n.Phrase{ZH: "拒绝智能体的请求", EN: "refuses it"},
}

var (
	sayWhichRequest = i18n.Phrase{ZH: "有好几个请求在等你，请带上编号：%s", EN: "Several requests are waiting. Add the number of one: %s"}
	sayNoRequest    = i18n.Phrase{ZH: "没有这个待确认的请求，可能已经超时了。", EN: "No such request is waiting. Its time may have run out."}
	sayStillOpen    = i18n.Phrase{
		ZH: "「%s」不是待确认请求的编号，请求还在等你。请只发 /同意 或 /拒绝，别的话另发一条。",
		EN: "No such request as \"%s\" is waiting, and the one above is still open. Send /yes or /no alone, and other words in another message.",
	}
	sayExpired = i18n.Phrase{
		ZH: "刚才那个请求已经超时，按拒绝处理了，没有执行。还想让它做的话，再跟它说一次，或者发 /retry。",
		EN: "That request has expired, so it was refused and did not run. If you still want it, tell the agent again, or send /retry.",
	}
	sayAllowed = i18n.Phrase{ZH: "已允许。", EN: "Allowed."}
	sayDenied  = i18n.Phrase{ZH: "已拒绝。", EN: "Refused."}
)

func runYes(r *Request) (Outcome, error) {
	verdict := approval.Read(r.args)
	if strings.EqualFold(r.args, "all") || r.args == "全部" {
		verdict = approval.YesToAll
	}
	if verdict.Agrees() {
		return r.answerRequest("", approval.Reply{Verdict: verdict, Words: "Yes."})
	}
	return r.answerRequest(r.args, approval.Reply{Verdict: approval.Yes, Words: "Yes."})
}

// answerRequest gives the reply to the request with the ticket, or to the only one.
// A yes to all goes to the oldest, whose turn then needs no other.
func (r *Request) answerRequest(ticket string, answer approval.Reply) (Outcome, error) {
	approvals, c := r.Services.Approvals, r.Caller.Conversation
	if ticket == "" {
		var tickets []string
		for _, request := range approvals.Pending(r.Message.Message) {
			tickets = append(tickets, request.Ticket)
		}
		if len(tickets) > 1 && answer.Verdict != approval.YesToAll {
			return reply(r.say(sayWhichRequest, strings.Join(tickets, ", ")))
		}
		ticket = cmp.Or(tickets...)
	}
	if !slices.ContainsFunc(approvals.Open(c), func(open approval.Request) bool { return open.Ticket == ticket }) {
		return r.noSuchRequest(ticket), nil
	}
	outcome := Outcome{Then: func() error {
		approvals.Answer(c, ticket, answer)
		return nil
	}}
	switch {
	case !r.RequestReply: // the turn's answer follows, and sends are scarce
	case answer.Verdict.Agrees():
		outcome.Reply = r.say(sayAllowed)
	default:
		outcome.Reply = r.say(sayDenied)
	}
	return outcome, nil
}

func (r *Request) noSuchRequest(ticket string) Outcome {
	const longest = 30
	approvals, c := r.Services.Approvals, r.Caller.Conversation
	if len(approvals.Pending(r.Message.Message)) > 0 {
		return Outcome{Reply: r.say(sayStillOpen, i18n.Clip(ticket, longest))}
	}
	if !approvals.JustExpired(c) {
		return Outcome{Reply: r.say(sayNoRequest)}
	}
	return Outcome{Reply: r.say(sayExpired), Then: func() error {
		approvals.ForgetExpired(c) // another yes is for the agent
		return nil
	}}
}
