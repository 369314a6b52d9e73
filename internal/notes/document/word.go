package document

import (
	"slices"
	"strings"
)

// maxSpan bounds the columns that one cell of a table covers.
const maxSpan = 64

// wordReader reads a Word file as it would be with every tracked change accepted.
type wordReader struct {
	styles map[string]*element // by ID
	lists  *numbering
	// carried is the text of paragraphs whose end was deleted. The next one starts with it.
	carried string
}

func readWord(a *archive, out *text) error {
	body, linked, err := a.main("word")
	if err != nil {
		return err
	}
	w := &wordReader{styles: map[string]*element{}}
	for _, part := range linked.ofKind("styles") {
		if err := a.each(part, w.addStyle, "style"); err != nil {
			return err
		}
	}
	if w.lists, err = readNumbering(a, linked.ofKind("numbering")); err != nil {
		return err
	}
	if err := a.each(body, func(e *element) error { return out.paragraph(w.block(e)) }, "p", "tbl"); err != nil {
		return err
	}
	if err := out.paragraph(w.carried); err != nil {
		return err
	}
	w.carried = ""
	for _, part := range slices.Concat(linked.ofKind("footnotes"), linked.ofKind("endnotes")) {
		if err := a.each(part, func(e *element) error { return out.paragraph(w.note(e)) }, "footnote", "endnote"); err != nil {
			return err
		}
	}
	return nil
}

func (w *wordReader) addStyle(style *element) error {
	w.styles[style.attr("styleId")] = style
	return nil
}

// note returns a footnote or an endnote, and "" for the lines that set them off.
func (w *wordReader) note(e *element) string {
	words := strings.TrimSpace(w.blocks(e))
	if words == "" {
		return ""
	}
	return noteMark(e) + ": " + words
}

// noteMark returns the Markdown mark of a note, or of a reference to one.
func noteMark(e *element) string {
	if strings.HasPrefix(e.name, "endnote") {
		return "[^end" + e.attr("id") + "]"
	}
	return "[^" + e.attr("id") + "]"
}

// blocks returns the paragraphs and tables inside an element, each on its own lines.
func (w *wordReader) blocks(e *element) string {
	var lines []string
	for block := range e.find("p", "tbl") {
		if line := w.block(block); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (w *wordReader) block(e *element) string {
	if e.name == "tbl" {
		return w.table(e)
	}
	return w.paragraph(e)
}

func (w *wordReader) paragraph(p *element) string {
	var b strings.Builder
	b.WriteString(w.carried)
	w.carried = ""
	w.inline(p, &b)
	if mark := p.child("pPr", "rPr"); mark.child("del") != nil || mark.child("moveFrom") != nil {
		w.carried = b.String()
		return ""
	}
	number := w.lists.next(w.property(p, "numPr", "numId").attr("val"), w.property(p, "numPr", "ilvl").number(0))
	if strings.TrimSpace(b.String()) == "" {
		return ""
	}
	if level := w.headingLevel(p); level > 0 {
		return strings.Repeat("#", level) + " " + strings.TrimLeft(number, " ") + b.String()
	}
	return number + b.String()
}

// inline writes the text inside a paragraph.
func (w *wordReader) inline(e *element, b *strings.Builder) {
	for _, c := range e.children {
		switch c.name {
		case "pPr", "del", "moveFrom", "rt": // rt is a reading, printed above the text
		case "t":
			b.WriteString(textOfRun(e, c))
		case "tab", "ptab":
			b.WriteByte('\t')
		case "br", "cr":
			b.WriteByte('\n')
		case "noBreakHyphen":
			b.WriteByte('-')
		case "footnoteReference", "endnoteReference":
			b.WriteString(noteMark(c))
		case "txbxContent":
			b.WriteString("\n" + w.blocks(c) + "\n")
		default:
			if !c.child("rPr", "vanish").isOn() {
				w.inline(c, b)
			}
		}
	}
}

// superscripts keep a raised number apart from the one before it: 10⁶ is not 106.
var superscripts = strings.NewReplacer(
	"0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "+", "⁺", "-", "⁻", "−", "⁻",
)

// textOfRun returns a piece of a run's text, as the run shows it.
func textOfRun(run, piece *element) string {
	if run.child("rPr", "vertAlign").attr("val") == "superscript" {
		return superscripts.Replace(string(piece.text))
	}
	return string(piece.text)
}

// stylesOf returns a paragraph's style, and those on which that is based.
func (w *wordReader) stylesOf(p *element) (chain []*element) {
	style := w.styles[p.child("pPr", "pStyle").attr("val")]
	for style != nil && !slices.Contains(chain, style) && len(chain) < maxDepth {
		chain = append(chain, style)
		style = w.styles[style.child("basedOn").attr("val")]
	}
	return chain
}

// property returns a property of a paragraph, which it may have from its style.
func (w *wordReader) property(p *element, path ...string) *element {
	for _, owner := range append([]*element{p}, w.stylesOf(p)...) {
		if found := owner.child("pPr").child(path...); found != nil {
			return found
		}
	}
	return nil
}

// headingLevel returns 1 to 6 for a heading, and otherwise 0.
func (w *wordReader) headingLevel(p *element) int {
	const bodyText = 9
	level := w.property(p, "outlineLvl").number(bodyText)
	if level < 0 || level >= bodyText {
		return 0
	}
	return min(level+1, 6)
}

// table keeps columns in line: a merged cell is followed by empty ones.
func (w *wordReader) table(e *element) string {
	blanks := func(n int) []string { return make([]string, min(max(n, 0), maxSpan)) }
	var rows [][]string
	for row := range e.find("tr") {
		if row.child("trPr", "del") != nil {
			continue
		}
		cells := blanks(row.child("trPr", "gridBefore").number(0))
		for cell := range row.find("tc") {
			words := w.blocks(cell)
			cells = append(cells, words+w.carried)
			w.carried = ""
			cells = append(cells, blanks(cell.child("tcPr", "gridSpan").number(1)-1)...)
		}
		rows = append(rows, cells)
	}
	return table(rows)
}
