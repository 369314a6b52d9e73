// Package transcript writes out a forwarded chat record: as text for an agent,
// or as a note in a vault.
package transcript

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

// Text returns a record as plain text, with names, times and the paths of its files.
func Text(r *chat.Record, zone *time.Location) string {
	same := func(text string) string { return text }
	w := writer{
		lang: i18n.English, zone: zone, words: same, emphasis: same,
		file: func(path string) string { return "Attachment: " + path },
	}
	return w.titled(r)
}

// writer lays a record out. Its functions format the parts.
type writer struct {
	lang     i18n.Language
	zone     *time.Location
	words    func(string) string // somebody else's
	emphasis func(string) string
	file     func(path string) string
}

func (w writer) titled(r *chat.Record) string {
	return w.emphasis(w.words(title(r, w.lang))) + "\n\n" + w.entries(r)
}

func (w writer) entries(r *chat.Record) string {
	var paragraphs []string
	for _, e := range r.Entries {
		paragraphs = append(paragraphs, w.byline(e)+"\n"+w.content(e))
	}
	if r.Damaged > 0 {
		paragraphs = append(paragraphs, w.lang.Say(sayDamaged, r.Damaged))
	}
	if r.Omitted > 0 {
		paragraphs = append(paragraphs, w.lang.Say(sayOmitted, r.Omitted))
	}
	return cmp.Or(strings.Join(paragraphs, "\n\n"), w.lang.Say(sayEmpty))
}

func (w writer) byline(e chat.Entry) string {
	name := w.emphasis(w.words(cmp.Or(oneLine(e.Sender), w.lang.Say(sayNoName))))
	if e.SentAt.IsZero() {
		return name
	}
	return name + " " + e.SentAt.In(w.zone).Format(i18n.TimeLayout)
}

func (w writer) content(e chat.Entry) string {
	switch {
	case e.Record != nil:
		return Quote(w.titled(e.Record))
	case e.File != "":
		return w.file(e.File)
	}
	return w.words(strings.TrimSpace(plain(e.Text)))
}

// Gaps counts what transcripts lack.
type Gaps struct {
	Entries int // damaged, or past a limit
	Files   int // attachments that did not arrive
}

// Add counts the gaps of a record, and of those inside it.
func (g *Gaps) Add(r *chat.Record) {
	g.Entries += r.Damaged + r.Omitted
	for _, e := range r.Entries {
		if e.Attachment != 0 && e.File == "" {
			g.Files++
		}
		if e.Record != nil {
			g.Add(e.Record)
		}
	}
}

// Quote starts every line of text with "> ".
func Quote(text string) string {
	lines := strings.Split(plain(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight("> "+line, " ")
	}
	return strings.Join(lines, "\n")
}

func title(r *chat.Record, lang i18n.Language) string {
	return cmp.Or(oneLine(r.Title), lang.Say(sayUntitled))
}

// plain leaves \n as the only line break, and drops other control characters.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\n', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r) && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func oneLine(text string) string { return strings.Join(strings.Fields(plain(text)), " ") }
