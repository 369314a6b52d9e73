package model

import (
	"encoding/json"
	"strings"
)

// A schema is one level of a JSON Schema. Keywords that are not touched keep their text.
type schema map[string]json.RawMessage

// strictSchema rewrites a tool's schema as Kimi demands: every value has a type,
// which stands in the branches of a union and never beside a $ref, and every
// object says what it requires. What is no object is returned as it is.
func strictSchema(raw json.RawMessage) json.RawMessage { return strictBranch(raw, nil) }

// strictBranch is strictSchema for a schema that inherits a type, if that is not nil.
func strictBranch(raw, inherited json.RawMessage) json.RawMessage {
	var s schema
	if json.Unmarshal(raw, &s) != nil || s == nil {
		return raw
	}
	if s["type"] == nil && inherited != nil {
		s["type"] = inherited
	}
	for _, keyword := range []string{"properties", "$defs"} {
		s.rewriteNamed(keyword)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if s[keyword] != nil {
			s[keyword] = strictSchema(s[keyword])
		}
	}
	switch {
	case s["$ref"] != nil:
		delete(s, "type")
	case s["properties"] == nil && (s["anyOf"] != nil || s["oneOf"] != nil || s["allOf"] != nil):
		s.rewriteBranches()
	case s["type"] == nil:
		s["type"] = mustJSON(s.impliedType())
	}
	if string(s["type"]) == `"object"` && !present(s["required"]) {
		s["required"] = json.RawMessage(`[]`)
	}
	return mustJSON(s)
}

// rewriteNamed rewrites the schemas that a keyword holds by name.
func (s schema) rewriteNamed(keyword string) {
	var named map[string]json.RawMessage
	if json.Unmarshal(s[keyword], &named) != nil {
		return
	}
	for name, inner := range named {
		named[name] = strictSchema(inner)
	}
	s[keyword] = mustJSON(named)
}

// rewriteBranches moves a union's type into its branches.
func (s schema) rewriteBranches() {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		var branches []json.RawMessage
		if json.Unmarshal(s[keyword], &branches) != nil {
			continue
		}
		for i, branch := range branches {
			branches[i] = strictBranch(branch, s["type"])
		}
		s[keyword] = mustJSON(branches)
	}
	delete(s, "type")
}

// impliedType is the type that the other keywords suggest, or else string.
func (s schema) impliedType() string {
	example := string(s["const"])
	var allowed []json.RawMessage
	if json.Unmarshal(s["enum"], &allowed) == nil && len(allowed) > 0 {
		example = string(allowed[0])
	}
	switch {
	case s["properties"] != nil, s["required"] != nil, s["additionalProperties"] != nil:
		return "object"
	case s["items"] != nil:
		return "array"
	case example == "true", example == "false":
		return "boolean"
	case strings.IndexAny(example, "-0123456789") == 0, s["minimum"] != nil, s["maximum"] != nil:
		return "number"
	}
	return "string"
}

// mustJSON encodes what was decoded from JSON, which cannot fail.
func mustJSON(v any) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}
