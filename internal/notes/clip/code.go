package clip

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// languages are those that a code block may name. Obsidian's plugins run a block
// by its language, as Dataview does, so any other is dropped.
const languages = `apache asm bash bat c c# c++ clojure cmake cmd console cpp cs csharp css dart diff dockerfile elixir erlang go golang
	gradle graphql groovy haskell hcl html http ini java javascript js json jsx julia kotlin latex less lisp lua makefile markdown
	matlab md nginx objc objectivec ocaml perl php powershell properties protobuf py python r ruby rust scala scss sh shell solidity
	sql swift text toml ts tsx typescript verilog vim vue wasm xml yaml yml zig zsh`

// rebuildCodeBlocks reduces each block to its text, with its language as data-lang.
func rebuildCodeBlocks(root *html.Node) {
	for _, pre := range allNamed(root, "pre") {
		if isInside(pre, "pre") {
			continue
		}
		var code strings.Builder
		writeCode(&code, pre)
		pre.Attr = []html.Attribute{{Key: "data-lang", Val: languageOf(pre)}}
		setText(pre, strings.ReplaceAll(code.String(), "\u00a0", " "))
	}
}

func isInside(n *html.Node, names ...string) bool {
	for ancestor := range n.Ancestors() {
		if slices.Contains(names, dom.NodeName(ancestor)) {
			return true
		}
	}
	return false
}

// writeCode ends a line at each br, each block, and each of the code elements
// that WeChat's editor writes for a line.
func writeCode(code *strings.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch name := dom.NodeName(n); name {
		case "#text":
			code.WriteString(n.Data)
		case "br":
			code.WriteByte('\n')
		case "script", "style", "button":
		default:
			before := code.Len()
			writeCode(code, n)
			isLine := dom.NameIsBlockNode(name) || name == "code" && n.NextSibling != nil && dom.NodeName(n.NextSibling) == "code"
			if isLine && !strings.HasSuffix(code.String()[before:], "\n") {
				code.WriteByte('\n')
			}
		}
	}
}

func languageOf(pre *html.Node) string {
	names := append([]string{attribute(pre, "data-lang")}, dom.GetClasses(pre)...)
	if code := firstNamed(pre, "code"); code != nil {
		names = append(names, dom.GetClasses(code)...)
	}
	for _, name := range names {
		name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "language-"), "lang-")
		if slices.Contains(strings.Fields(languages), name) {
			return name
		}
	}
	return ""
}

// isolateCode makes sure that code is still code in Markdown, and that nothing runs it.
func isolateCode(body *html.Node) {
	for _, pre := range allNamed(body, "pre") {
		for ancestor := range pre.Ancestors() {
			if !slices.Contains([]string{"ul", "ol", "li"}, ancestor.Data) && ancestor.Type == html.ElementNode {
				rename(ancestor, atom.Div) // a fence does not survive in a table, a link or a heading
			}
		}
		pre.Attr = []html.Attribute{{Key: "class", Val: "language-" + languageOf(pre)}}
		setText(pre, withoutQuery(strings.Trim(dom.CollectText(pre), "\n")))
	}
	for _, code := range allNamed(body, "code", "var", "samp", "kbd", "tt") {
		text := withoutQuery(textOf(code))
		if text == "" || strings.Contains(text, "`") {
			rename(code, atom.Span) // its delimiters could run into those of the next
			continue
		}
		if isInside(code, "td", "th") {
			text = strings.ReplaceAll(text, "|", `\|`)
		}
		setText(code, text)
	}
}

// withoutQuery keeps Dataview from evaluating code that starts with = or $=.
func withoutQuery(code string) string {
	if start := strings.TrimSpace(code); strings.HasPrefix(start, "=") || strings.HasPrefix(start, "$=") {
		return zeroWidthSpace + code
	}
	return code
}
