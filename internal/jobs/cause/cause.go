// Package cause holds errors that are told in chat as well as recorded.
package cause

import (
	"errors"

	"wegate/internal/util/i18n"
)

type phrased struct{ i18n.Text }

// New returns an error that can be said in either language. Its Error is English.
func New(p i18n.Phrase, args ...any) error { return &phrased{p.With(args...)} }

func (e *phrased) Error() string { return e.String() }

// Say returns err in a language if it came from New, and otherwise as far as it is translated.
func Say(lang i18n.Language, err error) string {
	if e, ok := errors.AsType[*phrased](err); ok {
		return e.In(lang)
	}
	return lang.Explain(err)
}

type temporary struct{ error }

func (t temporary) Unwrap() error { return t.error }

// Temporary marks err as a fault that may pass, so that a job's retries apply to it.
func Temporary(err error) error { return temporary{err} }

// IsTemporary reports whether err came from Temporary.
func IsTemporary(err error) bool {
	_, ok := errors.AsType[temporary](err)
	return ok
}
