package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"wegate/internal/util/i18n"
)

// maxNameLength bounds the name of a project, agent, job or channel, in characters.
const maxNameLength = 64

// value is what a key holds, or would hold. Reading it as the wrong type records
// a problem and gives a zero, so that one pass finds every mistake.
type value struct {
	l    *loader
	path []string
	data any   // nil if the key is absent
	at   *node // the key's place, or its table's if it is absent
}

func (v value) isSet() bool { return v.data != nil }
func (v value) key() string { return v.path[len(v.path)-1] }

// fail records a problem.
func (v value) fail(phrase i18n.Phrase, args ...any) { v.failWith(i18n.Errorf(phrase, args...)) }

// failWith keeps only the first problem of each value, since the rest follow from it.
func (v value) failWith(err error) {
	p := v.problem(err)
	id := fmt.Sprint(p.Line, v.path)
	if !v.l.failed[id] {
		v.l.failed[id] = true
		v.l.problems = append(v.l.problems, p)
	}
}

// reject records that a text is not of the form that the phrase describes. It
// quotes the text as written, never a variable's value.
func (v value) reject(phrase i18n.Phrase, args ...any) {
	written := fmt.Sprint(v.data)
	remedy := phrase.With(args...)
	if hint := fullWidthHint(written); !hint.IsZero() {
		noArticle := i18n.Render(func(l i18n.Language) string { return strings.TrimPrefix(hint.In(l), "a ") })
		remedy = sayWithFullWidth.With(remedy, noArticle)
	}
	v.fail(sayRejected, clip(written, 80), remedy)
}

func (v value) warn(err error) { v.l.warnings = append(v.l.warnings, v.problem(err)) }

func (v value) problem(err error) Problem {
	if len(v.path) > 0 {
		err = fmt.Errorf("%s: %w", keyPath(v.path), err)
	}
	return Problem{v.l.c.Path, max(v.at.line, 1), err}
}

// need records a problem if the key is absent or empty.
func (v value) need(example string) value { return v.needLike(i18n.Plain(example)) }

// needLike is need for an example that has words in it.
func (v value) needLike(example i18n.Text) value {
	if list, isList := v.data.([]any); v.data == nil || v.data == "" || isList && len(list) == 0 {
		v.fail(sayMissing, v.key(), example)
	}
	return v
}

// items returns the elements of a list. Anything else counts as a list of one.
func (v value) items() []value {
	var elements []any
	switch data := v.data.(type) {
	case nil:
	case []any:
		elements = data
	case []map[string]any:
		for _, e := range data {
			elements = append(elements, e)
		}
	default:
		return []value{v}
	}
	items := make([]value, len(elements))
	for i, e := range elements {
		items[i] = value{v.l, v.path, e, v.at}
		if i < len(v.at.items) {
			items[i].at = v.at.items[i]
		}
	}
	return items
}

// table is a value whose keys are being read. The keys that were asked for are
// the known ones, so the code that reads a table is also its schema.
type table struct {
	value
	fields map[string]any
	known  []string
}

func (v value) table() *table {
	fields, ok := v.data.(map[string]any)
	if !ok && v.isSet() {
		v.fail(sayNotTable, keyPath(v.path))
	}
	return &table{value: v, fields: fields}
}

func (t *table) get(key string) value {
	if !slices.Contains(t.known, key) {
		t.known = append(t.known, key)
	}
	return t.peek(key)
}

func (t *table) peek(key string) value {
	v := value{t.l, append(slices.Clip(t.path), key), t.fields[key], t.at}
	if at := t.at.children[key]; at != nil {
		v.at = at
	}
	return v
}

// entries returns everything in the table, in file order.
func (t *table) entries() []value {
	keys := slices.DeleteFunc(slices.Clone(t.at.keys), func(key string) bool { return t.fields[key] == nil })
	if len(keys) != len(t.fields) { // a key with an escape that the outline reads otherwise
		keys = slices.Sorted(maps.Keys(t.fields))
	}
	entries := make([]value, len(keys))
	for i, key := range keys {
		entries[i] = t.peek(key)
	}
	return entries
}

// named returns the tables [key.NAME], in file order.
func (v value) named() []*table {
	var tables []*table
	for _, entry := range v.table().entries() {
		if _, ok := entry.data.(map[string]any); !ok {
			entry.fail(sayOutsideTable, keyPath(v.path))
			continue
		}
		entry.checkName(entry.key())
		tables = append(tables, entry.table())
	}
	return tables
}

// checkName allows what can be typed after # and stand in a conversation or a URL.
func (v value) checkName(name string) {
	odd := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`#＃:/\*{}`, r)
	}
	if name == "" || len([]rune(name)) > maxNameLength || strings.ContainsFunc(name, odd) {
		v.fail(sayBadName, clip(name, 80), maxNameLength)
	}
}

// done reports the keys that nobody asked for.
func (t *table) done() {
	for _, entry := range t.entries() {
		key := entry.key()
		switch {
		case slices.Contains(t.known, key):
		case len(t.path) > 0 && slices.Contains(t.l.topKeys, key):
			entry.fail(sayMisplacedKey)
		default:
			entry.fail(sayUnknownKey, suggest(key, t.known))
		}
	}
}

// keyPath writes a path as TOML does.
func keyPath(path []string) string {
	parts := make([]string, len(path))
	for i, key := range path {
		parts[i] = key
		if key == "" || strings.ContainsFunc(key, func(r rune) bool { return !isWordRune(r) && r != '-' }) {
			parts[i] = quoteTOML(key)
		}
	}
	return strings.Join(parts, ".")
}
