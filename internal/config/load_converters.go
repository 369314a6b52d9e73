package config

import (
	"slices"
	"strings"
)

// converters reads [converters]. An empty list is kept, since it turns a default off.
func (l *loader) converters(t *table) {
	for _, entry := range t.entries() {
		extension := strings.ToLower(strings.TrimPrefix(entry.key(), "."))
		if extension == "" || strings.ContainsAny(extension, `.*/\ `) {
			entry.fail(`is not an extension: write one such as pdf or doc, each on a line of its own`)
		}
		command := entry.command()
		namesFile := func(word string) bool { return strings.Contains(word, "{{file}}") }
		if len(command) > 0 && !slices.ContainsFunc(command[1:], namesFile) {
			entry.fail(`does not name the file: add "{{file}}", as in ["pdftotext", "{{file}}", "-"]`)
		}
		if l.c.Converters == nil {
			l.c.Converters = map[string][]string{}
		}
		l.c.Converters[extension] = command
	}
}
