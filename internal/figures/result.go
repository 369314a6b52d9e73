package figures

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// result is what has been read from a tool's output.
type result struct {
	written    []float64 // the numbers that stand in it
	derived    []float64 // its counts of rows and sums of columns
	lines      int       // those that are not JSON, and not blank
	hasHeading bool      // one of its tables has
	rows       int       // of its longest table or list; unknownRows if it has none
}

const unknownRows = -1

// IsEmpty reports whether a tool's output is blank, null, or an empty list or object.
func IsEmpty(output string) bool {
	switch strings.TrimSpace(output) {
	case "", "null", "None", "[]", "{}":
		return true
	}
	return false
}

func readResult(output string) *result {
	r := &result{rows: unknownRows}
	if IsEmpty(output) {
		r.addRows(0)
		return r
	}
	r.read(strings.TrimPrefix(output, "\uFEFF"))
	units := declaredUnits(output)
	r.written = withUnits(r.written, units)
	r.derived = withUnits(r.derived, units)
	return r
}

// withUnits returns the numbers, and each of them times each unit.
func withUnits(numbers, units []float64) []float64 {
	for _, n := range numbers {
		for _, unit := range units {
			numbers = append(numbers, n*unit)
		}
	}
	return numbers
}

// read takes the JSON values that start a line as such, and the rest as lines of text.
func (r *result) read(text string) {
	var lines []string
	var values []any
	notJSON := 0 // how many more bytes are known not to be JSON
	for text != "" {
		if notJSON <= 0 {
			value, length, ok := decodeValue(text)
			if ok {
				values = append(values, value)
				text = strings.TrimLeft(text[length:], " \r\n")
				continue
			}
			notJSON = length
		}
		line, rest, _ := strings.Cut(text, "\n")
		lines = append(lines, strings.TrimRight(line, "\r"))
		if strings.TrimSpace(line) != "" {
			r.lines++
		}
		notJSON -= len(line) + 1
		text = rest
	}
	r.readLines(lines)
	r.readValues(values)
}

func (r *result) addRows(n int) {
	r.derived = append(r.derived, float64(n))
	r.rows = max(r.rows, n)
}

func (r *result) addWritten(numbers ...float64) { r.written = append(r.written, numbers...) }

// readCell adds the figures in one cell. If the cell is just an amount, such as
// ¥-1,299.00, it returns that too.
func (r *result) readCell(cell string) (amount float64, isAmount bool) {
	cell = strings.TrimSpace(cell)
	if number, ok := plainNumber(cell); ok {
		r.addWritten(number)
		return number, true
	}
	figures := find(cell)
	for _, f := range figures {
		r.addWritten(f.values()...)
	}
	if len(figures) != 1 {
		return 0, false
	}
	prefix, suffix, _ := strings.Cut(cell, figures[0].text)
	if strings.Trim(prefix, "¥￥$€£+-−( *") != "" || len(suffix) > len(" 公里") {
		return 0, false
	}
	amount = figures[0].number * figures[0].scale
	if strings.ContainsAny(prefix, "-−(") {
		amount = -amount
	}
	return amount, true
}

// plainNumber reads a number as programs print it.
func plainNumber(text string) (float64, bool) {
	if countDigits(strings.TrimPrefix(text, "-")) == 0 || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// columnSums adds up cells by the name or the position of their column.
type columnSums[K comparable] map[K]float64

func (sums columnSums[K]) addTo(r *result) {
	for _, sum := range sums {
		r.derived = append(r.derived, sum)
	}
}

var unitHeadings = sync.OnceValue(func() map[float64]*regexp.Regexp {
	return map[float64]*regexp.Regexp{
		0.01: regexp.MustCompile(`(?i)[(（]分[)）]|单位[:：] ?分|(?:_|\b)cents\b|_fen\b`),
		1e4:  regexp.MustCompile(`[(（_]万|单位[:：] ?万|"万元"`),
		1e8:  regexp.MustCompile(`[(（_]亿|单位[:：] ?亿|"亿元"`),
	}
})

// declaredUnits returns the units that a heading near the start of an output
// gives its numbers, as 金额(万元) and amount_cents do.
func declaredUnits(output string) (units []float64) {
	for unit, heading := range unitHeadings() {
		if heading.MatchString(head(output, 4096)) {
			units = append(units, unit)
		}
	}
	return units
}
