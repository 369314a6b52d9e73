package vaults

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// insert returns a note's bytes with an entry in its place, and all else as it was.
func insert(data []byte, heading, entry string) ([]byte, error) {
	text, format := textfile.DecodeToEdit(data)
	if format.String() == "UTF-8" { // also with stray bytes, or lines in another encoding
		at, addition := placement(string(data), heading, entry)
		if newline := lineEnding(string(data)); newline != "\n" {
			addition = strings.NewReplacer("\r\n", newline, "\n", newline).Replace(addition)
		}
		return slices.Concat(data[:at], []byte(addition), data[at:]), nil
	}
	at, addition := placement(text, heading, entry)
	before, err := format.Encode(text[:at])
	if err != nil || !bytes.HasPrefix(data, before) {
		return nil, i18n.Errorf(sayNoteIs, textfile.ErrEncoding)
	}
	through, err := format.Encode(text[:at] + addition)
	return append(through, data[len(before):]...), err
}

// lineEnding returns the way that the first line of text ends.
func lineEnding(text string) string {
	first, next := lineAt(text, 0)
	return cmp.Or(text[len(first):next], "\n")
}

// placement returns the offset in a note at which an entry goes, and the text to
// put there. The entry ends in a newline; an empty heading means the note's end.
func placement(note, heading, entry string) (at int, text string) {
	if heading == "" {
		return len(note), gapBetween(note, entry) + entry
	}
	start, end, found := section(note, heading)
	if !found {
		return len(note), gapBetween(note, heading) + heading + "\n\n" + entry
	}
	_, at = lineAt(note, start+len(strings.TrimRight(note[start:end], " \t\r\n")))
	text = gapBetween(note[:at], entry) + entry
	if at == end && end < len(note) {
		text += "\n"
	}
	return at, text
}

// gapBetween returns what makes an entry a new paragraph after text, or, for a
// task after a task, the next item of the list.
func gapBetween(text, entry string) string {
	body := strings.TrimRight(text, "\r\n")
	newlines := len(strings.ReplaceAll(text[len(body):], "\r\n", "\n"))
	lastLine := body[strings.LastIndexAny(body, "\r\n")+1:]
	wanted := 2
	switch {
	case text == "":
		wanted = 0
	case isTask(lastLine) && isTask(entry):
		wanted = 1
	}
	return strings.Repeat("\n", max(wanted-newlines, 0))
}

func isTask(text string) bool {
	return len(text) >= 5 && strings.HasPrefix(text, "- [") && text[4] == ']'
}
