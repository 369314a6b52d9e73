package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/figures"
)

// mannersWording is what people and agents say that needs no data.
type mannersWording struct {
	greeting *regexp.Regexp // a whole message of greetings and thanks
	assent   *regexp.Regexp // a whole message that may say yes to an offer to look
	promise  *regexp.Regexp // to look something up
	offer    *regexp.Regexp // a sentence from the point where it depends on the user's wish
	options  *regexp.Regexp // a short list of choices; group 1 ends the question before it
	sentence *regexp.Regexp
	clause   *regexp.Regexp
	courtesy *regexp.Regexp // a whole clause that says nothing
	question *regexp.Regexp // a clause that asks
}

var manners = sync.OnceValue(func() mannersWording {
	const (
		filler   = `[\s\pP\pS\x{FE0F}了啦啊呀哈哦喔哟呢]|\[\p{Han}{1,4}\]`
		assent   = `好的?|行|嗯|可以|ok(?:ay)?`
		greeting = `(?:非常|太|多)?(?:谢谢|感谢|谢)[你您]?|辛苦[你您]?|麻烦[你您]了|[你您]们?好|大家好|哈喽|嗨|(?:早上|上午|中午|下午|晚上)好|早安?|晚安|再见|拜拜|在[吗么]|在不在|` +
			`收到|明白|知道|了解|没事|不用|不错|[真很太]棒|厉害|[👍🙏👋]|` +
			`hi(?: there)?|hello|hey|thanks(?: a lot)?|thank you(?: (?:very|so) much)?|thx|cheers|got it|great|good ?(?:morning|afternoon|evening|night|bye)|bye`
	)
	return mannersWording{
		greeting: regexp.MustCompile(`(?i)^(?:` + greeting + `|` + assent + `|` + filler + `)+$`),
		assent:   regexp.MustCompile(`(?i)^(?:` + assent + `|[\s\pP了啦啊呀哈哦])*$`),
		promise:  regexp.MustCompile(`(?i)(?:我去|我来|我再|我先|这就|马上|正在|稍等)[^，。！？\n]{0,10}[查看取]|\b(?:I['’]ll|I will|let me) (?:now )?(?:check|look|query|fetch)`),
		offer:    regexp.MustCompile(`(?i)(?:[有如]需要?|需要的话|如果|要是|随时|\bif you\b)[^。！？!?.\n]*`),
		options:  regexp.MustCompile(`([?？])(?:\s*\n(?:[-*]|\d[.、)]).{1,16})+`),
		sentence: regexp.MustCompile(`[^。！？!?\n]+?(?:[。！？!?\n]+|\. |\.?$)`),
		clause:   regexp.MustCompile(`[，,；;：:]`),
		courtesy: regexp.MustCompile(`(?i)^(?:` + greeting + `|` + assent + `|` + filler + `|当然|没问题|抱歉|不好意思|请问|我?想?先?确认一下|为了.{1,12}|sure|sorry|of course)*$`),
		question: regexp.MustCompile(`(?i)[?？]|[吗呢]$|告诉我|请(?:提供|说明|指定|确认)|^\s*(?:比如|例如)|` +
			`^\s*(?:which|what|who|when|where|do you|did you|could you|would you|can you|please (?:tell|say|specify)|tell me|for example)\b`),
	}
})

// needsNoData reports whether an answer only returns a greeting, or only asks
// the user something, and has no figure.
func needsNoData(messages []agent.Message, answer string) bool {
	if answer == "" || figures.Any(answer) {
		return false
	}
	w := manners()
	greeted := !slices.ContainsFunc(messages, func(m agent.Message) bool {
		return len(m.Files) > 0 || !w.greeting.MatchString(m.Text) || w.assent.MatchString(m.Text)
	})
	promises := w.promise.MatchString(w.offer.ReplaceAllString(answer, ""))
	return greeted && !promises || w.onlyAsks(answer)
}

// onlyAsks reports whether an answer asks, and no sentence of it opens with a
// statement, as "今天没有订单，要查昨天吗？" does.
func (w mannersWording) onlyAsks(answer string) bool {
	asks := false
	for _, sentence := range w.sentence.FindAllString(w.options.ReplaceAllString(answer, "$1"), -1) {
		clauses := slices.DeleteFunc(w.clause.Split(sentence, -1), w.courtesy.MatchString)
		if len(clauses) == 0 {
			continue
		}
		if !w.question.MatchString(clauses[0]) && !w.opensQuestion(clauses) {
			return false
		}
		asks = true
	}
	return asks
}

// opensQuestion reports whether the first clause is part of the question that
// the last one ends, as in "你要查今天的，还是昨天的？".
func (w mannersWording) opensQuestion(clauses []string) bool {
	if len(clauses) < 2 || !w.question.MatchString(clauses[len(clauses)-1]) {
		return false
	}
	return strings.HasPrefix(clauses[1], "还是") || strings.Contains(clauses[0], "哪") || strings.HasPrefix(clauses[0], "请问")
}
