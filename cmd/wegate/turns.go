package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// readStore calls use with the store and the configured zone. The record can be
// read even while the config is broken, and is then in the machine's zone.
func readStore(o daemon.Options, use func(*store.Store, *time.Location) error) error {
	zone := time.Local
	if cfg, err := config.Load(string(o.Home), o.Env); err == nil {
		zone = cfg.Location
	}
	st, err := store.OpenReadOnly(o.Home.Store())
	if err != nil {
		return err
	}
	defer st.Close()
	return use(st, zone)
}

const statuses = "answered failed stopped interrupted handed-over running paused"

func turnsCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "turns", Short: "List what really happened, newest first", Args: cobra.NoArgs}
	filter := store.TurnFilter{SkipCalls: true} // View reads what a list needs of them
	flags := cmd.Flags()
	flags.IntVarP(&filter.Limit, "limit", "n", 50, "how many turns to list; 0 is all")
	flags.StringVar(&filter.Project, "project", "", "only this project's")
	flags.StringVar((*string)(&filter.Status), "status", "", "only those with this status: "+statuses)
	flags.BoolVar(&filter.NoTools, "no-tools", false, "only those without a tool call")
	flags.BoolVar(&filter.Jobs, "jobs", false, "the turns that jobs ran, in place of those from chats")
	from := flags.String("from", "", "only this `conversation`'s")
	show := report(cmd, printTurns)
	cmd.RunE = func(*cobra.Command, []string) (err error) {
		if filter.Status != "" && !slices.Contains(strings.Fields(statuses), string(filter.Status)) {
			return fmt.Errorf("%q is not a status: use one of %s", filter.Status, statuses)
		}
		if *from != "" {
			if filter.Conversation, err = routing.ParseConversation(*from); err != nil {
				return err
			}
		}
		return readStore(*o, func(st *store.Store, zone *time.Location) error {
			turns, err := st.Turns(filter)
			views := []store.TurnView{}
			for _, t := range turns {
				t.Prompt = "" // `turns show` has it
				views = append(views, st.View(t, zone))
			}
			if err != nil {
				return err
			}
			return show(views)
		})
	}
	cmd.AddCommand(turnsShowCommand(o))
	return cmd
}

func printTurns(w io.Writer, turns []store.TurnView) {
	if len(turns) == 0 {
		fmt.Fprintln(w, "No turns.")
		return
	}
	rows := [][]string{{"ID", "TIME", "FROM", "PROJECT", "STATUS", "TOOLS", "DELIVERY", "TEXT"}}
	for _, t := range turns {
		rows = append(rows, []string{
			strconv.FormatInt(t.ID, 10), t.StartedAt.Format(i18n.TimeLayout), i18n.Clip(originOf(t), 24), t.Project,
			statusOf(t), strconv.Itoa(t.ToolCount), string(t.Delivery), i18n.Clip(oneLine(t.Text), 30),
		})
	}
	table(w, rows)
}

// originOf names the conversation or the job that a turn came from.
func originOf(t store.TurnView) string {
	if t.Job != "" {
		return t.Job + "/" + t.Step
	}
	return t.Conversation.String()
}

func statusOf(t store.TurnView) string {
	if t.ErrorClass == "" {
		return string(t.Status)
	}
	return fmt.Sprintf("%s (%s)", t.Status, t.ErrorClass)
}
