package gate

import (
	"regexp"
	"strings"
	"sync"

	"wegate/internal/figures"
)

// mismatchWording is how checkers say that two things disagree, and that none do.
type mismatchWording struct {
	sentence *regexp.Regexp
	clause   *regexp.Regexp
	mismatch *regexp.Regexp
	// contrast sets two numbers against each other, which are its groups.
	contrast *regexp.Regexp
	// These take a mismatch back, from before it and from after it.
	denied, none *regexp.Regexp
}

var mismatches = sync.OnceValue(func() mismatchWording {
	const number = `(\d(?:[\d,.]*\d)?)`
	return mismatchWording{
		sentence: regexp.MustCompile(`[。;!\n]|\. `),
		clause:   regexp.MustCompile(`,|但|不过|\b(?:but|however)\b`),
		mismatch: regexp.MustCompile(`不相?符|不一致|不匹配|不吻合|对不上|有出入|有误|写错|编造|(?:数据|来源)[中里]?(?:找不到|查不到|没有(?:这|该|此))|与.{1,8}数据不同|` +
			`mismatch\w*|discrepanc\w+|inconsisten\w+|disagrees?|differs? from|(?:not|n['’]t) (?:match|agree)|(?:is|are) (?:wrong|incorrect)`),
		contrast: regexp.MustCompile(number + `\D{0,20}(?:(?:[但而却]|\b(?:but|while|whereas)\b)\D{0,6}(?:数据|实际|data|source)|应[为是]|should be)\D{0,12}` + number),
		denied: regexp.MustCompile(`没|未(?:发现|见|检|查|出现|有|找|看)|无(?:任何|一|明显|数[字据值]|与)|[未无].{0,2}$|不存在|不是|是否|如果|若|` +
			`\b(?:no|none|nothing|not|any|without|zero|whether|if)\b|\b(?:check|look|search|scann?)\w* (?:\w+ ){0,3}for\b|n['’]t|(?:^| )0 `),
		none: regexp.MustCompile(`^[^:]{0,20}: ?(?:0|none|no|无|没有|未发现)(?:[^\d.]|$)`),
	}
})

// namedMismatch returns the first sentence of a checker's answer that says that
// two things disagree, or "".
func namedMismatch(lines []string) string {
	w := mismatches()
	for _, sentence := range w.sentence.Split(strings.Join(lines, "\n"), -1) {
		if numbers := w.contrast.FindStringSubmatch(sentence); numbers != nil && !sameNumber(numbers[1], numbers[2]) {
			return sentence
		}
		for _, clause := range w.clause.Split(sentence, -1) {
			at := w.mismatch.FindStringIndex(clause)
			if at != nil && !w.denied.MatchString(clause[:at[0]]) && !w.none.MatchString(clause[at[1]:]) {
				return sentence
			}
		}
	}
	return ""
}

// sameNumber reports whether one number is the other, in another form or rounded.
func sameNumber(a, b string) bool {
	supports := func(data, text string) bool {
		var e figures.Evidence
		e.AddText(data)
		return e.Unsupported(text) == nil
	}
	return supports(a, b) || supports(b, a)
}
