package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/agent"
	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func turnsShowCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show one turn: messages, route, exact prompt, tool calls, receipt, delivery", Args: cobra.ExactArgs(1)}
	show := report(cmd, printTurn)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return readRecord(*o, func(r record) error {
			id, _ := strconv.ParseInt(args[0], 10, 64) // no turn has the id 0
			t, err := r.Turn(id)
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("there is no turn %q: `wegate turns` lists their ids", args[0])
			}
			if err != nil {
				return err
			}
			return show(r.ViewWhole(t, r.zone).Named(r.rules.Name))
		})
	}
	return cmd
}

func printTurn(w printer, t store.TurnView) {
	rows := [][]string{{"turn", fmt.Sprintf("%d, %s", t.ID, statusOf(t))}}
	add := func(when bool, name, format string, args ...any) {
		if when {
			rows = append(rows, []string{name, fmt.Sprintf(format, args...)})
		}
	}
	add(true, "started", "%s", t.StartedAt.Format(i18n.TimeLayout))
	add(!t.EndedAt.IsZero(), "took", "%s", t.EndedAt.Sub(t.StartedAt).Round(time.Millisecond))
	add(t.Interruptions > 0, "interrupted", "%d times", t.Interruptions)
	add(t.Job != "", "job", "%s, run %d, step %s", t.Job, t.Run, t.Step)
	add(t.Job == "", "conversation", "%s  %s", t.Conversation, t.ConversationName)
	add(t.Sender != t.Conversation, "sender", "%s  %s", t.Sender, t.SenderName)
	add(t.Job != "", "project", "%s", t.Project)
	add(t.Job == "", "project", "%s %s", t.Project, route(t.Reason, t.Matched))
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
	for _, f := range t.Receipt.Meanwhile {
		add(true, "changed meanwhile", "%s %s", f.Kind, f.Path)
	}
	for _, r := range t.Reverts {
		add(r.MovedTo == "", "undone", "by %s, %s", r.By, r.At.Format(i18n.TimeLayout))
		add(r.MovedTo != "", "moved", "to %s by %s, %s", r.MovedTo, r.By, r.At.Format(i18n.TimeLayout))
	}
	table(w, rows)
	for _, m := range t.Received {
		section(w, "message, sent "+m.SentAt.Format(i18n.TimeLayout), cmp.Or(m.Text, "(no words)"))
	}
	section(w, "prompt", t.Prompt)
	for i, c := range t.Tools {
		section(w, fmt.Sprintf("call %d: %s", i+1, i18n.Clip(oneLine(c.String()), 60)), evidenceOf(c))
	}
	section(w, "rejected, not shown to the user", t.Rejected)
	section(w, "error", t.Error)
	section(w, "answer", t.SentText())
}

// evidenceOf returns a call's times, arguments and result, as far as they were recorded.
func evidenceOf(c agent.ToolCall) string {
	var lines []string
	if !c.StartedAt.IsZero() {
		lines = append(lines, "started: "+c.StartedAt.Format("15:04:05.000"))
	}
	if !c.StartedAt.IsZero() && !c.EndedAt.IsZero() {
		lines = append(lines, "took: "+c.EndedAt.Sub(c.StartedAt).Round(time.Millisecond).String())
	}
	if c.Arguments != "" {
		lines = append(lines, "arguments: "+c.Arguments)
	}
	switch {
	case c.OutputUnknown:
		lines = append(lines, "result: the agent did not reveal it")
	case c.OutputCut:
		lines = append(lines, "the start of the result:", c.Output)
	case c.Output != "":
		lines = append(lines, "result:", c.Output)
	}
	return strings.Join(lines, "\n")
}
