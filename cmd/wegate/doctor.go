package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/doctor"
)

func doctorCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find what is wrong with the set-up, and how to mend it",
		Long: `Check the config, projects, agents, MCP servers, jobs, logins, the store, file modes
and disk space, and what differs between this shell and the service. It prints no
secret, and exits 1 on a fault. A warning, such as a stopped gateway, is not one.`,
		Args: cobra.NoArgs,
	}
	var options doctor.Options
	cmd.Flags().BoolVar(&options.AskModels, "ask-models", false, "also send each agent one short request, which spends a few tokens")
	cmd.Flags().BoolVar(&options.CanStart, "can-start", false, "check only the config, the store's format and the agents")
	show := report(cmd, printFindings)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Options = *o
		found := doctor.Examine(cmd.Context(), options)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := show(found); err != nil || found.Faults == 0 {
			return err
		}
		return errReported
	}
	return cmd
}

func printFindings(w printer, r doctor.Report) {
	const indent = "         "
	for _, f := range r.Findings {
		fmt.Fprintf(w, "%-*s%s: %s\n", len(indent), f.Level, f.Check, strings.ReplaceAll(f.Detail, "\n", "\n"+indent))
		if f.Remedy != "" {
			fmt.Fprintf(w, "%s→ %s\n", indent, f.Remedy)
		}
	}
	fmt.Fprintf(w, "\nFaults: %d. Warnings: %d.\n", r.Faults, r.Warnings)
}
