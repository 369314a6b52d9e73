// Package app is the channel of a WeCom self-built app. It receives
// callbacks over HTTP, and answers through WeCom's API.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// Options describe an app.
type Options struct {
	Name                  string
	CorpID                string
	AgentID               int64
	Secret, Token, AESKey string

	// Listen is the address on which Run serves /wecom/NAME. If it is empty,
	// callbacks must be passed to ServeHTTP.
	Listen string
	// Listeners must be the same value for all apps that may share an address.
	Listeners *channel.Listeners

	BaseURL    string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
	Log        *slog.Logger // default: no log
}

// Channel is a [chat.Channel].
type Channel struct {
	name, listen string
	listeners    *channel.Listeners
	app          *wecom.App
	handler      http.Handler
	fault        common.Fault
	uploads      common.Recent[string, upload] // by Outgoing.ID
	said         common.Recent[saying, said]

	mu        sync.Mutex
	inbox     chat.Inbox // nil unless running
	addr      string
	listenErr error // why Run could not listen
}

var _ interface {
	chat.Channel
	chat.Downloader
	http.Handler
} = (*Channel)(nil)

// New returns the channel, or says which credential is malformed. It makes no request.
func New(o Options) (*Channel, error) {
	app, err := wecom.NewApp(wecom.AppConfig{
		CorpID: o.CorpID, AgentID: o.AgentID, Secret: o.Secret, Token: o.Token, AESKey: o.AESKey,
		BaseURL: o.BaseURL, HTTPClient: o.HTTPClient,
	})
	if err != nil {
		return nil, fmt.Errorf("wecom.apps.%s: %w", o.Name, err)
	}
	c := &Channel{name: o.Name, listen: o.Listen, listeners: cmp.Or(o.Listeners, &channel.Listeners{}), app: app}
	c.handler = app.Handler(c.receive, common.LogRefusals(common.Logger(o.Log, o.Name)))
	return c, nil
}

// Name implements [chat.Channel].
func (c *Channel) Name() string { return common.Name(c.name) }

// Limits implements [chat.Channel]. There is no Gap, because Send keeps to the rate.
func (c *Channel) Limits() chat.Limits {
	return chat.Limits{TextBytes: wecom.MaxAppText, FileBytes: wecom.MaxFile, Markup: chat.PlainText}
}

// Health implements [chat.Channel]. A refused secret or address shows after the
// first send or Check, and stays until one works.
func (c *Channel) Health() chat.Health {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.fault.Health()
	switch {
	case c.listenErr != nil:
		return chat.HealthOf(chat.Failing, i18n.Cause(c.listenErr))
	case c.inbox == nil && h.State == chat.Connected:
		return chat.Health{State: chat.Connecting}
	}
	return h
}

// Check tries the credentials and this machine's address, and sends nothing.
func (c *Channel) Check(ctx context.Context) error { return c.fault.Note(c.app.Check(ctx)) }

// Addr returns the address on which Run listens, or "".
func (c *Channel) Addr() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addr
}

// Run implements [chat.Channel]. It calls no API, since WeCom allows none until
// the callback URL has been verified.
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	leave, err := c.start(in)
	if err != nil {
		return err
	}
	<-ctx.Done()
	leave()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox, c.addr = nil, ""
	return nil
}

// start listens under the lock, so that the first callback finds the inbox.
func (c *Channel) start(in chat.Inbox) (leave func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	leave = func() {}
	if c.listen != "" {
		if c.addr, leave, err = c.listeners.Join(c.listen, common.CallbackPath(c.name), c); err != nil {
			c.listenErr = i18n.Errorf(sayAddressTaken, err, c.name)
			return nil, c.listenErr
		}
	}
	c.inbox, c.listenErr = in, nil
	return leave, nil
}

// ServeHTTP answers WeCom's requests to /wecom/NAME.
func (c *Channel) ServeHTTP(w http.ResponseWriter, r *http.Request) { c.handler.ServeHTTP(w, r) }

func (c *Channel) receive(ctx context.Context, m wecom.Message) error {
	c.mu.Lock()
	in := c.inbox
	c.mu.Unlock()
	if in == nil {
		return errors.New("the channel is not running")
	}
	// This goes on after WeCom has hung up: to store a message late is better than to lose it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), channel.CallbackTimeout)
	defer cancel()
	return in.Receive(ctx, chat.Batch{Messages: []chat.Message{common.Message(c.name, m)}})
}

// Download implements [chat.Downloader].
func (c *Channel) Download(ctx context.Context, a chat.Attachment, w io.Writer) (name string, err error) {
	media, err := common.Media(a)
	if err != nil {
		return "", err
	}
	name, err = c.app.Download(ctx, media, w)
	return name, c.fault.Note(err)
}

var sayAddressTaken = i18n.Phrase{
	ZH: "%w：请腾出这个地址，或者修改 wecom.apps.%s.listen",
	EN: "%w: free that address, or change wecom.apps.%s.listen",
}
