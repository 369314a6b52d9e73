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
	"wegate/internal/util/i18n"
)

func startCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start",
		Short: helpText("在前台运行网关", "Run the gateway in the foreground"),
		Example: `  wegate start
  wegate start --no-login --log-file ~/wegate.log`,
		Long: helpText(
			`在前台运行网关。第一次使用时会生成配置，并显示二维码供微信扫描。
按 Ctrl-C 后，会等进行中的对话结束再停止。`,
			`Run the gateway in the foreground. On first use it writes a config and shows a
QR code to scan with WeChat. Ctrl-C lets turns in progress finish, then stops.`,
		),
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	logFile := flags.String("log-file", "", helpText("把日志写到这个`文件`，自动轮转", "write the log to this `file`, which is rotated"))
	noLogin := flags.Bool("no-login", false, helpText("不显示二维码；账号用 wegate login 绑定", `never show a QR code; "wegate login" links an account`))
	stopAtEOF := flags.Bool("stop-at-eof", false, helpText("标准输入结束时停止", "stop when standard input ends"))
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
	if err := ensureConfig(cmd, o); err != nil {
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
		o.Notify(sayNotLinked.With())
	}
	followSnapshots(cmd, h)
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
	o.Notify = func(text i18n.Text) { fmt.Fprintln(log, text) }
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
		o.Notify(sayError.With(err))
	}
}

// followSnapshots shows the projects' first snapshots, until they are complete.
func followSnapshots(cmd *cobra.Command, h *daemon.Daemon) {
	if !showsProgress(cmd) {
		return
	}
	state := h.FirstSnapshots()
	p := startProgress(cmd, saySnapshot.With(state.Done, state.Found))
	defer p.stop()
	for state.Running && cmd.Context().Err() == nil {
		time.Sleep(progressInterval)
		state = h.FirstSnapshots()
		p.set(saySnapshot.With(state.Done, state.Found))
	}
}

var (
	sayNotLinked = i18n.Phrase{
		ZH: "还没有绑定微信账号：请运行 `wegate login`。",
		EN: "No WeChat account is linked: run `wegate login`.",
	}
	saySnapshot = i18n.Phrase{
		ZH: "正在为项目建立快照，供 /undo 使用：%d / %d。现在就可以发消息。",
		EN: "Taking a snapshot of the projects for /undo: %d of %d. You can write meanwhile.",
	}
)
