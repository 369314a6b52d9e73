package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/chat"
	"wegate/internal/daemon"
	"wegate/internal/gateway/approval"
	"wegate/internal/util/i18n"
)

func chatCommand(o *daemon.Options) *cobra.Command {
	return &cobra.Command{
		Use:   "chat [TEXT]",
		Short: helpText("在这个终端里使用网关", "Use the gateway from this terminal"),
		Long: helpText(
			`在这个终端里使用网关，路由、提示词和聊天命令都和微信里一样。
给出 TEXT（写 - 表示从标准输入读）时只运行一轮并输出回答，没有回答则退出码为 1。
不给 TEXT 时，每输入一行就是一条消息。`,
			`Use the gateway from this terminal, with the same routing, briefing and chat
commands as from WeChat. With TEXT (or - for standard input) it runs one turn, prints
the answer, and exits 1 if there is none. Without, each line is a message.`,
		),
		Example: `  wegate chat "日语学习 駅はどこですか"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := ensureConfig(cmd, *o); err != nil {
				return err
			}
			if len(args) == 0 {
				return converse(cmd, *o)
			}
			text, err := textOf(cmd, args)
			if err != nil {
				return err
			}
			return say(cmd.Context(), cmd.OutOrStdout(), *o, text)
		},
	}
}

func converse(cmd *cobra.Command, o daemon.Options) (failed error) {
	prompt := ""
	if atTerminal() {
		prompt = "> "
		stderr(cmd).line(sayHowToChat)
	}
	for {
		line, ok := ask(cmd.Context(), o.Log, prompt)
		if !ok {
			return failed
		}
		if line == "" {
			continue
		}
		if err := say(cmd.Context(), cmd.OutOrStdout(), o, line); errors.Is(err, errReported) {
			failed = err
		} else if err != nil {
			return err
		}
	}
}

// say runs one message. If ctx ends, as on Ctrl-C, it stops the turn.
func say(ctx context.Context, w io.Writer, o daemon.Options, text string) error {
	return daemon.WithSocket(ctx, o, func(socket string) error {
		calm := context.WithoutCancel(ctx)
		command := func(text string) error {
			_, err := daemon.ChatRoute.Call(calm, socket, text)
			return err
		}
		defer context.AfterFunc(ctx, func() { _ = command("/stop") })()
		return daemon.ChatRoute.Stream(calm, socket, text, func(out chat.Outgoing) error {
			if out.Purpose == chat.Approval {
				return command(decide(ctx, os.Stderr, out))
			}
			fmt.Fprintln(printerTo(w), out.Text)
			if out.Failure != "" {
				return errReported
			}
			return nil
		})
	})
}

// decide returns the chat command that answers a request for approval. With
// nobody at the terminal to ask, it refuses.
func decide(ctx context.Context, w io.Writer, request chat.Outgoing) string {
	if atTerminal() {
		line, _ := ask(ctx, printerTo(w), request.Text+"\n? ")
		if approval.Read(strings.TrimPrefix(line, "/")) == approval.YesToAll {
			return "/yes all"
		}
		if approval.Read(line).Agrees() || line == "/yes" || line == "/yes "+request.Ticket {
			return "/yes " + request.Ticket
		}
	}
	return "/no " + request.Ticket
}

var sayHowToChat = i18n.Phrase{
	ZH: "输入 /help 查看命令，按 Ctrl-D 结束对话。",
	EN: "/help lists the commands. Ctrl-D ends the chat.",
}
