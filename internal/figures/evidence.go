// Package figures finds the amounts, counts and percentages in a text, and says
// which of them the data does not support. It uses no model and does no I/O.
package figures

import (
	"math"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

// Evidence is the numbers that may be quoted. Its zero value supports nothing.
// Signs are ignored, since "fell 0.35%" quotes -0.35.
type Evidence struct {
	values     []float64
	sorted     bool
	calculated []float64 // always sorted
}

// AddText adds the figures that are written in a text, such as the user's words.
func (e *Evidence) AddText(text string) {
	for _, f := range find(text) {
		e.add(f.values()...)
	}
}

// AddResult adds the numbers in a tool's result, the count of rows of each table
// or list in it, and the sum of each column.
func (e *Evidence) AddResult(output string) {
	r := readResult(output)
	e.add(r.written...)
	e.add(r.derived...)
}

func (e *Evidence) add(values ...float64) {
	for _, v := range values {
		e.values = append(e.values, math.Abs(v))
	}
	e.sorted = false
}

// Unsupported returns the figures of a text that the evidence does not support,
// each once, as they are written and in their order.
func (e *Evidence) Unsupported(text string) []string {
	var unsupported []string
	seen := map[string]bool{}
	for _, f := range find(text) {
		if !seen[f.text] && !e.supports(f) {
			seen[f.text] = true
			unsupported = append(unsupported, f.text)
		}
	}
	return unsupported
}

func (e *Evidence) supports(f figure) bool {
	if !e.sorted {
		slices.Sort(e.values)
		e.sorted = true
	}
	return slices.ContainsFunc(f.scales(), func(scale float64) bool {
		low, high := f.bounds(scale)
		return holdsBetween(e.values, low, high) || holdsBetween(e.calculated, low, high)
	})
}

func holdsBetween(sorted []float64, low, high float64) bool {
	i, _ := slices.BinarySearch(sorted, low)
	return i < len(sorted) && sorted[i] <= high
}

// Any reports whether a text has a figure.
func Any(text string) bool { return len(find(text)) > 0 }

// List shows the first few of some figures on one line.
func List(figures []string, most int) string {
	const longest = 30
	var shown []string
	for _, f := range figures[:min(len(figures), most)] {
		shown = append(shown, i18n.Clip(f, longest))
	}
	if len(figures) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, " / ") // a comma would run into the figures' own
}
