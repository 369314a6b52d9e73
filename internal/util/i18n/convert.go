package i18n

var (
	sayEither = Phrase{ZH: "%[1]s", EN: "%[2]s"}
	sayAsIs   = Phrase{ZH: "%s", EN: "%s"}
	sayCause  = Phrase{ZH: "%w", EN: "%w"}
)

// Plain is a text that is the same in both languages, such as a path.
func Plain(text string) Text { return sayAsIs.With(text) }

// Either is a text that is already written in each language.
func Either(chinese, english string) Text { return sayEither.With(chinese, english) }

// Render is the text that say gives in each language. It calls say at once.
func Render(say func(Language) string) Text { return Either(say(Chinese), say(English)) }

// Cause is the text of an error.
func Cause(err error) Text { return sayCause.With(err) }

// Err is the text as an error, which wraps what its phrase marks with %w.
func (t Text) Err() error { return Errorf(t.phrase, t.args...) }

// IsZero reports whether the text is the zero Text, which says nothing.
func (t Text) IsZero() bool { return t.phrase == Phrase{} }
