// Package calendar works with days as people count them.
package calendar

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// DayStart returns the first moment of the day that is offset days from t's, in t's zone.
func DayStart(t time.Time, offset int) time.Time {
	y, m, d := t.Date()
	start := time.Date(y, m, d+offset, 0, 0, 0, 0, t.Location())
	if start.Hour() == 23 { // the zone skips this midnight
		start = start.Add(time.Hour)
	}
	return start
}

// Since reads the start of a stretch of time that ends now: a length such as
// "30d" or "12h", a date in now's zone, or "all", which gives the zero time.
func Since(text string, now time.Time) (time.Time, error) {
	word := strings.ToLower(strings.TrimSpace(norm.NFKC.String(text)))
	if word == "all" {
		return time.Time{}, nil
	}
	if count, isDays := strings.CutSuffix(word, "d"); isDays {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if length, err := time.ParseDuration(word); err == nil && length >= 0 {
		return now.Add(-length), nil
	}
	if date, err := time.Parse("2006-1-2", strings.ReplaceAll(word, "/", "-")); err == nil {
		return DayStart(time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, now.Location()), 0), nil
	}
	return time.Time{}, i18n.Errorf(sayBadTime, text)
}

var sayBadTime = i18n.Phrase{
	ZH: "%q 不是时间：请写 30d、12h 这样的时长，2026-03-01 这样的日期，或者 all",
	EN: "%q is not a time: write a length such as 30d or 12h, a date such as 2026-03-01, or all",
}
