package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/calendar"
	"wegate/internal/util/i18n"
)

const statuses = "answered failed stopped interrupted handed-over running paused cut-off"

func turnsCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "turns", Short: "List what really happened, newest first", Args: cobra.NoArgs}
	filter := store.TurnFilter{SkipCalls: true} // View reads what a list needs of them
	flags := cmd.Flags()
	flags.IntVarP(&filter.Limit, "limit", "n", 50, "how many turns to list; 0 is all")
	flags.StringVar(&filter.Project, "project", "", "only this project's")
	flags.StringVar((*string)(&filter.Status), "status", "", "only those with this status: "+statuses)
	flags.BoolVar(&filter.NoTools, "no-tools", false, "only those without a tool call")
	flags.BoolVar(&filter.Jobs, "jobs", false, "the turns that jobs ran, in place of those from chats")
	flags.StringVar(&filter.Search, "search", "", "only those with all these `words` in the question or the answer")
	from := flags.String("from", "", "only this `conversation`'s")
	sender := flags.String("sender", "", "only this `person`'s, in groups too")
	since := flags.String("since", "all", sinceHelp)
	show := report(cmd, printTurns)
	cmd.RunE = func(*cobra.Command, []string) error {
		if filter.Status != "" && !slices.Contains(strings.Fields(statuses), string(filter.Status)) {
			return fmt.Errorf("%q is not a status: use one of %s", filter.Status, statuses)
		}
		return readRecord(*o, func(r record) (err error) {
			if filter.Conversation, err = r.findIfGiven(*from); err != nil {
				return err
			}
			if filter.Sender, err = r.findIfGiven(*sender); err != nil {
				return err
			}
			if filter.Since, err = calendar.Since(*since, time.Now().In(r.zone)); err != nil {
				return err
			}
			turns, err := r.Turns(filter)
			if err != nil {
				return err
			}
			views := []store.TurnView{}
			for _, t := range turns {
				t.Prompt = "" // `turns show` has it
				views = append(views, r.View(t, r.zone).Named(r.rules.Name))
			}
			return show(views)
		})
	}
	cmd.AddCommand(turnsShowCommand(o))
	return cmd
}

func printTurns(w printer, turns []store.TurnView) {
	if len(turns) == 0 {
		fmt.Fprintln(w, "No turns.")
		return
	}
	rows := [][]string{{"ID", "TIME", "FROM", "PROJECT", "STATUS", "TOOLS", "DELIVERY", "TEXT"}}
	for _, t := range turns {
		rows = append(rows, []string{
			strconv.FormatInt(t.ID, 10), t.StartedAt.Format(i18n.TimeLayout), i18n.Clip(t.Origin(), 24), t.Project,
			statusOf(t), strconv.Itoa(t.ToolCount), string(t.Delivery), i18n.Clip(oneLine(t.Text), 30),
		})
	}
	table(w, rows)
}

func statusOf(t store.TurnView) string {
	status := string(t.Status)
	if t.ErrorClass != "" {
		status = fmt.Sprintf("%s (%s)", t.Status, t.ErrorClass)
	}
	switch {
	case t.AwaitsOwner():
		return status + ", waits for you"
	case t.MovedTo != "":
		return status + ", moved to " + t.MovedTo
	case t.Undone:
		return status + ", undone"
	case len(t.Standing().Files) < len(t.Receipt.Files):
		return status + ", partly undone"
	}
	return status
}
