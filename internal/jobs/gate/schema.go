package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	// The MCP client links this library anyway, and it does nothing at start-up.
	"github.com/google/jsonschema-go/jsonschema"

	"wegate/internal/jobs/cause"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// schemaFiles holds a schema and those that it refers to, as plain JSON by URL.
type schemaFiles map[string]any

func compile(path string) (*jsonschema.Resolved, error) {
	files := schemaFiles{}
	base := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	var resolved *jsonschema.Resolved
	root, err := files.load(base)
	if err == nil {
		resolved, err = root.Resolve(&jsonschema.ResolveOptions{BaseURI: base.String(), Loader: func(at *url.URL) (*jsonschema.Schema, error) {
			// Under an $id that is a web address, a plain name still means the file beside this one.
			if site := root.ID[:strings.LastIndex(root.ID, "/")+1]; site != "" && strings.HasPrefix(at.String(), site) {
				at = base.JoinPath("..", strings.TrimPrefix(at.String(), site))
			}
			return files.load(at)
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if at, _ := url.Parse(name); err == nil {
			err = files.check(at, files[name])
		}
	}
	if err != nil {
		why := i18n.Rewrite(err, func(text string) string { return i18n.Clip(text, 300) })
		return nil, i18n.Advise(sayBadSchema.With(path, why), sayMendSchema.With())
	}
	return resolved, nil
}

func (files schemaFiles) load(at *url.URL) (*jsonschema.Schema, error) {
	if at.Scheme != "file" {
		return nil, fmt.Errorf("%s is not a file, and nothing is fetched", at)
	}
	path := filepath.FromSlash(at.Path)
	if filepath.VolumeName(path[min(1, len(path)):]) != "" {
		path = path[1:] // \C:\...
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var raw any
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &raw); err != nil || raw == nil {
		return nil, errors.Join(errors.New("it is not a JSON object"), err)
	}
	translate(raw)
	files[(&url.URL{Scheme: at.Scheme, Path: at.Path}).String()] = raw
	translated, _ := json.Marshal(raw) // it came from JSON
	return &schema, json.Unmarshal(translated, &schema)
}

// check looks through a schema for two faults that the library lets pass: a type
// that does not exist, and references that go round for ever.
func (files schemaFiles) check(at *url.URL, node any) error {
	schema, _ := node.(map[string]any)
	for _, name := range listOf(schema["type"]) {
		if !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, scalar(name)) {
			return fmt.Errorf("there is no type %s", brief(name))
		}
	}
	if files.loops(at, schema, nil) {
		return errors.New("its $ref leads back to itself")
	}
	for _, child := range subschemas(schema) {
		if err := files.check(at, child); err != nil {
			return err
		}
	}
	return nil
}

// loops reports whether a schema comes back to a reference on its way without
// having gone deeper into the data, which would overflow the stack.
func (files schemaFiles) loops(at *url.URL, node any, way []string) bool {
	schema, _ := node.(map[string]any)
	for _, ref := range items(schema, "$ref", "$dynamicRef") {
		to, err := at.Parse(scalar(ref))
		if err != nil {
			continue
		}
		if slices.Contains(way, to.String()) {
			return true
		}
		file := *to
		file.Fragment, file.RawFragment = "", ""
		if files.loops(&file, locate(files[file.String()], to.Fragment), append(slices.Clip(way), to.String())) {
			return true
		}
	}
	return slices.ContainsFunc(sameValue(schema), func(child any) bool { return files.loops(at, child, way) })
}

// locate returns the part of a schema that a JSON Pointer or an anchor names.
func locate(node any, fragment string) any {
	if fragment == "" || fragment[0] == '/' {
		found, _ := follow(node, fragment)
		return found
	}
	schema, _ := node.(map[string]any)
	if scalar(schema["$anchor"]) == fragment || scalar(schema["$dynamicAnchor"]) == fragment {
		return node
	}
	for _, child := range members(schema, "$defs", "definitions") {
		if found := locate(child, fragment); found != nil {
			return found
		}
	}
	return nil
}

func subschemas(schema map[string]any) []any {
	return slices.Concat(sameValue(schema),
		members(schema, "properties", "patternProperties", "$defs", "definitions"),
		items(schema, "items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames", "unevaluatedItems", "unevaluatedProperties"))
}

// sameValue returns the subschemas that apply to the same value as their parent.
func sameValue(schema map[string]any) []any {
	return append(items(schema, "allOf", "anyOf", "oneOf", "not", "if", "then", "else"), members(schema, "dependentSchemas", "dependencies")...)
}

func items(schema map[string]any, keys ...string) (all []any) {
	for _, key := range keys {
		all = append(all, listOf(schema[key])...)
	}
	return all
}

func members(schema map[string]any, keys ...string) (all []any) {
	for _, key := range keys {
		object, _ := schema[key].(map[string]any)
		all = slices.AppendSeq(all, maps.Values(object))
	}
	return all
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func validate(schema *jsonschema.Resolved, path, output string) error {
	var doc any // the library would take a json.Number for a string
	if err := json.Unmarshal([]byte(output), &doc); err != nil {
		return cause.New(sayNotJSON, err)
	}
	err := schema.Validate(doc)
	if err == nil {
		return nil
	}
	// The error has a layer for each level of the schema, and may quote all the data.
	text := err.Error()
	for inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(inner.Error(), "validating "); inner = errors.Unwrap(inner) {
		text = inner.Error()
	}
	const end = 120
	if runes := []rune(text); len(runes) > 2*end {
		text = string(runes[:end]) + "…" + string(runes[len(runes)-end:])
	}
	return cause.New(sayWrongShape, filepath.Base(path), strings.TrimPrefix(text, "validating "))
}
