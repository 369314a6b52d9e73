package main

import (
	"cmp"
	"errors"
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
	cmd := &cobra.Command{
		Use: "show ID",
		Short: helpText(
			"查看一轮的详情：消息、路由、完整提示词、工具调用、回执和发送情况",
			"Show one turn: messages, route, exact prompt, tool calls, receipt, delivery",
		),
		Example: "  wegate turns show 12",
		Args:    cobra.ExactArgs(1),
	}
	show := report(cmd, printTurn)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return readRecord(*o, func(r record) error {
			id, _ := strconv.ParseInt(args[0], 10, 64) // no turn has the id 0
			t, err := r.Turn(id)
			if errors.Is(err, store.ErrNotFound) {
				return i18n.Errorf(sayNoSuchTurn, args[0])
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
	f := facts{to: w}
	f.add(true, factTurn, t.ID, statusOf(w, t))
	f.add(true, factStarted, t.StartedAt.Format(i18n.TimeLayout))
	f.add(!t.EndedAt.IsZero(), factTook, t.EndedAt.Sub(t.StartedAt).Round(time.Millisecond))
	f.add(t.Interruptions > 0, factInterrupted, t.Interruptions)
	f.add(t.Job != "", factJobStep, t.Job, t.Run, t.Step)
	f.add(t.Job == "", factConversation, t.Conversation, t.ConversationName)
	f.add(t.Sender != t.Conversation, factSender, t.Sender, t.SenderName)
	f.add(t.Job != "", factProject, t.Project)
	f.add(t.Job == "", factRoute, t.Project, route(w, t.Reason, t.Matched))
	f.add(true, factFolder, t.Dir)
	f.add(t.Agent != "", factAgent, t.Agent)
	f.add(len(t.StoodInFor) > 0, factStoodIn, strings.Join(t.StoodInFor, ", "))
	f.add(t.Substituted != "", factSubstituted, t.Substituted)
	f.add(t.Usage.InputTokens > 0, factTokens, t.Usage.InputTokens, t.Usage.OutputTokens)
	f.add(t.Usage.CostUSD > 0, factCost, t.Usage.CostUSD)
	f.add(t.Delivery != "", factDelivery, withDetail(w, w.term("send", t.Delivery), t.DeliveryDetail))
	for _, file := range t.Files {
		f.add(true, factAttachment, file)
	}
	for _, c := range t.Tools {
		f.add(true, factTool, oneLine(c.String()), w.term("tool", c.Kind), w.term("call", c.Status))
	}
	for _, change := range t.Receipt.Files {
		f.add(true, factReceipt, w.term("change", change.Kind), change.Path)
		f.add(change.GrantsPower, factGrantsPower, change.Path)
	}
	for _, change := range t.Receipt.Meanwhile {
		f.add(true, factMeanwhile, w.term("change", change.Kind), change.Path)
	}
	for _, r := range t.Reverts {
		f.add(r.MovedTo == "", factUndone, r.By, r.At.Format(i18n.TimeLayout))
		f.add(r.MovedTo != "", factMoved, r.MovedTo, r.By, r.At.Format(i18n.TimeLayout))
	}
	f.print()
	printTurnTexts(w, t)
}

func printTurnTexts(w printer, t store.TurnView) {
	for _, m := range t.Received {
		section(w, w.Say(sayMessageSent, m.SentAt.Format(i18n.TimeLayout)), cmp.Or(m.Text, w.Say(sayNoWords)))
	}
	section(w, w.Say(sayPrompt), t.Prompt)
	for i, c := range t.Tools {
		section(w, w.Say(sayCall, i+1, i18n.Clip(oneLine(c.String()), 60)), evidenceOf(w, c))
	}
	section(w, w.Say(sayRejectedAnswer), t.Rejected)
	section(w, w.Say(sayTurnError), t.ErrorIn(w.Language))
	section(w, w.Say(sayAnswer), t.SentText())
}

// evidenceOf returns a call's times, arguments and result, as far as they were recorded.
func evidenceOf(w printer, c agent.ToolCall) string {
	var lines []string
	if !c.StartedAt.IsZero() {
		lines = append(lines, w.Say(sayCallStarted, c.StartedAt.Format("15:04:05.000")))
	}
	if !c.StartedAt.IsZero() && !c.EndedAt.IsZero() {
		lines = append(lines, w.Say(sayCallTook, c.EndedAt.Sub(c.StartedAt).Round(time.Millisecond).String()))
	}
	if c.Arguments != "" {
		lines = append(lines, w.Say(sayCallArguments, c.Arguments))
	}
	switch {
	case c.OutputUnknown:
		lines = append(lines, w.Say(sayResultUnknown))
	case c.OutputCut:
		lines = append(lines, w.Say(sayResultStart), c.Output)
	case c.Output != "":
		lines = append(lines, w.Say(sayResult), c.Output)
	}
	return strings.Join(lines, "\n")
}

var (
	sayNoSuchTurn = i18n.Phrase{
		ZH: "没有编号为 %q 的记录：用 `wegate turns` 查看编号",
		EN: "there is no turn %q: `wegate turns` lists their ids",
	}
	factTurn          = i18n.Phrase{ZH: "轮次\t%d，%s", EN: "turn\t%d, %s"}
	factStarted       = i18n.Phrase{ZH: "开始\t%s", EN: "started\t%s"}
	factTook          = i18n.Phrase{ZH: "用时\t%s", EN: "took\t%s"}
	factInterrupted   = i18n.Phrase{ZH: "中断\t%d 次", EN: "interrupted\t%d times"}
	factJobStep       = i18n.Phrase{ZH: "任务\t%s，运行 %d，步骤 %s", EN: "job\t%s, run %d, step %s"}
	factConversation  = i18n.Phrase{ZH: "对话\t%s  %s", EN: "conversation\t%s  %s"}
	factSender        = i18n.Phrase{ZH: "发送者\t%s  %s", EN: "sender\t%s  %s"}
	factProject       = i18n.Phrase{ZH: "项目\t%s", EN: "project\t%s"}
	factAgent         = i18n.Phrase{ZH: "智能体\t%s", EN: "agent\t%s"}
	factStoodIn       = i18n.Phrase{ZH: "顶替了\t%s", EN: "stood in for\t%s"}
	factSubstituted   = i18n.Phrase{ZH: "代填\t消息是空的，内容来自 %s", EN: "substituted\tthe message was empty; its words came from %s"}
	factTokens        = i18n.Phrase{ZH: "token\t输入 %d，输出 %d", EN: "tokens\t%d in, %d out"}
	factCost          = i18n.Phrase{ZH: "费用\t$%.4f", EN: "cost\t$%.4f"}
	factDelivery      = i18n.Phrase{ZH: "发送\t%s", EN: "delivery\t%s"}
	factAttachment    = i18n.Phrase{ZH: "附件\t%s", EN: "attachment\t%s"}
	factTool          = i18n.Phrase{ZH: "工具\t%s（%s，%s）", EN: "tool\t%s (%s, %s)"}
	factReceipt       = i18n.Phrase{ZH: "回执\t%s %s", EN: "receipt\t%s %s"}
	factMeanwhile     = i18n.Phrase{ZH: "同时的其他改动\t%s %s", EN: "changed meanwhile\t%s %s"}
	factUndone        = i18n.Phrase{ZH: "已撤销\t由 %s，%s", EN: "undone\tby %s, %s"}
	factMoved         = i18n.Phrase{ZH: "已移动\t到 %s，由 %s，%s", EN: "moved\tto %s by %s, %s"}
	sayMessageSent    = i18n.Phrase{ZH: "消息，发于 %s", EN: "message, sent %s"}
	sayNoWords        = i18n.Phrase{ZH: "（没有文字）", EN: "(no words)"}
	sayCall           = i18n.Phrase{ZH: "调用 %d：%s", EN: "call %d: %s"}
	sayRejectedAnswer = i18n.Phrase{ZH: "未采用的回答，没有发出", EN: "rejected, not shown to the user"}
	sayTurnError      = i18n.Phrase{ZH: "错误", EN: "error"}
	sayAnswer         = i18n.Phrase{ZH: "回答", EN: "answer"}
	sayCallStarted    = i18n.Phrase{ZH: "开始：%s", EN: "started: %s"}
	sayCallTook       = i18n.Phrase{ZH: "用时：%s", EN: "took: %s"}
	sayCallArguments  = i18n.Phrase{ZH: "参数：%s", EN: "arguments: %s"}
	sayResultUnknown  = i18n.Phrase{ZH: "结果：智能体没有提供", EN: "result: the agent did not reveal it"}
	sayResultStart    = i18n.Phrase{ZH: "结果的开头：", EN: "the start of the result:"}
	sayResult         = i18n.Phrase{ZH: "结果：", EN: "result:"}
)
