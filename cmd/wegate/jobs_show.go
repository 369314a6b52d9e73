package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/figures"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func jobsShowCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "show RUN",
		Short: helpText(
			"查看一次运行：触发方式，每一步的输入、输出和结论，文件和通知",
			"Show one run: trigger, each step's input, output and verdict, files, notices",
		),
		Example: "  wegate jobs show 12",
		Args:    cobra.ExactArgs(1),
	}
	show := report(cmd, printRun)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return readRecord(*o, func(home record) error {
			id, _ := strconv.ParseInt(args[0], 10, 64) // no run has the id 0
			r, err := home.ViewWholeRun(id, home.zone)
			if errors.Is(err, store.ErrNotFound) {
				return i18n.Errorf(sayNoSuchRun, args[0])
			}
			if err != nil {
				return err
			}
			return show(r.Named(home.rules.Name))
		})
	}
	return cmd
}

func printRunFacts(w printer, r store.RunView) {
	f := facts{to: w}
	t := r.Trigger
	f.add(true, factRun, r.ID, runStatus(w, r.Run))
	f.add(true, factJob, r.Job, strings.TrimSpace(r.Project+" "+r.Dir))
	f.add(true, factTrigger, strings.TrimSpace(w.term("trigger", t.Kind)+" "+t.Name), t.At.Format(i18n.TimeLayout))
	f.add(t.Missed > 0, factMissed, t.Missed)
	if t.Asker != nil {
		f.add(true, factSender, t.Asker.Sender, r.AskerName)
	}
	f.add(t.Guest, factByGuest)
	f.add(r.From != "", factFrom, r.From, r.Reuses)
	f.add(r.RetryOf != 0, factRepeats, r.RetryOf)
	f.add(r.Status == store.RunQueued && !r.NotBefore.IsZero(), factWaitsUntil, r.NotBefore.Format(i18n.TimeLayout))
	f.add(!r.RetryAt.IsZero(), factRetry, r.RetryAt.Format(i18n.TimeLayout))
	f.add(!r.StartedAt.IsZero(), factStarted, r.StartedAt.Format(i18n.TimeLayout))
	f.add(r.FailedStep != "", factFailedStep, r.FailedStep)
	f.add(r.Error != "", factCause, oneLine(r.ErrorIn(w.Language)))
	f.add(r.MovedTo != "", factMovedTo, r.MovedTo)
	f.add(r.Output != "", factOutput, r.Output)
	for _, c := range r.Receipt.Files {
		f.add(r.Status == store.RunPassed, factReceipt, w.term("change", c.Kind), c.Path)
		f.add(c.GrantsPower, factGrantsPower, c.Path)
	}
	for _, file := range r.RolledBack {
		f.add(true, factRollback, file.Path, withDetail(w, w.term("undo", file.Outcome), file.Cause))
	}
	for _, path := range r.Unclean {
		f.add(true, factUnclean, path)
	}
	for _, path := range r.Left {
		f.add(true, factLeft, path)
	}
	for _, n := range r.Notices {
		if n.InDigestOf != 0 {
			n.Detail = w.Say(sayInDigest, n.InDigestOf)
		}
		f.add(n.StandsFor == "", factNotice, n.Target, withDetail(w, w.term("send", n.State), n.Detail))
		f.add(n.StandsFor != "", factNoticeInstead, n.Target, n.StandsFor, withDetail(w, w.term("send", n.State), n.Detail))
	}
	f.print()
}

func printStepFacts(w printer, c store.Checkpoint) {
	f := facts{to: w}
	f.add(true, factVerdict, withDetail(w, w.term("run", c.Verdict), c.ErrorIn(w.Language)))
	f.add(c.Source != "", factStepSource, c.Source)
	f.add(true, factStarted, c.StartedAt.Format(i18n.TimeLayout))
	f.add(!c.EndedAt.IsZero(), factTook, c.EndedAt.Sub(c.StartedAt).Round(time.Millisecond))
	f.add(c.ReusedFrom != 0, factReused, c.ReusedFrom)
	f.add(len(c.Gates) > 0, factGates, strings.Join(c.Gates, ", "))
	f.add(len(c.Unsupported) > 0, factUnsupported, figures.List(c.Unsupported, len(c.Unsupported)))
	f.add(c.Usage.InputTokens > 0, factTokens, c.Usage.InputTokens, c.Usage.OutputTokens)
	for _, failure := range c.StoodIn {
		f.add(true, factAgentFailed, oneLine(failure))
	}
	for _, call := range c.Tools {
		f.add(true, factTool, oneLine(call.String()), w.term("tool", call.Kind), w.term("call", call.Status))
	}
	f.print()
}

func printRun(w printer, r store.RunView) {
	printRunFacts(w, r)
	section(w, w.Say(sayPayload), r.Trigger.Payload)
	for _, c := range r.Steps {
		w.line(sayStep, c.Name, w.term("step", c.Kind))
		printStepFacts(w, c)
		section(w, w.Say(sayStepInput), c.Input)
		section(w, w.Say(sayStepOutput), c.Output)
		section(w, w.Say(sayStepErrors), c.Stderr)
	}
	for _, old := range r.Replaced {
		section(w, w.Say(sayReplaced, old.Path), old.Text)
	}
	section(w, w.Say(sayRejectedDraft), r.Rejected)
	section(w, w.Say(sayReport), r.Report)
}

var (
	factRun           = i18n.Phrase{ZH: "运行\t%d，%s", EN: "run\t%d, %s"}
	factJob           = i18n.Phrase{ZH: "任务\t%s，项目 %s", EN: "job\t%s, in %s"}
	factTrigger       = i18n.Phrase{ZH: "触发\t%s，%s", EN: "trigger\t%s, %s"}
	factMissed        = i18n.Phrase{ZH: "错过\t之前还有 %d 次", EN: "missed\t%d earlier times as well"}
	factByGuest       = i18n.Phrase{ZH: "访客\t是", EN: "guest\tyes"}
	factFrom          = i18n.Phrase{ZH: "起点\t%s，之前的步骤沿用运行 %d", EN: "from\t%s, after the steps of run %d"}
	factRepeats       = i18n.Phrase{ZH: "重做\t运行 %d", EN: "repeats\trun %d"}
	factWaitsUntil    = i18n.Phrase{ZH: "等到\t%s", EN: "waits until\t%s"}
	factRetry         = i18n.Phrase{ZH: "重试\t%s，需要 `wegate start` 在运行", EN: "retry\tat %s, while `wegate start` runs"}
	factFailedStep    = i18n.Phrase{ZH: "失败的步骤\t%s", EN: "failed step\t%s"}
	factCause         = i18n.Phrase{ZH: "原因\t%s", EN: "cause\t%s"}
	factMovedTo       = i18n.Phrase{ZH: "已移到\t%s", EN: "moved to\t%s"}
	factOutput        = i18n.Phrase{ZH: "输出\t%s", EN: "output\t%s"}
	factGrantsPower   = i18n.Phrase{ZH: "涉及权限\t%s，它可以让命令不经确认就运行", EN: "grants power\t%s, which can have commands run unasked"}
	factRollback      = i18n.Phrase{ZH: "回滚\t%s，%s", EN: "rollback\t%s, %s"}
	factUnclean       = i18n.Phrase{ZH: "可能有残留\t%s，里面可能有失败的运行写下的内容", EN: "unclean\t%s, which may have held a failed run's writing"}
	factLeft          = i18n.Phrase{ZH: "未改动\t%s，可能是你自己改的", EN: "left\t%s, which may be your own change"}
	sayInDigest       = i18n.Phrase{ZH: "已并入运行 %d 的汇总", EN: "it went into the digest of run %d"}
	factNotice        = i18n.Phrase{ZH: "通知\t发给 %s，%s", EN: "notice\tto %s, %s"}
	factNoticeInstead = i18n.Phrase{ZH: "通知\t发给 %s（代替 %s），%s", EN: "notice\tto %s in place of %s, %s"}
	factVerdict       = i18n.Phrase{ZH: "结论\t%s", EN: "verdict\t%s"}
	factStepSource    = i18n.Phrase{ZH: "来源\t%s", EN: "source\t%s"}
	factReused        = i18n.Phrase{ZH: "沿用\t运行 %d 的结果", EN: "reused\tfrom run %d"}
	factGates         = i18n.Phrase{ZH: "通过的校验\t%s", EN: "gates passed\t%s"}
	factUnsupported   = i18n.Phrase{ZH: "没有依据的数字\t%s", EN: "unsupported\t%s"}
	factAgentFailed   = i18n.Phrase{ZH: "智能体失败\t%s", EN: "agent failed\t%s"}
	sayPayload        = i18n.Phrase{ZH: "触发时带来的数据", EN: "payload"}
	sayStep           = i18n.Phrase{ZH: "\n══ 步骤 %s（%s） ══", EN: "\n══ step %s (%s) ══"}
	sayStepInput      = i18n.Phrase{ZH: "输入", EN: "input"}
	sayStepOutput     = i18n.Phrase{ZH: "输出", EN: "output"}
	sayStepErrors     = i18n.Phrase{ZH: "错误输出", EN: "standard error"}
	sayReplaced       = i18n.Phrase{ZH: "%s 里被替换掉的内容", EN: "replaced in %s"}
	sayRejectedDraft  = i18n.Phrase{ZH: "未采用的草稿", EN: "rejected draft"}
	sayReport         = i18n.Phrase{ZH: "报告", EN: "report"}
)
