package clip

import (
	"encoding/base64"
	"image"
	_ "image/gif" // for the size of a spacer
	_ "image/png"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// maxSpacer is the longest side, in pixels, of a picture that only holds a shape such as 16:9.
const maxSpacer = 16

// removeButtons drops the small boxes for sharing and voting that sites put inside an article.
func removeButtons(doc *html.Node) {
	for _, box := range allNamed(doc, "div", "ul") {
		names := strings.ToLower(attribute(box, "class") + " " + attribute(box, "id"))
		isButton := strings.Contains(names, "share") && !strings.Contains(names, "shared") || strings.Contains(names, "vote")
		if isButton && firstNamed(box, "img") == nil && firstNamed(box, "pre") == nil && firstNamed(box, "p") == nil {
			dom.RemoveNode(box)
		}
	}
}

// removeSpacers drops the pictures that hold a place open or count visits.
func removeSpacers(body *html.Node) {
	for _, img := range allNamed(body, "img") {
		if isSpacer(img) {
			dom.RemoveNode(img)
		}
	}
}

func isSpacer(img *html.Node) bool {
	if attribute(img, "width") == "1" && attribute(img, "height") == "1" {
		return true
	}
	_, encoded, _ := strings.Cut(attribute(img, "src"), ";base64,")
	size, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	return err == nil && max(size.Width, size.Height) <= maxSpacer
}

var videoLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:精彩|相关|热门|更多|推荐)视频(?:推荐)?[:：]?$`)
})

// removeVideoLabels drops the lines that announce a site's video player, which a note does not have.
func removeVideoLabels(doc *html.Node) {
	for _, p := range allNamed(doc, "p") {
		if videoLabel().MatchString(textOf(p)) && firstNamed(p, "img") == nil && firstNamed(p, "a") == nil {
			dom.RemoveNode(p)
		}
	}
}

// removeStyling drops the styles, and the spans that only carry one, which editors
// put on every line. Markdown has no use for them, and readability copies the page.
// A style that hides something stays, so that readability leaves that out.
func removeStyling(doc *html.Node) {
	isForLooks := func(a html.Attribute) bool {
		style := strings.ToLower(a.Val)
		return a.Key == "style" && !strings.Contains(style, "none") && !strings.Contains(style, "hidden")
	}
	for n := range doc.Descendants() {
		if n.Attr = slices.DeleteFunc(n.Attr, isForLooks); len(n.Attr) == 0 {
			n.Attr = nil
		}
	}
	for _, span := range allNamed(doc, "span") {
		if len(span.Attr) == 0 {
			dom.UnwrapNode(span)
		}
	}
}
