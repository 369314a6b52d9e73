package config

import (
	"fmt"
	"strconv"
	"strings"
)

// Value is something to write into the config. Load reads back exactly the
// text that it was made from. The zero Value stands for no value.
type Value struct{ write func(path []string) string }

// Field is a key and its value. One with the zero Value is left out.
type Field struct {
	Key   string
	Value Value
}

// String is a text. A ${ in it does not become a variable.
func String(s string) Value {
	return Value{func(path []string) string {
		if verbatim(path) {
			return quoteTOML(s)
		}
		return quoteTOML(strings.ReplaceAll(s, "${", "$${"))
	}}
}

// Var is a reference to a variable, written "${NAME}".
func Var(name string) Value { return literal(quoteTOML("${" + name + "}")) }

// Int is a whole number.
func Int(n int64) Value { return literal(strconv.FormatInt(n, 10)) }

// Bool is true or false.
func Bool(b bool) Value { return literal(strconv.FormatBool(b)) }

// Strings is a list of texts.
func Strings(list ...string) Value {
	values := make([]Value, len(list))
	for i, s := range list {
		values[i] = String(s)
	}
	return List(values...)
}

// List is a list of any values.
func List(values ...Value) Value {
	return Value{func(path []string) string {
		items := make([]string, len(values))
		for i, v := range values {
			items[i] = v.write(path)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}}
}

// Inline is a table on one line.
func Inline(fields ...Field) Value {
	return Value{func(path []string) string {
		return "{ " + strings.Join(writeFields(path, fields), ", ") + " }"
	}}
}

func literal(text string) Value { return Value{func([]string) string { return text }} }

func writeFields(table []string, fields []Field) []string {
	var pairs []string
	for _, f := range fields {
		if f.Value.write != nil {
			path := append(table[:len(table):len(table)], f.Key)
			pairs = append(pairs, keyPath([]string{f.Key})+" = "+f.Value.write(path))
		}
	}
	return pairs
}

// quoteTOML prefers single quotes where they spare a path or pattern its escapes.
func quoteTOML(s string) string {
	control := func(r rune) bool { return r < ' ' || r == 0x7f || r == '\ufeff' }
	if strings.Contains(s, `\`) && !strings.Contains(s, "'") && !strings.ContainsFunc(s, control) {
		return "'" + strings.ToValidUTF8(s, "\ufffd") + "'"
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case control(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
