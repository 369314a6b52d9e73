package main

import (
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
		Use: "allow [NUMBER|PERSON PROJECT [NAME]]",
		Short: helpText(
			"允许某人使用一个项目；不带参数时列出待处理的申请",
			"Admit someone to a project; by itself, list the requests that wait",
		),
		Example: `  wegate allow
  wegate allow 1 sales 小王`,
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
			return i18n.Errorf(sayNameTheProject)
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
		w.line(sayNoRequests)
		return
	}
	rows := [][]string{w.headings(sayRequestColumns)}
	for _, r := range requests {
		from := r.Conversation.String()
		if r.Sender != r.Conversation {
			from = w.Say(sayGroup, from)
		}
		rows = append(rows, []string{strconv.FormatInt(r.Number, 10), r.AskedAt.Format(i18n.TimeLayout), oneLine(from), "「" + r.Words + "」"})
	}
	table(w, rows)
}

func printDecision(w printer, d admission.Decision) { fmt.Fprintln(w, d.Say(w.Language)) }

var (
	sayNameTheProject = i18n.Phrase{
		ZH: "还要写上项目，比如 `wegate allow 1 sales`：`wegate projects` 会列出所有项目",
		EN: "name the project too, as in `wegate allow 1 sales`: `wegate projects` lists them",
	}
	sayNoRequests     = i18n.Phrase{ZH: "没有待处理的申请。", EN: "No request waits."}
	sayRequestColumns = i18n.Phrase{ZH: "编号\t时间\t来自\t第一句话", EN: "NUMBER\tTIME\tFROM\tFIRST WORDS"}
	sayGroup          = i18n.Phrase{ZH: "%s（群）", EN: "%s (a group)"}
)
