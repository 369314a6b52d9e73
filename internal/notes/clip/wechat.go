package clip

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"wegate/internal/util/i18n"
)

// The values of item_show_type for posts that have no #js_content.
const (
	picturePost = "8"
	textPost    = "10"
)

const (
	maxOwnTitle         = 30 // characters of a title that is made from a post's first line
	maxNoticeParagraphs = 4  // on a page that is only a notice
)

// extractWeChat reads a post of a WeChat account. It goes by the markup as well
// as the address, so a saved or mirrored copy is read too.
func extractWeChat(doc *html.Node, address *url.URL) (a article, isWeChat bool, err error) {
	data := weChatData(doc)
	a = weChatFacts(doc, data)
	text := cmp.Or(data.get("text_page_info").get("content_noencode").text, data.get("content_noencode").text)
	kind := data.get("item_show_type").text
	switch content := withID(doc, "js_content"); {
	case strings.Count(text, "<")+strings.Count(text, "\n") > maxTags:
		return a, true, fail(sayTooLarge, maxPageMB, maxTags)
	case kind == picturePost:
		a.body = postBody(text, data.get("picture_page_info_list").items)
	case kind == textPost || content == nil && text != "":
		a.body = postBody(text, nil)
	case content != nil:
		a.body = content
	default:
		refusal := weChatRefusal(doc, address)
		return a, refusal != nil, refusal
	}
	tidyWeChat(a.body)
	if textOf(a.body) == "" && firstNamed(a.body, "img") == nil {
		return a, true, cmp.Or(weChatRefusal(doc, address), fail(sayNoArticle))
	}
	isUntitled := kind == textPost && data.get("text_page_info").get("is_user_title").text == "0"
	if isUntitled || a.title == "" || a.title == html.UnescapeString(text) {
		a.title = i18n.Clip(textOf(a.body.FirstChild), maxOwnTitle)
	}
	return a, true, nil
}

func weChatData(doc *html.Node) jsValue {
	for _, script := range allNamed(doc, "script") {
		if script.FirstChild == nil {
			continue
		}
		if _, literal, found := strings.Cut(script.FirstChild.Data, "window.cgiDataNew = "); found {
			return parseJS(literal)
		}
	}
	return jsValue{}
}

// weChatFacts takes each fact from the script's data, or else from the markup.
func weChatFacts(doc *html.Node, data jsValue) article {
	field := func(key string) string { return html.UnescapeString(data.get(key).text) }
	a := article{
		title:       cmp.Or(field("title"), textOf(withID(doc, "activity-name")), meta(doc, "og:title")),
		site:        cmp.Or(field("nick_name"), textOf(withID(doc, "js_name"))),
		author:      cmp.Or(field("author"), meta(doc, "author")),
		description: textOf(postBody(cmp.Or(data.get("desc").text, meta(doc, "og:description")), nil)),
	}
	if seconds, _ := strconv.ParseInt(field("ori_create_time"), 10, 64); seconds > 0 {
		a.published = time.Unix(seconds, 0).In(time.FixedZone("Beijing", 8*60*60))
	}
	if field("sn") != "" {
		query := url.Values{"__biz": {field("bizuin")}, "mid": {field("mid")}, "idx": {field("idx")}, "sn": {field("sn")}}
		a.permanent = &url.URL{Scheme: "https", Host: weChatHost, Path: "/s", RawQuery: query.Encode()}
	}
	return a
}

func meta(doc *html.Node, name string) string {
	for _, n := range allNamed(doc, "meta") {
		if attribute(n, "name") == name || attribute(n, "property") == name {
			return attribute(n, "content")
		}
	}
	return ""
}

// postBody builds the body of a picture or text post. Its text is HTML in which line ends count.
func postBody(text string, pictures []jsValue) *html.Node {
	body := newElement(atom.Div)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		p := newElement(atom.P)
		nodes, err := html.ParseFragment(strings.NewReader(strings.ReplaceAll(paragraph, "\n", " <br>")), p)
		if err != nil {
			setText(p, paragraph)
		}
		for _, n := range nodes {
			p.AppendChild(n)
		}
		body.AppendChild(p)
	}
	for _, picture := range pictures {
		p := newElement(atom.P)
		src := strings.ReplaceAll(picture.get("cdn_url").text, "&amp;", "&")
		p.AppendChild(newElement(atom.Img, html.Attribute{Key: "src", Val: src}))
		body.AppendChild(p)
	}
	return body
}

// tidyWeChat removes what a reader of the post does not see.
func tidyWeChat(body *html.Node) {
	unseen := func(n *html.Node) bool {
		style := strings.ReplaceAll(attribute(n, "style"), " ", "")
		return n != body && (strings.Contains(style, "display:none") || dom.HasClass(n, "code-snippet__line-index"))
	}
	for _, n := range dom.FindAllNodes(body, unseen) {
		dom.RemoveNode(n)
	}
	useLazyPictures(body)
	rebuildCodeBlocks(body)
}

// weChatRefusal says why WeChat shows a notice instead of a post. It is nil for a page of another site.
func weChatRefusal(doc *html.Node, address *url.URL) error {
	notice := textOf(cmp.Or(withClass(doc, "weui-msg__title"), withClass(doc, "mesg-block")))
	onWeChat := strings.EqualFold(address.Host, weChatHost)
	says := func(words string) bool { return strings.Contains(notice, words) }
	switch {
	case !onWeChat && len(allNamed(doc, "p")) > maxNoticeParagraphs:
		return nil // other sites use WeChat's styles too
	case strings.Contains(address.Path, "wappoc_appmsgcaptcha") || says("环境异常") || withID(doc, "js_verify") != nil:
		return fail(sayVerification)
	case says("删除") || says("deleted"):
		return fail(sayDeleted)
	case says("违规") || says("violat"):
		return fail(sayRemoved)
	case notice != "":
		return fail(sayWeChatNotice, i18n.Clip(notice, 60))
	case onWeChat:
		return fail(sayNoArticle)
	}
	return nil
}
