package main

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/console"
	"wegate/internal/util/i18n"
)

func consoleCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "console",
		Short: helpText(
			"打开网页控制台：状态、路由、对话记录、任务和扫码登录",
			"Open a web page with health, routes, turns, job runs and QR login",
		),
		Long: helpText(
			`在 127.0.0.1 上提供控制台并用浏览器打开，按 Ctrl-C 结束。网关没在运行也能用。

输出的链接只能让一个浏览器进入一次。按回车可以再要一个。`,
			`Serve the console on 127.0.0.1 until Ctrl-C, and open it in a browser. It works
whether or not the gateway runs.

The link on standard output lets one browser in, once. Press Enter for another.`,
		),
		Example: helpText(
			`  wegate console
  wegate console --port 8752 --no-browser   # 然后：ssh -L 8752:127.0.0.1:8752 SERVER`,
			`  wegate console
  wegate console --port 8752 --no-browser   # then: ssh -L 8752:127.0.0.1:8752 SERVER`,
		),
		Args: cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("port", 0, helpText("监听的`端口`（默认：任选一个空闲的）", "the `port` to listen on (default: any free one)"))
	noBrowser := cmd.Flags().Bool("no-browser", false, helpText("只输出链接，不打开浏览器", "only print the link"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := console.Listen(*o, *port)
		if err != nil {
			return err
		}
		link := server.NewLink()
		fmt.Fprintln(cmd.OutOrStdout(), link)
		stderr(cmd).line(sayLinkLife, console.LinkLife.Minutes())
		if !*noBrowser {
			if err := console.OpenBrowser(link, o.Env); err != nil {
				stderr(cmd).line(sayNoBrowser, err)
			}
		}
		ctx, cancel := context.WithCancel(cmd.Context())
		var typing sync.WaitGroup
		defer typing.Wait()
		defer cancel()
		surviveInBackground()
		typing.Go(func() {
			for _, ok := ask(ctx, io.Discard, ""); ok; _, ok = ask(ctx, io.Discard, "") {
				fmt.Fprintln(cmd.OutOrStdout(), server.NewLink())
			}
		})
		return server.Serve(ctx)
	}
	return cmd
}

var (
	sayLinkLife = i18n.Phrase{
		ZH: "链接只能用一次，%.0f 分钟内有效。按回车换一个新的，按 Ctrl-C 结束。",
		EN: "The link works once, within %.0f minutes. Press Enter for a new one, or Ctrl-C to stop.",
	}
	sayNoBrowser = i18n.Phrase{ZH: "没能打开浏览器（%v）：请自己打开上面的链接。", EN: "No browser was opened (%v): open the link yourself."}
)
