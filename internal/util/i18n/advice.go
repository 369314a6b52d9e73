package i18n

import (
	"errors"
	"strings"
)

// advice is an error whose problem and remedy can be shown apart.
type advice struct {
	error
	problem, remedy Text
}

func (a *advice) Unwrap() error { return a.error }

var (
	sayWithSemicolon = Phrase{ZH: "%w；%v", EN: "%w; %v"}
	sayInBrackets    = Phrase{ZH: "%w（%v）", EN: "%w (%v)"}
	sayWithColon     = Phrase{ZH: "%w：%v", EN: "%w: %v"}
)

// Advise returns an error that reads "problem; remedy". [Language.Apart] gives the two back.
func Advise(problem, remedy Text) error {
	return &advice{Errorf(sayWithSemicolon, problem.Err(), remedy), problem, remedy}
}

// AdviseAfterColon is [Advise] for an error that reads "problem: remedy".
func AdviseAfterColon(problem, remedy Text) error {
	return &advice{Errorf(sayWithColon, problem.Err(), remedy), problem, remedy}
}

// AdviseInBrackets is [Advise] for an error that reads "problem (remedy)".
func AdviseInBrackets(problem, remedy Text) error {
	return &advice{Errorf(sayInBrackets, problem.Err(), remedy), problem, remedy}
}

// AdviseApart is [Advise] for an error whose text is the problem alone. If the
// problem wraps an error with a remedy, that nearer remedy stays.
func AdviseApart(problem, remedy Text) error {
	err := problem.Err()
	if _, advised := errors.AsType[*advice](err); advised {
		return err
	}
	return &advice{err, problem, remedy}
}

// Apart explains err without its remedy, and then the remedy. That is empty
// unless err wraps an error from [Advise] or its like.
func (l Language) Apart(err error) (problem, remedy string) {
	a, ok := errors.AsType[*advice](err)
	if !ok {
		return l.Explain(err), ""
	}
	return strings.Replace(l.Explain(err), l.Explain(a), a.problem.In(l), 1), a.remedy.In(l)
}

// Rewrite returns an error that says what err does, after an edit such as the
// removal of secrets. It keeps the remedy, and wraps nothing of err.
func Rewrite(err error, edit func(string) string) error {
	whole := Render(func(l Language) string { return edit(l.Explain(err)) })
	if _, advised := errors.AsType[*advice](err); !advised {
		return whole.Err()
	}
	problem := Render(func(l Language) string {
		text, _ := l.Apart(err)
		return edit(text)
	})
	remedy := Render(func(l Language) string {
		_, text := l.Apart(err)
		return edit(text)
	})
	return &advice{whole.Err(), problem, remedy}
}
