package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func sendCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send [TEXT]",
		Short: helpText("在脚本里给主人发消息", "Message the owner from a script"),
		Long: helpText(
			`通过发件箱发送 TEXT（写 - 表示从标准输入读）或文件。命令会告诉你已经发出，
还是在等待以及为什么；等待中的消息已经保存，能发时就会发出。
只有消息再也无法送达时，退出码才是 1。`,
			`Send TEXT (or - for standard input), or files, through the outbox. It prints "sent",
or "waiting" and why; what waits is stored, and goes out when it can. It exits 1 only
if the message will never arrive.`,
		),
		Example: `  wegate send "backup finished"
  wegate send --to wecom:ops --file report.pdf`,
	}
	var req daemon.SendRequest
	cmd.Flags().StringVar(&req.To, "to", "", helpText("发给哪个`对话`或 webhook（默认：主人）", "a `conversation` or webhook (default: the owner)"))
	cmd.Flags().StringArrayVar(&req.Files, "file", nil, helpText("要发送的文件的`路径`，可以写多次", "the `path` of a file to send; may be repeated"))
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
		w.line(saySent)
	} else {
		w.line(sayWithDetail, w.term("send", d.State), w.detail(d.Detail))
	}
}

var saySent = i18n.Phrase{ZH: "已发出", EN: "sent"}
