package main

import (
	"errors"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/service"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

func serviceCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: helpText("让网关在后台运行，每次登录系统后自动启动", "Run the gateway in the background, from every login on"),
		Long: helpText(
			`以你的身份在后台运行网关，出错后自动重启。Linux 上用 systemd 用户单元，
macOS 上用 launchd 代理，Windows 上用计划任务。`,
			`Run the gateway in the background as yourself, and start it again if it fails: by a
systemd user unit on Linux, a launchd agent on macOS, a scheduled task on Windows.`,
		),
		Example: "  wegate login\n  wegate service install\n  wegate service start",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	supervise := serviceAction(o, "supervise", helpText("作为 Windows 计划任务运行", "Be the Windows task"), func(cmd *cobra.Command, _ service.Service) error {
		return service.Supervise(cmd.Context(), o.Env)
	})
	supervise.Hidden = true
	cmd.AddCommand(
		serviceInstallCommand(o),
		serviceAction(o, "uninstall", helpText("停止并移除服务；wegate 目录会保留", "Stop the service and remove it; the home stays"), uninstallService),
		serviceAction(o, "start", helpText("启动服务", "Start the service"), startService),
		serviceAction(o, "stop", helpText("等进行中的对话结束后停止服务", "Stop the service once turns in progress have finished"), stopService),
		serviceRestartCommand(o), serviceStatusCommand(o), serviceLogsCommand(o), supervise,
	)
	return cmd
}

func serviceAction(o *daemon.Options, use, short string, run func(*cobra.Command, service.Service) error) *cobra.Command {
	return &cobra.Command{
		Use:     use,
		Short:   short,
		Example: "  wegate service " + use,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run(cmd, service.For(o.Env)) },
	}
}

func serviceInstallCommand(o *daemon.Options) *cobra.Command {
	return serviceAction(o, "install", helpText(
		"安装服务，沿用当前终端的 PATH 和代理设置",
		"Install the service, with this shell's PATH and proxy settings",
	), func(cmd *cobra.Command, s service.Service) error {
		if old, err := s.Definition(); err == nil && !safefs.Same(string(old.Home()), string(o.Home)) {
			return i18n.Errorf(sayServesOtherHome, old.Home(), o.Home)
		}
		d, err := service.Capture(o.Env, o.Home)
		if err != nil {
			return err
		}
		if err := ensureConfig(cmd, *o); err != nil {
			return err
		}
		if err := s.Install(cmd.Context(), d); err != nil {
			return err
		}
		stdout(cmd).line(sayInstalled, s.File(), d.Program, o.Home, s.Advice())
		stdout(cmd).line(sayNowStart)
		return nil
	})
}

func uninstallService(cmd *cobra.Command, s service.Service) error {
	switch err := s.Uninstall(cmd.Context()); {
	case errors.Is(err, service.ErrNotInstalled):
		stdout(cmd).line(sayNothingToRemove)
	case err != nil:
		return err
	default:
		stdout(cmd).line(sayRemoved)
	}
	return nil
}

func startService(cmd *cobra.Command, s service.Service) error {
	status, err := s.Start(cmd.Context())
	if err == nil {
		printStarted(stdout(cmd), status)
	}
	return err
}

func printStarted(w printer, status daemon.Status) {
	if status.Running {
		printStatus(w, status)
	} else {
		w.line(sayNoAnswerYet)
	}
}

func stopService(cmd *cobra.Command, s service.Service) error {
	err := s.Stop(cmd.Context())
	if err == nil {
		stdout(cmd).line(sayStopped)
	}
	return err
}

func serviceRestartCommand(o *daemon.Options) *cobra.Command {
	var force bool
	cmd := serviceAction(o, "restart", helpText("先确认网关能启动，再重启它", "Prove that the gateway can start, then restart it"), func(cmd *cobra.Command, s service.Service) error {
		if _, err := s.Definition(); err != nil {
			return err
		}
		if !force {
			if err := s.Prove(cmd.Context()); err != nil {
				return i18n.Errorf(sayNotRestarted, err)
			}
		}
		status, err := s.Restart(cmd.Context())
		if err == nil {
			printStarted(stdout(cmd), status)
		}
		return err
	})
	cmd.Long = helpText(
		`先在服务的环境里运行一次服务的程序，确认它能加载配置、读取数据库、启动智能体。
如果不能，正在运行的网关不受影响。`,
		`First the service's binary is run, in the service's environment, to prove that it can
load the config, read the store and start the agents. If it cannot, the running
gateway is left alone.`,
	)
	cmd.Flags().BoolVar(&force, "force", false, helpText("不做确认，直接重启", "restart without the proof"))
	return cmd
}

func serviceStatusCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   helpText("查看服务是否已安装、是否在运行", "Show whether the service is installed and running"),
		Example: "  wegate service status",
		Args:    cobra.NoArgs,
	}
	show := report(cmd, func(w printer, s service.Status) {
		if s.State == service.NotInstalled {
			w.line(sayNotInstalled)
			return
		}
		f := facts{to: w}
		f.add(true, factService, w.Say(serviceStates[s.State]))
		f.add(true, factServiceFile, s.File)
		f.add(true, factBinary, s.Program)
		f.add(true, factHome, s.Home)
		f.add(true, factLog, s.Log)
		f.print()
	})
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		status, err := service.For(o.Env).Status(cmd.Context())
		if err != nil {
			return err
		}
		return show(status)
	}
	return cmd
}

var serviceStates = map[service.State]i18n.Phrase{
	service.Stopped: {ZH: "已停止", EN: "stopped"},
	service.Running: {ZH: "运行中", EN: "running"},
	service.Failing: {ZH: "出错", EN: "failing"},
	service.Unknown: {ZH: "未知", EN: "unknown"},
}

func serviceLogsCommand(o *daemon.Options) *cobra.Command {
	var lines int
	var follow bool
	cmd := serviceAction(o, "logs", helpText("查看服务日志的末尾", "Show the end of the service's log"), func(cmd *cobra.Command, s service.Service) error {
		dir := o.Home // the log outlasts the service
		if d, err := s.Definition(); err == nil {
			dir = d.Home()
		}
		return service.ShowLog(cmd.Context(), stdout(cmd), service.LogPath(dir), lines, follow)
	})
	cmd.Flags().IntVarP(&lines, "lines", "n", 100, helpText("显示多少行", "how many lines to show"))
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, helpText("持续显示新增的内容", "keep showing what is added"))
	return cmd
}

var (
	sayServesOtherHome = i18n.Phrase{
		ZH: "你的服务用的是 %s，不是 %s：请把 WEGATE_HOME 设为前者，或者先运行 `wegate service uninstall`",
		EN: "your service serves %s, not %s: set WEGATE_HOME to that, or run `wegate service uninstall` first",
	}
	sayInstalled = i18n.Phrase{
		ZH: "已安装 %[1]s，它会在 %[3]s 运行 %[2]s。\n%[4]s",
		EN: "Installed %s, which runs %s in %s.\n%s",
	}
	sayNowStart = i18n.Phrase{
		ZH: "接下来运行 `wegate service start`；如果服务已在运行，则用 `wegate service restart`。",
		EN: "Now run `wegate service start`, or `wegate service restart` if it is running.",
	}
	sayNothingToRemove = i18n.Phrase{ZH: "服务没有安装。", EN: "The service is not installed."}
	sayRemoved         = i18n.Phrase{ZH: "服务已移除，配置和记录都还在。", EN: "The service is removed. Your config and records stay."}
	sayNoAnswerYet     = i18n.Phrase{
		ZH: "服务已启动，但网关还没有响应：请看看 `wegate status` 和 `wegate service logs`。",
		EN: "The service was started, but its gateway has not answered yet: see `wegate status` and `wegate service logs`.",
	}
	sayStopped      = i18n.Phrase{ZH: "服务已停止，下次登录系统时会再启动。", EN: "The service is stopped. It starts again at your next login."}
	sayNotRestarted = i18n.Phrase{
		ZH: "%w\n\n没有重启，正在运行的网关不受影响。请先解决这个问题，或者加上 --force",
		EN: "%w\n\nNothing was restarted, and a running gateway goes on serving. Mend this, or add --force",
	}
	sayNotInstalled = i18n.Phrase{
		ZH: "服务没有安装：用 `wegate service install` 安装。",
		EN: "The service is not installed: `wegate service install` does that.",
	}
	factService     = i18n.Phrase{ZH: "服务\t%s", EN: "service\t%s"}
	factServiceFile = i18n.Phrase{ZH: "文件\t%s", EN: "file\t%s"}
	factBinary      = i18n.Phrase{ZH: "程序\t%s", EN: "binary\t%s"}
	factHome        = i18n.Phrase{ZH: "wegate 目录\t%s", EN: "home\t%s"}
	factLog         = i18n.Phrase{ZH: "日志\t%s", EN: "log\t%s"}
)
