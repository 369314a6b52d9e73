package model

import (
	"bytes"
	"strings"

	"wegate/internal/util/redact"
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

// callMarkers begin a tool call that the server failed to parse.
var callMarkers = []string{"<minimax:tool_call>", "<|tool_calls_section_begin|>", "<｜tool▁calls▁begin｜>", "<｜DSML｜", "<tool_call>"}

type filterState int

const (
	starting  filterState = iota // before the first word
	thinking                     // after an opening tag
	unsure                       // in text that a closing tag would show to be thinking
	answering                    // in the answer
	leaking                      // after a call marker
)

// A filter takes a reply's content piece by piece, and says what the user may
// see: no thinking, no leaked call and no key, however the pieces are cut.
type filter struct {
	say  func(string)
	key  string
	wary bool // hold the text until it is known not to be thinking

	state           filterState
	held            []byte
	last            byte // the last one said
	thought         bool // a block of thinking has ended
	sawBareThoughts bool
}

// visible filters a whole text.
func visible(content string) string {
	var b strings.Builder
	f := filter{say: func(s string) { b.WriteString(s) }, wary: true}
	f.write(content)
	f.flush()
	return b.String()
}

func (f *filter) write(piece string) {
	searched := max(len(f.held)-len(thinkClose), 0)
	f.held = append(f.held, piece...)
	for f.advance(searched) {
		searched = 0
	}
}

// advance deals with held text, and reports whether to go on.
func (f *filter) advance(searched int) bool {
	switch f.state {
	case starting:
		return f.start()
	case thinking, unsure:
		i := bytes.Index(f.held[searched:], []byte(thinkClose))
		if i < 0 {
			return false
		}
		if i += searched; f.state == unsure && f.quoted(i) {
			f.state = answering
			return true
		}
		f.held, f.state, f.thought = f.held[i+len(thinkClose):], starting, true
		return true
	case answering:
		return f.answer()
	}
	f.held = nil
	return false
}

func (f *filter) start() bool {
	f.held = bytes.TrimLeft(f.held, " \t\r\n")
	switch {
	case bytes.HasPrefix(f.held, []byte(thinkOpen)):
		f.state = thinking
	case bytes.HasPrefix([]byte(thinkOpen), f.held):
		return false
	case f.wary && !f.thought:
		f.state = unsure
	default:
		f.state = answering
	}
	return true
}

// answer says the held text up to the first marker, or what may become one.
func (f *filter) answer() bool {
	for i, c := range f.held {
		if c != '<' && (f.key == "" || c != f.key[0]) {
			continue
		}
		marker, whole := f.markerAt(i)
		if marker == "" {
			continue
		}
		f.emit(i)
		if !whole {
			return false
		}
		f.held = f.held[len(marker):]
		switch marker {
		case f.key:
			f.say(redact.Mark)
		case thinkOpen:
			f.state = thinking
		case thinkClose:
			f.sawBareThoughts = !f.thought
		default:
			f.state = leaking
		}
		return true
	}
	f.emit(len(f.held))
	return false
}

// markerAt returns the marker that the held text has at i, or has the start of.
func (f *filter) markerAt(i int) (marker string, whole bool) {
	var markers []string
	if f.key != "" {
		markers = append(markers, f.key)
	}
	if f.held[i] == '<' && !f.quoted(i) {
		markers = append(append(markers, thinkClose), callMarkers...)
		if f.before(i) == '\n' {
			markers = append(markers, thinkOpen)
		}
	}
	for _, m := range markers {
		if n := min(len(m), len(f.held)-i); string(f.held[i:i+n]) == m[:n] {
			return m, n == len(m)
		}
	}
	return "", false
}

// quoted reports whether the tag at i is being talked about, as code.
func (f *filter) quoted(i int) bool { return f.before(i) == '`' }

func (f *filter) before(i int) byte {
	if i == 0 {
		return f.last
	}
	return f.held[i-1]
}

func (f *filter) emit(n int) {
	if n > 0 {
		f.say(string(f.held[:n]))
		f.last, f.held = f.held[n-1], f.held[n:]
	}
}

// flush says what was held back and has turned out to be plain text.
func (f *filter) flush() {
	if f.state == unsure {
		f.state = answering
		f.write("")
	}
	if f.state == starting || f.state == answering {
		f.emit(len(f.held))
	}
}
