package figures

import "math"

// figure is an amount, a count or a percentage. 4.8k has the number 4.8, the
// precision 0.1 and the scale 1000.
type figure struct {
	text      string // as it is shown to a person
	number    float64
	precision float64 // the place of the last digit shown
	// scale is what %, k or M multiplies the number by, else 1. Data may hold the
	// number with or without it: 12.5% is 0.125 or 12.5.
	scale float64
	claim claim
}

// claim is how close to the truth a figure says that it is.
type claim int

const (
	rounded  claim = iota // to the precision shown
	exact                 // 6 笔
	about                 // 约 4,600
	moreThan              // 七百多
	lessThan              // 不到 5 万
)

func (f figure) scales() []float64 {
	if f.scale == 1 {
		return []float64{1}
	}
	return []float64{f.scale, 1}
}

// values returns what the figure supports when it stands in the data.
func (f figure) values() []float64 {
	values := f.scales()
	for i := range values {
		values[i] *= f.number
	}
	return values
}

// bounds returns the least and the greatest value that the figure can stand for.
func (f figure) bounds(scale float64) (low, high float64) {
	var below, above float64
	switch f.claim {
	case rounded:
		below = f.precision / 2
		above = below
	case about: // trailing zeros are not significant, up to a tenth of the number
		below = max(f.precision/2, min(f.lastSignificantPlace()/2, f.number/10))
		above = below
	case moreThan:
		above = f.lastSignificantPlace()
	case lessThan:
		below = max(f.precision, min(f.lastSignificantPlace(), f.number/5))
	}
	slack := f.precision*1e-6 + f.number*1e-15 // for binary fractions
	return (f.number - below - slack) * scale, (f.number + above + slack) * scale
}

// lastSignificantPlace is 100 for 4,600.
func (f figure) lastSignificantPlace() float64 {
	place := f.precision
	for place >= 1 && place*10 <= f.number && math.Mod(f.number, place*10) == 0 {
		place *= 10
	}
	return place
}
