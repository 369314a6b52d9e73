package console

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"wegate/internal/config"
	"wegate/internal/store"
)

type jobsPage struct {
	Jobs  []jobCard
	Only  string // the job whose runs are listed; empty for all
	Runs  []store.RunView
	Pager pager
}

type jobCard struct {
	*config.Job
	Next time.Time       // zero without a schedule
	Last store.RunStatus // empty if it has never run
}

func jobs(v *visit) (any, error) {
	v.live = true
	before, err := v.number("before")
	if err != nil {
		return nil, err
	}
	p := jobsPage{Only: v.Form.Get("job")}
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
	for _, job := range v.config.Jobs {
		card := jobCard{Job: job}
		if job.Schedule != nil {
			card.Next = job.Schedule.Next(time.Now()).In(v.zone)
		}
		last, err := v.store.Runs(store.RunFilter{Job: job.Name, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(last) > 0 {
			card.Last = last[0].Status
		}
		cards = append(cards, card)
	}
	return cards, nil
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
