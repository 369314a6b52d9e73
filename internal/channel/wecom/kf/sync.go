package kf

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

const (
	// syncEvery is the time between syncs without a callback, in case one was missed.
	syncEvery = 5 * time.Minute
	// After a failure, the wait doubles from firstRetry up to slowestRetry.
	firstRetry   = time.Second
	slowestRetry = time.Minute
	// firstBacklog is how far back the very first sync reaches. WeCom keeps three
	// days of messages, which were not written to wegate.
	firstBacklog = 10 * time.Minute
)

// position is how far an account has been read. since is stored with the
// cursor, so that a first sync which is cut off goes on skipping old messages.
type position struct {
	since  time.Time // zero before the first sync
	cursor string
}

func (p position) String() string { return fmt.Sprintf("%d %s", p.since.Unix(), p.cursor) }

func parsePosition(stored string) position {
	since, cursor, _ := strings.Cut(stored, " ")
	seconds, err := strconv.ParseInt(since, 10, 64)
	if err != nil {
		return position{}
	}
	return position{time.Unix(seconds, 0), cursor}
}

// cursorAccount names an account's cursor in the store. It outlasts a change of
// the channel's name.
func cursorAccount(account wecom.KFConfig) string { return "wecom-kf:" + account.OpenKFID }

// syncToken comes with a callback, and lifts the rate limit on syncs for a while.
type syncToken struct {
	value   string
	expires time.Time
}

// signal asks for a sync. The callback can be acknowledged at once, since WeCom
// keeps the messages until they are fetched.
func (c *Channel) signal(token string) {
	c.mu.Lock()
	c.token = syncToken{token, time.Now().Add(wecom.KFTokenLife - time.Minute)}
	c.mu.Unlock()
	select {
	case c.signals <- struct{}{}:
	default:
	}
}

// keepSyncing syncs at once, after each callback and now and then, until ctx ends.
func (c *Channel) keepSyncing(ctx context.Context, in chat.Inbox) {
	retry := firstRetry
	for {
		err := c.catchUp(ctx, in)
		if ctx.Err() != nil {
			return
		}
		c.noteSync(err)
		wait := syncEvery
		if err == nil {
			retry = firstRetry
		} else {
			wait = retry
			retry = min(2*retry, slowestRetry)
		}
		select {
		case <-c.signals:
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

// catchUp stores page after page, each with the position after it. A page that
// the inbox refuses is fetched again by the next sync.
func (c *Channel) catchUp(ctx context.Context, in chat.Inbox) error {
	for {
		page, err := c.fetch(ctx)
		if err != nil {
			return err
		}
		next := position{c.position.since, page.Cursor}
		if next.since.IsZero() {
			next.since = time.Now().Add(-firstBacklog)
		}
		if err := c.store(ctx, in, page, next); err != nil {
			return fmt.Errorf("messages wait at WeCom, because they cannot be stored: %w", err)
		}
		moved := next.cursor != c.position.cursor
		c.position = next
		switch {
		case !page.More:
			return nil
		case !moved:
			return errors.New("WeCom says that there are more messages, but its cursor does not move")
		}
	}
}

// store commits a page together with the position after it. A page that brings
// nothing needs no commit, unless it is the last and the position is new.
func (c *Channel) store(ctx context.Context, in chat.Inbox, page wecom.KFPage, next position) error {
	batch := c.batch(page, next)
	if len(batch.Messages)+len(batch.Undelivered) == 0 && (page.More || next == c.stored) {
		return nil
	}
	if err := in.Receive(ctx, batch); err != nil {
		return err
	}
	c.stored = next
	return nil
}

// fetch gets the next page, with the newest token if that is still good.
func (c *Channel) fetch(ctx context.Context) (wecom.KFPage, error) {
	token := c.freshToken()
	page, err := c.client.Sync(ctx, c.position.cursor, token)
	if _, refused := errors.AsType[*wecom.Error](err); refused && token != "" {
		page, err = c.client.Sync(ctx, c.position.cursor, "") // the token may be what was refused
	}
	return page, c.fault.Note(err)
}

func (c *Channel) freshToken() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.token.expires) {
		return ""
	}
	return c.token.value
}

func (c *Channel) batch(page wecom.KFPage, next position) chat.Batch {
	batch := chat.Batch{Cursor: chat.Cursor{Account: cursorAccount(c.opts.Account), Value: next.String()}}
	for _, m := range page.Messages {
		if !m.SentAt.Before(next.since) {
			batch.Messages = append(batch.Messages, translate(c.conversation(m.From), m, c.opts.Language))
		}
	}
	for _, f := range page.Failures {
		to := c.conversation(f.To)
		c.log.Warn("WeCom could not deliver a send that it had accepted", "conversation", to, "reason", f.Reason)
		batch.Undelivered = append(batch.Undelivered, chat.Undelivered{To: to, ID: f.ID, Reason: "WeCom could not deliver it: " + f.Reason})
	}
	return batch
}

func (c *Channel) conversation(customer string) chat.Conversation {
	return common.Conversation(c.opts.Name, customer)
}

// noteSync shows the outcome of a sync in Health, and logs a change of state.
func (c *Channel) noteSync(err error) {
	now := chat.Health{State: chat.Connected}
	if err != nil {
		now = chat.HealthOf(chat.Connecting, i18n.Cause(err))
	}
	c.mu.Lock()
	was := c.lastSync
	c.lastSync = now
	c.mu.Unlock()
	switch {
	case err == nil && was.State != chat.Connected:
		c.log.Info("connected")
	case err != nil && was.Detail == "":
		c.log.Warn("messages cannot be fetched, and will be tried again", "error", err)
	}
}
