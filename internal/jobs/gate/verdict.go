package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/jobs/cause"
	"wegate/internal/util/i18n"
)

// VerdictRule tells a checker how to answer, so that Verdict understands it.
const VerdictRule = "End your answer with a line that holds only the word PASS, if you have verified all of it. " +
	"If anything is wrong, missing or cannot be verified, end with a line that starts with FAIL: and gives the reason."

// wording is how checkers put a verdict, in lines that are bare.
type wording struct {
	label   *regexp.Regexp // as in "Verdict: pass"
	alone   *regexp.Regexp // a pass and no more
	pass    *regexp.Regexp // a pass that opens or closes a line
	hedge   *regexp.Regexp // what takes such a pass back
	fail    *regexp.Regexp // a line that opens with a failure
	nothing *regexp.Regexp // as in "Failed checks: none"
	doubt   *regexp.Regexp // a failure, or a doubt, anywhere
}

var verdicts = sync.OnceValue(func() wording {
	const (
		checking = `(?:核对|核查|检查|验证|校验|审核)?`
		label    = `(?:(?:final |overall )?(?:verdict|result|conclusion|status|answer|check|verification)\b|(?:最终)?` + checking + `(?:结论|结果|判定))[ :=—–-]*`
		pass     = `(?:pass(?:ed)?|` + checking + `(?:全部)?通过)`
		fail     = `(?:\bfail(?:s|ed)?\b|` + checking + `(?:不|未|没有?)能?通过|(?:核对|检查|验证)失败)`
	)
	return wording{
		label:   regexp.MustCompile(`^` + label),
		alone:   regexp.MustCompile(`^` + pass + `$`),
		pass:    regexp.MustCompile(`^` + pass + `(?:$| ?[:,;.。!(—–]| -+ )|[.。!,;—] ?(?:` + label + `)?` + pass + `$`),
		hedge:   regexp.MustCompile(`\?|\b(?:if|unless|but|except|however|otherwise|provided|assuming|partly|partial(?:ly)?)\b|如果|除非|除了|但|不过|否则|: ?(?:no|false|否|无|\d+)$|\d ?(?:/|of) ?\d`),
		fail:    regexp.MustCompile(`^[\PL]*(?:` + label + `)?` + fail),
		nothing: regexp.MustCompile(`: ?(?:0|none|无)$`),
		doubt:   regexp.MustCompile(fail + `|(?:not|n['’]t) (?:a )?(?:pass|verify|be verified)|\bunable\b|无法`),
	}
})

// Verdict returns nil if a checker's answer is an explicit pass. That is a last
// line with the word alone, or a first or last line that opens or closes with it,
// in an answer that takes nothing back. A line that opens with FAIL overrules both,
// and so does a sentence that names a mismatch.
func Verdict(answer string) error {
	w := verdicts()
	said := strings.Split(strings.TrimSpace(answer), "\n")
	var lines []string
	for i := range said {
		line := w.bare(said[i])
		if opening := w.fail.FindString(line); opening != "" && !w.nothing.MatchString(line) {
			if opening != line {
				said = said[i:] // the reason follows
			}
			return cause.New(sayCheckFailed, i18n.Clip(strings.Join(said, " "), 500))
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 || !w.passes(lines) {
		return cause.New(sayNoVerdict, i18n.Clip(strings.Join(said, " "), 300))
	}
	if sentence := namedMismatch(lines); sentence != "" {
		return cause.New(sayMismatch, i18n.Clip(sentence, 300))
	}
	return nil
}

func (w wording) passes(lines []string) bool {
	first, last := lines[0], lines[len(lines)-1]
	states := func(line string) bool { return w.pass.MatchString(line) && !w.hedge.MatchString(line) }
	return w.alone.MatchString(last) || (states(first) || states(last)) && !slices.ContainsFunc(lines, w.doubt.MatchString)
}

// bare returns a line in lower case, without its label and the ornaments that
// models put around a verdict.
func (w wording) bare(line string) string {
	line = fold(strings.Map(func(r rune) rune {
		if strings.ContainsRune("*_`#\"“”[]【】「」✅✔✓☑", r) || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(line)))
	return strings.TrimRight(w.label.ReplaceAllString(line, ""), " .。!-")
}
