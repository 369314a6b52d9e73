package figures

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{1,3}(?:,\d{3})+\b`) })

// readLines reads text as tables, where lines in a row have the same separator
// and as many cells, and otherwise as sentences.
func (r *result) readLines(lines []string) {
	lines = slices.DeleteFunc(lines, isRule)
	for rest := lines; len(rest) > 0; {
		table := tableAt(rest)
		if len(table) < 2 {
			r.readLine(rest[0])
			rest = rest[1:]
			continue
		}
		r.readTable(table)
		rest = rest[len(table):]
	}
	if !r.hasHeading {
		r.readPlainList(lines)
	}
}

// isRule reports whether a line only draws a table, as +---+---+ does.
func isRule(line string) bool {
	return strings.ContainsAny(line, "-=─━") && strings.Trim(line, "-=+|: ─━│┌┬┐├┼┤└┴┘") == ""
}

// readLine reads a line that is in no table. A lone line of CSV has cells too.
func (r *result) readLine(line string) {
	r.readCell(line)
	if isCSV(line) && !strings.Contains(line, ", ") {
		for _, cell := range splitCSV(line) {
			if number, ok := plainNumber(strings.Trim(cell, "[]")); ok && !strings.HasPrefix(cell, "0") {
				r.addWritten(number)
			}
		}
	}
}

// readPlainList counts the lines of an output that has one item on each, as that
// of ls has. A heading with nothing under it is a table with no rows.
func (r *result) readPlainList(lines []string) {
	isItem := func(line string) bool { return line != "" && line[0] != ' ' }
	switch {
	case len(lines) == 1 && len(r.written) == 0 && isHeading(lines[0]):
		r.addRows(0)
	case len(lines) > 1 && !slices.ContainsFunc(lines, func(line string) bool { return !isItem(line) }):
		r.addRows(len(lines))
	}
}

// isHeading tells id,amount and | id | amount | from a sentence.
func isHeading(line string) bool {
	return strings.ContainsAny(line, "|\t") || strings.Contains(line, ",") && !strings.Contains(line, " ")
}

// tableAt returns the cells of the table that starts at the first line.
func tableAt(lines []string) (table [][]string) {
	for _, split := range splittersOf(lines[0]) {
		table = table[:0]
		for _, line := range lines {
			cells := split(line)
			isRow := len(cells) > 1 || isLoneNumber(cells) || len(cells) == 1 && len(table) == 0 // a lone word may head a column
			if !isRow || len(table) > 0 && len(cells) != len(table[0]) {
				break
			}
			table = append(table, cells)
		}
		if len(table) > 1 {
			break
		}
	}
	return table
}

func isLoneNumber(cells []string) bool {
	if len(cells) != 1 {
		return false
	}
	_, ok := plainNumber(cells[0])
	return ok
}

// splittersOf returns the ways in which a table's first line may be split.
func splittersOf(line string) (splitters []func(string) []string) {
	for _, separator := range []string{"|", "│", "\t", ";"} {
		if strings.Contains(line, separator) {
			splitters = append(splitters, func(line string) []string { return strings.Split(line, separator) })
		}
	}
	if isCSV(line) {
		splitters = append(splitters, splitCSV)
	}
	if !strings.ContainsAny(line, "，。") {
		splitters = append(splitters, strings.Fields)
	}
	return splitters
}

// isCSV reports whether a line has a comma that does not group thousands.
func isCSV(line string) bool {
	return strings.Contains(line, ",") && strings.Contains(thousands().ReplaceAllString(line, ""), ",")
}

func splitCSV(line string) []string {
	if !strings.Contains(line, `"`) {
		return strings.Split(line, ",")
	}
	cells, _ := csv.NewReader(strings.NewReader(line)).Read() // a line that is not CSV ends the table
	return cells
}

// readTable adds a table's cells, its sums and its count of rows. The first line
// is a heading if it has no amount while others have.
func (r *result) readTable(table [][]string) {
	sums := columnSums[int]{}
	amountInFirst := false
	for i, row := range table {
		for column, cell := range row {
			amount, ok := r.readCell(cell)
			if !ok {
				continue
			}
			sums[column] += amount
			amountInFirst = amountInFirst || i == 0
			if column+1 < len(row) && hasAnyPrefix(row[column+1], "万", "亿") { // "12.86 亿" was split at its space
				r.readCell(cell + row[column+1])
			}
		}
	}
	sums.addTo(r)
	switch {
	case amountInFirst:
		r.addRows(len(table))
	case len(sums) > 0:
		r.hasHeading = true
		r.addRows(len(table) - 1)
	default: // with only words, either may be meant
		r.derived = append(r.derived, float64(len(table)-1))
		r.addRows(len(table))
	}
}
