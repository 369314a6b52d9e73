package figures

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// decodeValue reads the JSON array or object with which text starts, or a line on
// which Python has printed one. If there is none, length is how far the attempt came.
func decodeValue(text string) (value any, length int, ok bool) {
	if !hasAnyPrefix(strings.TrimLeft(text, " "), "[", "{", "(") {
		return nil, 0, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&value)
	if err == nil && endsLine(text[decoder.InputOffset():]) {
		return value, int(decoder.InputOffset()), true
	}
	line, _, _ := strings.Cut(text, "\n")
	if json.Unmarshal([]byte(pythonToJSON(line)), &value) == nil {
		return value, len(line), true
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, int(syntax.Offset), false
	}
	if err == nil { // "[1] and more" is text
		return nil, int(decoder.InputOffset()), false
	}
	return nil, len(text), false // it was cut short
}

func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \r")
	return rest == "" || rest[0] == '\n'
}

var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`u?'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|Decimal\('[^']{0,40}'\)|datetime\.\w+\([\d, ]*\)|None|True|False|,?\)|\(`)
})

// pythonToJSON respells what print(rows) prints.
func pythonToJSON(line string) string {
	return pythonToken().ReplaceAllStringFunc(line, func(token string) string {
		switch {
		case token == "(":
			return "["
		case token == ")" || token == ",)":
			return "]"
		case token == "None":
			return "null"
		case token[0] == '"':
			return token
		case strings.Contains(token, "'"):
			_, quoted, _ := strings.Cut(token, "'")
			return strconv.Quote(strings.TrimSuffix(strings.TrimSuffix(quoted, ")"), "'"))
		}
		return `""`
	})
}

// readValues reads one JSON value, or several as the rows of a table.
func (r *result) readValues(values []any) {
	switch len(values) {
	case 0:
	case 1:
		r.readValue(values[0])
	default:
		r.readList(values)
	}
}

// readValue adds the numbers in a JSON value, and returns the value if it is one.
func (r *result) readValue(value any) (amount float64, isAmount bool) {
	switch v := value.(type) {
	case nil: // the SUM of no rows
		r.derived = append(r.derived, 0)
	case float64:
		r.addWritten(v)
		return v, true
	case string:
		if !strings.Contains(v, "\n") && !hasAnyPrefix(v, "[", "{") {
			return r.readCell(v)
		}
		r.read(v) // a result that is wrapped in another
	case []any:
		r.readList(v)
	case map[string]any:
		for key, member := range v {
			r.readCell(key)
			r.readValue(member)
		}
	}
	return 0, false
}

func (r *result) readList(list []any) {
	sums := columnSums[string]{}
	for _, row := range list {
		r.readRow(row, "", sums)
	}
	sums.addTo(r)
	r.addRows(len(list))
}

// readRow reads a row of a list, or the part of it in a column.
func (r *result) readRow(value any, column string, sums columnSums[string]) {
	const deepest = 200 // bytes of a column's name
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			r.readRow(member, head(column+"/"+key, deepest), sums)
		}
		return
	case []any:
		if column == "" { // a row whose cells have no names
			for i, cell := range v {
				r.readRow(cell, strconv.Itoa(i), sums)
			}
			return
		}
	}
	rows := r.rows
	if amount, ok := r.readValue(value); ok {
		sums[column] += amount
	}
	r.rows = rows // a list inside a row is not the result's rows
}
