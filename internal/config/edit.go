package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// Editor changes a home's config.toml and .env, and keeps their comments, order
// and encoding. Nothing is written before Save. An edit that cannot be made is
// reported by Check and Save.
type Editor struct {
	env            Env
	home           string
	config, dotenv document
	err            error // of the first edit that failed
}

// document is a file that is being edited.
type document struct {
	path      string
	format    textfile.Format
	was, text string
}

// Edit opens a home's files. One that is missing starts empty.
func Edit(home string, env Env) (*Editor, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	e := &Editor{env: env, home: home}
	if e.config, err = openDocument(filepath.Join(home, FileName)); err != nil {
		return nil, err
	}
	if e.dotenv, err = openDocument(filepath.Join(home, EnvFileName)); err != nil {
		return nil, err
	}
	if _, _, err := parseTOML(e.config.path, e.config.text); err != nil {
		return nil, err
	}
	if _, err := parseDotenv(e.dotenv.path, e.dotenv.text, env); err != nil {
		return nil, err
	}
	return e, nil
}

func openDocument(path string) (document, error) {
	text, format, err := textfile.ReadFormat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return document{}, err
	}
	return document{path, format, text, text}, nil
}

// Has reports whether the config has this key or table, as in Has("agents", "kimi").
func (e *Editor) Has(path ...string) bool { return len(e.walk(path)) > len(path) }

// walk returns the root and then the nodes along path, as far as they exist.
func (e *Editor) walk(path []string) []*node {
	n, _ := outline(e.config.text)
	nodes := []*node{n}
	for _, key := range path {
		if n = n.children[key]; n == nil {
			break
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// Set gives a key a value, in place if it has one. A nil table is the top level.
// A table that does not exist is added.
func (e *Editor) Set(table []string, key string, v Value) {
	if v.write == nil {
		return
	}
	path := append(table[:len(table):len(table)], key)
	nodes := e.walk(path)
	last := nodes[len(nodes)-1]
	isValue := last.shape == plain || last.shape == inline
	switch exists := len(nodes) > len(path); {
	case exists && isValue:
		e.config.replace(last.start, last.end, v.write(path))
	case exists:
		e.failf(sayIsTable, keyPath(path))
	case last.shape == plain || len(last.items) > 0:
		e.failf(sayNoTable, keyPath(path[:len(nodes)-1]), key)
	case last.shape == implied || last.shape == headed && len(nodes) < len(path):
		e.appendSection("["+keyPath(table)+"]", table, []Field{{key, v}})
	default:
		depth := len(nodes) - 1
		for nodes[depth].shape == dotted {
			depth--
		}
		e.insert(nodes[depth], keyPath(path[depth:])+" = "+v.write(path))
	}
}

// insert adds a pair after the last one of a table.
func (e *Editor) insert(table *node, pair string) {
	switch {
	case table.shape == inline && len(table.keys) > 0:
		pair = ", " + pair
	case table.shape == inline:
		pair = " " + pair + " "
	case table.tail == 0:
		pair += "\n\n"
	default:
		pair = "\n" + pair
	}
	e.config.replace(table.tail, table.tail, pair)
}

// AppendTable adds a table that does not exist yet at the end of the file.
func (e *Editor) AppendTable(table []string, fields ...Field) {
	nodes := e.walk(table)
	switch last := nodes[len(nodes)-1]; {
	case len(nodes) > len(table):
		e.failf(sayTableExists, e.config.path, last.line, keyPath(table))
	case last.shape == headed || last.shape == implied:
		e.appendSection("["+keyPath(table)+"]", table, fields)
	default:
		e.Set(table[:len(table)-1], table[len(table)-1], Inline(fields...))
	}
}

// AppendItem adds one more [[table]], such as a job's step, at the end of the file.
func (e *Editor) AppendItem(table []string, fields ...Field) {
	e.appendSection("[["+keyPath(table)+"]]", table, fields)
}

func (e *Editor) appendSection(header string, table []string, fields []Field) {
	if e.config.text != "" && !strings.HasSuffix(e.config.text, "\n\n") {
		header = "\n" + header
	}
	e.config.appendLines(append([]string{header}, writeFields(table, fields)...)...)
}

// Var returns a variable of .env, or "".
func (e *Editor) Var(name string) string { return e.vars()[name].value }

// SetVar defines a variable in .env, in place if it is there.
func (e *Editor) SetVar(name, value string) {
	switch old, exists := e.vars()[name]; {
	case !isVarName(name):
		e.failf(sayBadVariableName, name)
	case !exists:
		e.dotenv.appendLines(name + "=" + quoteDotenv(value))
	case old.value != value:
		e.dotenv.replace(old.start, old.end, quoteDotenv(value))
	}
}

func (e *Editor) vars() map[string]variable {
	vars, err := parseDotenv(e.dotenv.path, e.dotenv.text, e.env)
	e.err = cmp.Or(e.err, err)
	return vars
}

func (e *Editor) failf(phrase i18n.Phrase, args ...any) {
	e.err = cmp.Or(e.err, i18n.Errorf(phrase, args...))
}

// Check returns the config as it would be after Save. A copy of an Editor is
// independent of it, so an edit can be tried on one first.
func (e *Editor) Check() (*Config, error) {
	if e.err != nil {
		return nil, e.err
	}
	return source{e.home, e.config.text, e.dotenv.text}.load(e.env)
}

// Save writes the files that have changed, if the result is a good config.
func (e *Editor) Save() (*Config, error) {
	c, err := e.Check()
	if err != nil {
		return nil, i18n.Errorf(sayNotSaved, err)
	}
	// .env goes first, so that a running gateway never meets an unset variable.
	documents := []*document{&e.dotenv, &e.config}
	contents := make([][]byte, len(documents))
	for i, d := range documents {
		if contents[i], err = d.encode(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(e.home, 0o700); err != nil {
		return nil, err
	}
	for i, d := range documents {
		if contents[i] == nil {
			continue
		}
		if err := safefs.WriteFile(d.path, contents[i], 0o600); err != nil {
			return nil, err
		}
		d.was = d.text
	}
	return c, nil
}

// encode returns what to write, which is nil if the text has not changed.
func (d *document) encode() ([]byte, error) {
	if d.text == d.was {
		return nil, nil
	}
	switch now, err := openDocument(d.path); {
	case err != nil:
		return nil, err
	case now.text != d.was:
		return nil, i18n.Errorf(sayChangedMeanwhile, d.path)
	case d.format.Damaged():
		return nil, i18n.Errorf(sayDamagedBytes, d.path, d.format)
	}
	data, err := d.format.Encode(d.text)
	if err != nil {
		return nil, i18n.Errorf(sayCannotEncode, d.path, err)
	}
	return data, nil
}

func (d *document) replace(start, end int, with string) {
	d.text = d.text[:start] + with + d.text[end:]
}

func (d *document) appendLines(lines ...string) {
	if d.text != "" && !strings.HasSuffix(d.text, "\n") {
		d.text += "\n"
	}
	d.text += strings.Join(lines, "\n") + "\n"
}
