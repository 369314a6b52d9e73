package wecom

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bounds on the search for a mention.
const (
	maxMentions  = 32
	maxNameWords = 4
	maxNameBytes = 96
)

// robotWords end many a robot's name, and begin few sentences.
var robotWords = [...]string{"bot", "robot", "assistant", "机器人", "助手", "小助手", "助理"}

// StripMention removes the mention of the robot from a group message, and any
// mentions of others that stand before a /command or a #tag.
//
// WeCom marks neither which mention is the robot's nor where its name ends. If
// name is empty or does not occur, StripMention guesses, and would rather leave
// a word of the name than take one of the sender's.
func StripMention(text, name string) string {
	text = strings.TrimSpace(text)
	if m, ok := robotMention(text, name); ok {
		before, after := text[:m.start], strings.TrimLeftFunc(text[m.end:], isBlank)
		if before == "" {
			after = strings.TrimLeft(after, ",，:：")
		}
		text = strings.TrimSpace(before + after)
	}
	rest := text
	for _, m := range findMentions(text) {
		if len(text)-len(rest) != m.start {
			break
		}
		rest = strings.TrimSpace(text[m.end:])
		if isCommand(rest) {
			return rest
		}
	}
	return text
}

// mention is a span of text, from its "@" to the end of the name.
type mention struct{ start, name, end int }

func robotMention(text, name string) (mention, bool) {
	all := findMentions(text)
	name = strings.TrimLeft(strings.TrimSpace(name), "@＠")
	if name != "" {
		for _, sign := range []string{"@", "＠"} {
			if m, ok := findName(text, sign+name); ok {
				return m, true
			}
		}
	}
	if len(all) == 0 {
		return mention{}, false
	}
	if i := slices.IndexFunc(all, func(m mention) bool { return endsLikeRobot(text[m.name:m.end]) }); i >= 0 {
		return all[i], true
	}
	if last := all[len(all)-1]; all[0].start > 0 && last.end == len(text) {
		return last, true
	}
	// Only messages that mention the robot arrive, so a lone mention is its own.
	return all[0], all[0].start == 0 || len(all) == 1
}

// findName finds a known mention that is not the start of a longer name.
func findName(text, want string) (mention, bool) {
	for from := 0; ; {
		i := strings.Index(text[from:], want)
		if i < 0 {
			return mention{}, false
		}
		start := from + i
		from = start + len(want)
		if from == len(text) || !isWordByte(text[from]) || !isWordByte(text[from-1]) {
			return mention{start: start, end: from}, true
		}
	}
}

func findMentions(text string) (all []mention) {
	next := 0
	for i, r := range text {
		if i < next || r != '@' && r != '＠' {
			continue
		}
		name := i + utf8.RuneLen(r)
		n := nameLength(text[name:], i > 0)
		// After a letter it is an e-mail address, unless it follows a command or names a robot.
		if n == 0 || i > 0 && isWordByte(text[i-1]) && !endsLikeRobot(text[name:name+n]) && !isCommand(text) {
			continue
		}
		next = name + n
		all = append(all, mention{i, name, next})
		if len(all) == maxMentions {
			break
		}
	}
	return all
}

// nameLength guesses how much of s is a name. A name that follows the sender's
// own words may run to the end of the text.
func nameLength(s string, afterWords bool) int {
	// Some clients end a mention with a special space.
	if i := strings.IndexAny(clip(s, maxNameBytes), "\u2005\n@＠"); i > 0 && strings.HasPrefix(s[i:], "\u2005") {
		return i
	}
	first := wordLength(s)
	if first == 0 || endsLikeRobot(s[:first]) {
		return first
	}
	end := first
	for range maxNameWords - 1 {
		rest, ok := strings.CutPrefix(s[end:], " ")
		word := rest[:wordLength(rest)]
		if !ok || word == "" {
			break
		}
		end += 1 + len(word)
		if slices.Contains(robotWords[:], strings.ToLower(word)) {
			return end
		}
		if r, _ := utf8.DecodeRuneInString(word); !unicode.IsUpper(r) && !unicode.IsDigit(r) {
			break
		}
		if after := strings.TrimSpace(s[end:]); isCommand(after) || after == "" && afterWords {
			return end
		}
	}
	return first
}

// wordLength is 0 for a word too long to be a name.
func wordLength(s string) int {
	n := strings.IndexFunc(clip(s, maxNameBytes), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("@＠/／#＃,，:：。?？!！", r)
	})
	if n < 0 && len(s) <= maxNameBytes {
		return len(s)
	}
	return max(n, 0)
}

func endsLikeRobot(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(robotWords[:], func(w string) bool { return strings.HasSuffix(name, w) })
}

func isCommand(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsRune("/／#＃", r)
}

func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

func isWordByte(b byte) bool {
	return b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}
