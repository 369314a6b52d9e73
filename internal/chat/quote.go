package chat

import "strings"

// HasTextOf reports whether the quote's text is part of a message's. A chat app
// may shorten a quote, and change its white space.
func (q Quote) HasTextOf(message string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	needle := strings.TrimRight(squeeze(q.Text), ".…")
	return needle != "" && strings.Contains(squeeze(message), needle)
}
