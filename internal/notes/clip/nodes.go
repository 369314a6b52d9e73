package clip

import (
	"iter"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func allNamed(root *html.Node, names ...string) []*html.Node {
	return dom.FindAllNodes(root, func(n *html.Node) bool { return slices.Contains(names, dom.NodeName(n)) })
}

func firstNamed(root *html.Node, name string) *html.Node {
	return dom.FindFirstNode(root, func(n *html.Node) bool { return dom.NodeName(n) == name })
}

func withID(root *html.Node, id string) *html.Node {
	return dom.FindFirstNode(root, func(n *html.Node) bool { return dom.HasID(n, id) })
}

func withClass(root *html.Node, class string) *html.Node {
	return dom.FindFirstNode(root, func(n *html.Node) bool { return dom.HasClass(n, class) })
}

func attribute(n *html.Node, key string) string {
	return strings.TrimSpace(dom.GetAttributeOr(n, key, ""))
}

// texts yields the pieces of text below root.
func texts(root *html.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		for n := range root.Descendants() {
			if n.Type == html.TextNode && !yield(n.Data) {
				return
			}
		}
	}
}

// textOf returns the text of n, which may be nil, on one line.
func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(dom.CollectText(n)), " ")
}

func newElement(name atom.Atom, attributes ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String(), Attr: attributes}
}

func rename(n *html.Node, name atom.Atom) {
	n.DataAtom = name
	n.Data = name.String()
}

// setText replaces all that n holds.
func setText(n *html.Node, text string) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}
