package config

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// requestHeaders reads the headers of a model's requests.
func (v value) requestHeaders() map[string]string {
	headers := v.headers()
	for _, entry := range v.table().entries() {
		if !isHeaderName(entry.key()) {
			entry.fail(sayNotHeaderName)
		}
		if strings.ContainsFunc(headers[entry.key()], unicode.IsControl) {
			entry.fail(sayControlInHeader)
		}
	}
	return headers
}

func isHeaderName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) && r != '-' })
}

// extraBody reads the fields to add to a model's requests.
func (v value) extraBody() map[string]json.RawMessage {
	if !v.isSet() {
		return nil
	}
	for _, entry := range v.table().entries() {
		if slices.Contains([]string{"model", "messages", "tools", "stream"}, entry.key()) {
			entry.fail(sayOwnField)
		}
	}
	return v.jsonFields()
}

func (v value) jsonFields() map[string]json.RawMessage {
	fields := map[string]json.RawMessage{}
	for _, entry := range v.table().entries() {
		fields[entry.key()] = entry.asJSON()
	}
	return fields
}

// asJSON reads a value of any type, and fills in the variables in its texts.
func (v value) asJSON() json.RawMessage {
	data := v.data
	switch v.data.(type) {
	case string:
		data = v.text()
	case map[string]any:
		data = v.jsonFields()
	case []any, []map[string]any:
		list := []json.RawMessage{}
		for _, item := range v.items() {
			list = append(list, item.asJSON())
		}
		data = list
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		v.reject(sayNotJSON)
	}
	return encoded
}
