package config

import (
	"strings"
	"testing"
	"time"
)

func TestSummerTimeNeitherDropsNorDoublesARun(t *testing.T) {
	for _, c := range []struct{ zone, line, from, want string }{
		{"America/New_York", "30 2 * * *", "2026-03-07", "07 02:30, 08 03:30, 09 02:30"},
		{"America/New_York", "30 1 * * *", "2026-10-31", "31 01:30, 01 01:30, 02 01:30"},
		{"Europe/Berlin", "30 2 * * *", "2026-03-28", "28 02:30, 29 03:30, 30 02:30"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-24", "24 02:30, 25 02:30, 26 02:30"},
		{"America/New_York", "30 * * * *", "2026-11-01", "01 00:30, 01 01:30, 01 01:30"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		schedule, err := ParseSchedule(c.line, zone)
		if err != nil {
			t.Fatal(err)
		}
		at, _ := time.ParseInLocation(time.DateOnly, c.from, zone)
		var times []string
		for range 3 {
			at = schedule.Next(at)
			times = append(times, at.Format("02 15:04"))
		}
		equal(t, strings.Join(times, ", "), c.want)
	}
}
