package document

import (
	"strconv"
	"strings"
)

// listLevels is how many levels a list has in Word.
const listLevels = 9

// numbering counts the items of a Word file's lists. The numbers are not in the
// text, though readers refer to them, as in "clause 3.2".
type numbering struct {
	definitions map[string]*listDefinition // by abstractNumId
	lists       map[string]*list           // by numId
}

// listDefinition is the look of lists. Those that share one also share its count.
type listDefinition struct {
	levels [listLevels]*element
	counts [listLevels]int
	begun  [listLevels]bool
}

type list struct {
	definition string
	restarts   map[int]int // the number with which a level's next item starts again
}

func readNumbering(a *archive, parts []string) (*numbering, error) {
	n := &numbering{definitions: map[string]*listDefinition{}, lists: map[string]*list{}}
	for _, part := range parts {
		if err := a.each(part, n.add, "abstractNum", "num"); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n *numbering) add(e *element) error {
	if e.name == "abstractNum" {
		d := &listDefinition{}
		for level := range e.find("lvl") {
			d.levels[levelOf(level)] = level
		}
		n.definitions[e.attr("abstractNumId")] = d
		return nil
	}
	l := &list{definition: e.child("abstractNumId").attr("val"), restarts: map[int]int{}}
	for override := range e.find("lvlOverride") {
		if start := override.child("startOverride"); start != nil {
			l.restarts[levelOf(override)] = start.number(1)
		}
	}
	n.lists[e.attr("numId")] = l
	return nil
}

func levelOf(e *element) int {
	level, _ := strconv.Atoi(e.attr("ilvl"))
	return min(max(level, 0), listLevels-1)
}

// next counts an item, and returns what stands before it: "" if it is in no list.
func (n *numbering) next(listID string, level int) string {
	l := n.lists[listID]
	if l == nil || n.definitions[l.definition] == nil || level < 0 || level >= listLevels {
		return ""
	}
	d := n.definitions[l.definition]
	d.counts[level] = d.count(level)
	if d.begun[level] {
		d.counts[level]++
	}
	if start, ok := l.restarts[level]; ok {
		d.counts[level] = start
		delete(l.restarts, level)
	}
	d.begun[level] = true
	clear(d.begun[level+1:])
	if label := d.label(level); label != "" {
		return strings.Repeat("  ", level) + label + " "
	}
	return ""
}

// count returns the number of a level's current item.
func (d *listDefinition) count(level int) int {
	if d.begun[level] {
		return d.counts[level]
	}
	return d.levels[level].child("start").number(1)
}

// label fills in a level's pattern, such as "%1.%2".
func (d *listDefinition) label(level int) string {
	format := func(level int) string { return d.levels[level].child("numFmt").attr("val") }
	if format(level) == "bullet" {
		return "-"
	}
	label := d.levels[level].child("lvlText").attr("val")
	for i := range level + 1 {
		number := formatNumber(d.count(i), format(i))
		if d.levels[level].child("isLgl").isOn() {
			number = strconv.Itoa(d.count(i))
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), number)
	}
	return label
}

// formatNumber writes n in one of Word's formats, or else in digits.
func formatNumber(n int, format string) string {
	if n < 1 || n > 99 {
		return strconv.Itoa(n)
	}
	switch format {
	case "none":
		return ""
	case "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case "upperLetter":
		return strings.ToUpper(formatNumber(n, "lowerLetter"))
	case "upperRoman":
		tens := []string{"", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"}
		ones := []string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}
		return tens[n/10] + ones[n%10]
	case "lowerRoman":
		return strings.ToLower(formatNumber(n, "upperRoman"))
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand":
		tens := []string{"", "十", "二十", "三十", "四十", "五十", "六十", "七十", "八十", "九十"}
		ones := []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
		return tens[n/10] + ones[n%10]
	case "decimalEnclosedCircle", "decimalEnclosedCircleChinese":
		if n <= 20 {
			return string(rune('①' + n - 1))
		}
	}
	return strconv.Itoa(n)
}
