package clip

import (
	"html"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"
)

func TestTitleStaysText(t *testing.T) {
	s := newSite(t)
	c := newClipper(t, s, "{}")
	write(t, filepath.Join(c.vault.Dir, "读书", "我的计划.md"), "mine")
	for i, test := range []struct{ title, name string }{
		{"AGENTS", "AGENTS (127.0.0.1).md"},
		{"\u200bclaude.local ", "claude.local (127.0.0.1).md"},
		{"2026-06-06", "2026-06-06 (127.0.0.1).md"},
		{"我的计划", "我的计划 (127.0.0.1).md"},
		{"../../跑 出去", "／..／跑 出去.md"},
		{"a\n---\ntags: [x] #y", "a --- tags： (x) _y.md"},
		{"![[秘密]] <% tp.run() %> `= 1`", "!［［秘密］］ ＜% tp.run() %_ '= 1'.md"},
	} {
		got := mustClip(t, c, s.serve("/"+strconv.Itoa(i), weChatPage(html.EscapeString(test.title), "正文")), "")
		if want := filepath.Join(c.vault.Dir, "Clippings", test.name); got.Path != want {
			t.Errorf("%q is saved as %s; want %s", test.title, got.Path, want)
		}
		front, body, _ := strings.Cut(read(t, got.Path), "\n---\n")
		var p properties
		if err := yaml.Unmarshal([]byte(front), &p); err != nil || p.Title != got.Title || len(p.Tags) != 1 || body != "正文\n" {
			t.Errorf("%q gave (%v):\n%s", test.title, err, read(t, got.Path))
		}
	}
}

// Pages are made at random of markup and of words that Obsidian or a plugin would act on.
func TestBodyStaysText(t *testing.T) {
	tags := strings.Fields(`p span b i del h2 blockquote ul><li ol><li pre code kbd table><tr><td td br
		a|href="https://example.com/(x)" a|href="obsidian://open" a|href="Secret.md" pre|data-lang="dataviewjs" code|class="language-dataview"`)
	words := []string{
		"![[Secret]]", "[[", "]]", "[", "!", "![](Secret.md)", " #tag ", "#", "<% run() %>", "<", "%", "%%", "=", "==", "$", "$= dv.run()", "= this.file",
		"`", "```dataviewjs\n", "~~~dataview\n", "\n", "\n\n", "    ", "\\", "|", "<iframe src=a>", "&lt;", "\a", "\uf002", "字", "a_b", "*",
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the same pages each time
	address := mustParse(t, "https://example.com/")
	for range 3000 {
		var body strings.Builder
		for range 2 + random.IntN(10) {
			switch tag := tags[random.IntN(len(tags))]; random.IntN(5) {
			case 0, 1:
				body.WriteString("<" + strings.ReplaceAll(tag, "|", " ") + ">")
			case 2:
				body.WriteString("</" + strings.FieldsFunc(tag, func(r rune) bool { return r == '|' || r == '>' })[0] + ">")
			}
			body.WriteString(html.EscapeString(words[random.IntN(len(words))]))
		}
		doc, err := parse(page{data: []byte(weChatPage("题", "字"+body.String()))})
		if err != nil {
			t.Fatal(err)
		}
		a, err := extract(doc, address)
		if err != nil {
			t.Fatal(err)
		}
		sanitize(a.body, address)
		markdown, err := toMarkdown(a.body, nil)
		if err != nil {
			t.Fatal(err)
		}
		note, err := noteText(a, address, sentAt, markdown)
		if err != nil {
			t.Fatal(err)
		}
		_, markdown, _ = strings.Cut(note, "\n---\n")
		if found := activeMarkup([]byte(markdown)); found != "" {
			t.Fatalf("%q became %s:\n%s", body.String(), found, markdown)
		}
	}
}

var (
	escapes     = regexp.MustCompile(`\\[[:punct:]]`)
	activeProse = regexp.MustCompile(`\[\[|(^|\s)#\pL|%%|==|\$`)
)

// activeMarkup parses a note, and names the first thing in it that is more than text.
func activeMarkup(source []byte) (found string) {
	if strings.Contains(string(source), "<%") {
		return "a Templater tag"
	}
	var prose []byte
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if n.Kind() != ast.KindText {
			prose = append(prose, ' ')
		}
		var code []byte
		switch n := n.(type) {
		case *ast.Text:
			if entering {
				prose = append(prose, n.Value(source)...)
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				prose = append(prose, '\n')
			}
		case *ast.CodeSpan:
			code = n.FirstChild().(*ast.Text).Value(source)
		case *ast.FencedCodeBlock:
			if code = n.Lines().Value(source); n.Info != nil {
				found = "a script"
			}
		case *ast.CodeBlock:
			code = n.Lines().Value(source)
		case *ast.RawHTML:
			if string(n.Segments.Value(source)) != "<br />" {
				found = "HTML"
			}
		case *ast.Image, *ast.HTMLBlock:
			found = n.Kind().String()
		case *ast.Link:
			if !strings.HasPrefix(string(n.Destination), "https://example.com/") {
				found = "a link"
			}
		}
		if start := strings.TrimSpace(string(code)); strings.HasPrefix(start, "=") || strings.HasPrefix(start, "$=") {
			found = "a query"
		}
		if code != nil {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	if active := activeProse.Find(escapes.ReplaceAll(prose, []byte("_"))); active != nil {
		return string(active)
	}
	return found
}
