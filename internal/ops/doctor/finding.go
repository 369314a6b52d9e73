package doctor

import (
	"cmp"
	"strings"

	"wegate/internal/util/i18n"
)

// Level is how much a finding matters.
type Level string

// The levels. Only a fault keeps something from working.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is one thing that a check saw. Unless it is OK, it has a remedy.
// Its first fields are in English, for scripts.
type Finding struct {
	Level  Level  `json:"level"`
	Check  string `json:"check"` // what was looked at, such as "store" or "agent claude"
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
	// Advice is what to do about this very cause, where Remedy is for any cause of the check's.
	Advice string `json:"advice,omitempty"`

	Shown Wording `json:"-"`
}

// Wording is a finding as a person reads it, with its most particular remedy.
type Wording struct{ Check, Problem, Remedy string }

// finding is a Finding before it is put into words.
type finding struct {
	level  Level
	check  i18n.Text
	detail i18n.Text // it may wrap an error that has a remedy of its own
	remedy i18n.Text
}

func (f finding) worded(l i18n.Language, clean func(string) string) Finding {
	_, advice := i18n.English.Apart(f.detail.Err())
	problem, remedy := l.Apart(f.detail.Err())
	return Finding{
		Level:  f.level,
		Check:  f.check.String(),
		Detail: clean(withoutSubject(f.detail.String(), f.check.String())),
		Remedy: clean(f.remedy.String()),
		Advice: clean(advice),
		Shown: Wording{
			Check:   f.check.In(l),
			Problem: clean(withoutSubject(problem, f.check.In(l))),
			Remedy:  clean(cmp.Or(remedy, f.remedy.In(l))),
		},
	}
}

// withoutSubject keeps a detail from repeating the name of its check.
func withoutSubject(detail, check string) string {
	for _, mark := range []string{": ", ", ", "：", "，"} {
		detail = strings.TrimPrefix(detail, check+mark)
	}
	return detail
}

type findings []finding

// of marks the findings as those of a check.
func (f findings) of(check i18n.Text) findings {
	for i := range f {
		f[i].check = check
	}
	return f
}

func (f *findings) ok(detail i18n.Text)            { f.add(OK, detail, i18n.Text{}) }
func (f *findings) warn(detail, remedy i18n.Text)  { f.add(Warning, detail, remedy) }
func (f *findings) fault(detail, remedy i18n.Text) { f.add(Fault, detail, remedy) }

func (f *findings) add(level Level, detail, remedy i18n.Text) {
	*f = append(*f, finding{level: level, detail: detail, remedy: remedy})
}

// otherwise reports that all is well, if nothing has been found.
func (f *findings) otherwise(detail i18n.Text) {
	if len(*f) == 0 {
		f.ok(detail)
	}
}

// advised is a detail with a remedy of its own, unless its cause has one.
func advised(detail, remedy i18n.Text) i18n.Text { return i18n.Cause(i18n.AdviseApart(detail, remedy)) }
