package store

import (
	"slices"
	"time"

	"wegate/internal/chat"
)

// RunView is a run as it is shown. Status says whether it ran, and Delivery
// whether anyone was told. Its JSON is what `wegate jobs show` prints.
type RunView struct {
	Run
	// Delivery is the state of its least delivered notice; empty if it has none.
	Delivery SendState `json:"delivery,omitempty"`
	// AskerName is what the sender who set it off is called, if that is known.
	AskerName string   `json:"asker_name,omitempty"`
	Notices   []Notice `json:"notices"`
	// Steps has the checkpoints. Only ViewWholeRun fills it in.
	Steps []Checkpoint `json:"steps,omitempty"`
}

// Named returns the view with the name that nameOf gives.
func (v RunView) Named(nameOf func(chat.Conversation) string) RunView {
	if asker := v.Trigger.Asker; asker != nil {
		v.AskerName = nameOf(asker.Sender)
	}
	return v
}

// ViewRun adds a run's notices, and puts its times in a zone.
func (q *queries) ViewRun(r Run, zone *time.Location) (RunView, error) {
	r.Trigger.At, r.StartedAt, r.EndedAt = r.Trigger.At.In(zone), r.StartedAt.In(zone), r.EndedAt.In(zone)
	r.NotBefore = r.NotBefore.In(zone)
	r.RetryAt = r.RetryAt.In(zone)
	if r.Status == RunRunning && r.StartedAt.Before(q.cutOff) {
		r.Status = RunCutOff
	}
	v := RunView{Run: r, Notices: []Notice{}}
	notices, err := q.Notices(r.ID)
	worse := []SendState{Throttled, Accepted, Withdrawn, Unconfirmed, Failed, Waiting}
	for _, n := range notices {
		n.Fallback, n.Text, n.Rank = "", "", Unranked
		v.Notices = append(v.Notices, n)
		if slices.Index(worse, n.State) > slices.Index(worse, v.Delivery) {
			v.Delivery = n.State
		}
	}
	return v, err
}

// ViewWholeRun is ViewRun with the checkpoints, for the run with this id.
func (q *queries) ViewWholeRun(id int64, zone *time.Location) (RunView, error) {
	r, err := q.Run(id)
	if err != nil {
		return RunView{}, err
	}
	v, err := q.ViewRun(r, zone)
	if err != nil {
		return v, err
	}
	v.Steps, err = q.Checkpoints(id)
	for i := range v.Steps {
		c := &v.Steps[i]
		c.StartedAt, c.EndedAt = c.StartedAt.In(zone), c.EndedAt.In(zone)
		c.Tools = callsIn(c.Tools, zone)
		if v.Status == RunCutOff && c.Verdict == StepRunning {
			c.Verdict = StepCutOff
		}
		if c.Verdict != StepRunning {
			c.Tools = EndCalls(c.Tools)
		}
	}
	return v, err
}
