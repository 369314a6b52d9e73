package wecom

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// WeCom's windows, with a margin for the time that a send spends on the way.
const (
	quotaMinute = time.Minute + 2*time.Second
	quotaHour   = time.Hour + 2*time.Second
)

// quota counts sends to each chat in sliding windows. Unlike a fixed gap or a
// token bucket, it lets a whole minute's allowance go at once and never more.
type quota struct {
	perMinute, perHour int

	mu    sync.Mutex
	sends map[string][]time.Time // oldest first
	swept time.Time
}

// wait returns once a send to chat is allowed, and counts it. It does not wait
// out the hourly limit.
func (q *quota) wait(ctx context.Context, chat string) error {
	for ctx.Err() == nil {
		delay := q.take(chat, time.Now())
		if delay <= 0 {
			return nil
		}
		if delay > quotaMinute {
			return fmt.Errorf("%w: WeCom allows %d an hour; the next can go in %v", ErrThrottled, q.perHour, delay.Round(time.Second))
		}
		_ = sleep(ctx, delay) // the loop's condition sees why it failed
	}
	return ctx.Err()
}

// take counts a send, or says how long it is until one is allowed.
func (q *quota) take(chat string, now time.Time) time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.sweepLocked(now)
	sends := q.sends[chat]
	until := func(limit int, window time.Duration) time.Duration {
		if len(sends) < limit {
			return 0
		}
		return sends[len(sends)-limit].Add(window).Sub(now)
	}
	delay := max(until(q.perMinute, quotaMinute), until(q.perHour, quotaHour))
	if delay <= 0 {
		q.sends[chat] = append(sends, now)
	}
	return delay
}

// sweepLocked forgets, once an hour, the sends that no longer count.
func (q *quota) sweepLocked(now time.Time) {
	if now.Sub(q.swept) < quotaHour {
		return
	}
	kept := map[string][]time.Time{}
	for chat, sends := range q.sends {
		sends = slices.DeleteFunc(sends, func(t time.Time) bool { return now.Sub(t) > quotaHour })
		if len(sends) > 0 {
			kept[chat] = sends
		}
	}
	q.sends, q.swept = kept, now
}
