package keyqueue

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSettleWaitsForKickedWorkButNotForRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		var queue *Tracked[int]
		queue = NewTracked(func(key int) time.Duration {
			time.Sleep(time.Second)
			if calls.Add(1); key == 1 {
				queue.Wake(2)
			}
			return time.Hour
		})
		defer queue.Stop()
		queue.Settle(t.Context())
		queue.Wake(1)
		if queue.Settle(t.Context()); calls.Load() != 2 {
			t.Errorf("settled after %d calls, want 2", calls.Load())
		}
	})
}
