package config

import (
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"wegate/internal/util/i18n"
)

func (v value) schedule() cron.Schedule {
	if !v.isSet() {
		return nil
	}
	s, err := ParseSchedule(v.text(), v.l.c.Location)
	if err != nil {
		v.reject(sayNotCron, err)
	}
	return s
}

// ParseSchedule reads a cron line, whose times are in zone.
func ParseSchedule(line string, zone *time.Location) (cron.Schedule, error) {
	if strings.Contains(line, "TZ=") {
		return nil, i18n.Errorf(sayZoneInCron)
	}
	fields := strings.Fields(line)
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	s, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, i18n.Either("字段的个数或取值不对", err.Error()).Err() // the library has only English
	}
	const everyHour = 1<<24 - 1
	if spec, ok := s.(*cron.SpecSchedule); ok && spec.Hour&everyHour == everyHour {
		spec.Location = zone
	} else if ok {
		spec.Location = time.UTC
		s = wallClock{spec, zone}
	}
	if s.Next(time.Now()).IsZero() {
		return nil, i18n.Errorf(sayNeverComes)
	}
	return s, nil
}

// sundayAsZero rewrites crontab's weekday 7, which the library refuses.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		if part == "7" || part == "7-7" {
			parts[i] = "0"
		} else if from, ok := strings.CutSuffix(part, "-7"); ok {
			parts[i] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

// wallClock is a schedule of certain hours. Each of its times comes once, even
// on a night when summer time skips or repeats that hour.
type wallClock struct {
	inUTC cron.Schedule
	zone  *time.Location
}

func (w wallClock) Next(after time.Time) time.Time {
	for face := w.inUTC.Next(relabel(after.In(w.zone), time.UTC)); !face.IsZero(); face = w.inUTC.Next(face) {
		at := relabel(face, w.zone)
		if short := face.Sub(relabel(at, time.UTC)); short > 0 { // it was skipped, and must not come early
			at = at.Add(short)
		}
		if at.After(after) {
			return at.In(after.Location())
		}
	}
	return time.Time{}
}

// relabel returns the time at which a clock in zone shows what t's does.
func relabel(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}
