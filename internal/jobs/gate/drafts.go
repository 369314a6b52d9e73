package gate

import (
	"regexp"
	"strings"
	"sync"
)

// The drafts that the library knows.
const (
	draft7    = "http://json-schema.org/draft-07/schema#"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// translate rewrites a schema into the nearest draft that the library knows.
func translate(root any) {
	schema, _ := root.(map[string]any)
	named := scalar(schema["$schema"])
	old := strings.Contains(named, "/draft-0")
	if old {
		schema["$schema"] = draft7
	} else if named != "" {
		schema["$schema"] = draft2020
	}
	modernize(root, old)
}

var codePoint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u([[:xdigit:]]{4})`) })

// modernize respells the keywords that the library would refuse or, worse, pass over.
func modernize(node any, asDraft7 bool) {
	schema, _ := node.(map[string]any)
	for _, child := range subschemas(schema) {
		modernize(child, asDraft7)
	}
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if exclusive, isFlag := schema[flag].(bool); isFlag {
			delete(schema, flag)
			if exclusive {
				rename(schema, bound, flag)
			}
		}
	}
	if pattern, ok := schema["pattern"].(string); ok {
		schema["pattern"] = codePoint().ReplaceAllString(pattern, `\x{$1}`)
	}
	if asDraft7 {
		return
	}
	if _, isTuple := schema["items"].([]any); isTuple {
		rename(schema, "items", "prefixItems")
		rename(schema, "additionalItems", "items")
	}
	dependencies, _ := schema["dependencies"].(map[string]any)
	for name, need := range dependencies {
		if _, isList := need.([]any); isList {
			need = map[string]any{"required": need}
		}
		schema["allOf"] = append(listOf(schema["allOf"]), map[string]any{"dependentSchemas": map[string]any{name: need}})
	}
	delete(schema, "dependencies")
}

func rename(schema map[string]any, from, to string) {
	if value, ok := schema[from]; ok {
		schema[to] = value
		delete(schema, from)
	}
}
