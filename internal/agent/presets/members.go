package presets

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// members is a JSON object in its order. A lone string is the member "*".
type members []member

type member struct {
	name  string
	value json.RawMessage
}

func (m *members) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*m = members{{"*", bytes.Clone(data)}}
		return nil
	}
	d := json.NewDecoder(bytes.NewReader(data))
	for opening, _ := d.Token(); opening == json.Delim('{') && d.More(); {
		key, _ := d.Token() // data is valid JSON
		next := member{}
		next.name, _ = key.(string)
		if err := d.Decode(&next.value); err != nil {
			return err
		}
		*m = append(*m, next)
	}
	return nil
}

func (m members) json() json.RawMessage {
	parts := make([][]byte, len(m))
	for i, one := range m {
		name, _ := json.Marshal(one.name) // a string always can be
		parts[i] = slices.Concat(name, []byte(":"), one.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
}

// only returns a copy with no members but those named.
func (m members) only(names ...string) members {
	return slices.DeleteFunc(slices.Clone(m), func(one member) bool { return !slices.Contains(names, one.name) })
}

// without returns a copy that lacks the members at paths such as "tools.allowed".
func (m members) without(paths ...string) members {
	for _, path := range paths {
		m = m.with(path, "")
	}
	return m
}

// with returns a copy in which the member at a path has the JSON text value, or
// is missing if that is empty.
func (m members) with(path, value string) members {
	name, rest, nested := strings.Cut(path, ".")
	named := func(one member) bool { return one.name == name }
	if nested {
		var inner members
		if i := slices.IndexFunc(m, named); i >= 0 {
			inner = fromJSON[members](string(m[i].value))
		} else if value == "" {
			return m
		}
		value = string(inner.with(rest, value).json())
	}
	m = slices.DeleteFunc(slices.Clone(m), named)
	if value == "" {
		return m
	}
	return append(m, member{name, json.RawMessage(value)})
}
