package gate

import (
	"strings"
	"time"
)

// timeOf reads a time as feeds write it. One that names no offset is in zone.
func timeOf(value any, zone *time.Location) (time.Time, bool) {
	if t, ok := calendarTime(scalar(value), zone); ok {
		return t, true
	}
	n, ok := numberOf(value)
	// Unix times from 1973 to 5138 do not overlap, whichever unit they are in.
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if ok && n >= 0 && n < 1e11*perSecond {
			return time.UnixMilli(int64(n * 1000 / perSecond)), true
		}
	}
	return time.Time{}, false
}

// calendarTime takes no zone by its letters but UTC and GMT: CST is both
// Shanghai's and Chicago's. Nor does it guess at dates such as 06/02/2026.
func calendarTime(text string, zone *time.Location) (time.Time, bool) {
	text = strings.NewReplacer("UTC", "Z", "GMT", "Z", "/", "-", "年", "-", "月", "-", "日", " ").Replace(strings.ToUpper(text))
	text = strings.Join(strings.Fields(text), " ")
	for _, layout := range []string{
		"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2",
		"20060102T150405", "20060102 15:04:05", "20060102150405", "200601021504", "20060102", "Mon, 2 Jan 2006 15:04:05",
	} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07"} {
			if t, err := time.ParseInLocation(layout+offset, text, zone); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}
