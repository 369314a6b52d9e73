package wechat

import (
	"context"
	"errors"
	"net/http/httptrace"
	"sync"
	"time"

	"wegate/ilink"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

const (
	// A poll that the server has held this long was accepted: refusals come at once.
	acceptedAfter = 2 * time.Second
	// Polls that bring no progress start at least this far apart.
	minPollGap = 200 * time.Millisecond
	// This many failed polls in a row are shown as an outage.
	failingAfter = 3
	// The time for what must still be done once a context has ended.
	partingTime = 2 * time.Second
)

// backoff is a wait that doubles with each failure in a row.
type backoff struct{ first, longest time.Duration }

var (
	pollRetry  = backoff{500 * time.Millisecond, 30 * time.Second}
	storeRetry = backoff{100 * time.Millisecond, 10 * time.Second}
	loginProbe = backoff{5 * time.Minute, time.Hour}
)

func (b backoff) after(failures int) time.Duration {
	return min(b.first<<min(failures-1, 16), b.longest)
}

// Run implements [chat.Channel].
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	var announcing sync.WaitGroup
	cursor, failures := c.opts.Cursor, 0
	for announce := true; ctx.Err() == nil; {
		if announce {
			announcing.Go(func() { c.announce(ctx) })
		}
		started := time.Now()
		updates, err := c.poll(ctx, cursor)
		switch {
		case err == nil:
			failures = 0
			c.accept(ctx, in, updates, cursor)
			if len(updates.Messages) == 0 || updates.Cursor == cursor {
				sleep(ctx, minPollGap-time.Since(started))
			}
			cursor = updates.Cursor
		case ctx.Err() != nil:
		case errors.Is(err, ilink.ErrBadCursor) && cursor != "":
			c.log.Warn("WeChat rejected the stored cursor; reading on from now")
			cursor = ""
		default:
			failures++
			sleep(ctx, c.pollFailed(err, failures))
		}
		// After an outage, the server may count the bot as offline.
		announce = failures > 0 && c.Health().State != chat.NeedsLogin
	}
	announcing.Wait()
	c.signOff(ctx)
	return nil
}

// poll shows the channel as connected as soon as the server holds the call,
// since an idle one takes many seconds to return.
func (c *Channel) poll(ctx context.Context, cursor string) (ilink.Updates, error) {
	if c.Health().State == chat.Connected {
		return c.client.Poll(ctx, cursor)
	}
	ctx, cancel := context.WithCancel(ctx)
	written, wrote := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		<-written.Done()
		if sleep(ctx, acceptedAfter) {
			c.setHealth(chat.Connected, i18n.Text{})
		}
	})
	defer watching.Wait()
	defer cancel()
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { wrote() }}
	return c.client.Poll(httptrace.WithClientTrace(ctx, trace), cursor)
}

// pollFailed shows err in Health, and returns how long to wait.
func (c *Channel) pollFailed(err error, failures int) time.Duration {
	// A network fault during a probe says nothing new about the login.
	if errors.Is(err, ilink.ErrStaleToken) || c.Health().State == chat.NeedsLogin {
		c.needLogin()
		return loginProbe.after(failures)
	}
	state := chat.Connecting
	if failures >= failingAfter {
		state = chat.Failing
	}
	c.setHealth(state, sayCannotReceive.With(err))
	return pollRetry.after(failures)
}

// accept returns once the inbox has the updates, or ctx has ended. It offers the
// same batch again rather than poll again, since the server may not repeat it.
func (c *Channel) accept(ctx context.Context, in chat.Inbox, updates ilink.Updates, cursor string) {
	if updates.Skipped > 0 {
		c.log.Debug("skipped messages from no user", "count", updates.Skipped)
	}
	if len(updates.Messages) == 0 && updates.Cursor == cursor {
		c.setHealth(chat.Connected, i18n.Text{})
		return
	}
	if c.Health().State == chat.NeedsLogin { // the answers to this batch must be able to go out
		c.setHealth(chat.Connected, i18n.Text{})
	}
	// A batch in hand is stored even during a shutdown.
	storing, cancel := outlive(ctx, partingTime)
	defer cancel()
	batch := chat.Batch{
		Messages: translate(storing, in, updates.Messages),
		Cursor:   chat.Cursor{Account: c.opts.BotID, Value: updates.Cursor},
	}
	for failures := 1; ; failures++ {
		err := in.Receive(storing, batch)
		if err == nil {
			break
		}
		c.setHealth(chat.Failing, sayCannotStore.With(err))
		if !sleep(ctx, storeRetry.after(failures)) {
			return
		}
	}
	if c.Health().State != chat.NeedsLogin { // a send may have found out meanwhile
		c.setHealth(chat.Connected, i18n.Text{})
	}
}

// announce tells the server that the bot is online. At the start, its answer is
// also the first sign that the login works.
func (c *Channel) announce(ctx context.Context) {
	if err := c.client.SetOnline(ctx, true); err != nil {
		c.log.Debug("could not announce the start", "err", err)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.health == (chat.Health{State: chat.Connecting}) {
		c.health.State = chat.Connected
	}
}

func (c *Channel) signOff(ctx context.Context) {
	if c.Health().State == chat.NeedsLogin {
		return
	}
	ctx, cancel := outlive(ctx, partingTime)
	defer cancel()
	if err := c.client.SetOnline(ctx, false); err != nil {
		c.log.Debug("could not announce the stop", "err", err)
	}
}

// outlive returns a context that ends some time after ctx does.
func outlive(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		sleep(longer, by)
		cancel()
	})
	return longer, func() {
		stop()
		cancel()
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

var (
	sayCannotReceive = i18n.Phrase{
		ZH: "收不到微信的消息（%v），正在重试；如果一直这样，请检查网络和代理",
		EN: "cannot receive from WeChat (%v): retrying; if it lasts, check the network and any proxy",
	}
	sayCannotStore = i18n.Phrase{
		ZH: "无法保存新消息（%v），正在重试；请确认磁盘还有空间",
		EN: "cannot store new messages (%v): retrying; check that the disk has room",
	}
)
