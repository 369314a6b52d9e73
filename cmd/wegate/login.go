package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/daemon/control"
	"wegate/internal/ops/login"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// codeRoute takes the digits from `wegate login --code` to the login that waits.
const codeRoute control.Route[string, struct{}] = "code"

func codeSocket(o daemon.Options) string { return o.Home.Socket("login.sock") }

func loginCommand(o *daemon.Options) *cobra.Command {
	var name, code string
	cmd := &cobra.Command{
		Use:   "login",
		Short: helpText("绑定微信账号", "Link a WeChat account"),
		Example: `  wegate login
  wegate login --name mum`,
		Long: helpText(
			`绑定微信账号。二维码会显示在终端里，同时存成图片并给出链接，所以没有终端、
或者网关正在运行时也能用。如果手机上显示了数字，直接输入，
或者在另一个终端运行 wegate login --code 数字。

最先绑定的人是主人。其他账号只能使用写了 conversations = ["wechat:@名字"] 的项目。`,
			`Link a WeChat account. The QR code is printed, saved as a picture and given as a
link, so this works with no terminal, and while the gateway runs. If the phone shows
digits, type them, or run "wegate login --code DIGITS" in another shell.

Whoever links first is the owner. Other accounts reach only the projects that list
them, as conversations = ["wechat:@NAME"].`,
		),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := daemon.CheckAccountName(name); err != nil {
				return err
			}
			if code != "" {
				_, err := codeRoute.Call(cmd.Context(), codeSocket(*o), code)
				if err == nil {
					stdout(cmd).line(sayCodePassedOn)
				}
				if !errors.Is(err, control.ErrNoServer) {
					return err
				}
			}
			if err := ensureConfig(cmd, *o); err != nil {
				return err
			}
			return link(cmd.Context(), cmd.OutOrStdout(), *o, name, code)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", helpText("给账号起个好记的名字，用在 wechat:@名字 里", "a readable name for the account, for wechat:@NAME"))
	cmd.Flags().StringVar(&code, "code", "", helpText("手机上显示的数字", "the digits that the phone shows"))
	return cmd
}

// link takes a person through a login, and says what the account has become.
func link(ctx context.Context, w io.Writer, o daemon.Options, name, code string) error {
	var rules *access.Rules
	var owner string // empty until the first scan
	if err := daemon.Read(o, func(r *access.Rules, st *store.Store) (err error) {
		rules = r
		owner, err = st.Owner()
		return err
	}); err != nil {
		return err
	}
	account, err := scan(ctx, w, o, daemon.Login{Rules: rules, Name: name, Greet: owner == "" && isTerminal(w)}, code)
	switch failed, known := errors.AsType[*login.Error](err); {
	case known:
		return errors.New(failed.Say(rules.Language))
	case account.Owner:
		fmt.Fprintln(w, rules.Language.Say(sayLinkedOwner, account.Name))
	case account.Name != "":
		fmt.Fprintln(w, rules.Language.Say(sayLinkedGuest, account.Name))
	}
	return err
}

// scan runs a login in the terminal. Digits may come from code, standard input or another command.
func scan(ctx context.Context, w io.Writer, o daemon.Options, l daemon.Login, code string) (daemon.Account, error) {
	ctx, cancel := context.WithCancel(ctx)
	var typing sync.WaitGroup
	defer typing.Wait()
	defer cancel()
	codes := make(chan string, 1)
	if code != "" {
		codes <- code
	}
	offer := func(ctx context.Context, code string) (struct{}, error) {
		select {
		case codes <- code:
		case <-ctx.Done():
		}
		return struct{}{}, ctx.Err()
	}
	var server control.Server
	codeRoute.Handle(&server, offer)
	if err := server.Listen(codeSocket(o)); err != nil {
		return daemon.Account{}, err
	}
	defer server.Linger(ctx)

	// Standard input is left alone until digits are wanted: a background job
	// that read its terminal would be stopped.
	readDigits := sync.OnceFunc(func() {
		typing.Go(func() {
			for line, ok := ask(ctx, w, ""); ok; line, ok = ask(ctx, w, "") {
				_, _ = offer(ctx, line)
			}
		})
	})
	show := login.Printer(w, l.Rules.Language, o.Home.Join("login.png"))
	l.Codes, l.Notify = codes, func(s login.Step) {
		show(s)
		if s.Kind == login.NeedCode {
			readDigits()
		}
	}
	return l.Run(ctx, o)
}

var (
	sayCodePassedOn = i18n.Phrase{ZH: "数字已交给正在等待的登录。", EN: "The waiting login has the code."}
	sayLinkedOwner  = i18n.Phrase{
		ZH: "账号 %s 是 wegate 的主人。wegate start 运行时，在微信里给它发消息就行。",
		EN: "The account %s is the owner. While wegate start runs, just write to it in WeChat.",
	}
	sayLinkedGuest = i18n.Phrase{
		ZH: "账号 %[1]s 是访客。在配置里给项目加上 conversations = [\"wechat:@%[1]s\"]，它才能使用该项目。",
		EN: "The account %[1]s is a guest. To admit it to a project, add conversations = [\"wechat:@%[1]s\"] there.",
	}
)
