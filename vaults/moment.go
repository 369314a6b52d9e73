package vaults

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// format writes t as moment.js does, which is what Obsidian uses. The names of
// eras and zones are not supported.
func (l *locale) format(t time.Time, layout string) string {
	var b strings.Builder
	for layout != "" {
		if text, rest, ok := bracketed(layout); ok {
			b.WriteString(text)
			layout = rest
			continue
		}
		rest, escaped := strings.CutPrefix(layout, `\`)
		token := nextToken(rest)
		if escaped {
			b.WriteString(strings.TrimPrefix(token, `\`))
		} else {
			b.WriteString(l.value(t, token))
		}
		layout = rest[len(token):]
	}
	return b.String()
}

// bracketed cuts off a leading [literal]. It ends at the last ] before any next [.
func bracketed(layout string) (text, rest string, ok bool) {
	if layout[0] != '[' {
		return "", "", false
	}
	inside, _, _ := strings.Cut(layout[1:], "[")
	end := strings.LastIndexByte(inside, ']')
	if end < 0 {
		return "", "", false
	}
	return inside[:end], layout[end+2:], true
}

// longTokens are those of more than one letter, each before its own prefixes.
var longTokens = [...]string{
	"YYYYYY", "YYYYY", "YYYY", "YY", "MMMM", "MMM", "MM", "Mo", "DDDo", "DDDD", "DDD", "DD", "Do",
	"dddd", "ddd", "dd", "do", "ww", "wo", "WW", "Wo", "Qo", "ggggg", "gggg", "gg", "GGGGG", "GGGG", "GG",
	"Hmmss", "Hmm", "HH", "hmmss", "hmm", "hh", "kk", "mm", "ss", "SSS", "SS", "ZZ", "yyyy", "yyy", "yy",
	"LTS", "LT", "LLLL", "LLL", "LL", "llll", "lll", "ll",
}

func nextToken(layout string) string {
	for _, token := range longTokens {
		if strings.HasPrefix(layout, token) {
			return token
		}
	}
	return layout[:min(len(layout), 1)]
}

func (l *locale) value(t time.Time, token string) string {
	switch token {
	case "MMMM", "MMM":
		return l.months(t.Month(), token == "MMM")
	case "dddd", "ddd", "dd":
		return l.weekdays(t.Weekday())[4-len(token)]
	case "A":
		return l.meridiem(t)
	case "a":
		return strings.ToLower(l.meridiem(t))
	case "Mo", "Do", "DDDo", "do", "wo", "Wo", "Qo":
		n, _ := l.number(t, token[:len(token)-1])
		return l.ordinal(n, token[0])
	case "Hmm", "hmm", "Hmmss", "hmmss":
		return l.value(t, token[:1]) + l.format(t, token[1:])
	case "YYYYYY":
		return fmt.Sprintf("%+07d", t.Year())
	case "Z":
		return t.Format("-07:00")
	case "ZZ":
		return t.Format("-0700")
	case "X":
		return strconv.FormatInt(t.Unix(), 10)
	case "x":
		return strconv.FormatInt(t.UnixMilli(), 10)
	case "S", "SS", "SSS":
		return t.Format(".000")[1 : 1+len(token)]
	case "LT", "LTS", "L", "LL", "LLL", "LLLL", "l", "ll", "lll", "llll":
		return l.format(t, l.layouts.named(token))
	case "g", "G":
		return token
	}
	n, ok := l.number(t, token)
	if !ok {
		return token
	}
	width := len(token)
	switch token {
	case "YY", "gg", "GG":
		n %= 100
	case "DDD", "DDDD":
		width = 2*width - 5
	}
	digits := strconv.Itoa(n)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

// number returns the value of a numeric token.
func (l *locale) number(t time.Time, token string) (n int, ok bool) {
	switch token[0] {
	case 'Y':
		n = t.Year()
	case 'y':
		n = t.Year() - l.eraOffset
	case 'Q':
		n = (int(t.Month()) + 2) / 3
	case 'M':
		n = int(t.Month())
	case 'D':
		if n = t.Day(); len(token) > 2 {
			n = t.YearDay()
		}
	case 'd':
		n = int(t.Weekday())
	case 'E':
		n = (int(t.Weekday())+6)%7 + 1
	case 'e':
		if n = int(t.Weekday()); l.isoWeeks {
			n = (n + 6) % 7
		}
	case 'g':
		n, _ = l.week(t)
	case 'w':
		_, n = l.week(t)
	case 'G':
		n, _ = t.ISOWeek()
	case 'W':
		_, n = t.ISOWeek()
	case 'H':
		n = t.Hour()
	case 'h':
		n = (t.Hour()+11)%12 + 1
	case 'k':
		n = (t.Hour()+23)%24 + 1
	case 'm':
		n = t.Minute()
	case 's':
		n = t.Second()
	default:
		return 0, false
	}
	return n, true
}

// week numbers weeks as ISO does, or from Sunday with 1 January in the first.
func (l *locale) week(t time.Time) (year, week int) {
	if l.isoWeeks {
		return t.ISOWeek()
	}
	saturday := time.Date(t.Year(), t.Month(), t.Day()+int(time.Saturday-t.Weekday()), 0, 0, 0, 0, time.UTC)
	return saturday.Year(), (saturday.YearDay()-1)/7 + 1
}
