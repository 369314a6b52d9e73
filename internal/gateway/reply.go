package gateway

import (
	"context"
	"errors"
	"slices"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/turn"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
	"wegate/vaults"
)

// label marks an answer from outside the conversation's default project.
func (g *Gateway) label(who access.Caller, project string) string {
	if project == who.DefaultProject() {
		return ""
	}
	return "[" + project + "]\n\n"
}

// opening is what comes before the agent's own words.
func (x *exchange) opening() string {
	plan := x.last().Plan
	if plan.Preface == "" {
		return x.label(x.who, plan.Project)
	}
	return x.label(x.who, plan.Project) + plan.Preface + "\n\n"
}

// answer returns the agent's answer as the chat gets it.
func (x *exchange) answer(req turn.Request, result turn.Result) (text string, files []string) {
	text = result.Answer
	for _, name := range x.asked.files {
		if path, err := x.leavable(name); err == nil { // it may have been swapped since
			files = append(files, path)
		}
	}
	if !x.requestReply(x.last()) { // a program or a terminal gets it unchanged
		var pictures []string
		text, pictures = markdown.Readable(text, x.locate)
		for _, path := range pictures {
			if len(files) < maxFiles && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return x.opening() + agent.Paragraphs(text, x.remarks(result.Remarks(req), x.savedElsewhere(result))), files
}

// locate finds a picture that an answer embeds, if it may be sent.
func (x *exchange) locate(target string) (string, bool) {
	if path, err := x.leavable(target); err == nil {
		return path, true
	}
	found, ok := vaults.Open(x.project.Dir).Locate(target)
	if !ok {
		return "", false
	}
	path, err := x.leavable(found)
	return path, err == nil
}

// apology says why there is no answer. For a turn that the user stopped, whose
// /stop has been answered, it is empty unless there is more to tell.
func (x *exchange) apology(req turn.Request, result turn.Result, cause error) string {
	lang, text := x.rules.Language, ""
	switch {
	case errors.Is(cause, errGone):
		return lang.Say(sayProjectGone, x.record.Project)
	case errors.Is(cause, errInterrupted):
		text = lang.Say(sayInterrupted, i18n.Clip(x.record.Text, 40))
	case errors.Is(cause, errNothingCame):
	case errors.Is(cause, context.Canceled) && result.Receipt.Empty() && !x.requestReply(x.last()):
		return ""
	default:
		text = result.FailureText(req, cause)
	}
	return x.opening() + x.remarks(text)
}

// remarks joins lines with those about attachments that did not arrive.
func (x *exchange) remarks(lines ...string) string {
	for _, p := range x.problems {
		lines = append(lines, p.Say(x.rules.Language, x.rules.MaxAttachment))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// withReminder adds the reminder of an unpaid provider to a real reply to the
// owner, when one is due.
func (x *exchange) withReminder(post outbox.Post, ledger *billing.Ledger) []outbox.Post {
	if post.Failure != "" || !x.who.Owner {
		return []outbox.Post{post}
	}
	reminder := ledger.Remind(x.record.EndedAt, !x.who.Private)
	if reminder != "" && !x.rules.BillingNotice.PSOnly && !x.requestReply(x.last()) {
		return []outbox.Post{post, {To: post.To, Purpose: chat.Notice, Text: reminder}}
	}
	post.Text = agent.Paragraphs(post.Text, reminder)
	return []outbox.Post{post}
}
