package console

import (
	"time"

	"wegate/internal/daemon"
	"wegate/internal/jobs"
	"wegate/internal/store"
)

// standInSpan is how far back the overview looks for turns that a fallback answered.
const standInSpan = 24 * time.Hour

// attention is what the owner should act on, besides what status lists.
type attention struct {
	Waiting  []store.TurnView // for the owner
	CutOff   []store.TurnView
	Runs     []store.RunView // that were cut off, or are their job's last and failed
	StandIns []store.StandIn
	Logins   []daemon.Account // that WeChat has ended
}

func (a attention) Any() bool {
	return len(a.Waiting)+len(a.CutOff)+len(a.Runs)+len(a.StandIns)+len(a.Logins) > 0
}

// attention takes the status, or nil if that is not known.
func (v *visit) attention(status *daemon.Status) (a attention, err error) {
	if status != nil {
		a.Logins = endedLogins(status.Accounts)
	}
	open, err := v.store.OpenTurns()
	if err != nil {
		return a, err
	}
	for _, t := range open {
		switch view := v.store.View(t, v.zone); {
		case view.AwaitsOwner():
			a.Waiting = append(a.Waiting, view)
		case view.Status == store.TurnCutOff:
			a.CutOff = append(a.CutOff, view)
		}
	}
	if a.Runs, err = v.troubledRuns(); err != nil {
		return a, err
	}
	a.StandIns, err = v.store.StandIns(time.Now().Add(-standInSpan))
	return a, err
}

func (v *visit) troubledRuns() (runs []store.RunView, err error) {
	if v.lastGood == nil {
		return nil, nil
	}
	summaries, err := jobs.Summarize(v.lastGood, v.store) // a gateway goes on with its jobs while the config is broken
	if err != nil {
		return nil, err
	}
	for _, job := range summaries {
		latest, err := v.latestRun(job)
		if err != nil {
			return nil, err
		}
		switch {
		case latest != nil && latest.Status == store.RunCutOff:
			runs = append(runs, *latest)
		case job.Last != nil && job.Last.Status == store.RunFailed:
			runs = append(runs, *job.Last)
		}
	}
	return runs, nil
}
