package robot

import (
	"context"
	"time"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/wecom"
)

const (
	// maxBacklog is how many messages wait in memory for the inbox. Beyond it
	// the socket is not read.
	maxBacklog = 256

	firstStoreRetry   = 100 * time.Millisecond
	longestStoreRetry = 10 * time.Second
)

// receive runs on the connection's reader, so it leaves all waiting to others.
func (c *Channel) receive(in wecom.Message, backlog chan<- chat.Message) {
	m := common.Message(c.name, in)
	c.heard.Put(in.Chat.ID, true)
	if in.CardID != "" {
		if c.clicked(in) {
			backlog <- m
		}
		return
	}
	if in.Chat.Group {
		m.Text = wecom.StripMention(m.Text, c.displayName)
	}
	m.ReplyToken = in.ReplyID
	c.expectAnswer(messageKey{in.Chat.ID, in.ID}, in)
	backlog <- m
}

// store hands messages to the inbox in order until backlog is closed. WeCom
// will not send one again, so it keeps trying until shortly after stop ends.
func (c *Channel) store(stop context.Context, in chat.Inbox, backlog <-chan chat.Message) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	defer cancel()
	defer context.AfterFunc(stop, func() {
		select {
		case <-time.After(2 * farewellTimeout):
			cancel()
		case <-ctx.Done():
		}
	})()
	for m := range backlog {
		batch := chat.Batch{Messages: []chat.Message{m}}
		for len(backlog) > 0 && len(batch.Messages) < maxBacklog {
			batch.Messages = append(batch.Messages, <-backlog)
		}
		c.storeBatch(ctx, stop, in, batch)
	}
}

func (c *Channel) storeBatch(ctx, stop context.Context, in chat.Inbox, b chat.Batch) {
	for retry := firstStoreRetry; ; retry = min(2*retry, longestStoreRetry) {
		lastTry := stop.Err() != nil
		err := in.Receive(ctx, b)
		if err == nil {
			return
		}
		if lastTry {
			c.log.Error("stopped with messages that could not be stored; their senders must send them again", "messages", len(b.Messages), "error", err)
			return
		}
		c.log.Warn("could not store messages; keeping them in memory", "messages", len(b.Messages), "error", err)
		sleep(stop, retry)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
