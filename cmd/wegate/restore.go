package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/backup"
)

func restoreCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Bring back a home from a backup",
		Long: `Unpack a file that "wegate backup" wrote into the home. The gateway must be stopped.
A home that holds anything is left alone, unless you add --force.`,
		Args: cobra.MaximumNArgs(1),
	}
	force := cmd.Flags().Bool("force", false, "replace the home, and keep the old one in a folder inside it")
	yes := cmd.Flags().BoolP("yes", "y", false, "the same as --force")
	show := report(cmd, printRestored)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("name the backup, as in `wegate restore wegate-backup-20260602-150405.tar.gz`")
		}
		done, err := backup.Restore(cmd.Context(), o.Home, args[0], *force || *yes)
		if err != nil {
			return err
		}
		return show(done)
	}
	return cmd
}

func printRestored(w printer, done backup.Restored) {
	fmt.Fprintf(w, "Restored %d files into %s.\n", done.Files, done.Home)
	if done.Kept != "" {
		fmt.Fprintf(w, "What was there before is in %s.\n", done.Kept)
	}
	fmt.Fprintln(w, "Run `wegate doctor`, and stop any other gateway with this login before you start this one.")
}
