package store

import (
	"cmp"

	"wegate/internal/util/i18n"
)

// ErrorIn returns the turn's error in a language.
func (t Turn) ErrorIn(l i18n.Language) string { return errorIn(l, t.ErrorZH, t.Error) }

// ErrorIn returns the run's error in a language.
func (r Run) ErrorIn(l i18n.Language) string { return errorIn(l, r.ErrorZH, r.Error) }

// ErrorIn returns the step's error in a language.
func (c Checkpoint) ErrorIn(l i18n.Language) string { return errorIn(l, c.ErrorZH, c.Error) }

// errorIn gives English for a record of format 2, which has no Chinese.
func errorIn(l i18n.Language, chinese, english string) string {
	if l == i18n.English {
		return english
	}
	return cmp.Or(chinese, english)
}
