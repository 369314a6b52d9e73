package figures

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// numeral is a number as it is written, without the words around it.
type numeral struct {
	length    int // in bytes
	number    float64
	precision float64
	more      bool // it holds 多, as 三十多万 does
	vague     bool // it is no one number, as 三五 and 一两 are not
}

// formalDigits are those of receipts and cheques.
const formalDigits = "壹贰叁肆伍陆柒捌玖"

var (
	chineseDigits = map[rune]float64{
		'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
		'壹': 1, '贰': 2, '叁': 3, '肆': 4, '伍': 5, '陆': 6, '柒': 7, '捌': 8, '玖': 9,
	}
	chineseUnits = map[rune]float64{'十': 10, '百': 100, '千': 1e3, '拾': 10, '佰': 100, '仟': 1e3, '万': 1e4, '萬': 1e4, '亿': 1e8, '億': 1e8}
	// These start with a unit, and are not part of a number.
	unitLookalikes = []string{"千克", "千米", "千卡", "千瓦", "千焦", "百分", "万一", "十分"}
)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func countDigits(text string) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// readArabic reads the 4,800.00 or 1.2e6 with which text starts.
func readArabic(text string) numeral {
	end := countDigits(text)
	if end <= 3 {
		for strings.HasPrefix(text[end:], ",") && countDigits(text[end+1:]) == 3 {
			end += 4
		}
	}
	decimals := 0
	if strings.HasPrefix(text[end:], ".") {
		decimals = countDigits(text[end+1:])
	}
	if decimals > 0 {
		end += 1 + decimals
	}
	exponent := 0
	if found := patterns().exponent.FindString(text[end:min(end+5, len(text))]); found != "" {
		exponent, _ = strconv.Atoi(found[1:]) // the pattern is of an integer
		end += len(found)
	}
	number, _ := strconv.ParseFloat(strings.ReplaceAll(text[:end], ",", ""), 64) // at worst it is infinite
	return numeral{length: end, number: number, precision: math.Pow10(exponent - decimals)}
}

// readChinese reads the 三 or 二点五 with which text starts. 三块五 is 3.5 too.
func readChinese(text string) numeral {
	const width = len("三")
	digitAt := func(i int) (float64, bool) {
		r, _ := utf8.DecodeRuneInString(text[min(i, len(text)):])
		digit, ok := chineseDigits[r]
		return digit, ok
	}
	n := numeral{precision: 1}
	if digit, ok := digitAt(0); ok {
		n.number = digit
		n.length = width
	}
	if !hasAnyPrefix(text[n.length:], "点", "块") {
		return n
	}
	for i := n.length + width; ; i += width {
		digit, ok := digitAt(i)
		if !ok {
			return n
		}
		n.precision /= 10
		n.number += digit * n.precision
		n.length = i + width
	}
}

// readNumeral reads the number with which text starts, in digits, in Chinese or
// in both: 4800, 0.48 万, 四千八百, 1万2千, 十二万五.
func readNumeral(text string) numeral {
	var n numeral
	var groups []float64 // the terms so far, such as 10000 and 2000
	var pending numeral  // digits that wait for a unit
	lastUnit := 0.0
	for {
		rest := text[n.length:]
		spaced := strings.TrimPrefix(rest, " ")
		r, width := utf8.DecodeRuneInString(spaced)
		unit, isUnit := chineseUnits[r]
		switch {
		case isUnit && !hasAnyPrefix(spaced, unitLookalikes...) && (spaced == rest || isDigit(text[n.length-1])):
			groups = applyUnit(groups, pending, unit)
			n.precision = unitPrecision(n.precision, pending, unit, isDigit(text[0]))
			n.length += len(rest) - len(spaced) + width
			pending = numeral{}
			lastUnit = unit
		case hasAnyPrefix(spaced, "多万", "多亿", "余万", "余亿", "几万"):
			n.more = true
			n.length += len(rest) - len(spaced) + width
		case lastUnit > 0 && pending.length == 0 && strings.HasPrefix(rest, "零"):
			n.length += width
			lastUnit = 1 // 一百零五 is not 一百五
		default:
			next := readDigits(rest)
			if next.length == 0 || pending.length > 0 && (isDigit(rest[0]) || isDigit(text[n.length-1])) {
				return n.total(groups, pending, lastUnit)
			}
			n.vague = n.vague || pending.length > 0
			n.length += next.length
			n.precision = next.precision
			pending = next
		}
	}
}

func readDigits(text string) numeral {
	if countDigits(text) > 0 {
		return readArabic(text)
	}
	return readChinese(text)
}

// applyUnit multiplies the pending digits, and the smaller terms before them, by a unit.
func applyUnit(groups []float64, pending numeral, unit float64) []float64 {
	sum := pending.number
	for len(groups) > 0 && groups[len(groups)-1] < unit {
		sum += groups[len(groups)-1]
		groups = groups[:len(groups)-1]
	}
	if sum == 0 && pending.length == 0 {
		sum = 1 // 十五
	}
	return append(groups, sum*unit)
}

// unitPrecision returns the precision once a unit has been read. 4.8千 and 五万
// are rounded to their last digit, while 四千八百 is just how 4800 is spelled.
func unitPrecision(before float64, pending numeral, unit float64, arabic bool) float64 {
	switch {
	case unit >= 1e4 || arabic:
		return before * unit
	case pending.length > 0 && pending.precision < 1:
		return pending.precision * unit
	}
	return 1
}

func (n numeral) total(groups []float64, pending numeral, lastUnit float64) numeral {
	n.number = pending.number
	if lastUnit >= 100 && pending.precision == 1 && pending.number < 10 { // 三千二 leaves out 百
		n.precision = lastUnit / 10
		n.number *= n.precision
	}
	for _, group := range groups {
		n.number += group
	}
	return n
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
