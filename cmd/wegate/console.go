package main

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/console"
)

func consoleCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "console",
		Short: "Open a web page with health, routes, turns, job runs and QR login",
		Long: `Serve the console on 127.0.0.1 until Ctrl-C, and open it in a browser. It works
whether or not the gateway runs.

The link on standard output lets one browser in, once. Press Enter for another.`,
		Example: `  wegate console
  wegate console --port 8752 --no-browser   # then: ssh -L 8752:127.0.0.1:8752 SERVER`,
		Args: cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("port", 0, "the `port` to listen on (default: any free one)")
	noBrowser := cmd.Flags().Bool("no-browser", false, "only print the link")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := console.Listen(*o, *port)
		if err != nil {
			return err
		}
		link := server.NewLink()
		fmt.Fprintln(cmd.OutOrStdout(), link)
		fmt.Fprintf(o.Log, "The link works once, within %.0f minutes. Press Enter for a new one, or Ctrl-C to stop.\n", console.LinkLife.Minutes())
		if !*noBrowser {
			if err := console.OpenBrowser(link, o.Env); err != nil {
				fmt.Fprintf(o.Log, "No browser was opened (%v): open the link yourself.\n", err)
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
