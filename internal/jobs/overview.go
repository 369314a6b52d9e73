package jobs

import (
	"strings"
	"time"

	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Summary is how a job stands. Its JSON is what `wegate jobs` prints.
type Summary struct {
	Name    string `json:"name"`
	Project string `json:"project"`
	// Triggers are written as in the config: on_event = name.
	Triggers []string       `json:"triggers"`
	NextAt   time.Time      `json:"next_at,omitzero"` // by its schedule, if a gateway runs then
	Open     int            `json:"open"`             // runs that are queued or running
	Last     *store.RunView `json:"last_run,omitempty"`
}

// Summarize describes the jobs, in the order of the config.
func Summarize(cfg *config.Config, st *store.Store) ([]Summary, error) {
	open, err := st.OpenRuns()
	if err != nil {
		return nil, err
	}
	list := []Summary{}
	for _, job := range cfg.Jobs {
		s := Summary{Name: job.Name, Project: job.Project, Triggers: triggersOf(job)}
		for _, r := range open {
			if r.Job == job.Name {
				s.Open++
			}
		}
		last, err := History(st, store.RunFilter{Job: job.Name, Ended: true, Limit: 1}, cfg.Location)
		if err != nil {
			return nil, err
		}
		if len(last) > 0 {
			s.Last = &last[0]
		}
		if s.NextAt, err = nextAt(cfg, st, job); err != nil {
			return nil, err
		}
		list = append(list, s)
	}
	return list, nil
}

func nextAt(cfg *config.Config, st *store.Store, job *config.Job) (time.Time, error) {
	if job.Schedule == nil {
		return time.Time{}, nil
	}
	state, err := st.JobState(job.Name)
	next := job.Schedule.Next(state.ServedTo) // @every counts from there
	if now := time.Now(); state.Schedule != scheduleKey(cfg, job) || next.Before(now) {
		next = job.Schedule.Next(now)
	}
	return next.In(cfg.Location), err
}

// History lists runs without their long texts, newest first.
func History(st *store.Store, filter store.RunFilter, zone *time.Location) ([]store.RunView, error) {
	runs, err := st.Runs(filter)
	views := make([]store.RunView, len(runs))
	for i := 0; i < len(runs) && err == nil; i++ {
		r := runs[i]
		r.Trigger.Payload = ""
		r.Report = ""
		r.Rejected = ""
		r.Replaced = nil
		r.Receipt = changes.Receipt{}
		views[i], err = st.ViewRun(r, zone)
	}
	return views, err
}

func triggersOf(job *config.Job) []string {
	triggers := []string{}
	add := func(key, value string) {
		if value != "" {
			triggers = append(triggers, key+" = "+value)
		}
	}
	add("schedule", job.ScheduleText)
	add("on_event", job.OnEvent)
	add("on_files", job.OnFiles)
	add("after", job.After)
	if job.OnMessage != nil {
		add("on_message", job.OnMessage.String())
	}
	return triggers
}

// Overview describes the jobs for chat.
func (s *Service) Overview() (string, error) {
	rules := s.rules()
	say := rules.Language.Say
	list, err := Summarize(rules.Config, s.store)
	if err != nil || len(list) == 0 {
		return say(sayNoJobs), err
	}
	var lines []string
	for _, job := range list {
		parts := []string{say(sayNeverRan)}
		if last := job.Last; last != nil {
			outcome := map[store.RunStatus]i18n.Phrase{store.RunPassed: sayLastPassed, store.RunFailed: sayLastFailed, store.RunSkipped: sayLastSkipped}
			parts[0] = say(outcome[last.Status], last.EndedAt.Format(i18n.TimeLayout))
			if last.Delivery == store.Waiting || last.Delivery == store.Failed {
				parts = append(parts, say(sayUndelivered))
			}
		}
		if job.Open > 0 {
			parts = append(parts, say(sayOpen, job.Open))
		}
		if !job.NextAt.IsZero() {
			parts = append(parts, say(sayNext, job.NextAt.Format(i18n.TimeLayout)))
		}
		lines = append(lines, say(sayJobLine, job.Name, job.Project, strings.Join(parts, say(saySemicolon))))
	}
	return strings.Join(lines, "\n"), nil
}
