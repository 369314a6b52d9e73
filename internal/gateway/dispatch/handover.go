package dispatch

import (
	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

// Reasons for a route that no rule of the routing table chose.
const (
	ByRetry    routing.Reason = "retry"
	ByMove     routing.Reason = "move"
	ByHandOver routing.Reason = "hand-over"
	ByRepeat   routing.Reason = "repeat" // an empty message repeats the last question
)

// handOverTargets returns the projects to which a message may be handed over:
// the other reachable ones, if nothing in the message chose this one.
func handOverTargets(rules *access.Rules, caller access.Caller, p *config.Project, reason routing.Reason) []*config.Project {
	chosen := reason != routing.ByFollowUp && reason != routing.ByDefault
	first := rules.Agents[p.Agents[0]].Type
	if chosen || first == config.Command || first == config.Capture {
		return nil
	}
	var others []*config.Project
	for _, name := range caller.Projects() {
		if name != p.Name {
			others = append(others, rules.Project(name))
		}
	}
	return others
}

// handOver ends a turn that handed its messages over, and queues them again.
func (d *Dispatcher) handOver(t *chatTurn) error {
	to := t.rules.Project(t.result.HandedTo)
	isOver := func(s store.Session) bool { return IsIdle(t.rules.Config, s.LastAt, t.record.EndedAt) }
	var session OpenedSession
	err := d.opts.Store.Write(func(tx *store.Tx) (err error) {
		if err := t.save(tx); err != nil {
			return err
		}
		session, err = OpenSession(tx, t.caller.Conversation, to, isOver)
		if err != nil {
			return err
		}
		return t.requeue(tx, to, session.ID)
	})
	if err != nil {
		return err
	}
	d.EndSession(session.Replaced)
	d.Wake(t.caller.Conversation, store.Plan{Project: to.Name})
	return nil
}

// requeue queues the turn's messages in another project, which follow-ups then go to.
func (t *chatTurn) requeue(tx *store.Tx, to *config.Project, session int64) error {
	from := t.project.Name
	preface := t.rules.Language.Say(sayHandedOver, from, to.Name)
	if line := t.result.Receipt.Line(t.rules.Language); line != "" {
		preface += "\n" + from + ": " + line
	}
	for _, m := range t.batch {
		m.State = store.Queued
		m.Turn = 0
		m.Plan.Project = to.Name
		m.Plan.Session = session
		m.Plan.Reason = ByHandOver
		m.Plan.Matched = from
		m.Plan.Preface = preface
		if err := tx.SetMessage(m); err != nil {
			return err
		}
	}
	state, err := tx.RouteState(t.caller.Conversation)
	if err != nil || state.LastProject != from { // a later message has gone elsewhere
		return err
	}
	state.LastProject = to.Name
	return tx.SetRouteState(t.caller.Conversation, state)
}
