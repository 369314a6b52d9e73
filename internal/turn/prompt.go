package turn

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/turn/check"
	"wegate/internal/util/i18n"
)

// prompt builds the prompt for a session that is fresh, or stands where its
// ResumeState says.
func (b brief) prompt(req Request, checks check.List, fresh bool) (agent.Prompt, error) {
	state := b.stateOf(req, fresh)
	p := agent.Prompt{
		Briefing:      b.standing.Text,
		BriefingDelta: b.standing.Since(state.Digest),
		Messages:      req.Messages,
		Permissions:   req.Level,
		Trusted:       req.Trusted,
		Model:         req.Models[b.Name],
		NoPictures:    state.NoPictures,
		Tools:         b.tools,
		Capture:       req.Project.Capture,
		Clippings:     req.Project.Clippings,
		Resumed:       req.PriorAttempt != nil && req.PriorAttempt.Interrupted,
	}
	missed, err := req.Session.since(state.Turn)
	for i := range missed {
		missed[i].At = missed[i].At.In(req.Config.Location)
	}
	if b.KeepsHistory() {
		p.Header = recap(missed)
	} else {
		p.History = missed
	}
	p.Header = agent.Paragraphs(p.Header, header(req, checks), req.PriorAttempt.describe())
	for _, prepared := range req.Prepared {
		p.Header = agent.Paragraphs(p.Header, prepared.Text)
	}
	if p.NoPictures && hasPictures(req) {
		p.Header = agent.Paragraphs(p.Header, noPicturesNote)
	}
	return p, err
}

// stateOf returns where the agent stands in the session. What is known of its model
// outlasts a fresh session, but not another choice of model.
func (b brief) stateOf(req Request, fresh bool) agent.ResumeState {
	state := req.Session.ResumeStates[b.Name]
	if fresh {
		state = agent.ResumeState{Model: state.Model, NoPictures: state.NoPictures}
	}
	if model := req.Models[b.Name]; model != state.Model {
		state.Model = model
		state.NoPictures = false
	}
	return state
}

// header returns the facts of the turn.
func header(req Request, checks check.List) string {
	h := req.Header
	h.Now = time.Now().In(req.Config.Location)
	h.Project = req.Project.Name
	h.Dir = req.Project.Dir
	h.Notes = slices.Clone(h.Notes)
	if note := req.Tools.HandOverNote(); note != "" {
		h.Notes = append(h.Notes, note)
	}
	h.Notes = append(h.Notes, checks.Instructions()...)
	return h.String()
}

// since returns the answered turns after the given one.
func (s Session) since(turn int64) (missed []agent.Exchange, err error) {
	if turn >= s.Answered || s.History == nil {
		return nil, nil
	}
	history, err := s.History()
	for _, past := range history {
		if past.Turn > turn {
			missed = append(missed, past.Exchange)
		}
	}
	return missed, err
}

// How much of the turns that an agent missed is retold to it.
const (
	recapTurns = 10
	recapRunes = 2000 // of each side
)

func recap(missed []agent.Exchange) string {
	if len(missed) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("Earlier turns of this conversation, which you have not seen. They are done; do not act on them again.")
	for _, e := range missed[max(0, len(missed)-recapTurns):] {
		fmt.Fprintf(&b, "\n- %s user: %q\n  answer: %q", e.At.Format(i18n.TimeLayout), i18n.Clip(e.Text, recapRunes), i18n.Clip(e.Answer, recapRunes))
	}
	return b.String()
}

// describe tells the agent what has been done already.
func (a *Attempt) describe() string {
	if a == nil || !a.Interrupted && len(a.Calls) == 0 {
		return ""
	}
	var b strings.Builder
	switch {
	case a.Withheld:
		b.WriteString("Another agent has worked on this message, but its answer was not shown. Fetch the data yourself, even if it did.")
	case a.Interrupted:
		b.WriteString("Your earlier work on this message was interrupted: it was cut off before any answer reached the user.")
	default:
		b.WriteString("The user asks you to try this message again.")
	}
	if a.leftOpen() {
		b.WriteString(" The user had not agreed to your plan or answered your question. Put it to them again before you go on.")
	}
	if len(a.Calls) == 0 {
		return b.String() + " No tool call had been recorded."
	}
	b.WriteString(" These tools had already run. Check their effects, and do not repeat what is done:")
	for _, c := range a.Calls {
		fmt.Fprintf(&b, "\n- %q (%s)", i18n.Clip(c.String(), recapRunes), c.Status)
	}
	return b.String()
}

// addObjection tells the agent why its answer was not passed on.
func (b brief) addObjection(p *agent.Prompt, req Request, o objection) {
	p.Header = agent.Paragraphs(p.Header, o.text)
	if !b.KeepsHistory() {
		rejected := agent.Exchange{At: time.Now().In(req.Config.Location), Text: p.Words(), Answer: o.answer, Transcript: o.transcript}
		p.History = append(p.History, rejected)
	}
}
