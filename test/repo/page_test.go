package repo

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is what the tests need to know of a Markdown file.
type page struct {
	headings []heading
	links    []link   // to files of this repository
	code     []string // each code span, and each line of a shell block
	configs  []string // each TOML block
}

type heading struct {
	level  int
	anchor string
}

type link struct {
	file   string // from the repository's root
	anchor string
}

func (l link) String() string {
	return strings.TrimSuffix(path.Base(l.file)+"#"+l.anchor, "#")
}

// readPages returns every Markdown file by its path.
func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	walk(t, ".md", func(name, content string) { pages[name] = parsePage(name, content) })
	return pages
}

func parsePage(name, content string) (p page) {
	source := []byte(strings.ReplaceAll(content, "\r\n", "\n"))
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			p.addHeading(n.Level, plainText(n, source))
		case *ast.Link:
			p.addLink(name, string(n.Destination))
		case *ast.Image:
			p.addLink(name, string(n.Destination))
		case *ast.CodeSpan:
			p.code = append(p.code, plainText(n, source))
		case *ast.FencedCodeBlock:
			p.addBlock(string(n.Language(source)), string(n.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func plainText(node ast.Node, source []byte) (words string) {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words += plainText(child, source)
	}
	return words
}

// addHeading gives the heading the anchor that GitHub gives it.
func (p *page) addHeading(level int, title string) {
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
	anchor := slug
	for n := 1; p.headingAt(anchor) >= 0; n++ {
		anchor = fmt.Sprintf("%s-%d", slug, n)
	}
	p.headings = append(p.headings, heading{level, anchor})
}

// headingAt returns the index of the heading that has the anchor, or -1.
func (p page) headingAt(anchor string) int {
	for i, h := range p.headings {
		if h.anchor == anchor {
			return i
		}
	}
	return -1
}

func (p *page) addLink(from, destination string) {
	file, anchor, _ := strings.Cut(destination, "#")
	switch {
	case strings.Contains(file, ":"): // another site
	case file == "":
		p.links = append(p.links, link{from, anchor})
	default:
		p.links = append(p.links, link{path.Join(path.Dir(from), file), anchor})
	}
}

func (p *page) addBlock(language, content string) {
	switch language {
	case "toml":
		p.configs = append(p.configs, content)
	case "sh", "powershell":
		p.code = append(p.code, strings.Split(content, "\n")...)
	default: // a transcript, in which a prompt marks the commands
		for line := range strings.Lines(content) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				p.code = append(p.code, command)
			}
		}
	}
}

func TestLinksInDocsLeadToAHeading(t *testing.T) {
	pages := readPages(t)
	for name, p := range pages {
		for _, l := range p.links {
			if target, isPage := pages[l.file]; isPage && l.anchor != "" && target.headingAt(l.anchor) < 0 {
				t.Errorf("%s links to %s, which is no heading", name, l)
			}
		}
	}
}
