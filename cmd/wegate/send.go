package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/store"
)

func sendCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send [TEXT]",
		Short: "Message the owner from a script",
		Long: `Send TEXT (or - for standard input), or files, through the outbox. It prints "sent",
or "waiting" and why; what waits is stored, and goes out when it can. It exits 1 only
if the message will never arrive.`,
		Example: `  wegate send "backup finished"
  wegate send --to wecom:ops --file report.pdf`,
	}
	var req daemon.SendRequest
	cmd.Flags().StringVar(&req.To, "to", "", "a `conversation` or webhook (default: the owner)")
	cmd.Flags().StringArrayVar(&req.Files, "file", nil, "the `path` of a file to send; may be repeated")
	show := report(cmd, printDelivery)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if req.Text, err = textOf(cmd, args); err != nil {
			return err
		}
		for i, path := range req.Files {
			if req.Files[i], err = filepath.Abs(path); err != nil {
				return err
			}
		}
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			delivery, err := daemon.SendRoute.Call(cmd.Context(), socket, req)
			if err != nil {
				return err
			}
			if err := show(delivery); err != nil || delivery.State != store.Failed {
				return err
			}
			return errReported
		})
	}
	return cmd
}

func printDelivery(w printer, d store.Delivery) {
	if d.State == store.Accepted {
		fmt.Fprintln(w, "sent")
	} else {
		fmt.Fprintf(w, "%s: %s\n", d.State, d.Detail)
	}
}
