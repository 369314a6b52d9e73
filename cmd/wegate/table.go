package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"wegate/internal/util/i18n"
)

// table prints rows in columns.
func table(w io.Writer, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(pad(cell, widths[i]+2))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

// facts are the rows of a table of two columns.
type facts struct {
	to   printer
	rows [][]string
}

// add appends a row if when is true. The phrase has a tab between the name and the value.
func (f *facts) add(when bool, phrase i18n.Phrase, args ...any) {
	if when {
		f.rows = append(f.rows, strings.SplitN(f.to.Say(phrase, args...), "\t", 2))
	}
}

func (f *facts) print() { table(f.to, f.rows) }

// pad adds spaces until text fills width cells of a terminal. A Chinese character fills two.
func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
