package clip

import (
	"bytes"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// zeroWidthSpace breaks up a sequence that a plugin would act on and that has no escape.
const zeroWidthSpace = "\u200b"

// sanitize leaves in body only text, code, pictures and links to the web.
func sanitize(body *html.Node, address *url.URL) {
	for _, n := range allNamed(body, "script", "style", "noscript", "template", "button", "select") {
		dom.RemoveNode(n)
	}
	for n := range body.Descendants() {
		if n.Type == html.TextNode {
			n.Data = strings.Map(printable, n.Data)
		}
	}
	isolateCode(body)
	for _, link := range allNamed(body, "a") {
		href := attribute(link, "href")
		target, err := address.Parse(href)
		switch {
		case strings.HasPrefix(href, "#") && countWords(link) == 0 && firstNamed(link, "img") == nil:
			dom.RemoveNode(link) // the # or ¶ beside a heading
		case err != nil || !isWeb(target) || href == "" || href[0] == '#' || firstNamed(link, "img") != nil:
			rename(link, atom.Span)
		default:
			link.Attr = []html.Attribute{{Key: "href", Val: inMarkdown(untracked(target))}}
		}
	}
}

// printable drops control characters, and the one that the converter uses as a mark.
func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case unicode.IsControl(r) || r == marker.MarkerCodeBlockNewline || r == '\ufeff':
		return -1
	}
	return r
}

// toMarkdown converts a sanitized body, and leaves it empty. A picture is written as its entry in embeds.
func toMarkdown(body *html.Node, embeds map[*html.Node]string) (string, error) {
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithHorizontalRule("---"),
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	conv.Register.RendererFor("img", converter.TagTypeInline, func(_ converter.Context, w converter.Writer, img *html.Node) converter.RenderStatus {
		_, _ = w.WriteString(embeds[img])
		return converter.RenderSuccess
	}, converter.PriorityEarly)
	conv.Register.EscapedChar('%')
	conv.Register.UnEscaper(obsidianMarkup, converter.PriorityEarly)
	conv.Register.TextTransformer(keepLegible, converter.PriorityLate)
	var paragraphs []string
	for part := range takeApart(body) {
		text, err := conv.ConvertNode(part)
		if err != nil {
			return "", err
		}
		if len(text) > 0 {
			paragraphs = append(paragraphs, string(text))
		}
	}
	return strings.Join(paragraphs, "\n\n"), nil
}

// takeApart empties a box into parts that Markdown sets off by blank lines. The
// converter holds several copies of its input, so it is given one at a time.
func takeApart(box *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		part := newElement(atom.Div)
		for n := box.FirstChild; n != nil; n = box.FirstChild {
			box.RemoveChild(n)
			if !slices.Contains([]string{"div", "section", "article", "main", "p"}, dom.NodeName(n)) {
				part.AppendChild(n)
				continue
			}
			if !yield(part) {
				return
			}
			for inner := range takeApart(n) {
				if !yield(inner) {
					return
				}
			}
			part = newElement(atom.Div)
		}
		yield(part)
	}
}

// obsidianMarkup returns 1 if Obsidian could take the page's character at text[i]
// for a link, an embed, HTML, code, a tag, a formula, a highlight or a comment, and else -1.
func obsidianMarkup(text []byte, i int) int {
	var next, previous byte
	if rest := bytes.TrimLeft(text[i+1:], string(marker.MarkerEscaping)); len(rest) > 0 {
		next = rest[0]
	}
	if before := bytes.TrimRight(text[:i], string(marker.MarkerEscaping)); len(before) > 0 {
		previous = before[len(before)-1]
	}
	var isMarkup bool
	switch c := text[i]; c {
	case '[', '`', '$', '<', '\\':
		isMarkup = true
	case '#': // not in C# or in an address
		isMarkup = previous != '/' && (previous > unicode.MaxASCII || !unicode.IsLetter(rune(previous)))
	case '!':
		isMarkup = next == '['
	case '=', '%', '~', '*':
		isMarkup = next == c || previous == c
	}
	if isMarkup {
		return 1
	}
	return -1
}

var innerUnderscore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([[:alnum:]])\a_([[:alnum:]])`) })

// keepLegible undoes the converter's entities, and its escape in snake_case, which
// would break a bare address. \a marks a character that may need a backslash.
func keepLegible(_ converter.Context, text string) string {
	text = strings.ReplaceAll(text, "&lt;", "\a<")
	text = strings.ReplaceAll(text, "&gt;", "\a>")
	return innerUnderscore().ReplaceAllString(text, "${1}_${2}")
}
