package document

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// element is an XML element, known by its local name. A nil element has no
// attributes and no children, so that lookups can be chained.
type element struct {
	name     string
	attrs    []xml.Attr
	children []*element
	text     []byte
}

// attr returns the value of an attribute, or "".
func (e *element) attr(name string) string {
	if e == nil {
		return ""
	}
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// linkID returns the ID of the link to which e refers, as r:id does.
func (e *element) linkID() string {
	for _, a := range e.attrs {
		if a.Name.Local == "id" && strings.HasSuffix(a.Name.Space, "/relationships") {
			return a.Value
		}
	}
	return ""
}

// number returns the attribute val as a number.
func (e *element) number(fallback int) int {
	n, err := strconv.Atoi(e.attr("val"))
	if err != nil {
		return fallback
	}
	return n
}

// isOn reports whether a switch such as <w:vanish/> is there, and not turned off.
func (e *element) isOn() bool {
	return e != nil && !slices.Contains([]string{"0", "false", "off"}, e.attr("val"))
}

// child follows a path of names down from e, taking the first of each.
func (e *element) child(path ...string) *element {
	for _, name := range path {
		if e == nil {
			break
		}
		i := slices.IndexFunc(e.children, func(c *element) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		e = e.children[i]
	}
	return e
}

// find yields the outermost elements below e that have one of the names.
func (e *element) find(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(names, yield) }
}

func (e *element) walk(names []string, yield func(*element) bool) (more bool) {
	if e == nil {
		return true
	}
	for _, c := range e.children {
		if slices.Contains(names, c.name) {
			more = yield(c)
		} else {
			more = c.walk(names, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// scanner takes elements out of a part one at a time, so that a long document
// is never in memory as a whole.
type scanner struct {
	ctx     context.Context
	decoder *xml.Decoder
	open    int // elements that have started and not ended
	left    int // elements that the current one may still hold
}

// next returns the next element that has one of the names, or io.EOF.
func (s *scanner) next(names []string) (*element, error) {
	for {
		token, err := s.token()
		if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok && slices.Contains(names, start.Name.Local) {
			s.left = maxElements
			return s.read(start)
		}
	}
}

// read reads the rest of an element.
func (s *scanner) read(start xml.StartElement) (*element, error) {
	if s.left--; s.left < 0 {
		return nil, errTooLarge
	}
	e := &element{name: start.Name.Local, attrs: start.Attr}
	for {
		token, err := s.token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.EndElement:
			return e, nil
		case xml.CharData:
			e.text = append(e.text, token...)
		case xml.StartElement:
			child, err := s.read(token)
			if err != nil {
				return nil, err
			}
			if child.name != "Fallback" { // the same content again, for older programs
				e.children = append(e.children, child)
			}
		}
	}
}

func (s *scanner) token() (xml.Token, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	token, err := s.decoder.Token()
	if errors.Is(err, io.EOF) {
		return nil, io.EOF
	}
	if err != nil {
		return nil, damaged(err)
	}
	switch token.(type) {
	case xml.StartElement:
		s.open++
	case xml.EndElement:
		s.open--
	}
	if s.open > maxDepth {
		return nil, errTooLarge
	}
	return token, nil
}
