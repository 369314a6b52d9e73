// Package markdown fits an agent's Markdown to a chat: it rewrites what only
// Obsidian can show, and splits what is too long for one message.
package markdown

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxIndent is how far into a line quotes and lists may nest. Deeper ones count
// as prose, because parsing them takes more than linear time.
const maxIndent = 48

// role is what a line is part of.
type role uint8

const (
	prose role = iota
	heading
	indentedCode
	fenceOpen
	fenceBody
	fenceClose
	tableHead // the header row and the dashes below it
	tableRow
)

func (r role) isCode() bool { return r >= indentedCode && r <= fenceClose }

type line struct {
	start, end int // without the newline
	role       role
	first      bool   // of a paragraph, heading, table or code block
	frame      *frame // for fenceBody and tableRow
}

// frame is what a part of a code block or table needs in order to stand alone.
type frame struct{ open, close string }

// layout is the structure of a text, by position.
type layout struct {
	text  string
	lines []line
	spans []span // in order, none inside another, none in a code block
}

func parse(source string) *layout {
	l := &layout{text: source, lines: make([]line, 0, strings.Count(source, "\n")+1)}
	start := 0
	for row := range strings.SplitSeq(source, "\n") {
		l.lines = append(l.lines, line{start: start, end: start + len(row)})
		start += len(row) + 1
	}
	blocks := parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(&fenceMarker{BlockParser: parser.NewFencedCodeBlockParser(), layout: l}, 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
	l.mark(blocks.Parse(text.NewReader(l.shallow())))
	return l
}

// shallow returns the text with nesting past maxIndent defaced. Positions are kept.
func (l *layout) shallow() []byte {
	source := []byte(l.text)
	for _, ln := range l.lines {
		row := l.row(ln)
		marks := len(row) - len(strings.TrimLeft(row, " \t>-+*.)0123456789"))
		if isRule := strings.Trim(row, "-\r") == ""; marks > maxIndent && !isRule && strings.TrimSpace(row) != "" {
			source[ln.start+maxIndent] = 'x'
		}
	}
	return source
}

func (l *layout) row(ln line) string { return l.text[ln.start:ln.end] }

// lineAt returns the index of the line that holds a position.
func (l *layout) lineAt(pos int) int {
	return sort.Search(len(l.lines)-1, func(i int) bool { return l.lines[i].end >= pos })
}

// spanAround returns the span that a cut at pos would break, if there is one.
func (l *layout) spanAround(pos int) (span, bool) {
	i := sort.Search(len(l.spans), func(i int) bool { return l.spans[i].end > pos })
	if i < len(l.spans) && l.spans[i].start < pos {
		return l.spans[i], true
	}
	return span{}, false
}

func (l *layout) mark(n ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeBlock {
			l.mark(child)
		}
	}
	segments := n.Lines()
	if segments.Len() == 0 || n.Kind() == ast.KindFencedCodeBlock {
		return
	}
	lines := l.lines[l.lineAt(segments.At(0).Start) : l.lineAt(segments.At(segments.Len()-1).Start)+1]
	lines[0].first = true
	switch n.Kind() {
	case ast.KindCodeBlock:
		setRole(lines, indentedCode, nil)
		return
	case ast.KindHeading:
		setRole(lines, heading, nil)
	default:
		l.markTable(lines)
	}
	l.spans = scanInline(l.spans, l.text[:lines[len(lines)-1].end], lines[0].start)
}

func setRole(lines []line, r role, f *frame) {
	for i := range lines {
		lines[i].role, lines[i].frame = r, f
	}
}

// markTable finds the table with which a paragraph may end.
func (l *layout) markTable(lines []line) {
	for i := 1; i < len(lines); i++ {
		row := l.row(lines[i])
		if strings.Trim(row, "|-: \t\r>") == "" && strings.Contains(row, "|") && strings.Contains(row, "-") {
			lines[i-1].first = true
			setRole(lines[i-1:i+1], tableHead, nil)
			setRole(lines[i+1:], tableRow, &frame{open: l.text[lines[i-1].start:lines[i].end] + "\n"})
			return
		}
	}
}

// fenceMarker notes the lines of fenced code as goldmark reads them, since its
// tree does not keep the fences.
type fenceMarker struct {
	parser.BlockParser
	layout *layout
	frame  *frame
}

func (f *fenceMarker) line(r text.Reader) *line {
	_, at := r.Position()
	return &f.layout.lines[f.layout.lineAt(at.Start)]
}

func (f *fenceMarker) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	ln := f.line(r)
	n, state := f.BlockParser.Open(parent, r, pc)
	if n != nil {
		ln.role, ln.first = fenceOpen, true
		f.frame = fenceFrame(f.layout.row(*ln))
	}
	return n, state
}

func (f *fenceMarker) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	ln := f.line(r)
	state := f.BlockParser.Continue(n, r, pc)
	if state&parser.Close != 0 {
		ln.role = fenceClose
	} else {
		ln.role, ln.frame = fenceBody, f.frame
	}
	return state
}

// fenceFrame repeats an opening fence in the same quote, but not as a new list item.
func fenceFrame(opening string) *frame {
	at := max(strings.IndexAny(opening, "`~"), 0)
	indent := strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, opening[:at])
	fence := opening[at:]
	info := strings.TrimLeft(fence, fence[:1])
	return &frame{open: indent + fence + "\n", close: "\n" + indent + fence[:len(fence)-len(info)]}
}
