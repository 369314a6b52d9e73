package keyqueue

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestKicksDuringWorkGiveOneMoreCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls [2]atomic.Int32
		q := New(func(key int) time.Duration {
			calls[key].Add(1)
			time.Sleep(time.Second)
			return 0
		})
		defer q.Stop()
		q.Wake(0)
		synctest.Wait()
		q.Wake(0)
		q.Wake(0)
		q.Wake(1)
		synctest.Wait()
		if a, b := calls[0].Load(), calls[1].Load(); a != 1 || b != 1 {
			t.Fatalf("calls under way = %d and %d, want one for each key", a, b)
		}
		time.Sleep(time.Minute)
		if a, b := calls[0].Load(), calls[1].Load(); a != 2 || b != 1 {
			t.Fatalf("calls = %d and %d, want 2 and 1", a, b)
		}
	})
}

func TestAKickOrStopCutsAWaitShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		q := New(func(string) time.Duration { calls.Add(1); return time.Hour })
		q.Wake("a")
		time.Sleep(90 * time.Minute)
		q.Wake("a")
		synctest.Wait()
		q.Stop()
		q.Wake("a")
		synctest.Wait()
		if n := calls.Load(); n != 3 {
			t.Fatalf("calls = %d, want 3: the first, one after an hour, one for the wake", n)
		}
	})
}

func TestALingeringGoroutineTakesOneKeyAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int32
		q := New(func(int) time.Duration {
			started.Add(1)
			time.Sleep(time.Minute)
			return 0
		})
		q.Wake(0)
		time.Sleep(time.Minute + linger/2)
		q.Wake(1)
		q.Wake(2)
		synctest.Wait()
		if n := started.Load(); n != 3 {
			t.Fatalf("%d calls have begun, want 3", n)
		}
		time.Sleep(time.Minute + 2*linger) // with no Stop: the test fails if a goroutine is left
	})
}
