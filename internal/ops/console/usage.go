package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"wegate/internal/ops/usage"
	"wegate/internal/util/calendar"
	"wegate/internal/util/i18n"
)

// periods are the stretches of time that the pages offer, as `--since` takes them.
var periods = []string{"24h", "7d", "30d", "90d", "all"}

// since returns the page's period and its start. Any that `--since` takes will do.
func (v *visit) since(fallback string) (period string, start time.Time, err error) {
	period = cmp.Or(v.Form.Get("since"), fallback)
	start, err = calendar.Since(period, time.Now().In(v.zone))
	if err != nil {
		return "", start, v.refuse(http.StatusBadRequest, "problem.since", period)
	}
	return period, start, nil
}

// periodChoice is what the template "periods" shows.
type periodChoice struct{ Chosen string }

func (p periodChoice) All() []string {
	if slices.Contains(periods, p.Chosen) {
		return periods
	}
	return append([]string{p.Chosen}, periods...)
}

type usagePage struct {
	By         usage.By
	Groupings  []usage.By
	Period     periodChoice
	Rows       []usage.Row
	AnyUnknown bool
}

func usageTotals(v *visit) (any, error) {
	p := usagePage{By: cmp.Or(usage.By(v.Form.Get("by")), usage.Person), Groupings: usage.Groupings}
	if !slices.Contains(usage.Groupings, p.By) {
		return nil, v.refuse(http.StatusBadRequest, "problem.by", p.By)
	}
	period, start, err := v.since("30d")
	if err != nil {
		return nil, err
	}
	p.Period.Chosen = period
	if v.config == nil { // prices and names are in the config
		return nil, nil
	}
	p.Rows, err = usage.Totals(v.store, v.rules, p.By, start)
	p.AnyUnknown = slices.ContainsFunc(p.Rows, func(r usage.Row) bool { return r.Cost == nil })
	return p, err
}

// costs writes the costs of some rows side by side, since they cannot be added.
func costs(lang i18n.Language, rows ...usage.Row) string {
	var amounts []string
	for _, r := range rows {
		if r.Cost == nil {
			amounts = append(amounts, say(lang, "cost.unknown"))
		} else {
			amounts = append(amounts, usage.Money(*r.Cost, r.Currency))
		}
	}
	return cmp.Or(strings.Join(amounts, " + "), "0")
}
