package permission

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/util/i18n"
)

const (
	maxCommand = 256 << 10 // bytes; a note's whole content may be an argument
	maxNesting = 2000      // brackets and operators, each of which deepens the parser's stack
)

var errNotPlain = i18n.Errorf(sayNotPlain)

// A word is the text between its unquoted stars, so a literal has one piece.
type word []string

// A command is a program and its arguments.
type command []word

// literal returns the arguments, unless the shell would expand a star in them.
func (c command) literal() ([]string, bool) {
	args := make([]string, len(c))
	for i, w := range c {
		if len(w) != 1 {
			return nil, false
		}
		args[i] = w[0]
	}
	return args, true
}

// Arguments returns the program and arguments of a command that needs no shell.
func Arguments(text string) ([]string, bool) {
	commands, err := parse(text)
	if err != nil || len(commands) != 1 {
		return nil, false
	}
	return commands[0].literal()
}

func parseShell(text string) (*syntax.File, error) {
	if len(text) > maxCommand {
		return nil, i18n.Errorf(sayTooLong, maxCommand>>10)
	}
	if strings.Count(text, "(")+strings.Count(text, "{")+strings.Count(text, "&&") > maxNesting {
		return nil, errNotPlain
	}
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
}

// parse returns the simple commands of a list or pipeline, at least one. It
// fails on anything whose meaning is known only when a shell runs it.
func parse(text string) ([]command, error) { return parseWith(text, harmless) }

// parseWith is parse for a caller that judges each redirection itself.
func parseWith(text string, accepts func(*syntax.Redirect) bool) ([]command, error) {
	// The parser drops these characters, and a shell does not.
	if strings.ContainsAny(text, "\r\x00") {
		return nil, errNotPlain
	}
	file, err := parseShell(text)
	if err != nil {
		return nil, err
	}
	var commands []command
	plain := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.File, *syntax.BinaryCmd:
			return true
		case *syntax.Stmt:
			plain = plain && n.Cmd != nil && !n.Background && !n.Coprocess && !n.Negated
			return plain
		case *syntax.Redirect:
			plain = plain && accepts(n)
		case *syntax.CallExpr:
			c, ok := readCall(n)
			commands, plain = append(commands, c), plain && ok
		default:
			plain = false
		}
		return false
	})
	if !plain {
		return nil, errNotPlain
	}
	if len(commands) == 0 {
		return nil, i18n.Errorf(sayEmpty)
	}
	return commands, nil
}

// harmless reports whether a redirection only merges or discards output.
func harmless(r *syntax.Redirect) bool {
	if r.N != nil && r.N.Value != "1" && r.N.Value != "2" {
		return false
	}
	switch target := r.Word.Lit(); r.Op {
	case syntax.DplOut:
		return target == "1" || target == "2"
	case syntax.RdrOut, syntax.AppOut, syntax.RdrIn:
		return target == "/dev/null"
	}
	return false
}

func readCall(call *syntax.CallExpr) (command, bool) {
	c := make(command, len(call.Args))
	for i, arg := range call.Args {
		var b wordBuilder
		if !every(arg.Parts, b.add) {
			return nil, false
		}
		c[i] = append(b.pieces, b.last.String())
	}
	return c, len(call.Assigns) == 0 && len(c) > 0
}

// wordBuilder takes the quotes off a word. Its methods report whether the part
// given was free of expansions other than a star.
type wordBuilder struct {
	pieces word
	last   strings.Builder
}

func (b *wordBuilder) add(part syntax.WordPart) bool {
	switch p := part.(type) {
	case *syntax.Lit:
		return b.unquoted(p.Value)
	case *syntax.SglQuoted:
		if p.Dollar {
			return b.dollarQuoted(p.Value)
		}
		b.last.WriteString(p.Value)
		return true
	case *syntax.DblQuoted:
		return !p.Dollar && every(p.Parts, b.doubleQuoted)
	}
	return false
}

func (b *wordBuilder) unquoted(s string) bool {
	for i := 0; i < len(s); i++ {
		switch c, sofar := s[i], b.last.String(); {
		case c == '\\' && i+1 < len(s):
			i++
			b.last.WriteByte(s[i])
		case c == '*':
			b.pieces = append(b.pieces, sofar)
			b.last.Reset()
		case strings.IndexByte(`?[{$\`, c) >= 0,
			c == '~' && (sofar == "" || strings.HasSuffix(sofar, "=") || strings.HasSuffix(sofar, ":")),
			c == '=' && sofar == "" && len(b.pieces) == 0: // zsh makes =name a program's path
			return false
		default:
			b.last.WriteByte(c)
		}
	}
	return true
}

func (b *wordBuilder) doubleQuoted(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	if !ok {
		return false
	}
	for s, i := lit.Value, 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte("\"\\$`", s[i+1]) >= 0 {
			i++
		}
		b.last.WriteByte(s[i])
	}
	return true
}

// dollarQuoted reads $'…' with the escapes that notes need. It refuses \', at
// which a shell without this syntax would end the string.
func (b *wordBuilder) dollarQuoted(s string) bool {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			i++
			escape := strings.IndexByte(`nt\"`, s[i])
			if escape < 0 {
				return false
			}
			c = "\n\t\\\""[escape]
		}
		b.last.WriteByte(c)
	}
	return true
}
