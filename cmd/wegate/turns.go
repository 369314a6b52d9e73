package main

import (
	"cmp"
	"errors"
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
	var filter store.TurnFilter
	flags := cmd.Flags()
	flags.IntVarP(&filter.Limit, "limit", "n", 50, "how many turns to list; 0 is all")
	flags.StringVar(&filter.Project, "project", "", "only this project's")
	flags.StringVar((*string)(&filter.Status), "status", "", "only those with this status: "+statuses)
	flags.BoolVar(&filter.NoTools, "no-tools", false, "only those without a tool call")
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
			strconv.FormatInt(t.ID, 10), t.StartedAt.Format(i18n.TimeLayout), i18n.Clip(t.Conversation.String(), 24), t.Project,
			statusOf(t), strconv.Itoa(t.ToolCount), string(t.Delivery), i18n.Clip(oneLine(t.Text), 30),
		})
	}
	table(w, rows)
}

func statusOf(t store.TurnView) string {
	if t.ErrorClass == "" {
		return string(t.Status)
	}
	return fmt.Sprintf("%s (%s)", t.Status, t.ErrorClass)
}

func turnsShowCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show one turn: messages, route, exact prompt, tool calls, receipt, delivery", Args: cobra.ExactArgs(1)}
	show := report(cmd, printTurn)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return readStore(*o, func(st *store.Store, zone *time.Location) error {
			id, _ := strconv.ParseInt(args[0], 10, 64) // no turn has the id 0
			t, err := st.Turn(id)
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("there is no turn %q: `wegate turns` lists their ids", args[0])
			}
			if err != nil {
				return err
			}
			return show(st.ViewWhole(t, zone))
		})
	}
	return cmd
}

func printTurn(w io.Writer, t store.TurnView) {
	rows := [][]string{{"turn", fmt.Sprintf("%d, %s", t.ID, statusOf(t))}}
	add := func(when bool, name, format string, args ...any) {
		if when {
			rows = append(rows, []string{name, fmt.Sprintf(format, args...)})
		}
	}
	add(true, "started", "%s", t.StartedAt.Format(i18n.TimeLayout))
	add(!t.EndedAt.IsZero(), "took", "%s", t.EndedAt.Sub(t.StartedAt).Round(time.Millisecond))
	add(t.Interruptions > 0, "interrupted", "%d times", t.Interruptions)
	add(true, "conversation", "%s", t.Conversation)
	add(t.Sender != t.Conversation, "sender", "%s", t.Sender)
	add(true, "project", "%s %s", t.Project, route(t.Reason, t.Matched))
	add(true, "folder", "%s", t.Dir)
	add(t.Agent != "", "agent", "%s", t.Agent)
	add(t.Substituted != "", "substituted", "the message was empty; its words came from %s", t.Substituted)
	add(t.Usage.InputTokens > 0, "tokens", "%d in, %d out", t.Usage.InputTokens, t.Usage.OutputTokens)
	add(t.Usage.CostUSD > 0, "cost", "$%.4f", t.Usage.CostUSD)
	add(t.Delivery != "", "delivery", "%s", strings.TrimSuffix(string(t.Delivery)+": "+t.DeliveryDetail, ": "))
	for _, file := range t.Files {
		add(true, "attachment", "%s", file)
	}
	for _, c := range t.Tools {
		add(true, "tool", "%s (%s, %s)", oneLine(c.String()), c.Kind, c.Status)
	}
	for _, f := range t.Receipt.Files {
		add(true, "receipt", "%s %s", f.Kind, f.Path)
	}
	table(w, rows)
	for _, m := range t.Received {
		section(w, "message, sent "+m.SentAt.Format(i18n.TimeLayout), cmp.Or(m.Text, "(no words)"))
	}
	section(w, "prompt", t.Prompt)
	section(w, "rejected, not shown to the user", t.Rejected)
	section(w, "error", t.Error)
	section(w, "answer", t.SentText())
}
