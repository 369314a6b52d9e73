package main

import (
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/gateway/intake"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

func explainCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain TEXT",
		Short: helpText(
			"查看一条消息会去哪里，智能体会收到什么",
			"Show where a message would go and what the agent would be told",
		),
		Long: helpText(
			`试运行一条消息：它会交给哪个项目、为什么，文件夹和智能体是哪个，
规则、技能和记忆各来自哪里、由谁加载，以及新会话收到的完整提示词。
它直接读取磁盘上的配置，不需要网关，也不改动任何东西。`,
			`A dry run of one message: its project and why, the folder, the agent, each source
of rules, skills and memory with who loads it, and the exact prompt of a new session.
It reads the config from disk, needs no gateway and changes nothing.`,
		),
		Example: `  wegate explain "日语学习 駅はどこですか"
  wegate explain --from wecom:office:wrSalesGroup "今天的业绩"`,
		Args: cobra.MinimumNArgs(1),
	}
	from := cmd.Flags().String("from", "terminal", helpText("消息所在的`对话`", "the `conversation` in which it is written"))
	sender := cmd.Flags().String("sender", "", helpText("在群里时，发送者的私聊`对话`", "in a group, the direct `conversation` of who writes"))
	show := report(cmd, printExplanation)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := textOf(cmd, args)
		if err != nil {
			return err
		}
		return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
			c, err := rules.Find(*from)
			who := c
			if err == nil && *sender != "" {
				who, err = rules.Find(*sender)
			}
			if err != nil {
				return err
			}
			e, admitted, err := intake.Explain(rules, st, c, who, text)
			if err != nil {
				return err
			}
			if !admitted {
				return i18n.Errorf(sayTurnedAway, c.String())
			}
			return show(e)
		})
	}
	return cmd
}

func printExplanation(w printer, e intake.Explanation) {
	f := facts{to: w}
	f.add(e.Command != "", factCommand, e.Command)
	f.add(true, factRoute, e.Project, route(w, e.Reason, e.Matched))
	f.add(true, factFolder, e.Dir)
	f.add(true, factAgents, strings.Join(e.Agents, " → "), w.term("level", e.Level))
	f.add(true, factSandbox, e.Sandbox.Describe())
	for _, s := range e.Sources {
		f.add(true, factSource, w.term("source", s.Kind), s.Path, s.Bytes, w.term("by", s.LoadedBy))
	}
	for _, s := range e.Skills {
		f.add(true, factSkill, s.Name, s.Path, w.term("by", s.LoadedBy))
	}
	for _, warning := range e.Problems {
		f.add(true, factWarning, warning)
	}
	f.print()
	section(w, w.Say(sayPrompt), e.Prompt)
}

func route(w printer, reason routing.Reason, matched string) string {
	if matched == "" {
		return w.Say(sayReason, w.term("reason", reason))
	}
	return w.Say(sayReasonAndMatch, w.term("reason", reason), matched)
}

var (
	sayTurnedAway = i18n.Phrase{
		ZH: "%s 没有可用的项目，消息会被拒绝：请给某个项目加上 conversations = [%[1]q]",
		EN: "%s reaches no project, so it would be turned away: add conversations = [%[1]q] to one",
	}
	factCommand       = i18n.Phrase{ZH: "命令\t/%s（wegate 自己的命令）", EN: "command\t/%s (wegate's own)"}
	factRoute         = i18n.Phrase{ZH: "项目\t%s%s", EN: "project\t%s %s"}
	factFolder        = i18n.Phrase{ZH: "文件夹\t%s", EN: "folder\t%s"}
	factAgents        = i18n.Phrase{ZH: "智能体\t%s，权限：%s", EN: "agent\t%s (permissions: %s)"}
	factSandbox       = i18n.Phrase{ZH: "沙箱\t%s", EN: "sandbox\t%s"}
	factSource        = i18n.Phrase{ZH: "%s\t%s（%d 字节，%s）", EN: "%s\t%s (%d bytes, loaded by %s)"}
	factSkill         = i18n.Phrase{ZH: "技能\t%s：%s（%s）", EN: "skill\t%s: %s (loaded by %s)"}
	factWarning       = i18n.Phrase{ZH: "警告\t%s", EN: "warning\t%s"}
	sayPrompt         = i18n.Phrase{ZH: "提示词", EN: "prompt"}
	sayReason         = i18n.Phrase{ZH: "（%s）", EN: "(%s)"}
	sayReasonAndMatch = i18n.Phrase{ZH: "（%s：%s）", EN: "(%s: %s)"}
)
