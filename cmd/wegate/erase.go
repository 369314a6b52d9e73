package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
)

func eraseCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "erase SENDER", Short: "Remove one person's records; without --yes, show what would go", Args: cobra.ExactArgs(1)}
	yes := cmd.Flags().BoolP("yes", "y", false, "really remove them; this cannot be undone")
	show := report(cmd, printErasure)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*yes {
			plan, err := daemon.PlanErasure(*o, args[0])
			if err != nil {
				return err
			}
			return show(plan)
		}
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			done, err := daemon.EraseRoute.Call(cmd.Context(), socket, args[0])
			if err != nil {
				return err
			}
			return show(done)
		})
	}
	return cmd
}

func printErasure(w printer, e daemon.Erasure) {
	who := strings.TrimSpace(e.Name + " " + e.Sender.String())
	switch {
	case e.Messages+e.Turns+e.Sessions+e.Sends+e.Runs+e.Reminders+e.Files+e.Copies == 0:
		fmt.Fprintf(w, "The store has no record of %s. If you expected some, check the id, capitals included:\n", who)
	case e.Erased:
		fmt.Fprintf(w, "Erased the records of %s:\n", who)
	default:
		fmt.Fprintf(w, "Nothing was changed. With --yes, these records of %s would go:\n", who)
	}
	row := func(n int, what string) []string { return []string{"", strconv.Itoa(n), what} }
	table(w, [][]string{
		row(e.Messages, "messages"),
		row(e.Turns, "turns"),
		row(e.Sessions, "sessions"),
		row(e.Sends, "answers and notices"),
		row(e.Runs, "job runs"),
		row(e.Reminders, "reminders"),
		row(e.Files, "waiting files"),
		row(e.Copies, "copies of their words in others' quotes, prompts and notices"),
	})
	fmt.Fprintf(w, "\nErasing cannot reach:\n  - %s\n", strings.Join(e.Unreached, "\n  - "))
}
