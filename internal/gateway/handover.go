package gateway

import (
	"errors"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/routing"
)

// handOverTargets returns the projects to which a message may be handed over:
// the other reachable ones, if nothing in the message chose this one.
func handOverTargets(rules *access.Rules, who access.Caller, p *config.Project, reason routing.Reason) (others []*config.Project) {
	first := rules.Agents[p.Agents[0]].Type
	if reason != routing.ByFollowUp && reason != routing.ByDefault || first == config.Command || first == config.Capture {
		return nil
	}
	for _, name := range who.Projects() {
		if name != p.Name {
			others = append(others, rules.Project(name))
		}
	}
	return others
}

// passOn ends a turn that handed its messages over, and queues them again.
func (x *exchange) passOn(result turn.Result) error {
	from, to := x.project, x.rules.Project(result.HandedTo)
	x.record.Status = store.TurnHandedOver
	lead := x.rules.Language.Say(sayHandedOver, from.Name, to.Name)
	if line := result.Receipt.Line(x.rules.Language); line != "" {
		lead += "\n" + from.Name + ": " + line
	}
	var ended int64
	err := x.Store.Write(func(tx *store.Tx) (err error) {
		if err := errors.Join(tx.EndTurn(x.record), tx.SetSession(x.session)); err != nil {
			return err
		}
		ended, err = x.requeue(tx, to, lead)
		return err
	})
	if err == nil {
		x.logTurn()
		x.endSession(ended)
		x.dispatch.Wake(place{x.who.Conversation, to.Name})
	}
	return err
}

func (x *exchange) requeue(tx *store.Tx, to *config.Project, lead string) (ended int64, err error) {
	c, now := x.who.Conversation, x.record.EndedAt
	session, ended, err := sessionFor(tx, c, to, func(s store.Session) bool { return idle(s.LastAt, now, x.rules.SessionIdle) })
	if err != nil {
		return 0, err
	}
	for _, m := range x.batch {
		m.State, m.Turn = store.Queued, 0
		m.Plan.Project, m.Plan.Session, m.Plan.Reason, m.Plan.Matched, m.Plan.Preface = to.Name, session, byHandOver, x.project.Name, lead
		if err := tx.SetMessage(m); err != nil {
			return 0, err
		}
	}
	course, err := tx.RouteState(c)
	if err != nil || course.LastProject != x.project.Name { // a later message has gone elsewhere
		return ended, err
	}
	course.LastProject = to.Name
	return ended, tx.SetRouteState(c, course)
}
