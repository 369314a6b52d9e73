package clip

import (
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/vaults"
)

const (
	clipTag     = "clippings"
	maxProperty = 200 // characters
	maxName     = 80  // characters
)

// properties are those that Obsidian Web Clipper writes.
type properties struct {
	Title       string    `yaml:"title"`
	Source      string    `yaml:"source"`
	Author      []string  `yaml:"author"`
	Published   yaml.Node `yaml:"published"`
	Created     yaml.Node `yaml:"created"`
	Description string    `yaml:"description"`
	Tags        []string  `yaml:"tags"`
}

// noteText returns the whole note for an article, whose body is given as Markdown.
func noteText(a article, source *url.URL, created time.Time, body string) (string, error) {
	authors := slices.Compact([]string{propertyText(a.author), propertyText(a.site)})
	var text strings.Builder
	text.WriteString("---\n")
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(properties{
		Title:       a.title,
		Source:      source.String(),
		Author:      slices.DeleteFunc(authors, func(name string) bool { return name == "" }),
		Published:   dateProperty(a.published),
		Created:     dateProperty(created),
		Description: propertyText(a.description),
		Tags:        []string{clipTag},
	})
	if err != nil {
		return "", err
	}
	if err := encoder.Close(); err != nil {
		return "", err
	}
	text.WriteString("---\n" + body + "\n")
	// Templater runs its tags wherever they stand in a new note, in code too.
	return strings.ReplaceAll(text.String(), "<%", "<"+zeroWidthSpace+"%"), nil
}

// dateProperty is unquoted, so that Obsidian takes it for a date.
func dateProperty(t time.Time) yaml.Node {
	if t.IsZero() {
		return yaml.Node{Kind: yaml.ScalarNode}
	}
	return yaml.Node{Kind: yaml.ScalarNode, Value: t.Format(time.DateOnly)}
}

// propertyText returns a page's text as one short line with no link, embed, code
// or HTML in it: Dataview shows properties as Markdown.
func propertyText(text string) string {
	text = strings.Join(strings.Fields(strings.Map(printable, text)), " ")
	return strings.NewReplacer("[[", "［［", "]]", "］］", "![[", "!［［", "![", "!［", "`", "'", "<", "＜").Replace(i18n.Clip(text, maxProperty))
}

// noteName returns the file name for an article. The site's name is added to a
// title that is one plain word, which could name an agent's rules (AGENTS.md) or
// a day, and to one that would take over the links to another note.
func noteName(vault *vaults.Vault, title string, source *url.URL) string {
	title = strings.NewReplacer("/", "／", `\`, "＼", ":", "：", "?", "？", "|", "｜", `"`, "'", "$", "＄").Replace(title)
	name := safefs.CleanName(i18n.Clip(title, maxName) + ".md")
	stem := strings.TrimSuffix(name, ".md")
	isWord := !strings.ContainsFunc(stem, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Han, r) })
	if _, taken := vault.Locate(name); isWord || taken {
		return safefs.CleanName(stem + " (" + source.Hostname() + ").md")
	}
	return name
}
