package commands

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/gateway/approval"
)

// Parse returns the chat command that a message is, if it is one. Any other
// /word is for the agent. A plain yes or no from the owner counts while exactly
// one request waits for it.
func Parse(m chat.Message, caller access.Caller, approvals *approval.Broker) (Call, bool) {
	allow, isVerdict := approval.Verdict(m.Text)
	if isVerdict && caller.Owner && len(approvals.Pending(m)) == 1 {
		if allow {
			return Call{command: yes}, true
		}
		return Call{command: no}, true
	}
	text := strings.TrimLeftFunc(m.Text, unicode.IsSpace)
	slash, size := utf8.DecodeRuneInString(text)
	if slash != '/' && slash != '／' {
		return Call{}, false
	}
	text = text[size:]
	word, args := cutWord(text)
	word = norm.NFKC.String(word)
	for _, c := range table {
		if strings.EqualFold(word, c.name) || word == c.alias {
			return Call{Word: word, command: c, args: args}, true
		}
	}
	return parseJoined(text)
}

// parseJoined finds a command that no space parts from its Chinese words.
func parseJoined(text string) (Call, bool) {
	for _, c := range table {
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
