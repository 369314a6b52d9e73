package main

import (
	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

func logoutCommand(o *daemon.Options) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "logout [NAME]",
		Short: helpText("解绑微信账号", "Unlink a WeChat account"),
		Example: `  wegate logout
  wegate logout mum`,
		Long: helpText(
			"删除一个微信账号的登录凭据。它的记录会保留，主人是谁也不会变。",
			"Forget a WeChat account's credentials. Its history stays, and so does who the owner is.",
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				name = args[0]
			}
			return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
				unlinked, err := daemon.UnlinkRoute.Call(cmd.Context(), socket, name)
				if err == nil {
					stdout(cmd).line(sayUnlinked, unlinked)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", helpText("绑定了多个账号时，指定是哪一个", "the account, if several are linked"))
	return cmd
}

var sayUnlinked = i18n.Phrase{ZH: "已解绑 %s。", EN: "Unlinked %s."}
