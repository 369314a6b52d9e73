// Package webhook is the channel of a WeCom group webhook. It only sends.
package webhook

import (
	"context"
	"net/http"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/wecom"
)

// Group is the ID of a webhook's one conversation, as in "wecom:ops:group".
// Any other ID reaches the same group.
const Group = "group"

// Options describe a webhook.
type Options struct {
	Name string
	Key  string // or the whole webhook address

	BaseURL    string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
}

// Channel is a [chat.Channel].
type Channel struct {
	name  string
	hook  *wecom.Webhook
	fault common.Fault
}

var _ chat.Channel = (*Channel)(nil)

// New returns the channel. It makes no request.
func New(o Options) *Channel {
	return &Channel{name: o.Name, hook: wecom.NewWebhook(wecom.WebhookConfig{Key: o.Key, BaseURL: o.BaseURL, HTTPClient: o.HTTPClient})}
}

// Name implements [chat.Channel].
func (c *Channel) Name() string { return common.Name(c.name) }

// Limits implements [chat.Channel]. There is no Gap, because Send keeps to the rate.
func (c *Channel) Limits() chat.Limits {
	return chat.Limits{TextBytes: wecom.MaxWebhookText, FileBytes: wecom.MaxFile}
}

// Health implements [chat.Channel]. A wrong key shows only after a send.
func (c *Channel) Health() chat.Health { return c.fault.Health() }

// Run implements [chat.Channel]. A webhook hears nothing.
func (c *Channel) Run(ctx context.Context, _ chat.Inbox) error {
	<-ctx.Done()
	return nil
}

// Send implements [chat.Channel].
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (_ chat.Delivery, err error) {
	if out.Path != "" {
		err = common.WithFile(out, func(f wecom.File) error { return c.hook.SendFile(ctx, f) })
	} else {
		err = c.hook.SendMarkdown(ctx, out.Text)
	}
	return chat.Delivery{}, common.SendError(c.fault.Note(err))
}
