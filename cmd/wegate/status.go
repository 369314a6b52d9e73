package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

func statusCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show the health of the gateway and its channels", Args: cobra.NoArgs}
	check := cmd.Flags().Bool("check", false, "exit 1 unless the gateway runs, every channel is connected and the store works")
	show := report(cmd, printStatus)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		status, err := daemon.Inspect(cmd.Context(), *o)
		if err != nil {
			return err
		}
		if err := show(status); err != nil {
			return err
		}
		if *check && !status.Ready() {
			return errReported
		}
		return nil
	}
	return cmd
}

func printStatus(w printer, s daemon.Status) {
	var rows [][]string
	add := func(name, format string, args ...any) {
		rows = append(rows, []string{name, strings.TrimSuffix(fmt.Sprintf(format, args...), ": ")})
	}
	if s.Running {
		add("gateway", "running since %s (%s, process %d)", s.StartedAt.Format(i18n.TimeLayout), s.Version, s.PID)
	} else {
		add("gateway", "not running: `wegate start` runs it")
	}
	for _, c := range s.Channels {
		add("channel", "%s, %s: %s", c.Name, c.State, c.Detail)
	}
	for _, a := range s.Accounts {
		role := "guest"
		if a.Owner {
			role = "owner"
		}
		add("account", "%s, %s (%s)", a.Name, a.Conversation, role)
	}
	add("outbox", "%d waiting, %d unconfirmed, %d failed", s.Waiting, s.Unconfirmed, s.Failed)
	for _, stuck := range s.Stuck {
		add("waiting", "%d for %s: %s", stuck.Sends, cmp.Or(stuck.Name, stuck.Conversation.String()), stuck.Why)
	}
	for _, c := range s.Unknown {
		add("unknown", "%s wrote; to admit it, add conversations = [%[1]q] to a project", c.String())
	}
	if s.Requests > 0 {
		add("requests", "%d wait for you: `wegate allow` lists them", s.Requests)
	}
	if s.MetricsError != "" {
		add("metrics", "%s", s.MetricsError)
	}
	for _, u := range s.Unpaid {
		add("unpaid", "%s (%s) has been out of money since %s: top it up", u.Agent, cmp.Or(u.Provider, "its provider"), u.Since.Format(i18n.TimeLayout))
	}
	if s.StoreError != "" {
		add("store", "%s", s.StoreError)
	}
	table(w, rows)
	section(w, "the config on disk has an error, so the last good one is in force", s.ConfigError)
}
