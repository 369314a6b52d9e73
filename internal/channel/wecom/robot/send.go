package robot

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/wecom"
)

// A throttled send is tried this often before the outbox hears of it.
const (
	throttledTries = 3
	throttledGap   = time.Second
)

// The refusals that need more than their class.
const (
	codeRateOrStranger = 846607 // the rate limit, which passes, or a chat that never wrote
	codeDeviceType     = 600039 // some groups give it for a proactive send, but not for a reply
)

// Send implements [chat.Channel]. It needs Run's connection, and never opens one.
//
// WeCom cannot recognise a repeated frame, so a frame without an ack is judged
// by the connection. If that still answers, the frame was read: the send is
// Unconfirmed and is not repeated. If it broke, as it does unnoticed when a
// laptop sleeps, the frame may never have left, and a repeat is better than a
// loss: the send comes again, once, and says that it is a repeat.
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (chat.Delivery, error) {
	to := wecom.Chat{ID: out.To.ID, Group: out.Group}
	send, err := c.prepare(ctx, to, out)
	if err != nil {
		return chat.Delivery{}, common.SendError(err)
	}
	err = send()
	for try := 1; errors.Is(err, wecom.ErrThrottled) && try < throttledTries; try++ {
		sleep(ctx, throttledGap)
		err = send()
	}

	switch {
	case errors.Is(err, wecom.ErrDisconnected): // nothing was written, whatever its cause wraps
	case errors.Is(err, wecom.ErrNoAck), errors.Is(err, wecom.ErrCut) && c.isRepeat(out):
		return chat.Delivery{Unconfirmed: true}, nil
	case errors.Is(err, wecom.ErrCut):
		c.cut.Put(out.ID, true)
	case hasCode(err, codeRateOrStranger) && !c.hasWritten(out):
		err = fmt.Errorf("%w: %w", chat.ErrHeld, err)
	}
	return chat.Delivery{}, common.SendError(err)
}

func hasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*wecom.Error](err)
	return ok && refusal.Code == code
}

// hasWritten reports whether out's chat is known to have written to the robot.
func (c *Channel) hasWritten(out chat.Outgoing) bool {
	_, heard := c.heard.Get(out.To.ID)
	return heard || out.InReplyTo != "" || out.ReplyToken != ""
}

func (c *Channel) isRepeat(out chat.Outgoing) bool {
	_, cut := c.cut.Get(out.ID)
	return cut
}

// prepare does all that shows nothing, and returns the step that does.
func (c *Channel) prepare(ctx context.Context, to wecom.Chat, out chat.Outgoing) (send func() error, err error) {
	if err := c.robot.Err(); err != nil {
		return nil, err
	}
	switch {
	case out.Path != "":
		var media wecom.Media
		err = common.WithFile(out, func(f wecom.File) (err error) {
			media, err = c.robot.Upload(ctx, f)
			return err
		})
		return func() error { return c.robot.SendMedia(ctx, to, media) }, err
	case out.Purpose == chat.Approval && out.Ticket != "":
		return func() error { return c.ask(ctx, to, out) }, nil
	case out.Purpose == chat.Answer:
		return func() error { return c.answer(ctx, to, out) }, nil
	}
	return func() error { return c.say(ctx, to, out) }, nil
}

// answer puts the first piece of an answer in the message's own bubble if it can.
func (c *Channel) answer(ctx context.Context, to wecom.Chat, out chat.Outgoing) error {
	key := messageKey{to.ID, out.InReplyTo}
	r, ok := c.replies.Get(key)
	if !ok {
		return c.say(ctx, to, out)
	}
	stream, shown, err := r.takeStream(ctx)
	if err != nil {
		return err
	}
	if stream != nil {
		err = stream.Finish(ctx, out.Text)
	}
	switch {
	case stream == nil || isRefusal(err):
		// The bubble is out of reach, and keeps its draft.
		out.Text, err = unshown(out.Text, shown), nil
		if out.Text != "" {
			err = c.say(ctx, to, out)
		}
	case err != nil && !errors.Is(err, wecom.ErrNoAck):
		r.giveBack(stream)
	}
	if err == nil || errors.Is(err, wecom.ErrNoAck) {
		c.replies.Delete(key)
	}
	return err
}

// isRefusal reports whether WeCom refused a frame for a reason that waiting will not mend.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*wecom.Error](err)
	return refused && !errors.Is(err, wecom.ErrThrottled) && !errors.Is(err, wecom.ErrDisconnected)
}

// unshown returns what is left of text for a reader who has seen shown. It
// divides text only between paragraphs, and outside code.
func unshown(text, shown string) string {
	shown = strings.TrimSpace(shown)
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), shown)
	if ok && shown != "" && (rest == "" || strings.HasPrefix(rest, "\n\n") && strings.Count(shown, "```")%2 == 0) {
		return strings.TrimLeft(rest, "\n")
	}
	return text
}

// say sends text as a message of its own.
func (c *Channel) say(ctx context.Context, to wecom.Chat, out chat.Outgoing) error {
	text := out.Text
	if note := c.language.Say(repeated) + "\n\n"; c.isRepeat(out) && len(note)+len(text) <= wecom.MaxRobotText {
		text = note + text
	}
	err := c.robot.SendMarkdown(ctx, to, text)
	if hasCode(err, codeDeviceType) && out.ReplyToken != "" {
		if again := c.robot.Reply(to, out.ReplyToken).Finish(ctx, text); !isRefusal(again) {
			return again
		}
	}
	return err
}
