package commands

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wegate/internal/gateway/approval"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// Words that wegate answers by itself while a turn runs, if they are the whole message.
var (
	stopWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[先快]?(?:暂停|停止|停一?下来?|停|(?:别|不要|不用)做了|stop)[吧啊]?[\s\pP]*)+$`)
	})
	progressWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:做|进行)?到哪(?:儿|里|一?步)?[了啦]|还?在[吗么嘛]|进[度展](?:如何|怎么样了?)?|[做弄]?好了[吗么没]有?|还没好[吗么]|怎么样[了啦]|还要多久)[呢啊呀]?$|` +
			`^(?:(?:any )?progress|still there|are you (?:still )?there|done yet)$`)
	})
)

// ParsePlain returns the command that words without a slash stand for, given what is
// going on: a turn that runs, a list that was just shown, or a request that waits.
func ParsePlain(r *Request) (Call, bool) {
	m := r.Message
	if m.IsWordless() || m.HasMedia() && !m.Voice || strings.HasPrefix(m.Text, "/") {
		return Call{}, false
	}
	bare := strings.ToLower(strings.TrimFunc(m.Text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }))
	switch {
	case stopWords().MatchString(bare) && len(r.inProgress()) > 0:
		return Call{command: stop}, true
	case progressWords().MatchString(bare) && len(r.inProgress()) > 0:
		return Call{command: progress}, true
	case !r.Caller.Owner:
		return Call{}, false
	}
	pending := r.Services.Approvals.Pending(m.Message)
	if call, ok := r.pickFromMenu(pending); ok {
		return call, true
	}
	return r.plainReply(pending)
}

// plainReply takes any words for the answer to a plan or question, and a plain yes
// or no for the answer to a request for approval.
func (r *Request) plainReply(pending []approval.Request) (Call, bool) {
	answer := approval.Reply{Verdict: approval.Read(r.Message.Text), Words: r.Message.Text}
	var ticket string
	switch question := slices.IndexFunc(pending, func(p approval.Request) bool { return p.Question != nil }); {
	case len(pending) == 0:
		if !answer.Verdict.Agrees() || !r.Services.Approvals.JustExpired(r.Caller.Conversation) {
			return Call{}, false
		}
	case answer.Verdict != approval.Unclear:
	case question < 0 || r.isTaggedForOther(pending[question].Project):
		return Call{}, false
	default:
		ticket = pending[question].Ticket
	}
	plain := yes
	if !answer.Verdict.Agrees() {
		plain = no
	}
	plain.run = func(r *Request) (Outcome, error) { return r.answerRequest(ticket, answer) }
	return Call{command: plain}, true
}

// isTaggedForOther reports whether the message's #tag names another project than this.
func (r *Request) isTaggedForOther(project string) bool {
	route, err := r.Route(r.Message.Text)
	return err == nil && route.Reason == routing.ByTag && route.Project != project
}

var (
	sayRequestOpen = i18n.Phrase{
		ZH: "⏳ 上面的请求还在等你：允许请回复「好」，拒绝请回复「不要」。刚才这条消息会交给智能体。",
		EN: "⏳ The request above is still open: reply y to allow it, or n to refuse. This message goes to the agent.",
	}
	sayQuestionOpen = i18n.Phrase{
		ZH: "⏳ 智能体还在等你用文字回答上面那条。刚才这条消息会在之后交给它。",
		EN: "⏳ The agent still waits for your answer, in words, to the above. It gets this message afterwards.",
	}
)

// Reminder returns what to tell the owner whose message is for the agent, while that
// waits for their answer. Otherwise it returns "".
func Reminder(r *Request) string {
	if !r.Caller.Owner || r.RequestReply {
		return ""
	}
	for _, request := range r.Services.Approvals.Pending(r.Message.Message) {
		switch {
		case r.isTaggedForOther(request.Project):
		case request.Question != nil:
			return r.say(sayQuestionOpen)
		default:
			return r.say(sayRequestOpen)
		}
	}
	return ""
}

// progress is not in the table: it is what a bare 到哪了 stands for.
var progress = command{name: "progress", audience: everyone, run: func(r *Request) (Outcome, error) {
	var lines []string
	for _, messages := range r.inProgress() {
		lines = append(lines, r.Services.Dispatcher.Progress(messages[0].Row))
	}
	if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
		return reply(text)
	}
	return reply(r.say(sayNothingRuns))
}}
