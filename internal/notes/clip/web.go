package clip

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

// minLength is the number of words below which a page has no article.
const minLength = 20

// extractOther reads a page of any site but WeChat.
func extractOther(doc *html.Node, address *url.URL) (article, error) {
	if isChallenge(doc) {
		return article{}, fail(sayVerification)
	}
	a := article{title: headline(doc)}
	if stamp := firstNamed(doc, "time"); stamp != nil {
		day, _, _ := strings.Cut(attribute(stamp, "datetime"), "T")
		a.published, _ = time.Parse(time.DateOnly, day)
	}
	useLazyPictures(doc)
	rebuildCodeBlocks(doc)
	removeButtons(doc)
	removeVideoLabels(doc)
	removeStyling(doc)

	parser := readability.NewParser()
	found, err := parser.ParseAndMutate(doc, address)
	if err != nil || found.Node == nil || countWords(found.Node) < minLength {
		return article{}, fail(sayNoArticle)
	}
	if published, err := found.PublishedTime(); err == nil {
		a.published = published
	}
	a.title = cmp.Or(a.title, found.Title())
	a.site = found.SiteName()
	a.author = found.Byline()
	a.description = found.Excerpt()
	a.body = found.Node
	removeSpacers(a.body)
	return a, nil
}

// isChallenge reports whether the page is one of the common checks for robots.
func isChallenge(doc *html.Node) bool {
	switch strings.TrimRight(textOf(firstNamed(doc, "title")), ".…") {
	case "Just a moment", "Attention Required! | Cloudflare", "请稍候", "安全验证", "百度安全验证", "安全验证 - 知乎":
		return true
	}
	return false
}

// headline returns the heading that makes up most of the page's title, and so
// is that title without the site's name. It is empty if there is none.
func headline(doc *html.Node) string {
	title := textOf(firstNamed(doc, "title"))
	for _, h1 := range allNamed(doc, "h1") {
		if heading := textOf(h1); strings.HasPrefix(title, heading) && 2*len(heading) > len(title) {
			return heading
		}
	}
	return ""
}
