package console

import (
	"fmt"
	"math"
	"strconv"
)

// plot is two bar charts, of turns and of cost, over the same days. Positions
// are percentages, so that it fits any width and its text keeps its size.
type plot struct {
	Columns         []column
	Dates           []mark
	Counts, Dollars []mark
}

// column is one day's bars.
type column struct {
	Day                 day
	Slot, Across        extent // the day's whole width, and that of its bars
	Turns, Failed, Cost extent // from the top
}

type extent struct{ From, Size percent }

// mark is a labelled place on an axis.
type mark struct {
	At    percent
	Label string
}

// percent is a fraction, which prints as SVG wants it.
type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p)*100, 'f', 2, 64) + "%" }

func draw(days []day) (p plot) {
	const barShare, dateLabels = 0.66, 5
	var mostTurns, mostCost float64
	for _, d := range days {
		mostTurns, mostCost = max(mostTurns, float64(d.Turns)), max(mostCost, d.CostUSD)
	}
	var topTurns, topCost float64
	p.Counts, topTurns = axis(mostTurns, 1, 4, count)
	p.Dollars, topCost = axis(mostCost, 0.01, 2, dollars)

	width := 1 / percent(len(days))
	every := (len(days) + dateLabels - 1) / dateLabels
	for i, d := range days {
		left := width * percent(i)
		p.Columns = append(p.Columns, column{
			Day: d, Slot: extent{left, width}, Across: extent{left + width*(1-barShare)/2, width * barShare},
			Turns: bar(float64(d.Turns), topTurns), Failed: bar(float64(d.Failed), topTurns), Cost: bar(d.CostUSD, topCost),
		})
		if (len(days)-1-i)%every == 0 {
			p.Dates = append(p.Dates, mark{left + width/2, d.Start.Format("01-02")})
		}
	}
	return p
}

// bar keeps one failure among thousands of turns in sight.
func bar(value, top float64) extent {
	const least = 0.015
	if value <= 0 {
		return extent{From: 1}
	}
	size := percent(max(value/top, least))
	return extent{1 - size, size}
}

// axis returns marks from zero to a round top that is at least most. They are
// 1, 2 or 5 times a power of ten of units apart, and part it into at most n.
func axis(most, unit float64, n int, format func(float64) string) (marks []mark, top float64) {
	step := unit
	for i := 0; step*float64(n) < most; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	parts := max(1, math.Ceil(most/step))
	for i := 0.0; i <= parts; i++ {
		marks = append(marks, mark{percent(1 - i/parts), format(i * step)})
	}
	return marks, parts * step
}

func count(n float64) string {
	if n >= 10_000 {
		return fmt.Sprintf("%.0fk", n/1000)
	}
	return fmt.Sprintf("%.0f", n)
}

func dollars(usd float64) string {
	if usd > 0 && usd < 0.995 {
		return fmt.Sprintf("$%.2f", usd)
	}
	return "$" + count(usd)
}
