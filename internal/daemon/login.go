package daemon

import (
	"context"
	"slices"

	"wegate/internal/access"
	"wegate/internal/channel/wechat"
	"wegate/internal/ops/login"
	"wegate/internal/store"
	"wegate/internal/util/proxy"
)

// Login is one QR login, wherever it is shown.
type Login struct {
	Rules *access.Rules
	Name  string // for the account; may be empty
	// Greet has the gateway greet the account in WeChat, if it is the owner's.
	Greet bool
	// Codes and Notify are those of [login.Options].
	Codes  <-chan string
	Notify func(login.Step)
}

// Run takes a person through the login and stores the account. It holds no lock
// while it waits for them. If they were linked already, the accounts connect
// afresh and the zero Account is returned.
func (l Login) Run(ctx context.Context, o Options) (account Account, err error) {
	options := login.Options{BaseURL: l.Rules.WeChat.BaseURL, ChannelVersion: l.Rules.WeChat.ChannelVersion, Codes: l.Codes, Notify: l.Notify}
	for _, a := range slices.Backward(l.Rules.Accounts) {
		options.KnownTokens = append(options.KnownTokens, a.Token)
	}
	proxy.Use(l.Rules.Proxy)
	options.Transport = wechat.Transport()
	result, err := login.Run(ctx, options)
	if err != nil {
		return account, err
	}
	// The scan has ended any earlier login, so not even Ctrl-C may lose this one.
	ctx = context.WithoutCancel(ctx)
	err = WithSocket(ctx, o, func(socket string) (err error) {
		if result.AlreadyLinked {
			_, err = reconnectRoute.Call(ctx, socket, struct{}{})
			return err
		}
		account, err = LinkRoute.Call(ctx, socket, store.Account{
			Name: l.Name, UserID: result.UserID, BotID: result.BotID, Token: result.Token, BaseURL: result.BaseURL,
		})
		if l.Greet && account.Owner {
			_, _ = greetRoute.Call(ctx, socket, struct{}{}) // the login stands without it
		}
		return err
	})
	return account, err
}
