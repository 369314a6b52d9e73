package document

import (
	"fmt"
	"slices"
	"strings"
)

// readSlides reads a PowerPoint file in the order in which it is shown, which is
// not that of its parts' names.
func readSlides(a *archive, out *text) error {
	presentation, linked, err := a.main("ppt")
	if err != nil {
		return err
	}
	targets := linked.byID()
	number := 0
	return a.each(presentation, func(id *element) error {
		if id.linkID() == "" {
			return nil // a section names the slide again
		}
		number++
		return readSlide(a, targets[id.linkID()].part, number, out)
	}, "sldId")
}

func readSlide(a *archive, part string, number int, out *text) error {
	err := a.each(part, func(slide *element) error {
		label := fmt.Sprintf("## Slide %d", number)
		if show := slide.attr("show"); show == "0" || show == "false" {
			label += " (hidden)"
		}
		if err := out.label(label); err != nil {
			return err
		}
		return out.paragraph(shapesText(slide))
	}, "sld")
	if err != nil {
		return err
	}
	linked, err := a.linksOf(part)
	if err != nil {
		return err
	}
	for _, diagram := range linked.ofKind("diagramData") {
		if err := a.each(diagram, func(e *element) error { return out.paragraph(slideParagraphs(e)) }, "ptLst"); err != nil {
			return err
		}
	}
	for _, notes := range linked.ofKind("notesSlide") {
		if err := a.each(notes, func(e *element) error { return out.paragraph(speakerNotes(e)) }, "notes"); err != nil {
			return err
		}
	}
	return nil
}

// shapesText returns the text boxes and tables of a slide, with its title first.
func shapesText(slide *element) string {
	var parts []string
	for shape := range slide.find("sp", "tbl") {
		role := shape.child("nvSpPr", "nvPr", "ph").attr("type")
		switch {
		case shape.name == "tbl":
			parts = append(parts, strings.TrimSpace(slideTable(shape)))
		case role == "title" || role == "ctrTitle":
			parts = slices.Insert(parts, 0, slideParagraphs(shape))
		case !slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, role): // the same on every slide
			parts = append(parts, slideParagraphs(shape))
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(parts, "\n\n")
}

func speakerNotes(notes *element) string {
	words := shapesText(notes)
	if words == "" {
		return ""
	}
	return "Speaker's notes: " + words
}

func slideTable(e *element) string {
	var rows [][]string
	for row := range e.find("tr") {
		var cells []string
		for cell := range row.find("tc") {
			cells = append(cells, slideParagraphs(cell))
		}
		rows = append(rows, cells)
	}
	return table(rows)
}

// slideParagraphs returns the paragraphs inside an element, one on each line.
func slideParagraphs(e *element) string {
	var b strings.Builder
	for paragraph := range e.find("p") {
		for run := range paragraph.find("t", "br") {
			if run.name == "br" {
				b.WriteByte('\n')
			} else {
				b.Write(run.text)
			}
		}
		b.WriteByte('\n')
	}
	return strings.TrimSpace(b.String())
}
