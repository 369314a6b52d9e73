package pool_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/pool"
)

func TestReuse(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		first := w.turn(w.spec("a", "mei", ""))
		spec := w.spec("a", "mei", first.Session.ID())
		if second := w.turn(spec); !first.Fresh || second.Fresh || second.Lost {
			w.Errorf("the leases are %+v and %+v", first, second)
		}
		w.want(1, 1, "a")

		spec.Setup.MCP = []agent.MCPServer{{Name: "tools"}}
		if l := w.turn(spec); l.Fresh || l.Session.ID() != first.Session.ID() {
			w.Error("new tools cost the history")
		}
		w.want(1, 2, "a")

		spec.Setup.Resume = ""
		if l := w.turn(spec); !l.Fresh || l.Lost || l.Session.ID() == first.Session.ID() {
			w.Error("a used session was passed off as new")
		}
	})
}

func TestLost(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		w.Warm(w.spec("a", "mei", "gone"))
		l := w.turn(w.spec("a", "mei", "gone"))
		if !l.Lost || !l.Fresh {
			w.Errorf("got %+v", l)
		}
		spec := w.spec("a", "mei", l.Session.ID())
		if l = w.acquire(spec); l.Lost {
			w.Error("the loss was reported twice")
		}
		l.Release(agent.ErrSessionLost)
		if l = w.turn(spec); !l.Lost || l.Session.ID() == spec.Setup.Resume {
			w.Error("a loss that a turn found was ignored")
		}
	})
}

func TestUnaskedSessionIsReopened(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		l := w.acquire(w.spec("a", "mei", ""))
		l.Release(nil)
		spec := w.spec("a", "mei", l.Session.ID())
		spec.Stamp = "2"
		l = w.acquire(spec)
		l.Release(nil)
		if !l.Fresh || l.Lost {
			w.Errorf("got %+v", l)
		}
		spec.Setup = agent.Setup{Resume: l.Session.ID(), Briefing: "new rules"}
		w.turn(spec)
		w.want(2, 3, "a")
	})
}

func TestRelease(t *testing.T) {
	for err, opens := range map[error]int{
		agent.ErrCrashed: 2, agent.ErrCutOff: 2, errors.New("odd"): 2,
		context.Canceled: 1, agent.ErrTooManySteps: 1, &failure.Error{Class: failure.RateLimit}: 1,
	} {
		test(t, pool.Options{}, func(w *world) {
			spec := w.spec("a", "mei", w.turn(w.spec("a", "mei", "")).Session.ID())
			l := w.acquire(spec)
			l.Release(err)
			l.Release(agent.ErrCrashed)
			if w.turn(spec).Fresh {
				w.Errorf("%v cost the history", err)
			}
			w.want(1, opens, "a")
		})
	}
}

func TestARefusedLoginGetsAFreshProcess(t *testing.T) {
	for _, class := range []failure.Class{failure.Auth, failure.UsageWindow, failure.Billing} {
		test(t, pool.Options{}, func(w *world) {
			spec := w.spec("a", "mei", w.turn(w.spec("a", "mei", "")).Session.ID())
			w.acquire(spec).Release(&failure.Error{Class: class})
			if w.turn(spec).Fresh {
				w.Errorf("%s cost the history", class)
			}
			w.want(2, 2, "a")
		})
	}
}

func TestASessionContinuedElsewhereIsReloaded(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		atDesk := 0
		spec := w.spec("a", "mei", "")
		spec.Watch = func(string) func() bool {
			before := atDesk
			return func() bool { return atDesk != before }
		}
		spec.Setup.Resume = w.turn(spec).Session.ID()
		w.turn(spec)
		w.want(1, 1, "a")
		atDesk++
		if w.turn(spec).Fresh {
			w.Error("the history is lost")
		}
		w.turn(spec)
		w.want(2, 2, "a")
	})
}

func TestSessionThatDiedWhileIdle(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		id := w.turn(w.spec("a", "mei", "")).Session.ID()
		w.with(func() { w.holders[id].life++ })
		w.turn(w.spec("a", "mei", id))
		w.want(1, 2, "a")
	})
}

func TestNewStamp(t *testing.T) {
	for _, perSession := range []bool{false, true} {
		test(t, pool.Options{}, func(w *world) {
			spec := w.spec("a", "mei", "")
			spec.ProcessPerSession = perSession
			spec.Setup.Resume, spec.Stamp = w.turn(spec).Session.ID(), "2"
			if l := w.turn(spec); l.Fresh || w.refusals > 0 {
				w.Errorf("got %+v after %d refusals", l, w.refusals)
			}
			w.want(2, 2, "a")
		})
	}
}

func TestNewStampSparesOtherTurns(t *testing.T) {
	for _, sticky := range []bool{false, true} {
		test(t, pool.Options{}, func(w *world) {
			w.sticky = sticky
			spec := w.spec("a", "mei", w.turn(w.spec("a", "mei", "")).Session.ID())
			spec.Stamp = "2"
			job, start := w.acquire(w.spec("a", "job", "")), time.Now()
			time.AfterFunc(time.Minute, func() { w.finish(job) })
			if l, waited := w.turn(spec), time.Since(start) > time.Minute; l.Fresh || waited != sticky {
				w.Errorf("sticky %v: got %+v after %v", sticky, l, time.Since(start))
			}
			time.Sleep(time.Minute)
			w.want(2, 3, "a")
		})
	}
}

func TestWarm(t *testing.T) {
	test(t, pool.Options{Idle: time.Minute}, func(w *world) {
		spec := w.spec("a", "mei", "")
		w.Warm(spec)
		l := w.acquire(spec)
		w.Warm(spec) // must not replace the session that this turn begins
		w.finish(l)
		time.Sleep(time.Hour)
		w.want(1, 1, "a")

		w.Forget("mei")
		w.Warm(spec)
		w.want(1, 2, "a")
		if start := time.Now(); !w.turn(spec).Fresh || time.Since(start) > 0 {
			w.Error("no new session was ready")
		}

		w.UnpinWarm()
		time.Sleep(time.Minute)
		w.want(1, 2)
	})
}

func TestForget(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		spec := w.spec("a", "job", "")
		spec.ProcessPerSession = true
		l := w.acquire(spec)
		w.Forget("job")
		w.want(1, 1, "a")
		w.finish(l)
		w.want(1, 1)
	})
}

func TestIdle(t *testing.T) {
	test(t, pool.Options{Idle: 10 * time.Minute}, func(w *world) {
		long := w.acquire(w.spec("long", "mei", ""))
		id := w.turn(w.spec("a", "mei", "")).Session.ID()
		w.turn(w.spec("b", "mei", ""))
		time.Sleep(6 * time.Minute)
		w.turn(w.spec("a", "mei", id))
		time.Sleep(6 * time.Minute)
		w.want(3, 3, "a", "long")
		w.SetLimits(time.Minute, 0)
		w.want(3, 3, "long")
		w.finish(long)
		time.Sleep(time.Minute)
		w.want(3, 3)
	})
}

func TestMax(t *testing.T) {
	test(t, pool.Options{Max: 3}, func(w *world) {
		w.Warm(w.spec("warm", "mei", ""))
		model := w.spec("model", "mei", "")
		model.NoProcess = true
		w.turn(model)
		for _, name := range []string{"a", "b", "c"} {
			w.turn(w.spec(name, "mei", ""))
		}
		w.want(5, 5, "b", "c", "model", "warm")

		w.SetLimits(0, 1)
		x, y := w.acquire(w.spec("x", "mei", "")), w.acquire(w.spec("y", "mei", ""))
		w.want(7, 7, "model", "x", "y")
		w.finish(x)
		w.finish(y)
		w.want(7, 7, "model", "y")
	})
}

func TestManyConversations(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		first := w.turn(w.spec("a", "first", "")).Session.ID()
		for i := range 1000 {
			w.turn(w.spec("a", fmt.Sprint(i), ""))
		}
		w.want(1, 1001, "a")
		if n := len(w.holders); n != 256 || w.holders[first] != nil {
			w.Errorf("%d sessions are open", n)
		}
		if w.turn(w.spec("a", "first", first)).Fresh {
			w.Error("the closed session was not resumed")
		}
	})
}

func TestStuckAgentHoldsUpNoOther(t *testing.T) {
	test(t, pool.Options{Max: 1}, func(w *world) {
		stuck := w.spec("stuck", "mei", "")
		w.Warm(stuck)
		w.turn(w.spec("a", "mei", ""))

		ctx, cancel := context.WithTimeout(w.Context(), time.Minute)
		defer cancel()
		if _, err := w.Acquire(ctx, stuck); !errors.Is(err, context.DeadlineExceeded) {
			w.Errorf("got %v", err)
		}
	})
}

func TestFailedStartIsTriedAgain(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		spec := w.spec("a", "mei", "")
		spec.New = func() (agent.Agent, error) { return nil, agent.ErrNotFound }
		if _, err := w.Acquire(w.Context(), spec); !errors.Is(err, agent.ErrNotFound) {
			w.Errorf("got %v", err)
		}
		w.turn(w.spec("a", "mei", ""))
	})
}

func TestClose(t *testing.T) {
	test(t, pool.Options{}, func(w *world) {
		l := w.acquire(w.spec("a", "mei", ""))
		errs := make(chan error)
		for _, name := range []string{"a", "stuck"} {
			go func() {
				_, err := w.Acquire(w.Context(), w.spec(name, "mei", ""))
				errs <- err
			}()
		}
		synctest.Wait()
		w.Close()
		_, err := l.Session.Ask(w.Context(), agent.Prompt{}, nil)
		l.Release(err)
		_, late := w.Acquire(w.Context(), w.spec("a", "mei", ""))
		w.Warm(w.spec("a", "mei", ""))
		for _, err := range []error{err, late, <-errs, <-errs} {
			if !errors.Is(err, agent.ErrCutOff) {
				w.Errorf("got %v", err)
			}
		}
		w.want(2, 1)
	})
}

// Whatever else happens, no turn fails and no conversation loses its history.
func TestBusyPool(t *testing.T) {
	for seed := range uint64(20) {
		test(t, pool.Options{Idle: 4 * time.Second, Max: 2}, func(w *world) {
			w.sticky = seed%2 == 0
			var conversations sync.WaitGroup
			for c := range uint64(8) {
				conversations.Go(func() { converse(w, rand.New(rand.NewPCG(seed, c)), c) }) //nolint:gosec // seeded, to be repeatable
			}
			conversations.Wait()
		})
	}
}

func converse(w *world, r *rand.Rand, c uint64) {
	spec := w.spec(fmt.Sprint("agent", c%3), fmt.Sprint(c), "")
	spec.ProcessPerSession = c%3 == 0
	for range 30 {
		spec.Stamp = fmt.Sprint(time.Now().Unix() / 20)
		switch r.IntN(6) {
		case 0:
			w.Forget(spec.Session)
		case 1:
			w.Warm(spec)
		}
		l, err := w.Acquire(w.Context(), spec)
		if err != nil {
			w.Error(err)
			return
		}
		if l.Fresh != (spec.Setup.Resume == "") {
			w.Errorf("resuming %q gave %+v", spec.Setup.Resume, l)
		}
		time.Sleep(time.Duration(r.IntN(3)) * time.Second)
		spec.Setup.Resume = l.Session.ID()
		w.finish(l)
		time.Sleep(time.Duration(r.IntN(6)) * time.Second)
	}
}
