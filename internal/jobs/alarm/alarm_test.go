package alarm

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAlarmNoticesSleepAndRestsWhenUnset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slept, looks, calls atomic.Int64
		a := New(func() time.Time {
			looks.Add(1)
			return time.Now().Add(time.Duration(slept.Load()))
		})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go a.Run(ctx, func(now time.Time) (next time.Time) {
			if calls.Add(1) <= 2 {
				next = now.Add(8 * time.Hour)
			}
			return next
		})
		after := func(d time.Duration, want int64) {
			t.Helper()
			time.Sleep(d)
			if synctest.Wait(); calls.Load() != want {
				t.Fatalf("%d calls, want %d", calls.Load(), want)
			}
		}
		after(8*time.Hour-time.Millisecond, 1)
		after(time.Millisecond, 2)
		slept.Store(int64(9 * time.Hour)) // the wall clock jumps, and timers do not
		after(maxWait, 3)

		before := looks.Load()
		if after(48*time.Hour, 3); looks.Load() != before {
			t.Error("an alarm that is not set looked at the clock")
		}
		a.Kick()
		after(0, 4)
	})
}

func TestAlarmAsksAgainWhenTheClockIsCorrected(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ahead, calls atomic.Int64
		ahead.Store(int64(365 * 24 * time.Hour))
		a := New(func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) })
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go a.Run(ctx, func(now time.Time) time.Time {
			calls.Add(1)
			return now.Add(time.Hour)
		})
		synctest.Wait()
		ahead.Store(0)
		time.Sleep(maxWait + time.Hour)
		if synctest.Wait(); calls.Load() != 3 {
			t.Errorf("%d calls, want one at the start, one for the correction and one on time", calls.Load())
		}
	})
}
