package usage

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"wegate/internal/config"
	"wegate/internal/store"
)

// Dollars is the currency of the figures that agents give.
const Dollars = "USD"

// Sum adds parts up under a key: in one row for each currency, and then one for
// the turns whose cost is unknown. Turns that used no model count in the first
// row. The config gives the prices, and may be nil.
func Sum(cfg *config.Config, key string, parts []store.Usage) []Row {
	paid := map[string]*Row{}
	unknown, free := &Row{Key: key}, &Row{Key: key, Cost: new(0.0)}
	for _, u := range parts {
		row := unknown
		if cost, currency, known := costOf(cfg, u); known {
			if paid[currency] == nil {
				paid[currency] = &Row{Key: key, Cost: new(0.0), Currency: currency}
			}
			row = paid[currency]
			*row.Cost += cost
		} else if usedNoModel(u) {
			row = free
		}
		row.Turns += u.Turns
		row.InputTokens += u.InputTokens
		row.OutputTokens += u.OutputTokens
	}

	var rows []Row
	for _, currency := range slices.Sorted(maps.Keys(paid)) {
		row := paid[currency]
		*row.Cost = math.Round(*row.Cost*1e9) / 1e9 // without the noise of adding floats
		rows = append(rows, *row)
	}
	if unknown.Turns > 0 {
		rows = append(rows, *unknown)
	}
	if len(rows) > 0 {
		rows[0].Turns += free.Turns
	} else if free.Turns > 0 {
		rows = append(rows, *free)
	}
	return rows
}

// costOf returns the agent's own figure, or else one from its price.
func costOf(cfg *config.Config, u store.Usage) (cost float64, currency string, known bool) {
	if u.CostUSD > 0 {
		return u.CostUSD, Dollars, true
	}
	if cfg == nil || u.InputTokens+u.OutputTokens == 0 {
		return 0, "", false
	}
	if a := cfg.Agents[u.Agent]; a != nil && a.Price != nil {
		return a.Price.Of(u.InputTokens, u.OutputTokens), a.Price.Currency, true
	}
	return 0, "", false
}

func usedNoModel(u store.Usage) bool {
	return u.InputTokens+u.OutputTokens == 0 && (u.Failed || u.Agent == "" || u.Agent == string(config.Capture))
}

// Money writes an amount with enough decimals that only nothing looks like nothing.
func Money(amount float64, currency string) string {
	decimals := 2
	if amount > 0 && amount < 0.01 {
		decimals = max(4, int(math.Ceil(-math.Log10(amount))))
	}
	switch currency {
	case "":
		return "0"
	case Dollars:
		return fmt.Sprintf("$%.*f", decimals, amount)
	case "CNY":
		return fmt.Sprintf("¥%.*f", decimals, amount)
	}
	return fmt.Sprintf("%.*f %s", decimals, amount, currency)
}
