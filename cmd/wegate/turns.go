package main

import (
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
	cmd := &cobra.Command{
		Use:   "turns",
		Short: helpText("列出每一轮实际发生了什么，最新的在前", "List what really happened, newest first"),
		Example: `  wegate turns --status failed
  wegate turns --project notes --since 7d --search 房租`,
		Args: cobra.NoArgs,
	}
	filter := store.TurnFilter{SkipCalls: true} // View reads what a list needs of them
	flags := cmd.Flags()
	flags.IntVarP(&filter.Limit, "limit", "n", 50, helpText("最多列出几轮，0 表示全部", "how many turns to list; 0 is all"))
	flags.StringVar(&filter.Project, "project", "", helpText("只看这个项目的", "only this project's"))
	flags.StringVar((*string)(&filter.Status), "status", "", helpText("只看这个状态的：", "only those with this status: ")+statuses)
	flags.BoolVar(&filter.NoTools, "no-tools", false, helpText("只看没有调用工具的", "only those without a tool call"))
	flags.BoolVar(&filter.Jobs, "jobs", false, helpText("看任务运行的轮次，而不是聊天的", "the turns that jobs ran, in place of those from chats"))
	flags.StringVar(&filter.Search, "search", "", helpText(
		"只看提问或回答里包含所有这些`词`的",
		"only those with all these `words` in the question or the answer",
	))
	from := flags.String("from", "", helpText("只看这个`对话`的", "only this `conversation`'s"))
	sender := flags.String("sender", "", helpText("只看这个`人`的，包括在群里的", "only this `person`'s, in groups too"))
	since := flags.String("since", "all", sinceHelp())
	show := report(cmd, printTurns)
	cmd.RunE = func(*cobra.Command, []string) error {
		if filter.Status != "" && !slices.Contains(strings.Fields(statuses), string(filter.Status)) {
			return i18n.Errorf(sayBadStatus, filter.Status, statuses)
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
			if len(turns) == 0 && filter.Project != "" && r.rules.Project(filter.Project) == nil && isTerminal(cmd.ErrOrStderr()) {
				stderr(cmd).line(sayUnknownProject, filter.Project)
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
		w.line(sayNoTurns)
		return
	}
	rows := [][]string{w.headings(sayTurnColumns)}
	for _, t := range turns {
		rows = append(rows, []string{
			strconv.FormatInt(t.ID, 10), t.StartedAt.Format(i18n.TimeLayout), i18n.Clip(t.Origin(), 24), t.Project,
			statusOf(w, t), strconv.Itoa(t.ToolCount), w.term("send", t.Delivery), i18n.Clip(oneLine(t.Text), 30),
		})
	}
	table(w, rows)
}

func statusOf(w printer, t store.TurnView) string {
	status := w.term("turn", t.Status)
	if t.ErrorClass != "" {
		status = w.Say(sayWithClass, status, w.term("error", t.ErrorClass))
	}
	switch {
	case t.AwaitsOwner():
		return w.Say(sayAwaitsOwner, status)
	case t.MovedTo != "":
		return w.Say(sayMovedTo, status, t.MovedTo)
	case t.Undone:
		return w.Say(sayUndone, status)
	case len(t.Standing().Files) < len(t.Receipt.Files):
		return w.Say(sayPartlyUndone, status)
	}
	return status
}

var (
	sayBadStatus      = i18n.Phrase{ZH: "没有 %q 这个状态，可以用：%s", EN: "%q is not a status: use one of %s"}
	sayUnknownProject = i18n.Phrase{ZH: "配置里没有叫 %q 的项目，可以用 `wegate projects` 查看。", EN: "The config has no project %q: see `wegate projects`."}
	sayNoTurns        = i18n.Phrase{ZH: "没有记录。", EN: "No turns."}
	sayTurnColumns    = i18n.Phrase{ZH: "编号\t时间\t来自\t项目\t状态\t工具\t发送\t内容", EN: "ID\tTIME\tFROM\tPROJECT\tSTATUS\tTOOLS\tDELIVERY\tTEXT"}
	sayWithClass      = i18n.Phrase{ZH: "%s（%s）", EN: "%s (%s)"}
	sayAwaitsOwner    = i18n.Phrase{ZH: "%s，等你确认", EN: "%s, waits for you"}
	sayMovedTo        = i18n.Phrase{ZH: "%s，已移到 %s", EN: "%s, moved to %s"}
	sayUndone         = i18n.Phrase{ZH: "%s，已撤销", EN: "%s, undone"}
	sayPartlyUndone   = i18n.Phrase{ZH: "%s，部分已撤销", EN: "%s, partly undone"}
)
