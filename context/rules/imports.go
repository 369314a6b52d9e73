package rules

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"wegate/internal/util/safefs"
)

const (
	maxScanned = 256 << 10 // how much of a file is searched for imports
	maxImports = 1000      // different @words in one file
	maxPath    = 1024      // bytes in one of them
)

// Import is an @path in an instruction file.
type Import struct {
	Path string // absolute; it need not exist
	// Exact says that it stands between spaces with an ordinary @, as agents that
	// expand imports require. In "见@a.md。" it does not.
	Exact  bool
	likely bool // it is written like a file's name, not like a person's
}

// Imports returns the imports in the text of the file at path, each once. An @
// in code, in an HTML comment or in an e-mail address is not one.
func Imports(path, text string) []Import {
	if !strings.ContainsAny(text, "@＠") {
		return nil
	}
	var imports []Import
	prose := withoutCode(text[:min(len(text), maxScanned)])
	for _, at := range mention().FindAllStringSubmatchIndex(prose, -1) {
		before, _ := utf8.DecodeLastRuneInString(prose[:at[0]])
		word := strings.ReplaceAll(prose[at[2]:at[3]], `\ `, " ")
		name := trimProse(word)
		if name == "" || len(name) > maxPath || inAddress(before) {
			continue
		}
		after, _ := utf8.DecodeRuneInString(prose[at[1]:])
		imp := Import{
			Path: locate(path, name),
			Exact: name == word && prose[at[0]] == '@' &&
				(at[0] == 0 || unicode.IsSpace(before)) && (at[1] == len(prose) || unicode.IsSpace(after)),
			likely: looksLikeFile(name),
		}
		if i := slices.IndexFunc(imports, func(o Import) bool { return o.Path == imp.Path }); i >= 0 {
			imports[i].Exact = imports[i].Exact || imp.Exact
		} else if len(imports) < maxImports {
			imports = append(imports, imp)
		}
	}
	return imports
}

var (
	mention = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[@＠]((?:\\ |[^\s\p{Z}\x00，。；：！？、])+)`)
	})
	// document matches a name up to the extension of a text file, where more follows.
	document = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(.+?\.(?:md|mdc|markdown|txt))[^\w./\\-]`)
	})
)

// trimProse removes what a sentence has put after a path.
func trimProse(word string) string {
	if m := document().FindStringSubmatch(word); m != nil {
		return m[1]
	}
	return strings.TrimRightFunc(word, unicode.IsPunct)
}

func inAddress(before rune) bool {
	return before < utf8.RuneSelf && (unicode.IsLetter(before) || unicode.IsDigit(before) || strings.ContainsRune(`.-+/\`, before))
}

func looksLikeFile(name string) bool {
	for _, start := range []string{"./", "../", "~/"} {
		if strings.HasPrefix(name, start) {
			return true
		}
	}
	return document().MatchString(name + " ")
}

// locate makes an imported name absolute.
func locate(importer, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if rest, ok := strings.CutPrefix(name, "~"+string(filepath.Separator)); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return safefs.Abs(filepath.Dir(importer), name)
}

// withoutCode overwrites the code and the HTML comments in Markdown with spaces.
func withoutCode(text string) string {
	source := []byte(text)
	doc := goldmark.DefaultParser().Parse(mdtext.NewReader(source))
	blank := func(s mdtext.Segment) { copy(source[s.Start:s.Stop], bytes.Repeat([]byte{' '}, s.Stop-s.Start)) }
	blankAll := func(lines *mdtext.Segments) {
		for i := range lines.Len() {
			blank(lines.At(i))
		}
	}
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			blankAll(n.Lines())
		case *ast.RawHTML:
			blankAll(n.Segments)
		case *ast.HTMLBlock:
			if n.HTMLBlockType == ast.HTMLBlockType2 {
				blankAll(n.Lines())
				if n.HasClosure() {
					blank(n.ClosureLine)
				}
			}
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				blank(n.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return string(source)
}
