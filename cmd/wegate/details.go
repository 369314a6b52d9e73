package main

import (
	"wegate/internal/ops/console"
	"wegate/internal/util/i18n"
)

var sayWithDetail = i18n.Phrase{ZH: "%s：%s", EN: "%s: %s"}

// detail says a stored reason, as the console does.
func (p printer) detail(english string) string { return console.Detail(p.Language, english) }

// withDetail follows a state with its reason, if it has one.
func withDetail(w printer, state, detail string) string {
	if detail = oneLine(detail); detail == "" {
		return state
	}
	return w.Say(sayWithDetail, state, w.detail(detail))
}
