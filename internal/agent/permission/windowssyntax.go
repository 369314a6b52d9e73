package permission

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// windowsSyntax is the plain part of PowerShell's or cmd's language: words and
// quoted text, in commands that are joined by separators.
type windowsSyntax struct {
	separators []string // the longer first
	discards   []string // the redirections that only merge or discard errors
	// quotes has, for each quote, the characters that mean something inside it.
	quotes  map[byte]string
	special string // the characters that mean something outside quotes
	// call may come before a program, and must if that is quoted.
	call string
	// accepts has the last word on a command, given also its words as they were typed.
	accepts func(c invocation, typed []string) bool
}

var powerShellSyntax = windowsSyntax{
	separators: []string{"&&", "||", "|", ";", "\n"},
	discards:   []string{"2>&1", "2>$null"},
	// Curly quotes end a string too. Windows PowerShell hands a program its
	// arguments unescaped, so a " in one would begin others.
	quotes:  map[byte]string{'\'': `‘’‚‛"`, '"': "“”„$`\""},
	special: "$`(){}[]<>&@#‘’‚‛“”„–—―",
	call:    "& ",
	accepts: isPlainPowerShell,
}

var cmdSyntax = windowsSyntax{
	separators: []string{"&&", "||", "|", "&"},
	discards:   []string{"2>&1", "2>nul", "2>NUL"},
	quotes:     map[byte]string{'"': "%!\"\n"},
	special:    "%!^()<>@",
	accepts:    isPlainCmd,
}

// split returns the commands of a line, or none if it holds any other syntax.
func (s windowsSyntax) split(text string) (line []invocation) {
	if len(text) > maxCommand || !utf8.ValidString(text) || strings.ContainsFunc(text, unprintable) {
		return nil
	}
	rest := strings.Trim(text, " \t\n")
	for separator := ""; ; {
		c, after, ok := s.command(rest)
		if !ok {
			return nil
		}
		c.fromPipe = separator == "|"
		separator = prefixAmong(after, s.separators)
		c.toPipe = separator == "|"
		line = append(line, c)
		if after == "" {
			return line
		}
		rest = after[len(separator):]
	}
}

// command reads up to a separator.
func (s windowsSyntax) command(text string) (c invocation, rest string, ok bool) {
	rest, called := strings.CutPrefix(trimBlanks(text), s.call)
	var typed []string
	for rest = trimBlanks(rest); !s.endsWord(rest); rest = trimBlanks(rest) {
		if discard := prefixAmong(rest, s.discards); discard != "" && len(typed) > 0 && s.endsWord(rest[len(discard):]) {
			rest = rest[len(discard):]
			continue
		}
		arg, after, ok := s.word(rest)
		if !ok {
			return c, "", false
		}
		source := rest[:len(rest)-len(after)]
		typed = append(typed, source)
		c.args = append(c.args, arg)
		c.quoted = append(c.quoted, source != arg)
		rest = after
	}
	return c, rest, len(typed) > 0 && (called || !c.quoted[0]) && s.accepts(c, typed)
}

// word reads one argument. A quote may open only at its start or after = or :,
// and must close at its end: the shells join other mixtures in their own ways.
func (s windowsSyntax) word(text string) (arg, rest string, ok bool) {
	for i, r := range text {
		_, isQuote := s.quotes[text[i]]
		switch {
		case s.endsWord(text[i:]):
			return text[:i], text[i:], true
		case isQuote:
			inside, rest, ok := s.quotedText(text[i:])
			opensWell := i == 0 || text[i-1] == '=' || text[i-1] == ':'
			return text[:i] + inside, rest, ok && opensWell && s.endsWord(rest)
		case strings.ContainsRune(s.special, r), unicode.IsSpace(r):
			return "", "", false
		}
	}
	return text, "", true
}

// quotedText reads from a quote to its partner. A doubled quote stands for one.
func (s windowsSyntax) quotedText(text string) (inside, rest string, ok bool) {
	mark := text[:1]
	var pieces []string
	for rest = text; strings.HasPrefix(rest, mark); {
		var piece string
		if piece, rest, ok = strings.Cut(rest[1:], mark); !ok {
			return "", "", false
		}
		pieces = append(pieces, piece)
	}
	inside = strings.Join(pieces, mark)
	return inside, rest, !strings.ContainsAny(inside, s.quotes[text[0]])
}

func (s windowsSyntax) endsWord(rest string) bool {
	return rest == "" || rest[0] == ' ' || rest[0] == '\t' || prefixAmong(rest, s.separators) != ""
}

func trimBlanks(text string) string { return strings.TrimLeft(text, " \t") }

// prefixAmong returns the first of the prefixes with which text begins, or "".
func prefixAmong(text string, prefixes []string) string {
	if i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) }); i >= 0 {
		return prefixes[i]
	}
	return ""
}

// powerShellKeywords begin a statement that needs no brackets.
var powerShellKeywords = []string{"break", "continue", "exit", "return", "throw", "using"}

func isPlainPowerShell(c invocation, typed []string) bool {
	program := strings.ToLower(typed[0])
	isName := isLetter(rune(program[0])) || prefixAmong(program, []string{`.\`, "./"}) != ""
	isQuotedWhole := program[0] == '\'' || program[0] == '"'
	if !isQuotedWhole && (!isName || c.quoted[0] || slices.Contains(powerShellKeywords, program)) {
		return false
	}
	_, takesLists := cmdletNamed(c.args[0])
	for i, arg := range c.args {
		bare := typed[i]
		if quote := strings.IndexAny(bare, `'"`); quote >= 0 {
			bare = bare[:quote]
		}
		switch {
		case arg == "", strings.HasSuffix(arg, `\`) && strings.ContainsFunc(arg, unicode.IsSpace):
			return false // Windows PowerShell drops the one, and joins the other to the next
		case arg == "--%", strings.HasPrefix(bare, "~"):
			return false
		case strings.Contains(bare, ",") && (!takesLists || c.quoted[i]):
			return false // a list
		case strings.HasPrefix(bare, "-") && !strings.HasPrefix(bare, "--") && (c.quoted[i] || strings.ContainsAny(bare, ".:,")):
			return false // it would be cut in two
		}
	}
	return true
}

// isPlainCmd refuses what cmd would cut off a program's name, and the \" at which
// cmd and a program disagree about where a quotation ends.
func isPlainCmd(c invocation, typed []string) bool {
	isName := c.args[0] != "" && (typed[0][0] == '"' || !strings.ContainsAny(typed[0], `/,;=+["`) && typed[0][0] != ':')
	return isName && !slices.ContainsFunc(typed, func(word string) bool { return strings.Contains(word, `\"`) })
}
