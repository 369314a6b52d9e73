// Package kf is the channel of a WeCom customer-service account (微信客服), to
// which people write and forward from personal WeChat.
package kf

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

// Options describe an account.
type Options struct {
	Name    string
	Account wecom.KFConfig
	// Cursor is the value that was last stored for the account, if any was.
	Cursor string
	// Language is that of the words which stand in for a location or the like.
	Language i18n.Language

	// Listen is the address on which Run serves /wecom/NAME.
	Listen string
	// Listeners must be the same value for all channels that may share an address.
	Listeners *channel.Listeners
	Log       *slog.Logger // default: no log
}

// Channel is a [chat.Channel].
type Channel struct {
	opts      Options
	client    *wecom.KF
	log       *slog.Logger
	callbacks http.Handler
	signals   chan struct{} // holds one if a callback has come since the last sync began
	fault     common.Fault

	// These belong to Run: how far it has read, and how far the store knows that.
	position, stored position

	mu       sync.Mutex
	token    syncToken
	lastSync chat.Health
	addr     string
}

var _ interface {
	chat.Channel
	chat.Downloader
} = (*Channel)(nil)

// New returns the channel, or says which credential is malformed. It makes no request.
func New(o Options) (*Channel, error) {
	client, err := wecom.NewKF(o.Account)
	if err != nil {
		return nil, fmt.Errorf("wecom.kf.%s: %w", o.Name, err)
	}
	o.Listeners = cmp.Or(o.Listeners, &channel.Listeners{})
	c := &Channel{
		opts:     o,
		client:   client,
		log:      common.Logger(o.Log, o.Name),
		signals:  make(chan struct{}, 1),
		position: parsePosition(o.Cursor),
		stored:   parsePosition(o.Cursor),
		lastSync: chat.Health{State: chat.Connecting},
	}
	c.callbacks = client.Handler(c.signal, common.LogRefusals(c.log))
	return c, nil
}

// Name implements [chat.Channel].
func (c *Channel) Name() string { return common.Name(c.opts.Name) }

// Limits implements [chat.Channel].
func (c *Channel) Limits() chat.Limits {
	return chat.Limits{TextBytes: wecom.MaxAppText, Budget: wecom.MaxKFSends, FileBytes: wecom.MaxFile, Markup: chat.PlainText}
}

// Health implements [chat.Channel].
func (c *Channel) Health() chat.Health {
	if h := c.fault.Health(); h.State != chat.Connected {
		return h
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastSync
}

// Addr returns the address on which Run listens, or "" if it has not begun to.
func (c *Channel) Addr() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addr
}

// Run implements [chat.Channel]. It listens whether or not it can sync, since
// WeCom trusts no address until the callback URL has been verified.
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	addr, leave, err := c.opts.Listeners.Join(c.opts.Listen, common.CallbackPath(c.opts.Name), c.callbacks)
	if err != nil {
		return i18n.Errorf(sayAddressTaken, err, c.opts.Name)
	}
	defer leave()
	c.mu.Lock()
	c.addr = addr
	c.mu.Unlock()
	c.keepSyncing(ctx, in)
	return nil
}

// Send implements [chat.Channel]. Text goes as plain text, since WeChat shows no
// other. WeCom knows a retry by its id, and shows it once.
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (chat.Delivery, error) {
	if err := c.fault.Note(c.send(ctx, out)); err != nil {
		return chat.Delivery{}, common.SendError(err)
	}
	return chat.Delivery{ID: out.ID}, nil
}

func (c *Channel) send(ctx context.Context, out chat.Outgoing) error {
	if out.Path == "" {
		return c.client.SendText(ctx, out.To.ID, out.Text, out.ID)
	}
	return common.WithFile(out, func(f wecom.File) error {
		media, err := c.client.Upload(ctx, f)
		if err != nil {
			return err
		}
		return c.client.SendMedia(ctx, out.To.ID, media, out.ID)
	})
}

// Download implements [chat.Downloader].
func (c *Channel) Download(ctx context.Context, a chat.Attachment, w io.Writer) (name string, err error) {
	media, err := common.Media(a)
	if err != nil {
		return "", err
	}
	name, err = c.client.Download(ctx, media, w)
	if errors.Is(err, wecom.ErrRefused) { // as it may be for every file in a chat record
		return "", fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	return name, err
}

var sayAddressTaken = i18n.Phrase{
	ZH: "%w：请腾出这个地址，或者修改 wecom.kf.%s.listen",
	EN: "%w: free that address, or change wecom.kf.%s.listen",
}
