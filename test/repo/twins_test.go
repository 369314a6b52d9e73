package repo

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
)

// twinOf returns the name of the same page in the other language.
func twinOf(name string) string {
	if base, ok := strings.CutSuffix(name, ".zh.md"); ok {
		return base + ".md"
	}
	return strings.TrimSuffix(name, ".md") + ".zh.md"
}

func TestEveryUsersPageHasATwin(t *testing.T) {
	forContributors := []string{"docs/architecture.md", "docs/contributing.md", "docs/drivers.md"}
	pages := readPages(t)
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		forUsers := name == "README.md" || under(name, "docs") && !slices.Contains(forContributors, name)
		if _, hasTwin := pages[twinOf(name)]; forUsers && !hasTwin {
			t.Errorf("%s has no %s", name, twinOf(name))
		}
	}
}

func TestTwinsAgree(t *testing.T) {
	pages := readPages(t)
	m := manual{pages: pages, commands: chatCommands(t), keys: configKeys(pages)}
	for _, name := range slices.Sorted(maps.Keys(m.pages)) {
		if strings.HasSuffix(name, ".zh.md") {
			t.Run(name, func(t *testing.T) {
				for _, fault := range m.compare(name) {
					t.Error(fault)
				}
			})
		}
	}
}

// manual holds the pages, and the product's names that they may mention.
type manual struct {
	pages    map[string]page
	commands map[string]string // a chat command's name, by that name and by its Chinese alias
	keys     map[string]bool
}

func chatCommands(t *testing.T) map[string]string {
	t.Helper()
	declaration := regexp.MustCompile(`name: +"(\w+)",\s+alias: +"([^"]+)"`)
	commands := map[string]string{}
	walk(t, ".go", func(name, content string) {
		if under(name, "internal/gateway/commands") {
			for _, match := range declaration.FindAllStringSubmatch(content, -1) {
				commands[match[1]] = match[1]
				commands[match[2]] = match[1]
			}
		}
	})
	if commands["撤销"] != "undo" {
		t.Fatalf("the chat commands were not found: %v", commands)
	}
	return commands
}

// configKeys returns the keys and tables that the pages' config blocks show.
func configKeys(pages map[string]page) map[string]bool {
	keys := map[string]bool{}
	for _, p := range pages {
		for line := range strings.Lines(strings.Join(p.configs, "")) {
			if match := setting.FindStringSubmatch(line); match != nil {
				keys[match[1]] = true
			}
		}
	}
	return keys
}

// compare returns how a Chinese page is out of step with its English twin.
func (m manual) compare(chinese string) (faults []string) {
	english := twinOf(chinese)
	zh := m.pages[chinese]
	en, exists := m.pages[english]
	if !exists {
		return []string{english + " is missing"}
	}
	if a, b := levels(en), levels(zh); !slices.Equal(a, b) {
		faults = append(faults, fmt.Sprintf("the headings have the levels %v in English, and %v in Chinese", a, b))
	}
	if only := missing(m.names(en), m.names(zh)); only != nil {
		faults = append(faults, fmt.Sprintf("only the English page names %q", only))
	}
	if only := missing(m.names(zh), m.names(en)); only != nil {
		faults = append(faults, fmt.Sprintf("only the Chinese page names %q", only))
	}
	if !slices.Contains(en.links, link{file: chinese}) || !slices.Contains(zh.links, link{file: english}) {
		faults = append(faults, "each page must link to its twin")
	}
	return slices.Concat(faults, compareConfigs(en.configs, zh.configs), m.linksToEnglish(chinese))
}

func levels(p page) (levels []int) {
	for _, h := range p.headings {
		levels = append(levels, h.level)
	}
	return levels
}

// missing returns the names of a that b lacks.
func missing(a, b map[string]bool) []string {
	maps.DeleteFunc(a, func(name string, _ bool) bool { return b[name] })
	return slices.Sorted(maps.Keys(a))
}

var (
	shellComment = regexp.MustCompile(`(^|\s)# .*`)
	subcommand   = regexp.MustCompile(`\b(?:wegate(?: (?:jobs|projects|service|turns))?|make) [a-z][a-z-]*`)
	flag         = regexp.MustCompile(`\B--[a-z][a-z-]*`)
	compoundName = regexp.MustCompile(`\b[a-z]+(?:_[a-z]+)+\b`) // of a key, a tool or a JSON field
	chatCommand  = regexp.MustCompile(`^/(\S+)`)
	setting      = regexp.MustCompile(`^\[*([a-z]+)(?:$|[].]| =)`)
)

// names returns the commands, flags and keys in a page's code. A chat command
// and its Chinese alias are one name.
func (m manual) names(p page) map[string]bool {
	names := map[string]bool{}
	for _, code := range p.code {
		code = shellComment.ReplaceAllString(code, "")
		for _, pattern := range []*regexp.Regexp{subcommand, flag, compoundName} {
			for _, name := range pattern.FindAllString(code, -1) {
				names[name] = true
			}
		}
		if match := chatCommand.FindStringSubmatch(code); match != nil && m.commands[match[1]] != "" {
			names["/"+m.commands[match[1]]] = true
		}
		if match := setting.FindStringSubmatch(code); match != nil && m.keys[match[1]] {
			names[match[1]] = true
		}
	}
	return names
}

// translated lets two values of a config differ if one is sample text in
// Chinese, or if each is its page's language.
var translated = cmp.Comparer(func(a, b string) bool {
	return a == b || hasChinese(a) || hasChinese(b) || a == "en" && b == "zh" || a == "zh" && b == "en"
})

func hasChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func compareConfigs(english, chinese []string) (faults []string) {
	if len(english) != len(chinese) {
		return []string{fmt.Sprintf("there are %d config blocks in English, and %d in Chinese", len(english), len(chinese))}
	}
	for i := range english {
		var en, zh any
		if err := toml.Unmarshal([]byte(english[i]), &en); err != nil {
			faults = append(faults, fmt.Sprintf("English config block %d: %v", i+1, err))
		} else if err := toml.Unmarshal([]byte(chinese[i]), &zh); err != nil {
			faults = append(faults, fmt.Sprintf("Chinese config block %d: %v", i+1, err))
		} else if diff := cmp.Diff(en, zh, translated); diff != "" {
			faults = append(faults, fmt.Sprintf("config block %d differs (-English +Chinese):\n%s", i+1, diff))
		}
	}
	return faults
}

// linksToEnglish reports each link of a Chinese page that could lead to a Chinese page, and does not.
func (m manual) linksToEnglish(chinese string) (faults []string) {
	for _, l := range m.pages[chinese].links {
		better := link{file: twinOf(l.file)}
		twin, hasTwin := m.pages[better.file]
		if !hasTwin || strings.HasSuffix(l.file, ".zh.md") || l == (link{file: twinOf(chinese)}) {
			continue
		}
		if i := m.pages[l.file].headingAt(l.anchor); i >= 0 && i < len(twin.headings) {
			better.anchor = twin.headings[i].anchor
		}
		faults = append(faults, fmt.Sprintf("link to %s, not to %s", better, l))
	}
	return faults
}

func TestTheComparisonFindsEachDifference(t *testing.T) {
	const (
		english = "# A\n[中文](a.zh.md) [b](b.md#use)\n## Use\n`wegate turns --json`, `/undo`, `keywords`, `follow_up`\n" +
			"```toml\nmax_turns = 8 # at once\nprompt = 'Sum up'\n```\n"
		chinese = "# 甲\n[English](a.md) [乙](b.zh.md#用法)\n## 用法\n`wegate turns --json`、`/撤销`、`keywords`、`follow_up`\n" +
			"```toml\nmax_turns = 8 # 同时\nprompt = '总结'\n```\n"
	)
	compare := func(chinese string) string {
		m := manual{pages: map[string]page{}, commands: map[string]string{"undo": "undo", "撤销": "undo"}, keys: map[string]bool{"keywords": true}}
		for name, content := range map[string]string{"a.md": english, "a.zh.md": chinese, "b.md": "# Use", "b.zh.md": "# 用法"} {
			m.pages[name] = parsePage(name, content)
		}
		return strings.Join(m.compare("a.zh.md"), "\n")
	}
	if faults := compare(chinese); faults != "" {
		t.Fatalf("twins that agree: %s", faults)
	}
	for _, c := range []struct{ old, changed, want string }{
		{"## 用法", "### 用法", "levels"},
		{"wegate turns", "wegate status", `Chinese page names ["wegate status"]`},
		{" --json", "", `English page names ["--json"]`},
		{"`/撤销`", "", `["/undo"]`},
		{"`keywords`", "", `["keywords"]`},
		{"`follow_up`", "", `["follow_up"]`},
		{"= 8", "= 9", "block 1 differs"},
		{"prompt =", "check =", "block 1 differs"},
		{"```toml", "```text", "0 in Chinese"},
		{"[English](a.md)", "", "link to its twin"},
		{"b.zh.md#用法", "b.md#use", "link to b.zh.md#用法, not to b.md#use"},
	} {
		if faults := compare(strings.Replace(chinese, c.old, c.changed, 1)); !strings.Contains(faults, c.want) {
			t.Errorf("with %q for %q, the faults are %q; want %q", c.changed, c.old, faults, c.want)
		}
	}
}
