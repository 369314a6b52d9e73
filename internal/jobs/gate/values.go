package gate

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"wegate/internal/jobs/cause"
	"wegate/internal/util/i18n"
)

// decode reads one JSON value, with its numbers as they were written.
func decode(output string) (any, error) {
	if text := strings.TrimSpace(output); text == "" || text == "null" {
		return nil, cause.New(sayEmpty)
	}
	var doc any
	decoder := json.NewDecoder(strings.NewReader(output))
	decoder.UseNumber()
	// Unlike a decoder, Unmarshal objects to anything after the value.
	if err := cmp.Or(json.Unmarshal([]byte(output), new(json.RawMessage)), decoder.Decode(&doc)); err != nil {
		return nil, cause.New(sayNotJSON, err)
	}
	return doc, nil
}

// Field returns the value at a path in a JSON text: a string as it is, and
// anything else as JSON. It reports false if that is missing or null.
func Field(text string, path []string) (string, bool) {
	doc, _ := decode(text) // then it has no such field
	value, found := walk(doc, path)
	if s, ok := value.(string); ok || !found {
		return s, found
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err == nil
}

// follow returns the value at a JSON Pointer.
func follow(doc any, pointer string) (any, bool) {
	path := strings.Split(pointer, "/")[1:]
	for i, key := range path {
		path[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return walk(doc, path)
}

func walk(doc any, path []string) (any, bool) {
	for _, key := range path {
		switch parent := doc.(type) {
		case map[string]any:
			doc = parent[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(parent) {
				return nil, false
			}
			doc = parent[i]
		default:
			return nil, false
		}
	}
	return doc, doc != nil
}

// scalar returns the text of a string or a number.
func scalar(value any) string {
	if n, ok := value.(json.Number); ok {
		return n.String()
	}
	s, _ := value.(string)
	return strings.TrimSpace(s)
}

// numberOf also takes a number in a string, as many price feeds send it.
func numberOf(value any) (float64, bool) {
	n, err := strconv.ParseFloat(scalar(value), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func brief(value any) string {
	text, _ := json.Marshal(value) // it came from JSON
	return i18n.Clip(string(text), 60)
}

func plain(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
