package jobs

import (
	"fmt"
	"testing"
	"time"

	"wegate/internal/config"
)

func TestWhichScheduledTimesAreDue(t *testing.T) {
	zone := time.FixedZone("CST", 8*3600)
	at := func(text string) time.Time {
		when, err := time.ParseInLocation("01-02 15:04 2006", text+" 2026", zone)
		if err != nil {
			t.Fatal(err)
		}
		return when
	}
	for _, c := range []struct{ name, schedule, served, now, want string }{
		{"nothing yet", "0 23 * * *", "06-01 23:00", "06-02 22:59", ""},
		{"on time", "0 23 * * *", "06-01 23:00", "06-02 23:00", "run 06-02 23:00 +0;"},
		{"asleep past midnight", "0 23 * * *", "06-01 23:00", "06-03 05:00", "run 06-02 23:00 +0;"},
		{"too late", "0 23 * * *", "06-01 23:00", "06-03 05:01", "skip 06-02 23:00 +0;"},
		{"away for days", "0 23 * * *", "06-01 23:00", "06-05 23:30", "skip 06-04 23:00 +2;run 06-05 23:00 +0;"},
		{"many times run once", "*/10 * * * *", "06-02 10:00", "06-02 11:05", "run 06-02 11:00 +5;"},
		{"the clock was set back", "0 * * * *", "06-02 10:00", "06-02 09:00", ""},
	} {
		schedule, err := config.ParseSchedule(c.schedule, zone)
		if err != nil {
			t.Fatal(err)
		}
		job, got := &config.Job{Schedule: schedule, LateLimit: 6 * time.Hour}, ""
		due, last := dueTriggers(job, at(c.served), at(c.now))
		for _, trigger := range due {
			verb := map[bool]string{false: "run", true: "skip"}[tooLate(job, trigger.At, at(c.now))]
			got += fmt.Sprintf("%s %s +%d;", verb, trigger.At.In(zone).Format("01-02 15:04"), trigger.Missed)
		}
		if again, _ := dueTriggers(job, last, at(c.now)); got != c.want || len(again) > 0 {
			t.Errorf("%s: got %q and then %v, want %q", c.name, got, again, c.want)
		}
	}
}
