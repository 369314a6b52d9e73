package main

import (
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
)

func revokeCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revoke PERSON|NUMBER",
		Short: helpText("立即移除某人，群里也不能再用", "Shut someone out at once, in groups too"),
		Example: `  wegate revoke 小王
  wegate revoke 2`,
		Args: cobra.MinimumNArgs(1),
	}
	show := report(cmd, printDecision)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			decision, err := daemon.RevokeRoute.Call(cmd.Context(), socket, strings.Join(args, " "))
			if err != nil {
				return err
			}
			return show(decision)
		})
	}
	return cmd
}
