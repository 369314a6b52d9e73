package clip

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// maxTags counts opening and closing tags.
const maxTags = 200_000

// article is what is worth keeping of a page. Its strings are the page's own text.
type article struct {
	title       string
	site        string // or WeChat account
	author      string
	description string
	published   time.Time  // zero if unknown
	address     *url.URL   // of the page, after any redirects
	permanent   *url.URL   // an address that the page gives for itself, or nil
	body        *html.Node // never nil
}

// parse reads a page in the encoding that it declares.
func parse(p page) (*html.Node, error) {
	if len(p.data) == 0 {
		return nil, fail(sayNoArticle)
	}
	if bytes.Count(p.data, []byte("<")) > maxTags {
		return nil, fail(sayTooLarge, maxPageMB, maxTags)
	}
	text, err := charset.NewReader(bytes.NewReader(p.data), p.contentType)
	if err != nil {
		return nil, err
	}
	doc, err := html.Parse(text)
	if err != nil {
		return nil, fail(sayUnreadable, err)
	}
	return doc, nil
}

// extract finds the article in the page at an address.
func extract(doc *html.Node, address *url.URL) (article, error) {
	a, isWeChat, err := extractWeChat(doc, address)
	if !isWeChat {
		a, err = extractOther(doc, address)
	}
	a.address = address
	return a, err
}

// useLazyPictures gives each picture the address that the page's script would give it.
func useLazyPictures(root *html.Node) {
	for _, img := range allNamed(root, "img") {
		if lazy := cmp.Or(attribute(img, "data-src"), attribute(img, "data-original"), attribute(img, "data-actualsrc")); lazy != "" {
			img.Attr = []html.Attribute{{Key: "src", Val: lazy}}
		}
	}
}

// isGarbled reports whether more than one character in fifty could not be decoded.
func isGarbled(root *html.Node) bool {
	var all, lost int
	for text := range texts(root) {
		all += utf8.RuneCountInString(strings.TrimSpace(text))
		lost += strings.Count(text, string(utf8.RuneError))
	}
	return lost*50 > all
}

// countWords counts each Chinese or Japanese character, and each run of other letters and digits.
func countWords(root *html.Node) (n int) {
	for text := range texts(root) {
		inWord := false
		for _, r := range text {
			alone := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			joins := !alone && (unicode.IsLetter(r) || unicode.IsDigit(r))
			if alone || joins && !inWord {
				n++
			}
			inWord = joins
		}
	}
	return n
}
