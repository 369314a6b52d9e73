package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/ops/usage"
	"wegate/internal/store"
	"wegate/internal/util/calendar"
)

const sinceHelp = "a length such as 30d or 12h, a date such as 2026-03-01, or all"

func usageCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "usage", Short: "Total the turns, tokens and cost, jobs included", Args: cobra.NoArgs}
	by := cmd.Flags().String("by", string(usage.Person), "person, project, agent or day")
	since := cmd.Flags().String("since", "30d", sinceHelp)
	show := report(cmd, func(w printer, rows []usage.Row) { printUsage(w, *by, rows) })
	cmd.RunE = func(*cobra.Command, []string) error {
		return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
			from, err := calendar.Since(*since, time.Now().In(rules.Location))
			if err != nil {
				return err
			}
			rows, err := usage.Totals(st, rules, usage.By(*by), from)
			if err != nil {
				return err
			}
			return show(rows)
		})
	}
	return cmd
}

func printUsage(w printer, by string, totals []usage.Row) {
	if len(totals) == 0 {
		fmt.Fprintln(w, "No turns in that time.")
		return
	}
	rows := [][]string{{strings.ToUpper(by), "TURNS", "TOKENS IN", "TOKENS OUT", "COST"}}
	for _, t := range totals {
		cost := "unknown"
		if t.Cost != nil {
			cost = usage.Money(*t.Cost, t.Currency)
		}
		rows = append(rows, []string{t.Key, strconv.FormatInt(t.Turns, 10), humanize.Comma(t.InputTokens), humanize.Comma(t.OutputTokens), cost})
	}
	table(w, rows)
	if slices.ContainsFunc(totals, func(t usage.Row) bool { return t.Cost == nil }) {
		fmt.Fprintln(w, "\nA cost is unknown if the agent gives none. If it counts tokens, give it a `price` in the config.")
	}
}
