package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/gateway/admission"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func allowCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allow [NUMBER|PERSON PROJECT [NAME]]",
		Short: "Admit someone to a project; by itself, list the requests that wait",
	}
	showRequests := report(cmd, printRequests)
	showDecision := report(cmd, printDecision)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch len(args) {
		case 0:
			return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
				requests, err := admission.Waiting(rules, st)
				if err != nil {
					return err
				}
				return showRequests(append([]store.Request{}, requests...))
			})
		case 1:
			return errors.New("name the project too, as in `wegate allow 1 sales`: `wegate projects` lists them")
		}
		grant := admission.Grant{Who: args[0], Project: args[1], Name: strings.Join(args[2:], " ")}
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			decision, err := daemon.AllowRoute.Call(cmd.Context(), socket, grant)
			if err != nil {
				return err
			}
			return showDecision(decision)
		})
	}
	return cmd
}

func printRequests(w printer, requests []store.Request) {
	if len(requests) == 0 {
		fmt.Fprintln(w, "No request waits.")
		return
	}
	rows := [][]string{{"NUMBER", "TIME", "FROM", "FIRST WORDS"}}
	for _, r := range requests {
		from := r.Conversation.String()
		if r.Sender != r.Conversation {
			from += " (a group)"
		}
		rows = append(rows, []string{strconv.FormatInt(r.Number, 10), r.AskedAt.Format(i18n.TimeLayout), oneLine(from), "「" + r.Words + "」"})
	}
	table(w, rows)
}

func printDecision(w printer, d admission.Decision) { fmt.Fprintln(w, d.Say(i18n.English)) }
