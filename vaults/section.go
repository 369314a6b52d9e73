package vaults

import (
	"iter"
	"strings"
)

// line is a line of a note that is not front matter, fenced code or a comment.
type line struct {
	start int    // its offset in the note
	text  string // without the line ending
	// afterBlank says that the line above is blank.
	afterBlank bool
}

// proseLines yields the lines that can give a note its structure. A block that
// is never closed hides nothing.
func proseLines(note string) iter.Seq[line] {
	return func(yield func(line) bool) {
		start := len(note) - len(strings.TrimPrefix(note, "\ufeff"))
		first := start
		afterBlank := false
		unclosed := map[string]bool{}
		for start < len(note) {
			text, next := lineAt(note, start)
			if mark := blockMark(text, start == first); mark != "" && !unclosed[mark] {
				end, closed := blockEnd(note, next, mark)
				if closed {
					start = end
					afterBlank = false
					continue
				}
				unclosed[mark] = true
			}
			if !yield(line{start, text, afterBlank}) {
				return
			}
			afterBlank = strings.TrimSpace(text) == ""
			start = next
		}
	}
}

// lineAt returns the line that starts at an offset, and the offset of the next.
func lineAt(note string, start int) (text string, next int) {
	length := strings.IndexAny(note[start:], "\r\n")
	if length < 0 {
		return note[start:], len(note)
	}
	end := start + length
	if strings.HasPrefix(note[end:], "\r\n") {
		return note[start:end], end + 2
	}
	return note[start:end], end + 1
}

// blockMark returns the mark that closes the block which a line opens, or "".
func blockMark(text string, isFirst bool) string {
	text = strings.TrimSpace(text)
	switch {
	case isFirst && text == "---", text == "%%":
		return text
	case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
		info := strings.TrimLeft(text, text[:1])
		if !strings.Contains(info, "`") {
			return strings.TrimSuffix(text, info)
		}
	}
	return ""
}

// blockEnd returns the offset after the line that closes a block.
func blockEnd(note string, start int, mark string) (end int, closed bool) {
	for start < len(note) {
		text, next := lineAt(note, start)
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, mark) && strings.Trim(text, mark[:1]) == "" {
			return next, true
		}
		start = next
	}
	return 0, false
}

// parseHeading returns the level and title of a heading. Any other line has level 0.
func parseHeading(text string) (level int, title string) {
	title = strings.TrimLeft(text, "#")
	level = len(text) - len(title)
	if level > 6 || !strings.HasPrefix(title, " ") && !strings.HasPrefix(title, "\t") {
		return 0, ""
	}
	return level, fold(strings.TrimSpace(title))
}

// endsSection reports whether l is a rule, or a heading that is not below the level.
func (l line) endsSection(level int) bool {
	if own, _ := parseHeading(l.text); own > 0 {
		return own <= level
	}
	marks := strings.ReplaceAll(l.text, " ", "")
	if len(marks) < 3 || !strings.Contains("-*_", marks[:1]) || strings.Trim(marks, marks[:1]) != "" {
		return false
	}
	return l.afterBlank || marks[0] != '-' // right below text, dashes underline it
}

// section returns the offsets at which a heading's section starts and ends.
func section(note, heading string) (start, end int, found bool) {
	level, title := parseHeading(heading)
	for l := range proseLines(note) {
		if found && l.endsSection(level) {
			return start, l.start, true
		}
		if ownLevel, ownTitle := parseHeading(l.text); !found && ownLevel > 0 && ownLevel == level && ownTitle == title {
			start = l.start
			found = true
		}
	}
	return start, len(note), found
}

// confine returns an entry that stays inside a heading's section: the lines that
// would end the section, or open a block and not close it, are escaped.
func confine(entry, heading string) string {
	level, _ := parseHeading(heading)
	entry = "\n" + entry // as in the note: below a blank line, and not front matter
	var b strings.Builder
	copied := 0
	for l := range proseLines(entry) {
		if l.endsSection(level) || blockMark(l.text, false) != "" {
			indent := len(l.text) - len(strings.TrimLeft(l.text, " \t"))
			b.WriteString(entry[copied : l.start+indent])
			b.WriteByte('\\')
			copied = l.start + indent
		}
	}
	b.WriteString(entry[copied:])
	return b.String()[1:]
}
