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
			entry.fail(sayNotExtension)
		}
		command := entry.command()
		namesFile := func(word string) bool { return strings.Contains(word, "{{file}}") }
		if len(command) > 0 && !slices.ContainsFunc(command[1:], namesFile) {
			entry.fail(sayNoFileArgument)
		}
		if l.c.Converters == nil {
			l.c.Converters = map[string][]string{}
		}
		l.c.Converters[extension] = command
	}
}
