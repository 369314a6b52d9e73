package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/gateway/intake"
	"wegate/internal/store"
	"wegate/routing"
)

func explainCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain TEXT",
		Short: "Show where a message would go and what the agent would be told",
		Long: `A dry run of one message: its project and why, the folder, the agent, each source
of rules, skills and memory with who loads it, and the exact prompt of a new session.
It reads the config from disk, needs no gateway and changes nothing.`,
		Example: `  wegate explain "日语学习 駅はどこですか"
  wegate explain --from wecom:office:wrSalesGroup "今天的业绩"`,
		Args: cobra.MinimumNArgs(1),
	}
	from := cmd.Flags().String("from", "terminal", "the `conversation` in which it is written")
	sender := cmd.Flags().String("sender", "", "in a group, the direct `conversation` of who writes")
	show := report(cmd, printExplanation)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := textOf(cmd, args)
		if err != nil {
			return err
		}
		return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
			c, err := rules.Find(*from)
			who := c
			if err == nil && *sender != "" {
				who, err = rules.Find(*sender)
			}
			if err != nil {
				return err
			}
			e, admitted, err := intake.Explain(rules, st, c, who, text)
			if err != nil {
				return err
			}
			if !admitted {
				return fmt.Errorf("%s reaches no project, so it would be turned away: add conversations = [%[1]q] to one", c.String())
			}
			return show(e)
		})
	}
	return cmd
}

func printExplanation(w printer, e intake.Explanation) {
	var rows [][]string
	if e.Command != "" {
		rows = append(rows, []string{"command", "/" + e.Command + " (wegate's own)"})
	}
	rows = append(rows,
		[]string{"project", e.Project + " " + route(e.Reason, e.Matched)},
		[]string{"folder", e.Dir},
		[]string{"agent", fmt.Sprintf("%s (permissions: %s)", strings.Join(e.Agents, " → "), e.Level)},
		[]string{"sandbox", e.Sandbox.String()},
	)
	for _, s := range e.Sources {
		rows = append(rows, []string{string(s.Kind), fmt.Sprintf("%s (%d bytes, loaded by %s)", s.Path, s.Bytes, s.LoadedBy)})
	}
	for _, s := range e.Skills {
		rows = append(rows, []string{"skill", fmt.Sprintf("%s: %s (loaded by %s)", s.Name, s.Path, s.LoadedBy)})
	}
	for _, warning := range e.Warnings {
		rows = append(rows, []string{"warning", warning})
	}
	table(w, rows)
	section(w, "prompt", e.Prompt)
}

func route(reason routing.Reason, matched string) string {
	if matched == "" {
		return fmt.Sprintf("(%s)", reason)
	}
	return fmt.Sprintf("(%s: %s)", reason, matched)
}
