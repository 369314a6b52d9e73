package main

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/jobs"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func jobsCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "jobs",
		Short: helpText("列出任务，以及各自上次运行的情况", "List the jobs, with how each last ran"),
		Example: `  wegate jobs
  wegate jobs run recap`,
		Args: cobra.NoArgs,
	}
	show := report(cmd, printJobs)
	cmd.RunE = func(*cobra.Command, []string) error {
		return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
			list, err := jobs.Summarize(rules.Config, st)
			if err != nil {
				return err
			}
			return show(list)
		})
	}
	cmd.AddCommand(jobsRunCommand(o), jobsRetryCommand(o), jobsHistoryCommand(o), jobsShowCommand(o))
	return cmd
}

func printJobs(w printer, list []jobs.Summary) {
	if len(list) == 0 {
		w.line(sayNoJobs)
		return
	}
	rows := [][]string{w.headings(sayJobColumns)}
	for _, job := range list {
		next := ""
		last := ""
		delivery := ""
		if !job.NextAt.IsZero() {
			next = job.NextAt.Format(i18n.TimeLayout)
		}
		if r := job.Last; r != nil {
			last = w.Say(sayLastRun, r.ID, runStatus(w, r.Run), r.EndedAt.Format(i18n.TimeLayout))
			delivery = w.term("send", r.Delivery)
		}
		triggers := cmp.Or(i18n.Clip(oneLine(strings.Join(job.Triggers, "; ")), 60), w.Say(sayByHand))
		rows = append(rows, []string{job.Name, job.Project, triggers, next, strconv.Itoa(job.Open), last, delivery})
	}
	table(w, rows)
}

func jobsHistoryCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history [NAME]",
		Short:   helpText("列出所有任务或某个任务的运行记录，最新的在前", "List the runs of all jobs, or of one, newest first"),
		Example: "  wegate jobs history recap -n 10",
		Args:    cobra.MaximumNArgs(1),
	}
	var filter store.RunFilter
	cmd.Flags().IntVarP(&filter.Limit, "limit", "n", 50, helpText("最多列出几次，0 表示全部", "how many runs to list; 0 is all"))
	show := report(cmd, printRuns)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		filter.Job = strings.Join(args, "")
		return readStore(*o, func(st *store.Store, zone *time.Location) error {
			runs, err := jobs.History(st, filter, zone)
			if err != nil {
				return err
			}
			return show(runs)
		})
	}
	return cmd
}

func printRuns(w printer, runs []store.RunView) {
	if len(runs) == 0 {
		w.line(sayNoRuns)
		return
	}
	rows := [][]string{w.headings(sayRunColumns)}
	for _, r := range runs {
		rows = append(rows, []string{
			strconv.FormatInt(r.ID, 10), r.Trigger.At.Format(i18n.TimeLayout), r.Job, w.term("trigger", r.Trigger.Kind),
			runStatus(w, r.Run), w.term("send", r.Delivery), i18n.Clip(oneLine(r.ErrorIn(w.Language)), 60),
		})
	}
	table(w, rows)
}

func runStatus(w printer, r store.Run) string {
	if r.Late && r.Status != store.RunSkipped {
		return w.Say(sayLate, w.term("run", r.Status))
	}
	return w.term("run", r.Status)
}

var (
	sayNoJobs     = i18n.Phrase{ZH: "还没有任务。在配置里加一个 [jobs.名字] 就行。", EN: "No jobs. Add a [jobs.NAME] table to the config."}
	sayJobColumns = i18n.Phrase{
		ZH: "名字\t项目\t触发方式\t下次运行\t未结束\t上次运行\t发送",
		EN: "NAME\tPROJECT\tTRIGGERS\tNEXT\tOPEN\tLAST RUN\tDELIVERY",
	}
	sayLastRun    = i18n.Phrase{ZH: "%d，%s %s", EN: "%d, %s %s"}
	sayByHand     = i18n.Phrase{ZH: "手动", EN: "by hand"}
	sayNoRuns     = i18n.Phrase{ZH: "没有运行记录。", EN: "No runs."}
	sayRunColumns = i18n.Phrase{ZH: "编号\t时间\t任务\t触发方式\t状态\t发送\t原因", EN: "RUN\tTIME\tJOB\tTRIGGER\tSTATUS\tDELIVERY\tCAUSE"}
	sayLate       = i18n.Phrase{ZH: "%s（晚于计划）", EN: "%s (late)"}
)
