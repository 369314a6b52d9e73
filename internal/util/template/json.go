package template

import (
	"encoding/json"
	"errors"
	"slices"
)

// JSON is a JSON document whose strings are templates. An inserted value stays
// inside its string, whatever it holds. The zero JSON is the empty object.
type JSON struct {
	source json.RawMessage
	values []jsonString
}

// jsonString is a string that stands at source[start:end], quotes included.
type jsonString struct {
	start, end int
	text       Template
}

// ParseJSON reads a document. Its keys are taken as they are.
func ParseJSON(source json.RawMessage) (JSON, error) {
	if !json.Valid(source) {
		return JSON{}, errors.New("not valid JSON")
	}
	doc := JSON{source: source}
	for i := 0; i < len(source); i++ {
		if source[i] != '"' {
			continue
		}
		start := i
		for i++; source[i] != '"'; i++ {
			if source[i] == '\\' {
				i++
			}
		}
		if isKey(source[i+1:]) {
			continue
		}
		var s string
		if err := json.Unmarshal(source[start:i+1], &s); err != nil {
			return JSON{}, err
		}
		text, err := Parse(s)
		if err != nil {
			return JSON{}, err
		}
		doc.values = append(doc.values, jsonString{start, i + 1, text})
	}
	return doc, nil
}

// isKey reports whether the string that rest follows is an object's key.
func isKey(rest []byte) bool {
	i := slices.IndexFunc(rest, func(c byte) bool { return c > ' ' })
	return i >= 0 && rest[i] == ':'
}

// Names lists the names in the document. One may occur several times.
func (j JSON) Names() []string {
	var names []string
	for _, v := range j.values {
		names = append(names, v.text.Names()...)
	}
	return names
}

// Expand returns the document with each name's value in its place.
func (j JSON) Expand(lookup Lookup) (json.RawMessage, error) {
	if j.source == nil {
		return json.RawMessage("{}"), nil
	}
	var out json.RawMessage
	done := 0
	for _, v := range j.values {
		text, err := v.text.Expand(lookup)
		if err != nil {
			return nil, err
		}
		quoted, err := json.Marshal(text)
		if err != nil {
			return nil, err
		}
		out = append(append(out, j.source[done:v.start]...), quoted...)
		done = v.end
	}
	return append(out, j.source[done:]...), nil
}
