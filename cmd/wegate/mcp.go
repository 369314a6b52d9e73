package main

import (
	"os"

	"github.com/spf13/cobra"

	"wegate/internal/turn/tools/toolserver"
)

// mcpCommand is what an agent runs to reach wegate's own tools.
func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "mcp",
		Hidden:           true,
		Args:             cobra.NoArgs,
		PersistentPreRun: needsNoHome,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return toolserver.Bridge(cmd.Context(), os.Getenv, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
