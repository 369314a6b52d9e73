package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/service"
)

func serviceCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Run the gateway in the background, from every login on",
		Long: `Run the gateway in the background as yourself, and start it again if it fails: by a
systemd user unit on Linux, a launchd agent on macOS, a scheduled task on Windows.`,
		Example: "  wegate login\n  wegate service install\n  wegate service start",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	supervise := serviceAction(o, "supervise", "Be the Windows task", func(ctx context.Context, _ io.Writer, _ service.Service) error {
		return service.Supervise(ctx, o.Env)
	})
	supervise.Hidden = true
	cmd.AddCommand(
		serviceInstallCommand(o),
		serviceAction(o, "uninstall", "Stop the service and remove it; the home stays", uninstallService),
		serviceAction(o, "start", "Start the service", startService),
		serviceAction(o, "stop", "Stop the service once turns in progress have finished", stopService),
		serviceRestartCommand(o), serviceStatusCommand(o), serviceLogsCommand(o), supervise,
	)
	return cmd
}

func serviceAction(o *daemon.Options, use, short string, run func(context.Context, io.Writer, service.Service) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return run(cmd.Context(), cmd.OutOrStdout(), service.For(o.Env))
	}}
}

func serviceInstallCommand(o *daemon.Options) *cobra.Command {
	return serviceAction(o, "install", "Install the service, with this shell's PATH and proxy settings", func(ctx context.Context, w io.Writer, s service.Service) error {
		if old, err := s.Definition(); err == nil && !service.SameFile(string(old.Home()), string(o.Home)) {
			return fmt.Errorf("your service serves %s, not %s: set WEGATE_HOME to that, or run `wegate service uninstall` first", old.Home(), o.Home)
		}
		d, err := service.Capture(o.Env, o.Home)
		if err != nil {
			return err
		}
		if err := ensureConfig(ctx, *o); err != nil {
			return err
		}
		if err := s.Install(ctx, d); err != nil {
			return err
		}
		fmt.Fprintf(w, "Installed %s, which runs %s in %s.\n%s\n", s.File(), d.Program, o.Home, s.Advice())
		fmt.Fprintln(w, "Now run `wegate service start`, or `wegate service restart` if it is running.")
		return nil
	})
}

func uninstallService(ctx context.Context, w io.Writer, s service.Service) error {
	switch err := s.Uninstall(ctx); {
	case errors.Is(err, service.ErrNotInstalled):
		fmt.Fprintln(w, "The service is not installed.")
	case err != nil:
		return err
	default:
		fmt.Fprintln(w, "The service is removed. Your config and records stay.")
	}
	return nil
}

func startService(ctx context.Context, w io.Writer, s service.Service) error {
	status, err := s.Start(ctx)
	if err == nil {
		printStarted(w, status)
	}
	return err
}

func printStarted(w io.Writer, status daemon.Status) {
	if status.Running {
		printStatus(printerTo(w), status)
	} else {
		fmt.Fprintln(w, "The service was started, but its gateway has not answered yet: see `wegate status` and `wegate service logs`.")
	}
}

func stopService(ctx context.Context, w io.Writer, s service.Service) error {
	err := s.Stop(ctx)
	if err == nil {
		fmt.Fprintln(w, "The service is stopped. It starts again at your next login.")
	}
	return err
}

func serviceRestartCommand(o *daemon.Options) *cobra.Command {
	var force bool
	cmd := serviceAction(o, "restart", "Prove that the gateway can start, then restart it", func(ctx context.Context, w io.Writer, s service.Service) error {
		if _, err := s.Definition(); err != nil {
			return err
		}
		if !force {
			if err := s.Prove(ctx); err != nil {
				return fmt.Errorf("%w\n\nNothing was restarted, and a running gateway goes on serving. Mend this, or add --force", err)
			}
		}
		status, err := s.Restart(ctx)
		if err == nil {
			printStarted(w, status)
		}
		return err
	})
	cmd.Long = `First the service's binary is run, in the service's environment, to prove that it can
load the config, read the store and start the agents. If it cannot, the running
gateway is left alone.`
	cmd.Flags().BoolVar(&force, "force", false, "restart without the proof")
	return cmd
}

func serviceStatusCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show whether the service is installed and running", Args: cobra.NoArgs}
	show := report(cmd, func(w printer, s service.Status) {
		if s.State == service.NotInstalled {
			fmt.Fprintln(w, "The service is not installed: `wegate service install` does that.")
			return
		}
		table(w, [][]string{{"service", string(s.State)}, {"file", s.File}, {"binary", s.Program}, {"home", s.Home}, {"log", s.Log}})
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

func serviceLogsCommand(o *daemon.Options) *cobra.Command {
	var lines int
	var follow bool
	cmd := serviceAction(o, "logs", "Show the end of the service's log", func(ctx context.Context, w io.Writer, s service.Service) error {
		dir := o.Home // the log outlasts the service
		if d, err := s.Definition(); err == nil {
			dir = d.Home()
		}
		return service.ShowLog(ctx, printerTo(w), service.LogPath(dir), lines, follow)
	})
	cmd.Flags().IntVarP(&lines, "lines", "n", 100, "how many lines to show")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep showing what is added")
	return cmd
}
