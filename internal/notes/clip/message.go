package clip

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// MaxLinks is how many links of one message are clipped.
	MaxLinks = 10
	// maxRemark is the length, in characters, above which words are more than a remark.
	maxRemark = 200
)

// Message is a person's words, with their links taken out.
type Message struct {
	Links  []*url.URL
	Remark string
}

// People put no space between a link and Chinese words, so Chinese is part of
// an address only where it starts a segment, as in /wiki/咖啡.
var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)https?://(?:[/=#_-][\p{Han}\p{Hiragana}\p{Katakana}ー]+|[!#-;=?-~])+`)
})

// ParseMessage finds the links in text.
func ParseMessage(text string) (m Message) {
	var remark []string
	start := 0
	for _, at := range linkPattern().FindAllStringIndex(text, -1) {
		address := trimPunctuation(text[at[0]:at[1]])
		link, err := ParseAddress(address)
		if err != nil {
			continue
		}
		m.Links = append(m.Links, link)
		remark = appendWords(remark, text[start:at[0]])
		start = at[0] + len(address)
	}
	m.Remark = strings.Join(appendWords(remark, text[start:]), " ")
	return m
}

// trimPunctuation takes off what belongs to the sentence around an address.
func trimPunctuation(address string) string {
	address = strings.TrimRight(address, ".,;:!?'")
	if strings.Count(address, ")") > strings.Count(address, "(") {
		address = address[:strings.LastIndex(address, ")")]
	}
	return address
}

// appendWords appends text without the punctuation that only set it off from a link.
func appendWords(parts []string, text string) []string {
	const separators = " \t\r\n\u3000,，:：;；、"
	text = strings.TrimRight(strings.TrimLeft(text, separators+".。)）>"), separators+"(（<")
	if text == "" {
		return parts
	}
	return append(parts, text)
}

var requestPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[?？]|[吗呢]$|帮我|帮忙|^请(?:[^假客]|$)|^(?:总结|概括|翻译|解释|分析|讲讲|看看|看一?下|读一?下)(?:[^得的]|$)|` +
		`^(?:please|summari[sz]e|translate|explain|review|fix|tl;?dr)\b`)
})

// sharedTitle is the page's title, as an app's share button puts it before the
// link: in brackets, or followed by " - 知乎".
var sharedTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`【[^】]*】|《[^》]*》|^.* - 知乎`) })

// IsRequest reports whether the words ask for something, and so are for an agent.
func (m Message) IsRequest() bool {
	own := strings.TrimSpace(sharedTitle().ReplaceAllString(m.Remark, ""))
	return utf8.RuneCountInString(m.Remark) > maxRemark || requestPattern().MatchString(own)
}
