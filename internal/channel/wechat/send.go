package wechat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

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
		return chat.Delivery{}, c.sendFailed(c.countBounce(out, err))
	}
	return chat.Delivery{ID: id, Unconfirmed: id == ""}, nil
}

// maxBounces is how often a send may be called a bad request before that is
// believed. Once could be a proxy's doing.
const maxBounces = 5

// bounce counts how often one send has been called a bad request.
type bounce struct {
	sendID string
	times  int
}

// countBounce makes err final if out keeps bouncing, so that it cannot block
// the sends behind it.
func (c *Channel) countBounce(out chat.Outgoing, err error) error {
	badRequest := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}
	if e, ok := errors.AsType[*ilink.Error](err); !ok || !slices.Contains(badRequest, e.HTTPStatus) {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.bounces[out.To.ID]
	if b.sendID != out.ID {
		b = bounce{sendID: out.ID}
	}
	b.times++
	c.bounces[out.To.ID] = b
	if b.times < maxBounces {
		return err
	}
	return fmt.Errorf("%w: %w", chat.ErrRejected, err)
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
