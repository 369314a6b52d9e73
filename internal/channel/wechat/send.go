package wechat

import (
	"context"
	"errors"
	"fmt"

	"wegate/ilink"
	"wegate/internal/chat"
)

// Send implements [chat.Channel].
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (chat.Delivery, error) {
	if h := c.Health(); h.State == chat.NeedsLogin {
		return chat.Delivery{}, fmt.Errorf("%w: %s", chat.ErrOffline, h.Detail)
	}
	message := ilink.Outgoing{To: out.To.ID, ClientID: out.ID, ContextToken: out.ReplyToken}
	var id string
	var err error
	if out.Path != "" {
		id, err = c.sendFile(ctx, out, message)
	} else {
		message.Text = out.Text
		id, err = c.client.Send(ctx, message)
	}
	if err != nil {
		return chat.Delivery{}, c.sendFailed(err)
	}
	return chat.Delivery{ID: id, Unconfirmed: id == ""}, nil
}

// sendFailed tells the outbox what to do about err.
func (c *Channel) sendFailed(err error) error {
	switch {
	case errors.Is(err, chat.ErrRejected):
		return err
	case errors.Is(err, ilink.ErrStaleToken):
		c.needLogin()
		return fmt.Errorf("%w: %s", chat.ErrOffline, c.Health().Detail)
	case errors.Is(err, ilink.ErrRefused):
		return fmt.Errorf("%w: %w", chat.ErrHeld, err)
	case errors.Is(err, ilink.ErrInvalid), errors.Is(err, ilink.ErrAddress):
		return fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	return err
}
