package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"wegate/internal/admit"
	"wegate/internal/control"
	"wegate/internal/host"
	"wegate/internal/login"
	"wegate/internal/store"
)

// codeRoute takes the digits from `wegate login --code` to the login that waits.
const codeRoute control.Route[string, struct{}] = "code"

func codeSocket(o host.Options) string { return o.Home.Socket("login.sock") }

func loginCommand(o *host.Options) *cobra.Command {
	var name, code string
	cmd := &cobra.Command{
		Use:   "login",
		Short: "Link a WeChat account",
		Long: `Link a WeChat account. The QR code is printed, saved as a picture and given as a
link, so this works with no terminal, and while the gateway runs. If the phone shows
digits, type them, or run "wegate login --code DIGITS" in another shell.

Whoever links first is the owner. Other accounts reach only the projects that list
them, as conversations = ["wechat:@NAME"].`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := host.CheckAccountName(name); err != nil {
				return err
			}
			if code != "" {
				_, err := codeRoute.Call(cmd.Context(), codeSocket(*o), code)
				if err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), "The waiting login has the code.")
				}
				if !errors.Is(err, control.ErrNoServer) {
					return err
				}
			}
			if err := ensureConfig(cmd.Context(), *o); err != nil {
				return err
			}
			return link(cmd.Context(), cmd.OutOrStdout(), *o, name, code)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "a readable name for the account, for wechat:@NAME")
	cmd.Flags().StringVar(&code, "code", "", "the digits that the phone shows")
	return cmd
}

// link takes a person through a login and stores the account. It holds no lock
// while it waits for them.
func link(ctx context.Context, w io.Writer, o host.Options, name, code string) error {
	var rules *admit.Rules
	if err := host.Read(o, func(r *admit.Rules, _ *store.Store) error { rules = r; return nil }); err != nil {
		return err
	}
	result, err := scan(ctx, w, o, rules, code)
	if failed, ok := errors.AsType[*login.Error](err); ok {
		return errors.New(failed.Say(rules.Language))
	}
	if err != nil {
		return err
	}
	// The scan has ended any earlier login, so not even Ctrl-C may lose this one.
	ctx = context.WithoutCancel(ctx)
	return host.Reach(ctx, o, func(socket string) error {
		if result.AlreadyLinked {
			_, err := host.ReconnectRoute.Call(ctx, socket, struct{}{})
			return err
		}
		account, err := host.LinkRoute.Call(ctx, socket, store.Account{
			Name: name, UserID: result.UserID, BotID: result.BotID, Token: result.Token, BaseURL: result.BaseURL,
		})
		if err != nil {
			return err
		}
		role := sayLinkedGuest
		if account.Owner {
			role = sayLinkedOwner
		}
		fmt.Fprintln(w, rules.Language.Say(role, account.Name))
		return nil
	})
}

// scan runs the QR flow. Digits may come from code, standard input or another command.
func scan(ctx context.Context, w io.Writer, o host.Options, rules *admit.Rules, code string) (login.Result, error) {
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
		return login.Result{}, err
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
	show := login.Printer(w, rules.Language, o.Home.Join("login.png"))
	options := login.Options{BaseURL: rules.WeChat.BaseURL, ChannelVersion: rules.WeChat.ChannelVersion, Codes: codes, Notify: func(s login.Step) {
		if show(s); s.Kind == login.NeedCode {
			readDigits()
		}
	}}
	for _, a := range slices.Backward(rules.Accounts) {
		options.KnownTokens = append(options.KnownTokens, a.Token)
	}
	return login.Run(ctx, options)
}
