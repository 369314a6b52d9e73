package turn

import (
	"context"
	"errors"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/turn/check"
	"wegate/internal/util/i18n"
	"wegate/internal/util/sandbox"
)

// maxListed is how many tool calls a remark names.
const maxListed = 5

// Remarks returns what the user should know about how an answer came about:
// who stood in, what was refused, what really changed.
func (r Result) Remarks(req Request) string {
	lang := req.Config.Language
	var lines []string
	add := func(when bool, p i18n.Phrase, args ...any) {
		if when {
			lines = append(lines, lang.Say(p, args...))
		}
	}
	switch {
	case r.Unanswered != nil:
		add(r.Unanswered.Plan, sayPlanUnanswered)
		add(!r.Unanswered.Plan, sayQuestionUnanswered)
	case r.Abridged() != "":
	case req.Compact:
		add(true, sayCompacted)
	case r.Command != "":
		add(true, sayCommandDone, r.Command)
	default:
		add(true, sayNoText)
	}
	add(r.Truncated, sayTruncated)
	add(r.PromptCutTo > 0, sayPromptCut, r.PromptCutTo)
	add(r.PromptCutTo > 0 && !req.Header.Guest, sayRaiseContext, r.Agent)
	add(r.Forked, sayForked, r.Agent)
	add(r.PicturesRefused && !req.Header.Guest, sayPicturesRefused, r.Agent)
	add(r.PicturesRefused && req.Header.Guest, sayPicturesUnseen)
	add(r.LeftPictureBehind, sayLeftPictureBehind)
	add(r.SessionLost, saySessionLost, r.Agent)
	add(len(r.Withheld) > 0, sayWithheld, strings.Join(r.Withheld, ", "), r.Agent)
	if len(r.Failures) > 0 {
		lead := leading(r.Failures)
		captured := req.Config.Agents[r.Agent].Type == config.Capture
		add(captured, sayKeptByCapture, r.cause(req, lead))
		add(!captured && len(r.Withheld) == 0, sayFallback, r.Agent)
		if !captured && req.Private && !lead.Known { // once, and not to guests or groups
			lines = append(lines, r.cause(req, lead))
		}
	}
	add(r.ToolsError != nil && req.Private, sayNoToolsBecause, r.ToolsError)
	add(r.ToolsError != nil && !req.Private, sayNoTools)
	saved := !r.Receipt.Empty() || len(req.Attached) > 0 // where the settings say
	add(saved && len(r.BrokenSettings) > 0 && !req.Header.Guest, sayBrokenSettings, strings.Join(r.BrokenSettings, ", "))
	for _, p := range r.Prepared {
		if p.Remark != "" {
			lines = append(lines, p.Remark)
		}
	}
	for _, remark := range r.CheckRemarks {
		lines = append(lines, remark.Text)
	}
	return strings.Join(append(lines, r.effects(req)...), "\n")
}

// FailureText says plainly why Run returned err, and what the turn did all the same.
func (r Result) FailureText(req Request, err error) string {
	lang := req.Config.Language
	var lines []string
	lead, failed := errors.AsType[Failure](err)
	refusal, refused := errors.AsType[*check.Refusal](err)
	fault, absent := FolderFault(err)
	switch {
	case req.Header.Guest && (absent || errors.Is(err, ErrNoFolder) || errors.Is(err, sandbox.ErrUnavailable)):
		lines = append(lines, lang.Say(failure.Unavailable))
	case absent:
		lines = append(lines, lang.Say(fault, req.Project.Name, req.Project.Dir), lang.Say(sayThenRetry))
	case errors.Is(err, ErrNoFolder):
		lines = append(lines, lang.Say(sayNoFolder, req.Project.Name, req.Project.Dir))
	case errors.Is(err, sandbox.ErrUnavailable):
		lines = append(lines, lang.Say(sayNoSandbox, req.Project.Name, err))
	case refused:
		lines = append(lines, refusal.Text)
	case errors.Is(err, context.Canceled):
		lines = append(lines, lang.Say(sayStopped))
	case failed && req.Compact && failure.ClassOf(err) == failure.Other:
		lines = append(lines, lang.Say(sayNotCompacted, lead.Agent))
	case failed:
		lines = append(lines, r.cause(req, lead))
		for _, f := range r.Failures {
			if line := r.cause(req, f); f.Agent != lead.Agent && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	default:
		lines = append(lines, r.cause(req, Failure{Agent: r.Agent, Err: err}))
	}
	acted := slices.DeleteFunc(slices.Clone(r.Calls), func(c agent.ToolCall) bool { return !c.MayHaveActed() })
	if failed && len(acted) > 0 {
		lines = append(lines, lang.Say(sayAlreadyRan, list(acted)))
	}
	return strings.Join(append(lines, r.effects(req)...), "\n")
}

func (Result) cause(req Request, f Failure) string {
	if f.Agent == "" {
		f.Agent = req.Agents[0]
	}
	if req.Header.Guest {
		return failure.ExplainToGuest(req.Config.Language, f.Agent, f.Err, req.Config.Location)
	}
	return failure.Explain(req.Config.Language, f.Agent, f.Err, req.Config.Location)
}

// effects returns the lines on refusals and on the receipt.
func (r Result) effects(req Request) (lines []string) {
	lang := req.Config.Language
	var barred, unanswered, denied []agent.ToolCall
	for _, refusal := range r.Refusals {
		switch {
		case refusal.Blocked != nil && req.Private:
			lines = append(lines, refusal.Blocked.Advice(req.Project, list([]agent.ToolCall{refusal.Call})).In(lang))
		case refusal.Blocked != nil:
			lines = append(lines, lang.Say(sayBlocked, list([]agent.ToolCall{refusal.Call})))
		case !refusal.Asked:
			barred = append(barred, refusal.Call)
		case refusal.Silent:
			unanswered = append(unanswered, refusal.Call)
		default:
			denied = append(denied, refusal.Call)
		}
	}
	if len(barred) > 0 {
		lines = append(lines, lang.Say(sayBarred, req.Level, list(barred)))
	}
	if len(unanswered) > 0 {
		lines = append(lines, lang.Say(sayUnanswered, list(unanswered)))
	}
	if len(denied) > 0 {
		lines = append(lines, lang.Say(sayDenied, list(denied)))
	}
	if line := r.Receipt.Line(lang); line != "" {
		lines = append(lines, line)
	}
	return lines
}

func list(calls []agent.ToolCall) string {
	var names []string
	for _, c := range calls {
		name := strings.Join(strings.Fields(i18n.Clip(c.String(), 80)), " ")
		name = "`" + strings.ReplaceAll(name, "`", "'") + "`"
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], "…")
	}
	return strings.Join(names, ", ")
}
