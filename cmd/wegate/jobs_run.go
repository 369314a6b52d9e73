package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/jobs"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func jobsRunCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME [JSON]",
		Short: helpText("立即运行一个任务，并等它结束", "Run a job now, and wait for it"),
		Long: helpText(
			`运行一个任务并输出它的报告，JSON（写 - 表示从标准输入读）是带给它的数据。
运行失败时退出码为 1。加上 --from 会从那一步起重做上一次运行：
之前的步骤沿用原来的结果，但会重新校验。`,
			`Run a job, with JSON (or - for standard input) as its payload, and print its report.
It exits 1 if the run fails. With --from, the job's last run is repeated from that
step on: the steps before are reused, and their gates are judged again.`,
		),
		Example: `  wegate jobs run recap
  wegate jobs run recap --from verify`,
		Args: cobra.RangeArgs(1, 2),
	}
	from := cmd.Flags().String("from", "", helpText("从哪个`步骤`开始", "the `step` to begin at"))
	await := awaitRun(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		payload, err := payloadOf(cmd, args[1:])
		if err != nil {
			return err
		}
		return await(func(socket string) (store.RunView, error) {
			return daemon.RunRoute.Call(cmd.Context(), socket, jobs.Order{Job: args[0], Payload: payload, From: *from})
		})
	}
	return cmd
}

func jobsRetryCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "retry RUN",
		Short: helpText(
			"用原来的数据和日期重做一次失败的运行，并等它结束",
			"Run a failed run again, with its payload and date, and wait for it",
		),
		Example: "  wegate jobs retry 12",
		Args:    cobra.ExactArgs(1),
	}
	await := awaitRun(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return i18n.Errorf(sayNoSuchRun, args[0])
		}
		return await(func(socket string) (store.RunView, error) { return daemon.RetryRoute.Call(cmd.Context(), socket, id) })
	}
	return cmd
}

// awaitRun returns the work of a command that starts a run: it prints the run's
// report, or fails with its cause.
func awaitRun(cmd *cobra.Command, o *daemon.Options) func(start func(socket string) (store.RunView, error)) error {
	show := report(cmd, func(w printer, r store.RunView) {
		if r.Status == store.RunPassed {
			fmt.Fprintln(w, r.Report)
		}
	})
	return func(start func(string) (store.RunView, error)) error {
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			r, err := withProgress(cmd, sayJobRuns.With(), func(*progress) (store.RunView, error) { return start(socket) })
			if err != nil && cmd.Context().Err() != nil {
				return i18n.Errorf(sayRunInterrupted)
			}
			if err == nil {
				err = show(r)
			}
			if err != nil || r.Status == store.RunPassed {
				return err
			}
			printRunFacts(stderr(cmd), r)
			return i18n.Errorf(sayRunFailed, r.Job, r.ID)
		})
	}
}

var (
	sayJobRuns   = i18n.Phrase{ZH: "任务正在运行……", EN: "The job is running…"}
	sayNoSuchRun = i18n.Phrase{
		ZH: "没有编号为 %q 的运行：用 `wegate jobs history` 查看编号",
		EN: "there is no run %q: `wegate jobs history` lists their ids",
	}
	sayRunInterrupted = i18n.Phrase{
		ZH: "已中断：用 `wegate jobs history` 查看这次运行的结果",
		EN: "interrupted: `wegate jobs history` shows what became of the run",
	}
	sayRunFailed = i18n.Phrase{
		ZH: "%s 失败了：完整记录见 `wegate jobs show %d`",
		EN: "%s failed: `wegate jobs show %d` has the whole record",
	}
)
