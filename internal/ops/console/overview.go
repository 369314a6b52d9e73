package console

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"wegate/internal/daemon"
	"wegate/internal/ops/usage"
	"wegate/internal/store"
	"wegate/internal/util/calendar"
)

const (
	recentTurns = 5
	defaultDays = 30
	// tallyLife is how long a finished day's figures are trusted. Only
	// retention or a restore can change them.
	tallyLife = 10 * time.Minute
)

// spans are the numbers of days that the plot can cover.
var spans = []int{7, defaultDays, 90}

type overviewPage struct {
	Status      *daemon.Status // nil with StatusError, or with neither a gateway nor a good config
	StatusError error
	Attention   attention
	Warnings    []string

	Spans []int
	Days  []day // oldest first; the last is today
	Today day
	Total store.TurnStats
	// CostToday and CostInSpan include jobs, and what prices give.
	CostToday, CostInSpan []usage.Row
	Plot                  plot
	Recent                []store.TurnView
}

func (s *Server) overview(v *visit) (any, error) {
	v.live = true
	span, err := v.number("days")
	if span == 0 {
		span = defaultDays
	}
	if err != nil || !slices.Contains(spans, int(span)) {
		return nil, v.refuse(http.StatusBadRequest, "problem.days", spans)
	}
	p := overviewPage{Spans: spans}
	if p.Days, err = s.tallies.days(v.store, time.Now().In(v.zone), int(span)); err != nil {
		return nil, err
	}
	var used []store.Usage
	for _, d := range p.Days {
		used = append(used, d.usage...)
		p.Total.Turns = p.Total.Turns + d.Turns
		p.Total.Failed = p.Total.Failed + d.Failed
		p.Total.CostUSD = p.Total.CostUSD + d.CostUSD
	}
	p.Today, p.Plot = p.Days[len(p.Days)-1], draw(p.Days)
	p.CostToday = usage.Sum(v.config, "", p.Today.usage)
	p.CostInSpan = usage.Sum(v.config, "", used)
	if v.config != nil {
		for _, warning := range v.config.Warnings {
			p.Warnings = append(p.Warnings, v.lang.Explain(warning))
		}
	}

	p.Status, p.StatusError = s.status(v)
	if p.Attention, err = v.attention(p.Status); err != nil {
		return nil, err
	}
	p.Recent, err = v.turnViews(store.TurnFilter{Limit: recentTurns})
	return p, err
}

// day is one day in the configured zone.
type day struct {
	Start time.Time
	store.TurnStats
	usage []store.Usage
}

func readDay(st *store.Store, start, end time.Time) (d day, err error) {
	d.Start = start
	if d.TurnStats, err = st.TurnStats(start, end); err != nil {
		return d, err
	}
	d.usage, err = st.Usage(start, end)
	return d, err
}

// tallies remembers finished days, so that a live page reads only today's turns.
type tallies struct {
	mu      sync.Mutex
	known   map[[2]int64]day // by the day's start and end
	expires time.Time
}

// days returns the n days that end with now's.
func (t *tallies) days(st *store.Store, now time.Time, n int) ([]day, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.After(t.expires) {
		t.known, t.expires = map[[2]int64]day{}, now.Add(tallyLife)
	}
	days := make([]day, n)
	for i := range days {
		start, end := calendar.DayStart(now, i+1-n), calendar.DayStart(now, i+2-n)
		key := [2]int64{start.Unix(), end.Unix()}
		tally, known := t.known[key]
		if !known {
			var err error
			if tally, err = readDay(st, start, end); err != nil {
				return nil, err
			}
		}
		if tally.Open == 0 && now.Sub(end) > time.Minute {
			t.known[key] = tally
		}
		days[i] = tally
	}
	return days, nil
}
