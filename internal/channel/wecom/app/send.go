package app

import (
	"context"
	"crypto/sha256"
	"time"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/wecom"
)

// Send implements [chat.Channel]. Text goes as plain text, which is all that
// members who read through WeChat can see. WeCom shows a retry only once.
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (_ chat.Delivery, err error) {
	if out.Path != "" {
		err = c.sendFile(ctx, out)
	} else {
		err = c.app.SendText(ctx, out.To.ID, out.Text, c.once(out))
	}
	return chat.Delivery{}, common.SendError(c.fault.Note(err))
}

// saying is some words to some user, and said is the send that last used
// WeCom's duplicate check for them.
type (
	saying [sha256.Size]byte
	said   struct {
		id string
		at time.Time
	}
)

// once returns the key by which WeCom recognises a retry of out. WeCom says
// that it compares whole requests. In case it compares only their text, a
// second "OK" goes without the check, so that it cannot be swallowed.
func (c *Channel) once(out chat.Outgoing) string {
	key := saying(sha256.Sum256([]byte(out.To.ID + "\x00" + out.Text)))
	if last, ok := c.said.Get(key); ok && last.id != out.ID && time.Since(last.at) < 2*wecom.DuplicateWindow {
		return ""
	}
	c.said.Put(key, said{out.ID, time.Now()})
	return out.ID
}

// upload is kept for a retry, which WeCom recognises only by the same media id.
type upload struct {
	media wecom.Media
	at    time.Time
}

func (c *Channel) sendFile(ctx context.Context, out chat.Outgoing) error {
	u, ok := c.uploads.Get(out.ID)
	if !ok || time.Since(u.at) > 24*time.Hour {
		err := common.WithFile(out, func(f wecom.File) (err error) {
			u.media, err = c.app.Upload(ctx, f)
			return err
		})
		if err != nil {
			return err
		}
		c.uploads.Put(out.ID, upload{u.media, time.Now()})
	}
	err := c.app.SendMedia(ctx, out.To.ID, u.media, out.ID)
	if err == nil {
		c.uploads.Delete(out.ID)
	}
	return err
}
