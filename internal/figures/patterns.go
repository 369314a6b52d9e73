package figures

import (
	"regexp"
	"strings"
	"sync"
)

// wording is how numbers are written, and what only looks like a figure.
type wording struct {
	// These are applied to a whole text.
	wideNumber *regexp.Regexp // ４，８００
	code       *regexp.Regexp // a fenced program, such as the query that was run
	listNumber *regexp.Regexp // group 1 is what comes before the number
	rankTable  *regexp.Regexp // a Markdown table whose first column numbers its rows
	rankCell   *regexp.Regexp
	span       *regexp.Regexp // days or hours that only their context tells from figures

	// These match at the start of what is left.
	exponent  *regexp.Regexp
	word      *regexp.Regexp // a word, a name with digits, a link or an English date
	notFigure *regexp.Regexp // a date, a time, a version or a name that starts with a digit
	scale     *regexp.Regexp
	tenths    *regexp.Regexp // 三成
	counter   *regexp.Regexp // what makes a number a count of things
	measure   *regexp.Regexp // what else makes a Chinese digit a figure
	remarks   *regexp.Regexp // what a text counts of itself, as in 三点建议
	period    *regexp.Regexp
	more      *regexp.Regexp
	roughly   *regexp.Regexp
	times     *regexp.Regexp // a whole word such as x24

	// These match at the end of what has been read.
	ordinal   *regexp.Regexp
	top       *regexp.Regexp // what makes a small number a rank, as in 前 10
	week      *regexp.Regexp
	several   *regexp.Regexp // the 几 of 几十
	choice    *regexp.Regexp // what makes a digit something to send back
	recent    *regexp.Regexp // what makes a period the subject, as in 最近 7 天
	timeOfDay *regexp.Regexp
	counting  *regexp.Regexp // what makes 一 or 两 a count
	about     *regexp.Regexp
	above     *regexp.Regexp
	below     *regexp.Regexp
}

var patterns = sync.OnceValue(func() *wording {
	const (
		han    = `[零〇一二两三四五六七八九十]`
		small  = `(?:\d{1,2}|` + han + `{1,3})`
		month  = `(?:0?[1-9]|1[0-2])`
		day    = `(?:0?[1-9]|[12]\d|3[01])`
		year   = `(?:19|20)\d\d`
		clock  = `\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`
		months = `(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec|January|February|March|April|August|September|October|November|December)\b\.?`
	)
	anyOf := func(alternatives ...string) string { return `(?:` + strings.Join(alternatives, "|") + `)` }
	starts := func(alternatives ...string) *regexp.Regexp { return regexp.MustCompile(`^` + anyOf(alternatives...)) }
	ends := func(alternatives ...string) *regexp.Regexp {
		return regexp.MustCompile(anyOf(alternatives...) + `[ *¥￥$€£]*$`)
	}
	return &wording{
		wideNumber: regexp.MustCompile(`[０-９]+(?:，[０-９]{3})*(?:．[０-９]+)?|[％（）：～]`),
		code:       regexp.MustCompile("(?is)```(?:sql|sh|bash|shell|python|py|js|go)\n.*?```"),
		listNumber: regexp.MustCompile(`(?m)(^[ \t>#*+-]*|[:;；。] ?)(?:\d{1,3}(?:[.)] +\S|[.)][\p{Han}*])|\(\d{1,2}\) ?\S)|(^[ \t>#*+-]*)\d{1,3}、[^\d\n]|(^#+ )\d(?:\.\d)* |\d\x{FE0F}?\x{20E3}`),
		rankTable:  regexp.MustCompile(`(?im)^\| *(?:排名|名次|序号|#|no\.?|rank) *\|.*(?:\n\|.*)+`),
		rankCell:   regexp.MustCompile(`(?m)^\|[ *]*\d+[ *]*\|`),
		span: regexp.MustCompile(anyOf(
			`[周月] ?\(`+month+`\.`+day+` ?[-~–至到] ?`+month+`\.`+day+`\)`,
			`\b(?:[01]?\d) ?[点时] ?[-~–至到] ?(?:1?\d|2[0-4]) ?[点时]`,
		)),

		exponent: starts(`[eE][-+]?\d{1,2}\b`),
		word: starts(
			`https?://[!-'*-~]+`,
			months+` (?:`+year+`|`+day+`(?:st|nd|rd|th)?(?:, `+year+`)?)\b`,
			`(?:[Ii]n|FY|Q[1-4]) `+year+`\b`,
			`RMB|CNY|USD|EUR|GMV|ROI|[DM]AU|[PU]V`, // a figure may follow with no space
			`[A-Za-z]\w*(?:[-./@]\w+)*`,
		),
		notFigure: starts(
			year+`[-/.]`+month+`[-/.]`+day+`(?:T`+clock+`|\b)`,
			year+`[-/]`+month+`\b`,
			year+` ?(?:年|财年|Q[1-4])`,
			han+`{4}年`,
			small+` ?(?:月|季度)(?:份| ?`+small+`(?: ?[-~–至到] ?`+small+`)? ?[日号])?`,
			small+` ?(?:号|日(?:[^元均]|$))`,
			month+`/`+day+`(?:/`+year+`)?\b`,
			`0[1-9]-`+day+`\b`, `1[0-2]-0[1-9]\b`,
			day+` `+months+`(?: `+year+`)?`,
			clock,
			small+` ?[点时] ?(?:半|钟|整|`+small+` ?分)`,
			`\d{1,2} ?[AaPp][Mm]\b`,
			`\d+(?:st|nd|rd|th|xx)\b`,
			`\d+(?:\.\d+){2,}`,
			`\d+(?:[a-df-zA-DF-Z_]|[eE][a-zA-Z])[a-zA-Z]*\d[\w-]*`,
			`\d[\w-]*\.[a-z]{2,4}\b`,
		),
		scale:   starts(` ?%`, ` ?个?百分点`, ` (?:percent|thousand|million|billion)\b`, `(?:[kKwWMB]|bn)\b`),
		tenths:  starts(` ?成(?:[^交功本员为绩长立果]|$)`),
		counter: starts(` ?[笔单个件人次款家位条张台份项名只例行篇箱瓶盒袋套辆户批]`),
		measure: starts(`[元块天倍度斤吨]`, `公里|公斤|小时|分钟|美元`),
		remarks: starts(` ?[个点条种项]?(?:小?建议|原因|方面|办法|方法|可能|选择|选项|方案|步骤|要点|提醒)`),
		period:  starts(` ?(?:天|日|周|个?月|个?小时|年|days?|weeks?|months?|hours?)`),
		more:    starts(` ?[多余几]`, `\+(?:[^\d]|$)`, ` ?\p{Han}{0,2}(?:出头|以上|多一点)`),
		roughly: starts(` ?\p{Han}{0,2}(?:左右|上下)`),
		times:   starts(`x\d+$`),

		ordinal:   regexp.MustCompile(`(?:第 ?|\b(?i:top|no\.|step) ?|\S#|[^#\n] #|尾号 ?)$`),
		top:       regexp.MustCompile(`(?:^|[^目当之此提以税折])前 ?$`),
		week:      regexp.MustCompile(`(?:周|星期|礼拜)$`),
		several:   regexp.MustCompile(`[几数]$`),
		choice:    ends(`回复[「“"]?`, `(?i)\breply(?: with)?`),
		recent:    ends(`近|过去|未来`, `\b(?:last|past|next)`),
		timeOfDay: ends(`[上中下]午|[早晚]上|凌晨|[今昨明][早晚]|截[至止]到?`),
		counting:  ends(`有|共|计|剩|成交|了`),
		about:     ends(`约为?|大概是?|近|差不多|≈|(?:^|[ (])~`, `(?i)\b(?:about|around|roughly|nearly|almost|approximately)`),
		above:     ends(`超过?|逾|突破|站上|高于`, `(?i)\b(?:over|above|more than)`),
		below:     ends(`不到|不足|低于|跌破|失守`, `(?i)\b(?:under|below|less than)`),
	}
})
