package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/service"
)

func startCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Run the gateway in the foreground",
		Long: `Run the gateway in the foreground. On first use it writes a config and shows a
QR code to scan with WeChat. Ctrl-C lets turns in progress finish, then stops.`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	logFile := flags.String("log-file", "", "write the log to this `file`, which is rotated")
	noLogin := flags.Bool("no-login", false, `never show a QR code; "wegate login" links an account`)
	stopAtEOF := flags.Bool("stop-at-eof", false, "stop when standard input ends")
	_ = flags.MarkHidden("stop-at-eof") // it is how the Windows task asks for a stop
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *stopAtEOF {
			cmd.SetContext(untilEOF(cmd.Context()))
		}
		if *logFile != "" {
			return serveWithLog(cmd, *o, *logFile, !*noLogin)
		}
		return serve(cmd, *o, !*noLogin)
	}
	return cmd
}

func serve(cmd *cobra.Command, o daemon.Options, showQR bool) error {
	ctx := cmd.Context()
	if err := ensureConfig(ctx, o); err != nil {
		return err
	}
	h, err := daemon.Start(ctx, o)
	if err != nil {
		return err
	}
	switch {
	case !daemon.NeedsLogin(h.Rules()):
	case showQR:
		loginWhileServing(cmd, o, h)
	default:
		fmt.Fprintln(o.Log, "No WeChat account is linked: run `wegate login`.")
	}
	<-ctx.Done()
	return h.Close()
}

// serveWithLog is serve for when nobody watches, so the log also says when the
// gateway began, and why it ended.
func serveWithLog(cmd *cobra.Command, o daemon.Options, path string, showQR bool) error {
	log, err := service.OpenLog(path)
	if err != nil {
		return err
	}
	defer log.Close()
	o.Log = log
	note := func(text string) { fmt.Fprintln(log, time.Now().Format(time.RFC3339), text) }
	note(fmt.Sprintf("wegate %s starts as process %d", o.Version, os.Getpid()))
	if err := serve(cmd, o, showQR); err != nil {
		note("wegate failed: " + err.Error())
		return err
	}
	note("wegate has stopped")
	return nil
}

// untilEOF returns a context that also ends with standard input. A read cannot
// be interrupted, so its goroutine ends with the process.
func untilEOF(ctx context.Context) context.Context {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	return ctx
}

// loginWhileServing shows the QR code until an account is linked, here or by
// another command. If that fails, the gateway goes on serving its other channels.
func loginWhileServing(cmd *cobra.Command, o daemon.Options, h *daemon.Daemon) {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	defer context.AfterFunc(h.Linked(), cancel)()
	if err := link(ctx, cmd.OutOrStdout(), o, "", ""); err != nil && ctx.Err() == nil {
		fmt.Fprintln(o.Log, "wegate:", err)
	}
}
