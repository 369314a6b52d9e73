package i18n

import (
	"fmt"
	"io/fs"
	"strings"
)

// Text is a phrase with its arguments, for code that does not know the reader's language.
type Text struct {
	phrase Phrase
	args   []any
}

// With keeps the arguments, so that the phrase can be said later.
func (p Phrase) With(args ...any) Text { return Text{phrase: p, args: args} }

// In says the text in a language.
func (t Text) In(l Language) string { return l.Say(t.phrase, t.args...) }

// String says the text in English, as logs, pipes and JSON have it.
func (t Text) String() string { return t.In(English) }

// Translated is an error that can be said in either language. Its Error method gives English.
type Translated interface {
	error
	In(l Language) string
}

// Errorf is [fmt.Errorf] for a phrase. The error is [Translated].
func Errorf(p Phrase, args ...any) error {
	return &phraseError{Text: p.With(args...), english: fmt.Errorf(p.EN, args...)}
}

type phraseError struct {
	Text
	english error
}

func (e *phraseError) Error() string { return e.english.Error() }
func (e *phraseError) Unwrap() error { return e.english }

// Explain is the text of err, with each [Translated] error that it wraps said in this language.
func (l Language) Explain(err error) string {
	var wrapped []error
	switch err := err.(type) { //nolint:errorlint // It walks the chain itself, one link at a time.
	case Translated:
		return err.In(l)
	case *fs.PathError:
		return l.explainPath(err)
	case interface{ Unwrap() error }:
		wrapped = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	default:
		return l.explainCause(err)
	}
	text := err.Error()
	for _, inner := range wrapped {
		if inner != nil {
			text = strings.Replace(text, inner.Error(), l.Explain(inner), 1)
		}
	}
	return text
}
