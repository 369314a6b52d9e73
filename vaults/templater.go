package vaults

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"wegate/internal/util/textfile"
)

// Templater's tags hold JavaScript, which only Obsidian can run. The few calls
// that daily templates usually make are recognised here by their form.
var (
	templaterTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)(\s*)<%([-_]?)(.*?)([-_]?)%>(\s*)`)
	})
	templaterCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\.?([\w.]+)\s*\(((?:"[^"]*"|'[^']*'|[^()"'])*)\)\s*`)
	})
	templaterArgument = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s,][^,]*`)
	})
	isoDuration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-?)P(-?\d{1,4})([YMWD])$`) })
)

// titleExpression is the note's name, and so, as a date, the note's day.
const titleExpression = "tp.file.title"

// UnfilledTags returns the Templater tags in the daily notes' template that are
// copied into a new note as they are.
func (v *Vault) UnfilledTags() []string {
	file, _ := v.templatePath() // Open has warned
	if file == "" {
		return nil
	}
	template, _ := textfile.Read(file)
	return templaterTags(v.fillTemplater(template, time.Now(), &english))
}

// templaterTags returns the first tags in a text.
func templaterTags(text string) (tags []string) {
	for _, tag := range templaterTag().FindAllString(text, maxVariables) {
		tags = append(tags, strings.TrimSpace(tag))
	}
	return tags
}

// fillTemplater replaces the tags that evaluate knows.
func (v *Vault) fillTemplater(template string, t time.Time, l *locale) string {
	return templaterTag().ReplaceAllStringFunc(template, func(tag string) string {
		m := templaterTag().FindStringSubmatch(tag)
		before, trimBefore, code, trimAfter, after := m[1], m[2], m[3], m[4], m[5]
		value, ok := v.evaluate(code, t, l)
		if !ok {
			return tag
		}
		switch trimBefore {
		case "-":
			before = strings.TrimSuffix(before, "\n")
		case "_":
			before = ""
		}
		switch trimAfter {
		case "-":
			after = strings.TrimPrefix(after, "\n")
		case "_":
			after = ""
		}
		return before + value + after
	})
}

// call is one call in a tag. Its arguments have lost their quotes.
type call struct {
	name string
	args []string
}

// arg returns an argument, or "".
func (c call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// parseCalls reads a chain such as moment().add(1, "d").format("L"). An argument
// may be only a string, a number or the note's title.
func parseCalls(code string) (calls []call, ok bool) {
	for code != "" {
		m := templaterCall().FindStringSubmatch(code)
		if m == nil {
			return nil, false
		}
		c := call{name: m[1]}
		for _, arg := range templaterArgument().FindAllString(m[2], -1) {
			arg = strings.TrimSpace(arg)
			if arg[0] == '"' || arg[0] == '\'' {
				arg = arg[1 : len(arg)-1]
			} else if _, err := strconv.ParseInt(arg, 10, 16); err != nil && arg != titleExpression {
				return nil, false
			}
			c.args = append(c.args, arg)
		}
		calls = append(calls, c)
		code = code[len(m[0]):]
	}
	return calls, len(calls) > 0
}

// evaluate returns the value of a tag's code in the note for t.
func (v *Vault) evaluate(code string, t time.Time, l *locale) (string, bool) {
	code = strings.TrimSuffix(strings.TrimSpace(code), ";")
	if code == titleExpression {
		return strings.TrimSuffix(path.Base(v.noteName(t, l)), ".md"), true
	}
	calls, ok := parseCalls(code)
	if !ok {
		return "", false
	}
	first := calls[0]
	if first.name == "moment" {
		return evaluateMoment(calls, t, l)
	}
	if reference := first.arg(2); len(calls) > 1 || reference != "" && reference != titleExpression {
		return "", false
	}
	usual := defaultFormat
	switch first.name {
	case "tp.file.cursor":
		return "", true
	case "tp.file.creation_date", "tp.file.last_modified_date":
		usual = "YYYY-MM-DD HH:mm"
	case "tp.date.now":
		t, ok = offsetBy(t, first.arg(1))
	case "tp.date.yesterday":
		t = t.AddDate(0, 0, -1)
	case "tp.date.tomorrow":
		t = t.AddDate(0, 0, 1)
	case "tp.date.weekday":
		wanted, err := strconv.Atoi(first.arg(1))
		current, _ := l.number(t, "e")
		t = t.AddDate(0, 0, wanted-current)
		ok = err == nil
	default:
		ok = false
	}
	return l.format(t, cmp.Or(first.arg(0), usual)), ok
}

// offsetBy adds a number of days, or a duration such as P-1M, to t.
func offsetBy(t time.Time, offset string) (time.Time, bool) {
	if days, err := strconv.Atoi(cmp.Or(offset, "0")); err == nil {
		return t.AddDate(0, 0, days), true
	}
	m := isoDuration().FindStringSubmatch(offset)
	if m == nil {
		return t, false
	}
	n, _ := strconv.Atoi(m[2])
	if m[1] == "-" {
		n = -n
	}
	return shift(t, n, m[3]), true
}

// momentUnits has the letter by which shift knows each of moment.js's units.
var momentUnits = map[string]string{
	"d": "d", "day": "d", "w": "w", "week": "w", "M": "M", "month": "M", "Q": "q", "quarter": "q", "y": "y", "year": "y",
}

// evaluateMoment handles moment(), of now or of the title, with any add and
// subtract, and then format.
func evaluateMoment(calls []call, t time.Time, l *locale) (string, bool) {
	last := calls[len(calls)-1]
	if of := calls[0].arg(0); of != "" && of != titleExpression || last.name != "format" || last.arg(0) == "" {
		return "", false
	}
	for _, c := range calls[1 : len(calls)-1] {
		n, err := strconv.Atoi(c.arg(0))
		unit := momentUnits[strings.TrimSuffix(c.arg(1), "s")]
		if err != nil || unit == "" || c.name != "add" && c.name != "subtract" {
			return "", false
		}
		if c.name == "subtract" {
			n = -n
		}
		t = shift(t, n, unit)
	}
	return l.format(t, last.arg(0)), true
}
