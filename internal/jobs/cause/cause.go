// Package cause holds errors that are told in chat as well as recorded.
package cause

import (
	"errors"

	"wegate/internal/words"
)

type phrased struct {
	phrase words.Phrase
	args   []any
}

// New returns an error that can be said in either language. Its Error is English.
func New(p words.Phrase, args ...any) error { return &phrased{p, args} }

func (e *phrased) Error() string { return words.English.Say(e.phrase, e.args...) }

// Say returns err in a language if it came from New, and otherwise its text.
func Say(lang words.Language, err error) string {
	if e, ok := errors.AsType[*phrased](err); ok {
		return lang.Say(e.phrase, e.args...)
	}
	return err.Error()
}
