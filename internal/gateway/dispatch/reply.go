package dispatch

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/turn/scheduler"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
)

// Label returns the line that marks an answer from outside the conversation's
// default project, or "".
func Label(caller access.Caller, project string) string {
	if project == caller.DefaultProject() {
		return ""
	}
	return "[" + project + "]\n\n"
}

// opening is what comes before the agent's own words.
func (t *chatTurn) opening() string {
	plan := t.last().Plan
	if plan.Preface == "" {
		return Label(t.caller, plan.Project)
	}
	return Label(t.caller, plan.Project) + plan.Preface + "\n\n"
}

// answer returns the agent's answer as the chat gets it, with one more remark.
func (t *chatTurn) answer(remark string) (text string, files []string) {
	text = t.result.Answer
	files = t.request.Tools.FilesToSend()
	if !t.requestReply { // a program or a terminal gets it unchanged
		var media, pictures []string
		text, media = t.cutMedia(t.result.Abridged())
		text, pictures = markdown.Readable(text, t.request.Tools.LocatePicture)
		for _, path := range append(media, pictures...) {
			if len(files) < tools.MaxFiles && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return t.opening() + agent.Paragraphs(strings.Join(t.result.CheckWarnings, "\n"), text, t.remarks(t.result.Remarks(t.request), remark)), files
}

var sayMediaNotSent = i18n.Phrase{
	ZH: "⚠️ 没有发送 %s：它不在项目文件夹里，或者不允许发送。",
	EN: "⚠️ %s was not sent: it is not in the project's folder, or may not be sent.",
}

// cutMedia returns the files that an answer's MEDIA: lines name. In the text, one that
// send_file would refuse is replaced by a remark.
func (t *chatTurn) cutMedia(answer string) (text string, files []string) {
	text, names := markdown.CutMedia(answer)
	for _, name := range names {
		path, err := t.request.Tools.SendableMedia(name)
		if err != nil {
			text = agent.Paragraphs(text, t.rules.Language.Say(sayMediaNotSent, filepath.Base(name)))
			continue
		}
		files = append(files, path)
	}
	return text, files
}

// failureText says why there is no answer. For a turn that the user stopped,
// whose /stop has been answered, it is empty unless there is more to tell.
func (t *chatTurn) failureText(cause error) string {
	lang := t.rules.Language
	switch {
	case errors.Is(cause, errProjectGone):
		return lang.Say(SayProjectGone, t.record.Project)
	case errors.Is(cause, scheduler.ErrInterrupted):
		return t.opening() + t.remarks(lang.Say(sayInterrupted, i18n.Clip(t.record.Text, 40)))
	case errors.Is(cause, errNothingCame):
		return t.opening() + t.remarks()
	case errors.Is(cause, context.Canceled) && t.result.Receipt.Empty() && !t.requestReply:
		return ""
	}
	return t.opening() + t.remarks(t.result.FailureText(t.request, cause))
}

// remarks joins lines with those about attachments that did not arrive.
func (t *chatTurn) remarks(lines ...string) string {
	lines = append(lines, t.warnings...)
	for _, p := range t.problems {
		say := p.SayToGuest
		if t.caller.Owner {
			say = p.Say
		}
		lines = append(lines, say(t.rules.Language, t.rules.MaxAttachment))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
