package config

import (
	"slices"
	"strings"
)

// AddToList puts a text at the end of a key's list, which it makes if need be.
// The other entries stay as they are written, with their comments.
func (e *Editor) AddToList(table []string, key, text string) {
	path := append(slices.Clip(table), key)
	list, exists := e.find(path)
	if !exists {
		e.Set(table, key, Strings(text))
		return
	}
	entry := String(text).write(path)
	written := e.config.text[list.start:list.end]
	closer := list.end - 1
	switch {
	case !strings.HasPrefix(written, "["): // one text stands for a list of one
		e.config.replace(list.start, list.end, "["+written+", "+entry+"]")
	case len(list.items) == 0:
		e.config.replace(closer, closer, entry)
	default:
		e.addAfter(list.items[len(list.items)-1], closer, entry)
	}
}

// addAfter adds an entry after a list's last one: on a line of its own, if the
// closing bracket has one.
func (e *Editor) addAfter(last *node, closer int, entry string) {
	text := e.config.text
	rest := text[last.end:closer]
	if !strings.Contains(rest, "\n") {
		e.config.replace(last.end, last.end, ", "+entry)
		return
	}
	line := text[lineStart(text, last.start):last.start]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	e.config.replace(lineStart(text, closer), lineStart(text, closer), indent+entry+",\n")
	if !strings.HasPrefix(strings.TrimSpace(rest), ",") {
		e.config.replace(last.end, last.end, ",")
	}
}

// RemoveFromList takes the entry at an index out of a key's list.
func (e *Editor) RemoveFromList(table []string, key string, index int) {
	list, exists := e.find(append(slices.Clip(table), key))
	text := e.config.text
	switch {
	case exists && index == 0 && text[list.start] != '[':
		e.config.replace(list.start, list.end, "[]")
		return
	case !exists || index >= len(list.items):
		e.failf(sayNoEntry, key, index+1)
		return
	}
	from, to := list.items[index].start, list.items[index].end
	if after, hasComma := strings.CutPrefix(strings.TrimLeft(text[to:], " \t"), ","); hasComma {
		to = len(text) - len(strings.TrimLeft(after, " \t"))
	} else if before, hasComma := strings.CutSuffix(strings.TrimRight(text[:from], " \t"), ","); hasComma {
		from = len(before)
	}
	if start := lineStart(text, from); strings.TrimSpace(text[start:from]) == "" && text[to] == '\n' {
		from, to = start, to+1 // it had a line to itself
	}
	e.config.replace(from, to, "")
}

func (e *Editor) find(path []string) (n *node, exists bool) {
	nodes := e.walk(path)
	return nodes[len(nodes)-1], len(nodes) > len(path)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }
