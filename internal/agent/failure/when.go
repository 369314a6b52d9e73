package failure

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxWait bounds a stated wait; a longer one is taken for nonsense.
const maxWait = 366 * 24 * time.Hour

var timePatterns = sync.OnceValue(func() (p struct{ wait, seconds, amount, epoch, stamp, clock *regexp.Regexp }) {
	const amount = `(\d+(?:\.\d+)?) ?(ms|milliseconds?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)`
	p.amount = regexp.MustCompile(amount)
	p.wait = regexp.MustCompile(`(?:(?:again|retry|resets?) (?:in|after)|retrydelay[\\"']*:) *[\\"']*((?:` + amount + `[ ,]*)+)`)
	p.seconds = regexp.MustCompile(`resets_in_seconds[\\"']*: *(\d+)`)
	p.epoch = regexp.MustCompile(`(?i)(?:(?:resets_at|ratelimit-reset)[\\"']*: *[\\"']*|\|)(\d{10})`)
	p.stamp = regexp.MustCompile(`(?i)(?:reset|将在|将于)\D{0,24}(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?`)
	p.clock = regexp.MustCompile(`(?i)(?:resets?|again)(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?`)
	return p
})

func headerWait(h http.Header, now time.Time) time.Duration {
	value := h.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return span(at.Sub(now).Seconds(), time.Second)
	}
	return cmp.Or(span(number(h.Get("Retry-After-Ms")), time.Millisecond), span(number(value), time.Second))
}

// statedWait reads "try again in 9m38s", "in 2 days 17 hours" and the like.
func statedWait(folded string) time.Duration {
	p := timePatterns()
	if m := p.seconds.FindStringSubmatch(folded); m != nil {
		return span(number(m[1]), time.Second)
	}
	m := p.wait.FindStringSubmatch(folded)
	if m == nil {
		return 0
	}
	var seconds float64
	for _, part := range p.amount.FindAllStringSubmatch(m[1], -1) {
		seconds += number(part[1]) * unit(part[2]).Seconds()
	}
	return span(seconds, time.Second)
}

func unit(name string) time.Duration {
	switch {
	case name == "ms" || strings.HasPrefix(name, "milli"):
		return time.Millisecond
	case name[0] == 'd':
		return 24 * time.Hour
	case name[0] == 'h':
		return time.Hour
	case name[0] == 'm':
		return time.Minute
	}
	return time.Second
}

// number is zero for text that is not a number.
func number(s string) float64 {
	n, _ := strconv.ParseFloat(s, 64)
	return n
}

func span(n float64, unit time.Duration) time.Duration {
	if d := n * float64(unit); d > 0 && d < float64(maxWait) {
		return time.Duration(d).Round(time.Millisecond)
	}
	return 0
}

// resetTime finds the moment at which a usage window reopens, if one is stated.
func resetTime(text string, h http.Header, now time.Time) time.Time {
	p := timePatterns()
	if m := p.epoch.FindStringSubmatch(text + "\nresets_at: " + h.Get("Anthropic-Ratelimit-Unified-Reset")); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	if m := p.stamp.FindStringSubmatch(text); m != nil {
		// Those who name no zone are Chinese providers, and mean Beijing time.
		zone := strings.NewReplacer(":", "", "UTC", "Z").Replace(strings.ToUpper(cmp.Or(m[3], "+0800")))
		at, _ := time.Parse("2006-01-02 15:04:05Z0700", m[1]+" "+m[2]+zone) // zero if it is no date
		return at
	}
	if m := p.clock.FindStringSubmatch(text); m != nil {
		hour := int(number(m[3])) % 12
		if strings.EqualFold(m[5], "p") {
			hour += 12
		}
		return nextClock(now, m[1]+" "+m[2], hour, int(number(m[4])), m[6])
	}
	return time.Time{}
}

// nextClock resolves "3pm (Asia/Tokyo)" or "Oct 9, 3pm". Terminal agents that
// name no zone use the machine's.
func nextClock(now time.Time, monthDay string, hour, minute int, zone string) time.Time {
	loc, err := time.LoadLocation(cmp.Or(zone, "Local"))
	if err != nil {
		return time.Time{}
	}
	year, month, day := now.In(loc).Date()
	years, days := 0, 1
	if date, err := time.Parse("Jan 2", monthDay); err == nil {
		month, day, years, days = date.Month(), date.Day(), 1, 0
	}
	at := time.Date(year, month, day, hour, minute, 0, 0, loc)
	if at.Before(now.Truncate(time.Minute)) {
		return at.AddDate(years, 0, days)
	}
	return at
}
