package console

import (
	"errors"
	"io/fs"
	"net/http"
	"strconv"
	"time"

	"wegate/internal/config"
	"wegate/internal/jobs"
	"wegate/internal/store"
)

type jobsPage struct {
	Jobs []jobCard
	// Unlisted says that there may be jobs, which a broken config hides.
	Unlisted bool
	// Stopped says that no gateway runs, so that no schedule does.
	Stopped bool

	Only  string // the job whose runs are listed; empty for all
	Runs  []store.RunView
	Pager pager
}

type jobCard struct {
	*config.Job
	Next   time.Time      // zero without a schedule
	Latest *store.RunView // nil if it has never run
}

func (s *Server) jobs(v *visit) (any, error) {
	v.live = true
	before, err := v.number("before")
	if err != nil {
		return nil, err
	}
	p := jobsPage{Only: v.Form.Get("job"), Unlisted: v.config == nil && !errors.Is(v.configErr, fs.ErrNotExist)}
	if status, _ := s.status(v); status != nil { // the overview says why it is not known
		p.Stopped = !status.Running
	}
	if p.Jobs, err = v.jobCards(); err != nil {
		return nil, err
	}
	runs, err := v.store.Runs(store.RunFilter{Job: p.Only, Before: before, Limit: rowsPerPage + 1})
	if err != nil {
		return nil, err
	}
	runs, p.Pager = paginate(v, runs, func(r store.Run) int64 { return r.ID })
	for _, r := range runs {
		view, err := v.store.ViewRun(r, v.zone)
		if err != nil {
			return nil, err
		}
		p.Runs = append(p.Runs, view)
	}
	return p, nil
}

func (v *visit) jobCards() (cards []jobCard, err error) {
	if v.config == nil {
		return nil, nil
	}
	summaries, err := jobs.Summarize(v.config, v.store)
	if err != nil {
		return nil, err
	}
	for _, summary := range summaries {
		latest, err := v.latestRun(summary)
		if err != nil {
			return nil, err
		}
		cards = append(cards, jobCard{Job: v.config.Job(summary.Name), Next: summary.NextAt, Latest: latest})
	}
	return cards, nil
}

// latestRun returns a job's run that has begun and not ended, or else the last that has ended.
func (v *visit) latestRun(job jobs.Summary) (*store.RunView, error) {
	if job.Open == 0 {
		return job.Last, nil
	}
	begun, err := jobs.History(v.store, store.RunFilter{Job: job.Name, Status: store.RunRunning, Limit: 1}, v.zone)
	if err != nil || len(begun) == 0 {
		return job.Last, err
	}
	return &begun[0], nil
}

type runPage struct {
	store.RunView
	Changes receipt
}

func (s *Server) run(v *visit) (any, error) {
	id, _ := strconv.ParseInt(v.PathValue("id"), 10, 64) // no run has the id 0
	view, err := v.store.ViewWholeRun(id, v.zone)
	if errors.Is(err, store.ErrNotFound) {
		return nil, v.refuse(http.StatusNotFound, "problem.no-run")
	} else if err != nil {
		return nil, err
	}
	v.live = !view.Ended() || view.Delivery == store.Waiting
	changes, err := s.compare(v, view.Receipt)
	return runPage{view.Named(v.rules.Name), changes}, err
}
