package main

import (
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
	"wegate/internal/util/i18n"
)

func sinceHelp() string {
	return helpText(
		"从何时算起：30d、12h 这样的时长，2026-03-01 这样的日期，或者 all",
		"a length such as 30d or 12h, a date such as 2026-03-01, or all",
	)
}

func usageCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage",
		Short: helpText("汇总轮次、token 和费用，任务也算在内", "Total the turns, tokens and cost, jobs included"),
		Example: `  wegate usage
  wegate usage --by day --since 7d`,
		Args: cobra.NoArgs,
	}
	by := cmd.Flags().String("by", string(usage.Person), helpText("汇总方式：person（人）、project（项目）、agent（智能体）或 day（日期）", "person, project, agent or day"))
	since := cmd.Flags().String("since", "30d", sinceHelp())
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
		w.line(sayNoUsage)
		return
	}
	rows := [][]string{slices.Insert(w.headings(sayUsageColumns), 0, strings.ToUpper(w.term("grouping", by)))}
	for _, t := range totals {
		cost := w.Say(sayUnknownCost)
		if t.Cost != nil {
			cost = usage.Money(*t.Cost, t.Currency)
		}
		rows = append(rows, []string{t.Key, strconv.FormatInt(t.Turns, 10), humanize.Comma(t.InputTokens), humanize.Comma(t.OutputTokens), cost})
	}
	table(w, rows)
	if slices.ContainsFunc(totals, func(t usage.Row) bool { return t.Cost == nil }) {
		w.line(sayWhyUnknownCost)
	}
}

var (
	sayNoUsage        = i18n.Phrase{ZH: "这段时间没有用量。", EN: "No turns in that time."}
	sayUsageColumns   = i18n.Phrase{ZH: "轮次\t输入 token\t输出 token\t费用", EN: "TURNS\tTOKENS IN\tTOKENS OUT\tCOST"}
	sayUnknownCost    = i18n.Phrase{ZH: "未知", EN: "unknown"}
	sayWhyUnknownCost = i18n.Phrase{
		ZH: "\n智能体不报告费用时显示为未知。如果它报告 token 数，可以在配置里给它加上 `price`。",
		EN: "\nA cost is unknown if the agent gives none. If it counts tokens, give it a `price` in the config.",
	}
)
