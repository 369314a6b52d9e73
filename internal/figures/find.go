package figures

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// nearby is how many bytes on each side of a number are read to understand it.
const nearby = 48

var (
	// "one" and "two" are seldom a claim about data.
	englishCounts = map[string]float64{"three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
	scales        = map[string]float64{
		"%": 0.01, "percent": 0.01, "百分点": 0.01, "个百分点": 0.01,
		"k": 1e3, "thousand": 1e3, "w": 1e4, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9,
	}
	// The digits in these names stand apart, as a figure's do.
	indexNames = []string{"沪深300", "上证50", "科创50", "北证50", "中证500", "中证1000", "标普500", "日经225", "双11", "双12", "双十一", "双十二", "x86", "x64"}
)

// find returns the figures of a text, in order.
func find(text string) []figure { return scan(withoutMarkup(text)) }

// withoutMarkup returns a text with narrow digits, and without its programs, its
// spans of time and the numbers of its lists.
func withoutMarkup(text string) string {
	p := patterns()
	text = p.wideNumber.ReplaceAllStringFunc(text, width.Narrow.String)
	text = p.code.ReplaceAllString(text, "")
	text = p.span.ReplaceAllString(text, " ")
	text = p.rankTable.ReplaceAllStringFunc(text, func(table string) string { return p.rankCell.ReplaceAllString(table, "|") })
	return p.listNumber.ReplaceAllStringFunc(text, func(item string) string {
		last, _ := utf8.DecodeLastRuneInString(item) // the item's own first character
		return " " + string(last)
	})
}

func scan(text string) (figures []figure) {
	for i := 0; i < len(text); {
		r, length := utf8.DecodeRuneInString(text[i:])
		_, isChinese := chineseDigits[r]
		var f figure
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z':
			f, length = readWord(text[max(0, i-nearby):i], text[i:])
		case isDigit(text[i]) || isChinese || r == '十':
			f, length = readFigure(text[max(0, i-nearby):i], text[i:])
		}
		if f.text != "" {
			figures = append(figures, f)
		}
		i += length
	}
	return figures
}

func head(text string, n int) string { return text[:min(n, len(text))] }

// readWord reads the word or name with which text starts, and returns its length.
// The figure is zero unless the word is a number.
func readWord(before, text string) (figure, int) {
	const longest = 2000 // of a link
	p := patterns()
	word := p.word.FindString(head(text, nearby))
	if len(word) >= nearby-1 {
		word = p.word.FindString(head(text, longest))
	}
	if p.times.MatchString(word) {
		return figure{}, len("x")
	}
	count, isCount := englishCounts[strings.ToLower(word)]
	if !isCount {
		return figure{}, len(word)
	}
	return inContext(numeral{length: len(word), number: count, precision: 1}, before, text)
}

// readFigure reads the number with which text starts, and returns its length.
// The figure is zero if the number is a date, a name or a manner of speaking.
func readFigure(before, text string) (figure, int) {
	if other := patterns().notFigure.FindString(head(text, nearby)); other != "" {
		return figure{}, len(other)
	}
	n := readNumeral(text)
	if n.length == 0 { // 十分
		return figure{}, len("十")
	}
	if n.vague || !isDigit(text[0]) && !isChineseFigure(n, before, text) {
		return figure{}, n.length
	}
	return inContext(n, before, text)
}

// isChineseFigure tells 三笔 and 十五 from 一下, 一个 and 三思.
func isChineseFigure(n numeral, before, text string) bool {
	p := patterns()
	written := text[:n.length]
	after := head(text[n.length:], nearby)
	switch {
	case strings.HasSuffix(before, "百分之") || p.tenths.MatchString(after):
		return true
	case strings.TrimRight(written, "万亿") == "十" && p.several.MatchString(before):
		return false
	case n.number <= 6 && p.week.MatchString(before): // 周五人很多
		return false
	case strings.ContainsAny(written, formalDigits): // 陆 and 伍 are also in ordinary words
		return n.number > 10
	case written == "一":
		return p.counting.MatchString(before) && hasAnyPrefix(after, "笔", "单")
	case written == "两":
		return p.counting.MatchString(before) && p.counter.MatchString(after) || hasAnyPrefix(after, "笔", "单", "倍", "元")
	}
	return n.number > 10 || strings.Contains(written, "块") || p.counter.MatchString(after) || p.measure.MatchString(after)
}

// inContext makes a figure of the numeral with which text starts, by the words
// around it, and returns its length.
func inContext(n numeral, before, text string) (figure, int) {
	p := patterns()
	after := head(text[n.length:], nearby)
	if isLabel(n, before, text[:n.length], after) {
		return figure{}, n.length
	}
	f := figure{text: text[:n.length], number: n.number, precision: n.precision, scale: 1}
	length := n.length
	switch suffix := p.scale.FindString(after); {
	case suffix != "":
		f.scale = scales[strings.ToLower(strings.TrimSpace(suffix))]
		f.text += suffix
		length += len(suffix)
		after = after[len(suffix):]
	case strings.HasSuffix(before, "百分之"):
		f.scale = 0.01
		f.text = "百分之" + f.text
	case n.number <= 10 && p.tenths.MatchString(after):
		f = figure{text: f.text + "成", number: n.number * 10, precision: n.precision * 10, scale: 0.01}
	case hasAnyPrefix(after, "-", "~", "–", "到", "至"):
		f.scale = scaleOfRange(after)
	}
	f.claim = claimOf(n, before, after)
	if counter := p.counter.FindString(after); counter != "" {
		f.text += counter
		if f.claim == rounded && f.precision == 1 && f.scale == 1 {
			f.claim = exact
		}
	}
	return f, length
}

// isLabel reports whether a number names something, and measures nothing.
func isLabel(n numeral, before, written, after string) bool {
	p := patterns()
	if n.precision != 1 {
		return false
	}
	name := strings.TrimSuffix(before, " ") + written
	isMoney := hasAnyPrefix(strings.TrimPrefix(after, " "), "元", "块")
	isCount := p.counter.MatchString(after)
	return p.ordinal.MatchString(before) ||
		n.number <= 100 && !isMoney && p.top.MatchString(before) ||
		n.number <= 7 && !isMoney && !isCount && p.week.MatchString(before) ||
		n.number < 10 && !isMoney && !isCount && p.choice.MatchString(before) ||
		p.remarks.MatchString(after) ||
		p.period.MatchString(after) && p.recent.MatchString(before) ||
		n.number <= 24 && hasAnyPrefix(strings.TrimPrefix(after, " "), "点", "时") && p.timeOfDay.MatchString(before) ||
		slices.ContainsFunc(indexNames, func(index string) bool { return strings.HasSuffix(name, index) })
}

// scaleOfRange returns the scale that 3 takes from the "-5 万" or "~5%" after it.
func scaleOfRange(after string) float64 {
	_, dash := utf8.DecodeRuneInString(after)
	upper := strings.TrimPrefix(after[dash:], " ")
	if countDigits(upper) == 0 {
		return 1
	}
	switch unit := strings.TrimPrefix(upper[readArabic(upper).length:], " "); {
	case strings.HasPrefix(unit, "%"):
		return 0.01
	case strings.HasPrefix(unit, "万"):
		return 1e4
	case strings.HasPrefix(unit, "亿"):
		return 1e8
	}
	return 1
}

func claimOf(n numeral, before, after string) claim {
	p := patterns()
	switch {
	case n.more || p.more.MatchString(after) || p.above.MatchString(before):
		return moreThan
	case p.below.MatchString(before):
		return lessThan
	case p.about.MatchString(before) || p.roughly.MatchString(after):
		return about
	}
	return rounded
}
