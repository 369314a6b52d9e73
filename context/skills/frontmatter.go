package skills

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	maxFrontMatter = 64 << 10 // bytes at the start of a file that can hold it
	maxPreamble    = 5        // lines with text that may come before it
)

// frontMatter is split by lines, and YAML reads only the values that ask for
// it. As a whole, YAML would refuse an unquoted ": " and drop a " #tag".
type frontMatter struct {
	values map[string]string // as written, by key in lower case with - for _
	block  string
	tidy   bool // between two plain fences, at the very top
	body   string
}

// colour matches the codes that come with text copied from a terminal.
var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

func readFrontMatter(text string) frontMatter {
	head := text[:min(len(text), maxFrontMatter)]
	if strings.Contains(head, "\x1b[") {
		head = colour().ReplaceAllString(head, "")
	}
	at, preamble := 0, 0
	for line := range strings.Lines(head) {
		if isFence(line) {
			f := readBlock(head[at+len(line):])
			f.tidy = f.tidy && strings.HasPrefix(text, "---\n"+f.block)
			if preamble == 0 || f.values["name"] != "" || f.values["description"] != "" {
				return f
			}
			break // a rule in the body, or a closing fence
		}
		at += len(line)
		if !isBlank(line) {
			if preamble++; preamble > maxPreamble {
				break
			}
		}
	}
	f := readBlock(head) // the fences may have been forgotten
	f.tidy, f.body = false, head
	return f
}

// readBlock reads up to the closing fence, or without one the first paragraph.
func readBlock(text string) frontMatter {
	at := 0
	indent := indentOf(strings.TrimLeft(text, "\n"))
	for line := range strings.Lines(text) {
		if (isFence(line) || strings.TrimSpace(line) == "...") && indentOf(line) <= indent+1 {
			return frontMatter{splitKeys(text[:at]), text[:at], strings.TrimSuffix(line, "\n") == "---", text[at+len(line):]}
		}
		at += len(line)
	}
	block, body, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n\n")
	return frontMatter{values: splitKeys(block), body: body}
}

// isFence accepts what editors make of ---: escaped, lengthened or a dash.
func isFence(line string) bool {
	line = strings.ReplaceAll(strings.TrimFunc(line, isInvisible), `\`, "")
	return strings.Trim(line, "-—–－") == "" && len(line) >= 3
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func isBlank(line string) bool { return strings.TrimFunc(line, isInvisible) == "" }

func indentOf(line string) int {
	return utf8.RuneCountInString(line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0\u3000"))])
}

// splitKeys gives each key that is indented no further than the first one the
// text up to the next. Of two equal keys the last counts.
func splitKeys(block string) map[string]string {
	values := map[string]string{}
	key, margin := "", 0
	var value strings.Builder
	for line := range strings.Lines(block) {
		k, rest, isKey := cutKey(line)
		// A name is one line, so a key below it is only indented by mistake.
		if isKey && (key == "" || key == "name" || indentOf(line) <= margin) {
			if key == "" {
				margin = indentOf(line)
			}
			key, line = k, rest
			value.Reset()
		} else if strings.HasPrefix(line, "#") {
			continue
		}
		value.WriteString(line)
		values[key] = value.String()
	}
	return values
}

func cutKey(line string) (key, rest string, ok bool) {
	i := strings.IndexAny(line, ":：")
	if i < 0 {
		return "", "", false
	}
	_, size := utf8.DecodeRuneInString(line[i:])
	key, rest = strings.Trim(strings.TrimFunc(line[:i], isInvisible), `"'`), line[i+size:]
	key = strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, `\`, ""), "_", "-"))
	odd := strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	return key, rest, key != "" && !odd && !strings.HasPrefix(rest, "//")
}

// text returns a value as prose, on one line.
func (f frontMatter) text(key string) string {
	raw := strings.TrimFunc(f.values[key], isInvisible)
	first, rest, _ := strings.Cut(raw, "\n")
	indicator, _, _ := strings.Cut(first, " #")
	switch {
	case raw == "", raw == "~", raw == "null":
		return ""
	case strings.ContainsAny(raw[:1], "|>") && strings.Trim(indicator[1:], "+-123456789 \t") == "":
		raw = rest
	case raw[0] == '"' || raw[0] == '\'':
		var v struct{ K string }
		if yaml.Unmarshal([]byte("k: "+strings.ReplaceAll(raw, "\n", "\n ")), &v) == nil {
			raw = v.K
		}
	}
	return oneLine(raw)
}

// word returns a short value, which unlike prose can have a comment after it.
func (f frontMatter) word(key string) string {
	word, _, _ := strings.Cut(f.text(key), " #")
	return strings.Trim(word, "\"'“”‘’` ")
}

// strictlyDescribes reports whether a YAML reader finds the same description.
func (f frontMatter) strictlyDescribes(description string) bool {
	var v struct{ Description string }
	return f.tidy && description != "" && yaml.Unmarshal([]byte(f.block), &v) == nil && oneLine(v.Description) == description
}
