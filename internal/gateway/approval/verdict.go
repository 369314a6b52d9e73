package approval

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Verdict is what some words say to a request.
type Verdict int

// The verdicts.
const (
	Unclear Verdict = iota
	No
	Yes
	YesToAll // and to the rest of the turn
)

// Agrees reports whether v is a yes of either kind.
func (v Verdict) Agrees() bool { return v == Yes || v == YesToAll }

// A verdict is made of nothing but these words, in any order and number.
const (
	yesWord = `(?:好|可以|允许|同意|确认|确定|批准|行|是|对|嗯呢?|恩|继续|没问题|执行|开始|去|动手|就这样|就这么[办做]|👌|👍|\[(?:ok|好的|强)\]|` +
		`y|yes|yeah|yep|ok|okay|sure|goahead|continue|confirm)[的啊呀吧嘞哒滴哦啦]?(?:谢谢|thanks|please)?`
	allWord = `(?:(?:全?都|全部)(?:行|可以|允许|同意|批准)|allowall|yes(?:to)?all)[的啊呀吧]?`
	noWord  = `(?:不要|不|不行|不可以|不允许|不同意|不用|别|拒绝|否|算了|取消|n|no|nope)[了吧啦]?(?:谢谢|thanks)?`
)

var verdicts = sync.OnceValue(func() map[Verdict]*regexp.Regexp {
	return map[Verdict]*regexp.Regexp{
		Yes:      regexp.MustCompile(`^(?:` + yesWord + `)+$`),
		YesToAll: regexp.MustCompile(`^(?:` + yesWord + `)*` + allWord + `(?:` + yesWord + `)*$`),
		No:       regexp.MustCompile(`^(?:` + noWord + `)+$`),
	}
})

// Read reads a plain yes or no, such as 好的好的 or 不要. With a question mark,
// or any other word, it is Unclear.
func Read(text string) Verdict {
	const longest = 100 // bytes
	if len(text) > longest {
		return Unclear
	}
	bare := strings.Map(func(r rune) rune {
		skinTone := '\U0001F3FB' <= r && r <= '\U0001F3FF'
		if unicode.IsSpace(r) || skinTone || strings.ContainsRune("。.!,、~\uFE0F", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	for verdict, pattern := range verdicts() {
		if pattern.MatchString(bare) {
			return verdict
		}
	}
	return Unclear
}
