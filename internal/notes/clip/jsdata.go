package clip

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDataDepth is how deeply the literals of a page's script may nest.
const maxDataDepth = 32

// jsValue is a JavaScript literal as WeChat writes them: keys are bare, a string
// may stand in a call, and a number is written '8' * 1. Nothing is evaluated.
type jsValue struct {
	text   string
	fields map[string]jsValue
	items  []jsValue
}

func (v jsValue) get(key string) jsValue { return v.fields[key] }

// parseJS reads the literal at the start of source, as far as it makes sense.
func parseJS(source string) jsValue {
	p := jsParser{rest: source}
	return p.value(0)
}

type jsParser struct{ rest string }

func (p *jsParser) value(depth int) (v jsValue) {
	switch {
	case depth > maxDataDepth:
		p.rest = ""
	case p.take('{'):
		v.fields = map[string]jsValue{}
		for p.hasItem() {
			key, rest, _ := strings.Cut(p.rest, ":")
			p.rest = rest
			v.fields[strings.Trim(key, `'" `)] = p.value(depth + 1)
		}
	case p.take('['):
		for p.hasItem() && len(v.items) < maxTags {
			v.items = append(v.items, p.value(depth+1))
		}
	default:
		v.text = p.expression()
	}
	return v
}

// take passes spaces, and then c if it is next.
func (p *jsParser) take(c byte) bool {
	p.rest = strings.TrimLeft(p.rest, " \t\r\n")
	if p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// hasItem moves to the next item of an object or array, or else past its end.
func (p *jsParser) hasItem() bool {
	p.take(',')
	return !p.take('}') && !p.take(']') && p.rest != ""
}

// expression passes one expression. It returns its first string, or else its source.
func (p *jsParser) expression() string {
	source := p.rest
	var literals []string
	for open := 0; p.rest != ""; {
		switch c := p.rest[0]; {
		case c == '\'' || c == '"':
			literals = append(literals, p.literal())
			continue
		case strings.IndexByte("([{", c) >= 0:
			open++
		case open > 0 && strings.IndexByte(")]}", c) >= 0:
			open--
		case open == 0 && strings.IndexByte(",]}", c) >= 0:
			return firstOr(literals, source[:len(source)-len(p.rest)])
		}
		p.rest = p.rest[1:]
	}
	return firstOr(literals, source)
}

func firstOr(literals []string, source string) string {
	if len(literals) > 0 {
		return literals[0]
	}
	return strings.TrimSpace(source)
}

// literal passes a quoted string, and returns its value.
func (p *jsParser) literal() string {
	quote := p.rest[0]
	p.rest = p.rest[1:]
	var units []uint16
	for p.rest != "" && p.rest[0] != quote {
		r := p.character()
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r)) //nolint:gosec // a surrogate has 16 bits
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	p.take(quote)
	return string(utf16.Decode(units))
}

// character passes one character of a string, which may be an escape.
func (p *jsParser) character() rune {
	r := p.nextRune()
	if r != '\\' {
		return r
	}
	switch r = p.nextRune(); r {
	case 'n':
		return '\n'
	case 'r':
		return '\r'
	case 't':
		return '\t'
	case 'x':
		return p.hex(2)
	case 'u':
		return p.hex(4)
	}
	return r
}

func (p *jsParser) nextRune() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *jsParser) hex(digits int) rune {
	digits = min(digits, len(p.rest))
	code, err := strconv.ParseUint(p.rest[:digits], 16, 16)
	if err != nil {
		return utf8.RuneError
	}
	p.rest = p.rest[digits:]
	return rune(code)
}
