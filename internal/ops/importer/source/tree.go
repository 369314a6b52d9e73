package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"wegate/internal/util/i18n"
)

// maxMerges bounds the mappings that YAML's << brings into one.
const maxMerges = 16

// pastedSpace finds a key whose colon has a space from a web page beside it, or
// is a Chinese one. YAML would take either for part of the key.
var pastedSpace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t-]*[\w.-]+)(?:[\xa0\x{3000}]+:|:[\xa0\x{3000}]|：)[ \xa0\x{3000}]*`)
})

// unfence returns a file that was pasted from a chat without its code fence.
func unfence(text string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if inside, closed := strings.CutSuffix(rest, "```"); closed && strings.HasPrefix(opening, "```") {
		return "\n" + inside // so that lines keep their numbers
	}
	return text
}

// tree is a YAML or JSON value. Asking for what is absent, or of another shape,
// gives an empty answer, so that one odd value costs only itself.
type tree struct{ node *yaml.Node }

func treeOf(n *yaml.Node) tree {
	if n != nil && n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return tree{n}
}

func (t tree) is(kind yaml.Kind) bool { return t.node != nil && t.node.Kind == kind }

func (t tree) isMap() bool { return t.is(yaml.MappingNode) }

// pairs returns a mapping's keys and values in turn. Later ones win.
func (t tree) pairs() (pairs []*yaml.Node) {
	for queue, n := []tree{t}, 0; n < len(queue) && n <= maxMerges; n++ {
		if !queue[n].isMap() {
			continue
		}
		content := queue[n].node.Content
		for i := 0; i+1 < len(content); i += 2 {
			if content[i].Tag == "!!merge" {
				queue = append(queue, treeOf(content[i+1]).items()...)
			}
		}
		if pairs == nil {
			pairs = content
		} else {
			pairs = slices.Concat(content, pairs)
		}
	}
	return pairs
}

func (t tree) get(path ...string) tree {
	for _, key := range path {
		pairs := t.pairs()
		t = tree{}
		for i := 0; i+1 < len(pairs); i += 2 {
			if strings.TrimSpace(pairs[i].Value) == key {
				t = treeOf(pairs[i+1])
			}
		}
	}
	return t
}

// fields returns a mapping's values by key.
func (t tree) fields() map[string]tree {
	fields, pairs := map[string]tree{}, t.pairs()
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i].Tag != "!!merge" {
			fields[pairs[i].Value] = treeOf(pairs[i+1])
		}
	}
	return fields
}

// items returns a list's values. Any other value is a list of one.
func (t tree) items() (items []tree) {
	if !t.is(yaml.SequenceNode) {
		if t.isMap() || t.text() != "" {
			return []tree{t}
		}
		return nil
	}
	for _, n := range t.node.Content {
		items = append(items, treeOf(n))
	}
	return items
}

// text returns a plain value as it was written, without surrounding space.
func (t tree) text() string {
	if !t.is(yaml.ScalarNode) || t.node.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(t.node.Value)
}

// first returns the text of the first of these keys that has any.
func (t tree) first(keys ...string) string {
	for _, key := range keys {
		if text := t.get(key).text(); text != "" {
			return text
		}
	}
	return ""
}

// words reads a list, or a text with commas.
func (t tree) words() (words []string) {
	for _, item := range t.items() {
		if t.is(yaml.SequenceNode) && item.text() != "" {
			words = append(words, item.text())
		} else {
			words = append(words, splitList(item.text())...)
		}
	}
	return words
}

// count returns a positive whole number, or 0.
func (t tree) count() int {
	n, err := strconv.ParseFloat(t.text(), 64)
	if err != nil || !(n >= 1 && n < 1<<31) || n != float64(int(n)) {
		return 0
	}
	return int(n)
}

// parseYAML reads a mapping. If the file is broken it reads each top-level key
// by itself, and the error gives the lines of those that are lost. It never
// quotes the file, which may hold keys.
func parseYAML(text string) (tree, error) {
	text = pastedSpace().ReplaceAllString(unfence(text), "$1: ")
	if root, ok := yamlMapping(text); ok {
		return tree{root}, nil
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	var lost []string
	line := 1
	for _, section := range yamlSections(text) {
		if part, ok := yamlMapping(section); ok {
			root.Content = append(root.Content, part.Content...)
		} else if part, ok := yamlMapping(untab(section)); ok {
			root.Content = append(root.Content, part.Content...)
		} else {
			lost = append(lost, strconv.Itoa(line))
		}
		line += strings.Count(section, "\n")
	}
	switch {
	case len(lost) == 0:
		return tree{root}, nil
	case len(root.Content) == 0:
		return tree{root}, i18n.Errorf(sayBadYAML)
	}
	return tree{root}, i18n.Errorf(sayPartlyBadYAML, strings.Join(lost[:min(len(lost), 10)], ", "))
}

func yamlMapping(text string) (*yaml.Node, bool) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, false
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return &yaml.Node{Kind: yaml.MappingNode}, true
	}
	return document.Content[0], document.Content[0].Kind == yaml.MappingNode
}

// yamlSections cuts a file before each top-level key.
func yamlSections(text string) (sections []string) {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		if at > 0 && !strings.ContainsAny(line[:1], " \t\n#-]}") {
			sections, start = append(sections, text[start:at]), at
		}
		at += len(line)
	}
	return append(sections, text[start:])
}

// untab indents with spaces, as YAML demands.
func untab(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, "\t")
		b.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return b.String()
}

var (
	sayBadYAML       = i18n.Phrase{ZH: "它不是有效的 YAML", EN: "it is not valid YAML"}
	sayPartlyBadYAML = i18n.Phrase{ZH: "从第 %s 行开始的设置不是有效的 YAML", EN: "the settings that begin at line %s are not valid YAML"}
)
