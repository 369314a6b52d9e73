package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

func statusCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: helpText("查看网关和各通道的状态", "Show the health of the gateway and its channels"),
		Example: `  wegate status
  wegate status --check`,
		Args: cobra.NoArgs,
	}
	check := cmd.Flags().Bool("check", false, helpText(
		"除非网关在运行、所有通道都已连接、数据库正常，否则退出码为 1",
		"exit 1 unless the gateway runs, every channel is connected and the store works",
	))
	show := report(cmd, printStatus)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		status, err := daemon.Inspect(cmd.Context(), *o)
		if err != nil {
			return err
		}
		if status.ConfigError != "" {
			status.ConfigError = explainConfig(stdout(cmd).Language, *o, status.ConfigError)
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

// explainConfig says in a language what the gateway has reported in English of the config on disk.
func explainConfig(language i18n.Language, o daemon.Options, reported string) string {
	if _, err := config.Load(string(o.Home), o.Env); err != nil && err.Error() == reported {
		return language.Explain(err)
	}
	return reported
}

func printStatus(w printer, s daemon.Status) {
	f := facts{to: w}
	f.add(s.Running, factGatewayRuns, s.StartedAt.Format(i18n.TimeLayout), s.Version, s.PID)
	f.add(!s.Running, factGatewayStopped)
	for _, c := range s.Channels {
		f.add(true, factChannel, c.Name, withDetail(w, w.term("channel", c.State), c.Detail))
	}
	for _, a := range s.Accounts {
		f.add(a.Owner, factOwner, a.Name, a.Conversation)
		f.add(!a.Owner, factGuest, a.Name, a.Conversation)
	}
	f.add(true, factOutbox, s.Waiting, s.Unconfirmed, s.Failed)
	for _, stuck := range s.Stuck {
		f.add(true, factStuck, stuck.Sends, withDetail(w, cmp.Or(stuck.Name, stuck.Conversation.String()), stuck.Why))
	}
	for _, c := range s.Unknown {
		f.add(true, factStranger, c.String())
	}
	f.add(s.Requests > 0, factRequests, s.Requests)
	f.add(s.MetricsError != "", factMetrics, s.MetricsError)
	for _, u := range s.Unpaid {
		provider := cmp.Or(u.Provider, w.Say(sayItsProvider))
		f.add(true, factUnpaid, u.Agent, provider, u.Since.Format(i18n.TimeLayout))
	}
	f.add(s.StoreError != "", factStore, s.StoreError)
	f.print()
	section(w, w.Say(sayStaleConfig), s.ConfigError)
}

var (
	factGatewayRuns    = i18n.Phrase{ZH: "网关\t运行中，%s 启动（%s，进程 %d）", EN: "gateway\trunning since %s (%s, process %d)"}
	factGatewayStopped = i18n.Phrase{ZH: "网关\t未运行：用 `wegate start` 启动", EN: "gateway\tnot running: `wegate start` runs it"}
	factChannel        = i18n.Phrase{ZH: "通道\t%s，%s", EN: "channel\t%s, %s"}
	factOwner          = i18n.Phrase{ZH: "账号\t%s，%s（主人）", EN: "account\t%s, %s (owner)"}
	factGuest          = i18n.Phrase{ZH: "账号\t%s，%s（访客）", EN: "account\t%s, %s (guest)"}
	factOutbox         = i18n.Phrase{ZH: "发件箱\t待发送 %d 条，未确认 %d 条，失败 %d 条", EN: "outbox\t%d waiting, %d unconfirmed, %d failed"}
	factStuck          = i18n.Phrase{ZH: "待发送\t%d 条，发给 %s", EN: "waiting\t%d for %s"}
	factStranger       = i18n.Phrase{
		ZH: "陌生人\t%s 来过消息；要允许对方使用，请给某个项目加上 conversations = [%[1]q]",
		EN: "unknown\t%s wrote; to admit it, add conversations = [%[1]q] to a project",
	}
	factRequests = i18n.Phrase{
		ZH: "申请\t%d 条等你处理：用 `wegate allow` 查看",
		EN: "requests\t%d wait for you: `wegate allow` lists them",
	}
	factMetrics    = i18n.Phrase{ZH: "指标\t%s", EN: "metrics\t%s"}
	factUnpaid     = i18n.Phrase{ZH: "欠费\t%s（%s）从 %s 起余额不足：请充值", EN: "unpaid\t%s (%s) has been out of money since %s: top it up"}
	factStore      = i18n.Phrase{ZH: "数据库\t%s", EN: "store\t%s"}
	sayItsProvider = i18n.Phrase{ZH: "它的模型服务", EN: "its provider"}
	sayStaleConfig = i18n.Phrase{
		ZH: "磁盘上的配置有错，仍在使用上一份正确的配置",
		EN: "the config on disk has an error, so the last good one is in force",
	}
)
