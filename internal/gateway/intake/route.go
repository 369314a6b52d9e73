package intake

import (
	"cmp"
	"errors"
	"strings"

	"wegate/internal/config"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/routing"
)

// repeatableTurns is how far back an empty message looks for a question to repeat.
const repeatableTurns = 20

// routeDecision is where a message goes, and what that was worked out from.
type routeDecision struct {
	routing.Route
	state store.RouteState
	quote quoted
}

// route routes some words as if they were the message's. If state is nil, the
// conversation's own counts.
func (d decider) route(m *incoming, text string, state *store.RouteState) (routeDecision, error) {
	stored, err := d.store.RouteState(m.Conversation)
	if err != nil {
		return routeDecision{}, err
	}
	r := routeDecision{state: *cmp.Or(state, &stored), quote: d.quotes.find(m.Message)}
	message := routing.Message{Text: text, SentAt: m.SentAt, QuotedProject: r.quote.project, Model: m.Model}
	r.Route, _ = m.caller.Route(message, r.state.At(m.SentAt)) // with no project for a stranger
	return r, nil
}

// plan works out a turn's project and words. The plan is empty if the message
// gives an agent nothing to work on.
func (d decider) plan(m *incoming, t *commands.Turn) (r routeDecision, plan store.Plan, empty bool, err error) {
	plan = t.Plan
	if plan.Project != "" { // the command has chosen
		r.state, err = d.store.RouteState(m.Conversation)
		r.Route = routing.Route{Project: plan.Project, Reason: plan.Reason}
		return r, plan, false, err
	}
	r, err = d.route(m, t.Text, t.RouteState)
	if err != nil {
		return r, plan, false, err
	}
	if r.Reason == routing.ByFollowUp {
		afresh, _ := m.caller.Route(routing.Message{Text: t.Text, SentAt: m.SentAt}, routing.State{})
		mayBeClip := m.Card != nil || m.isClippedOn(r.Route)
		if plan.Capture || mayBeClip && m.isClippedOn(afresh) { // what is kept is seldom about the last topic
			r.Route = afresh
		}
	}
	if !plan.Capture && m.isClippedOn(r.Route) {
		plan.Capture = true
		plan.Clip = true
	}
	plan.Words = r.Text
	if plan.Capture && strings.TrimSpace(r.Text) == "" && m.caller.Private && r.quote.withFiles == 0 {
		plan.Words = r.quote.text // a bare /note keeps the words that it quotes
	}
	plan.Quoted = r.quote.text
	plan.QuotedWithFiles = r.quote.withFiles
	empty = strings.TrimSpace(plan.Words) == "" && !m.HasMedia() && len(m.media) == 0 && plan.Quoted == ""
	if empty && !plan.Capture {
		if err := d.substitute(m, &r, &plan); err != nil {
			return r, plan, false, err
		}
		empty = plan.Substituted == ""
	}
	plan.Project = r.Project
	plan.Reason = r.Reason
	plan.Matched = r.Matched
	if plan.Clip || m.Card != nil {
		return r, plan, empty, nil // a link is no caption
	}
	plan.TakesFilesOf, err = d.mediaToTakeAlong(m, r)
	if plan.Capture && len(plan.TakesFilesOf) > 0 {
		empty = false // a bare /note keeps the photo before it
	}
	return r, plan, empty, err
}

// substitute looks for words to put in place of an empty message: the project's
// empty_message, or else the last question.
func (d decider) substitute(m *incoming, r *routeDecision, plan *store.Plan) error {
	if words := m.rules.Project(r.Project).EmptyMessage; words != "" {
		plan.Words = words
		plan.Substituted = store.EmptyMessage
		return nil
	}
	if r.Reason == routing.ByTag {
		return nil
	}
	turns, err := d.store.Turns(store.TurnFilter{Conversation: m.Conversation, Limit: repeatableTurns, SkipCalls: true})
	for _, t := range turns {
		project, reachable := m.caller.FindProject(t.Project)
		isQuestion := t.Text != "" && t.Agent != string(config.Capture)
		if !isQuestion || !reachable || !commands.MayRepeat(m.rules, m.caller, t.Sender) {
			continue
		}
		if project != r.Project && r.Reason != routing.ByModel && r.Reason != routing.ByPin {
			r.Route = routing.Route{Project: project, Reason: dispatch.ByRepeat}
		}
		plan.Words = t.Text
		plan.Substituted = store.LastQuestion
		return nil
	}
	return err
}

// mediaToTakeAlong returns the sender's media that ran without a caption a
// moment ago, to which these words are a late caption.
func (d decider) mediaToTakeAlong(m *incoming, r routeDecision) ([]int64, error) {
	hasOwnMedia := len(m.media) > 0 || m.HasMedia() && !m.Voice
	isFollowUp := m.SentAt.Sub(r.state.At(m.SentAt).LastAt) <= m.rules.FollowUp
	if m.IsWordless() || hasOwnMedia || !isFollowUp {
		return nil, nil
	}
	var rows []int64
	for _, row := range r.state.UncaptionedMedia {
		earlier, err := d.store.Message(row)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		// Media that have words already go only with a caption that came in time.
		isSettled := earlier.Plan.FollowsWords && m.SentAt.Sub(earlier.SentAt) > m.rules.WeChat.CaptionWait
		if earlier.Sender == m.Sender && !isSettled {
			rows = append(rows, row)
		}
	}
	return rows, nil
}
