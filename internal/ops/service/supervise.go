package service

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/daemon/control"
	"wegate/internal/util/proc"
)

// The calls that a supervisor answers. The first two return once the gateway has ended.
const (
	stopRoute    control.Route[struct{}, struct{}] = "stop"
	restartRoute control.Route[struct{}, struct{}] = "restart"
	stateRoute   control.Route[struct{}, State]    = "state"
)

// Supervise is the body of the Windows task. It runs the gateway in the
// service's environment, and again after each failure, until it is told to stop.
func Supervise(ctx context.Context, env config.Env) error {
	leaveConsole()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var current atomic.Pointer[round]
	current.Store(newRound(ctx))

	var server control.Server
	stopRoute.Handle(&server, func(context.Context, struct{}) (struct{}, error) {
		stop()
		return current.Load().end()
	})
	restartRoute.Handle(&server, func(context.Context, struct{}) (struct{}, error) { return current.Load().end() })
	stateRoute.Handle(&server, func(context.Context, struct{}) (State, error) {
		if current.Load().failed.Load() {
			return Failing, nil
		}
		return Running, nil
	})
	if err := server.Listen(scheduler{env}.socket()); err != nil {
		return err
	}
	defer server.Linger(context.WithoutCancel(ctx))
	for {
		r := current.Load()
		again, err := r.run(env)
		again = again && ctx.Err() == nil
		if again {
			current.Store(newRound(ctx))
		}
		close(r.ended)
		if !again {
			return err
		}
	}
}

// round is the life of one gateway, with the pause after it if it fails.
type round struct {
	ctx    context.Context
	cancel context.CancelFunc
	ended  chan struct{}
	failed atomic.Bool
}

func newRound(ctx context.Context) *round {
	r := &round{ended: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

func (r *round) end() (struct{}, error) {
	r.cancel()
	return <-r.ended, nil
}

// run reports whether the gateway was stopped or failed, rather than exiting by itself.
func (r *round) run(env config.Env) (again bool, err error) {
	defer r.cancel()
	d, err := Service{scheduler{env}}.Definition()
	if err != nil {
		return false, err
	}
	launch := agent.Launch{Command: append(d.command(), "--stop-at-eof"), Env: slices.Concat(env.Vars, d.Env), Dir: env.UserHome}
	if runGateway(r.ctx, launch) {
		return r.ctx.Err() != nil, nil
	}
	r.failed.Store(true)
	select {
	case <-time.After(restartPause):
	case <-r.ctx.Done():
	}
	return true, nil
}

// runGateway runs one gateway until it ends or ctx does, and reports whether
// that end was meant. Windows has no signal for a process without a console,
// so it asks for the stop by closing the gateway's input.
func runGateway(ctx context.Context, launch agent.Launch) (meant bool) {
	p, err := proc.Start(launch)
	if err != nil {
		return false
	}
	var draining sync.WaitGroup
	defer draining.Wait()
	defer p.Kill()
	draining.Go(func() { _, _ = io.Copy(io.Discard, p.Stdout) })
	select {
	case <-p.Done():
		exit, ok := errors.AsType[*proc.ExitError](p.Err())
		return ok && exit.Code == 0
	case <-ctx.Done():
	}
	_ = p.Stdin.Close()
	select {
	case <-p.Done():
	case <-time.After(stopTimeout):
	}
	return true
}
