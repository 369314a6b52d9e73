package config

import (
	"math"
	"regexp"
	"strings"
)

// Price is what a provider asks for a million tokens.
type Price struct {
	Input, Output float64
	Currency      string // an ISO 4217 code
}

// Of returns the cost of some tokens.
func (p Price) Of(input, output int64) float64 {
	return (float64(input)*p.Input + float64(output)*p.Output) / 1e6
}

func (v value) price() *Price {
	if !v.isSet() {
		return nil
	}
	t := v.table()
	currency := t.get("currency").need(`"CNY"`)
	p := &Price{
		Input:    t.get("input").needLike(sayPerMillion.With("2.0")).amount(),
		Output:   t.get("output").needLike(sayPerMillion.With("8.0")).amount(),
		Currency: strings.ToUpper(currency.text()),
	}
	if isCode, _ := regexp.MatchString(`^[A-Z]{3}$`, p.Currency); !isCode {
		currency.reject(sayNotCurrency)
	}
	if p.Currency == "RMB" {
		p.Currency = "CNY"
	}
	t.done()
	return p
}

// amount reads a number that is not negative.
func (v value) amount() float64 {
	n, isNumber := v.data.(float64)
	if whole, isWhole := v.data.(int64); isWhole {
		n, isNumber = float64(whole), true
	}
	if !isNumber || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		v.fail(sayNotAmount)
		return 0
	}
	return n
}
