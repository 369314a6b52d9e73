package commands

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/access"
	"wegate/internal/chat"
)

// Parse returns the chat command that a message is, if it is one. Any other
// /word is for the agent. A voice message from the owner that is only "undo" counts too.
func Parse(m chat.Message, caller access.Caller) (Call, bool) {
	if m.Voice && caller.Owner && isSpokenUndo(m.Text) {
		return Call{command: undo}, true
	}
	return parseIn(table, m.Text)
}

// parseIn returns the one of the commands that a text calls, if any.
func parseIn(commands []command, text string) (Call, bool) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	slash, size := utf8.DecodeRuneInString(text)
	if slash != '/' && slash != '／' {
		return Call{}, false
	}
	text = text[size:]
	word, args := cutWord(text)
	if withoutClosing(args) == "" {
		word = withoutClosing(word)
	}
	word = norm.NFKC.String(word)
	for _, c := range commands {
		if strings.EqualFold(word, c.name) || word == c.alias {
			if c.takes != verbatim && withoutClosing(args) == "" {
				args = ""
			}
			return Call{Word: word, command: c, args: args}, true
		}
	}
	return parseJoined(commands, text)
}

// withoutClosing drops the punctuation that phone keyboards and dictation add at the end.
func withoutClosing(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("。．！？，、；…～.!?,;~", r)
	})
}

// isSpokenUndo allows for the punctuation and spelling of speech-to-text.
func isSpokenUndo(transcript string) bool {
	word := strings.TrimFunc(transcript, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains([]string{"撤销", "撤消", "撤銷", "undo"}, strings.ToLower(word))
}

// parseJoined finds a command that no space parts from its words.
func parseJoined(commands []command, text string) (Call, bool) {
	for _, c := range commands {
		if args, found := strings.CutPrefix(text, c.alias); found && c.runsOn && !strings.HasPrefix(args, "/") {
			word, _ := cutWord(text)
			c.yields = true
			return Call{Word: word, command: c, args: strings.TrimLeft(args, "：:，, ")}, true
		}
		for _, name := range c.joined {
			args, found := strings.CutPrefix(text, name)
			next, _ := utf8.DecodeRuneInString(args)
			if found && unicode.Is(unicode.Han, next) {
				return Call{Word: name, command: c, args: args}, true
			}
		}
	}
	return Call{}, false
}

// cutWord splits text at its first space.
func cutWord(text string) (word, rest string) {
	i := strings.IndexFunc(text, unicode.IsSpace)
	if i < 0 {
		return text, ""
	}
	_, space := utf8.DecodeRuneInString(text[i:])
	return text[:i], text[i+space:]
}
