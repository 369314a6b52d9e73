package config

import (
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of keys, arrays and inline tables.
const maxDepth = 32

// shape is how something is written in TOML.
type shape int

const (
	implied shape = iota // a table named only in the header of one below it
	headed               // a table with its own [header], or the root
	dotted               // a table made by dotted keys
	inline               // a { table }
	plain                // any other value
)

// node is where a key stands in the text. The TOML library gives values but no
// positions, and both errors and edits need them.
type node struct {
	shape      shape
	line       int
	start, end int // the value's text
	tail       int // where a headed or inline table's next key would go

	keys     []string // in file order
	children map[string]*node
	items    []*node // of an array
}

func (n *node) child(key string, s shape, line int) *node {
	c := n.children[key]
	if c == nil {
		if n.children == nil {
			n.children = map[string]*node{}
		}
		c = &node{shape: s, line: line}
		n.children[key] = c
		n.keys = append(n.keys, key)
	}
	return c
}

// outliner finds positions only. It gets through any text, but its result
// means something only for valid TOML.
type outliner struct {
	text    string
	pos     int
	line    int
	tooDeep int // the line on which maxDepth was passed
}

func outline(text string) (root *node, tooDeep int) {
	o := &outliner{text: text, line: 1}
	root = &node{shape: headed}
	section := root
	for o.skipBlank(); o.more(); o.skipBlank() {
		if o.at("[") {
			section = o.header(root)
		} else {
			o.pair(section, 0)
		}
		o.skipUntil("\n")
		section.tail = o.pos
	}
	return root, o.tooDeep
}

func (o *outliner) header(root *node) *node {
	isItem := o.at("[[")
	o.skipAll("[")
	n := root
	for _, key := range o.key(0) {
		if len(n.items) > 0 {
			n = n.items[len(n.items)-1]
		}
		n = n.child(key, implied, o.line)
	}
	if isItem {
		n.items = append(n.items, &node{})
		n = n.items[len(n.items)-1]
	}
	n.shape, n.line = headed, o.line
	return n
}

func (o *outliner) pair(n *node, depth int) {
	path := o.key(depth)
	for _, key := range path {
		n = n.child(key, dotted, o.line)
	}
	o.skipAll(" \t=")
	o.value(n, depth+len(path))
}

func (o *outliner) key(depth int) (path []string) {
	for o.within(depth + len(path)) {
		o.skipAll(" \t")
		start := o.pos
		if o.at(`"`) || o.at("'") {
			o.quoted()
		} else {
			o.skipUntil(" \t\n.=]")
		}
		path = append(path, unquoteKey(o.text[start:o.pos]))
		if o.skipAll(" \t"); !o.at(".") {
			break
		}
		o.advance()
	}
	return path
}

func unquoteKey(key string) string {
	if len(key) >= 2 && key[0] == '\'' {
		return key[1 : len(key)-1]
	}
	if s, err := strconv.Unquote(key); err == nil {
		return s
	}
	return key
}

func (o *outliner) value(n *node, depth int) {
	n.shape, n.start = plain, o.pos
	switch {
	case !o.within(depth):
	case o.at(`"`), o.at("'"):
		o.quoted()
	case o.at("["):
		o.list("]", func() {
			item := &node{line: o.line}
			n.items = append(n.items, item)
			o.value(item, depth+1)
		})
	case o.at("{"):
		n.shape, n.tail = inline, o.pos+1
		o.list("}", func() {
			o.pair(n, depth)
			n.tail = o.pos
		})
	default:
		o.skipUntil(",]}#\n")
		o.pos = n.start + len(strings.TrimRight(o.text[n.start:o.pos], " \t"))
	}
	n.end = o.pos
}

// list reads from an opening bracket to its closer.
func (o *outliner) list(closer string, element func()) {
	o.advance()
	for o.skipBlank(); o.more() && !o.at(closer); o.skipBlank() {
		start := o.pos
		if !o.at(",") {
			element()
		}
		if o.pos == start {
			o.advance()
		}
	}
	o.advance()
}

func (o *outliner) quoted() {
	mark := o.text[o.pos : o.pos+1]
	closer := mark
	if triple := mark + mark + mark; o.at(triple) {
		closer = triple
	}
	o.pos += len(closer)
	for o.more() && !o.at(closer) {
		if closer == mark && o.at("\n") {
			return
		}
		if mark == `"` && o.at(`\`) {
			o.advance()
		}
		o.advance()
	}
	if closer == mark {
		o.advance()
	} else {
		o.skipAll(mark) // the text itself may end in quotes
	}
}

// within stops the outliner if depth is past the limit.
func (o *outliner) within(depth int) bool {
	if depth > maxDepth && o.tooDeep == 0 {
		o.tooDeep, o.pos = o.line, len(o.text)
	}
	return o.tooDeep == 0
}

func (o *outliner) more() bool       { return o.pos < len(o.text) }
func (o *outliner) at(s string) bool { return strings.HasPrefix(o.text[o.pos:], s) }

func (o *outliner) advance() {
	if o.at("\n") {
		o.line++
	}
	o.pos = min(o.pos+1, len(o.text))
}

func (o *outliner) skipAll(set string) {
	for o.more() && strings.IndexByte(set, o.text[o.pos]) >= 0 {
		o.advance()
	}
}

func (o *outliner) skipUntil(set string) {
	for o.more() && strings.IndexByte(set, o.text[o.pos]) < 0 {
		o.advance()
	}
}

func (o *outliner) skipBlank() {
	for o.skipAll(" \t\r\n"); o.at("#"); o.skipAll(" \t\r\n") {
		o.skipUntil("\n")
	}
}
