// Package i18n holds the type of everything that wegate says to people: in
// chat, on a terminal and in the console. Each package keeps its own phrases.
package i18n

import (
	"errors"
	"fmt"
)

// Language is one of the languages that wegate speaks.
type Language string

// The languages. The zero Language is Chinese.
const (
	Chinese Language = "zh"
	English Language = "en"
)

// Phrase is one thing to say, as a [fmt] format in each language.
type Phrase struct{ ZH, EN string }

// Say fills in the phrase in this language. An argument that is a [Text] or an
// error is said in this language too.
func (l Language) Say(p Phrase, args ...any) string {
	format := p.ZH
	if l == English {
		format = p.EN
	}
	translated := make([]any, len(args))
	for i, arg := range args {
		translated[i] = l.translate(arg)
	}
	return fmt.Errorf(format, translated...).Error() // Errorf, since only it knows %w
}

func (l Language) translate(arg any) any {
	switch arg := arg.(type) {
	case Text:
		return arg.In(l)
	case error:
		return errors.New(l.Explain(arg))
	}
	return arg
}

// TimeLayout is how every time is shown, in the configured zone.
const TimeLayout = "2006-01-02 15:04"

// Clip shortens text to at most n characters and an ellipsis.
func Clip(text string, n int) string {
	for i := range text {
		n--
		if n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
