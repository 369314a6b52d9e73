package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

func eraseCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase SENDER",
		Short: helpText(
			"删除一个人的全部记录；不加 --yes 时只列出会删什么",
			"Remove one person's records; without --yes, show what would go",
		),
		Example: `  wegate erase 小王
  wegate erase wecom:office:woAbc123 --yes`,
		Args: cobra.ExactArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, helpText("真的删除，无法撤销", "really remove them; this cannot be undone"))
	show := report(cmd, printErasure)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request := daemon.EraseRequest{Who: args[0], Language: stdout(cmd).Language}
		if !*yes {
			plan, err := daemon.PlanErasure(*o, request)
			if err != nil {
				return err
			}
			return show(plan)
		}
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			done, err := daemon.EraseRoute.Call(cmd.Context(), socket, request)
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
		w.line(sayNothingToErase, who)
	case e.Erased:
		w.line(sayErased, who)
	default:
		w.line(sayWouldErase, who)
	}
	row := func(n int, what i18n.Phrase) []string { return []string{"", strconv.Itoa(n), w.Say(what)} }
	table(w, [][]string{
		row(e.Messages, sayMessages),
		row(e.Turns, sayTurns),
		row(e.Sessions, saySessions),
		row(e.Sends, saySends),
		row(e.Runs, sayRuns),
		row(e.Reminders, sayReminders),
		row(e.Files, sayWaitingFiles),
		row(e.Copies, sayCopies),
	})
	w.line(sayUnreached, strings.Join(e.Unreached, "\n  - "))
}

var (
	sayNothingToErase = i18n.Phrase{
		ZH: "数据库里没有 %s 的记录。如果应该有，请核对 id，大小写也要一致：",
		EN: "The store has no record of %s. If you expected some, check the id, capitals included:",
	}
	sayErased     = i18n.Phrase{ZH: "已删除 %s 的记录：", EN: "Erased the records of %s:"}
	sayWouldErase = i18n.Phrase{
		ZH: "什么都没改。加上 --yes 会删除 %s 的这些记录：",
		EN: "Nothing was changed. With --yes, these records of %s would go:",
	}
	sayMessages     = i18n.Phrase{ZH: "条消息", EN: "messages"}
	sayTurns        = i18n.Phrase{ZH: "轮对话", EN: "turns"}
	saySessions     = i18n.Phrase{ZH: "个会话", EN: "sessions"}
	saySends        = i18n.Phrase{ZH: "条回答和通知", EN: "answers and notices"}
	sayRuns         = i18n.Phrase{ZH: "次任务运行", EN: "job runs"}
	sayReminders    = i18n.Phrase{ZH: "条提醒", EN: "reminders"}
	sayWaitingFiles = i18n.Phrase{ZH: "个待处理的文件", EN: "waiting files"}
	sayCopies       = i18n.Phrase{ZH: "处出现在别人的引用、提示词和通知里的原话", EN: "copies of their words in others' quotes, prompts and notices"}
	sayUnreached    = i18n.Phrase{ZH: "\n下面这些删不到：\n  - %s", EN: "\nErasing cannot reach:\n  - %s"}
)
