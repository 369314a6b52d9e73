package console

import (
	"slices"
	"testing"
	"time"

	"wegate/internal/store"
	"wegate/internal/util/calendar"
)

func TestDaysAreInTheConfiguredZone(t *testing.T) {
	w := newWorld(t)
	zone, err := time.LoadLocation("Asia/Shanghai")
	w.must(err)
	midnight := calendar.DayStart(time.Now().In(zone), -2)
	late, early, open := turn("late", store.TurnFailed), turn("early", store.TurnAnswered), turn("open", store.TurnPaused)
	late.StartedAt, early.StartedAt, open.StartedAt = midnight.Add(-time.Millisecond), midnight, midnight
	early.Usage.CostUSD = 1.5
	w.addTurns(late, early, open)
	w.server.tallies.mu.Lock()
	w.server.tallies.expires = time.Time{} // it has seen these days empty
	w.server.tallies.mu.Unlock()

	date := midnight.Format(time.DateOnly)
	w.get("/?days=7").says(late.StartedAt.Format(time.DateOnly)+": 1 turns, 1 failed, –", date+": 2 turns, 0 failed, $1.50")

	open.ID, open.Status = 3, store.TurnFailed
	w.record(func(tx *store.Tx) error { return tx.SetTurn(open) })
	w.get("/?days=90").says(date + ": 2 turns, 1 failed, $1.50")
}

func TestADayWhoseMidnightIsSkipped(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	if got := calendar.DayStart(time.Date(2024, 9, 9, 12, 0, 0, 0, zone), -1).Format(time.DateTime); got != "2024-09-08 01:00:00" {
		t.Errorf("the day starts at %s", got)
	}
}

func TestAxes(t *testing.T) {
	labels := func(marks []mark) (list []string) {
		for _, m := range marks {
			list = append(list, m.Label)
		}
		return list
	}
	for _, c := range []struct {
		tally           store.TurnStats
		counts, dollars []string
		height          string
	}{
		{store.TurnStats{}, []string{"0", "1"}, []string{"$0", "$0.01"}, "0.00%"},
		{store.TurnStats{Turns: 33, CostUSD: 0.7}, []string{"0", "10", "20", "30", "40"}, []string{"$0", "$0.50", "$1"}, "82.50%"},
		{store.TurnStats{Turns: 45_000, CostUSD: 310}, []string{"0", "20k", "40k", "60k"}, []string{"$0", "$200", "$400"}, "75.00%"},
	} {
		p := draw([]day{{TurnStats: c.tally}})
		if height := p.Columns[0].Turns.Size.String(); !slices.Equal(labels(p.Counts), c.counts) || !slices.Equal(labels(p.Dollars), c.dollars) || height != c.height {
			t.Errorf("%+v has the axes %q and %q, and a bar of %s", c.tally, labels(p.Counts), labels(p.Dollars), height)
		}
	}
}
