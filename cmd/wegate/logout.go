package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
)

func logoutCommand(o *daemon.Options) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "logout [NAME]",
		Short: "Unlink a WeChat account",
		Long:  "Forget a WeChat account's credentials. Its history stays, and so does who the owner is.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				name = args[0]
			}
			return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
				unlinked, err := daemon.UnlinkRoute.Call(cmd.Context(), socket, name)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "Unlinked %s.\n", unlinked)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the account, if several are linked")
	return cmd
}
