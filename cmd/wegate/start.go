package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"wegate/internal/host"
)

func startCommand(o *host.Options) *cobra.Command {
	return &cobra.Command{
		Use:   "start",
		Short: "Run the gateway in the foreground",
		Long: `Run the gateway in the foreground. On first use it writes a config and shows a
QR code to scan with WeChat. Ctrl-C lets turns in progress finish, then stops.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if err := ensureConfig(ctx, *o); err != nil {
				return err
			}
			h, err := host.Start(ctx, *o)
			if err != nil {
				return err
			}
			if host.OwesLogin(h.Rules()) {
				loginWhileServing(cmd, *o, h)
			}
			<-ctx.Done()
			return h.Close()
		},
	}
}

// loginWhileServing shows the QR code until an account is linked, here or by
// another command. If that fails, the gateway goes on serving its other doors.
func loginWhileServing(cmd *cobra.Command, o host.Options, h *host.Host) {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	defer context.AfterFunc(h.Linked(), cancel)()
	if err := link(ctx, cmd.OutOrStdout(), o, "", ""); err != nil && ctx.Err() == nil {
		fmt.Fprintln(o.Log, "wegate:", err)
	}
}
