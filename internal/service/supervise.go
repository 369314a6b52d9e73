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
	"wegate/internal/agent/proc"
	"wegate/internal/config"
	"wegate/internal/control"
)

// The calls that a supervisor answers. A stop returns once the gateway has ended.
const (
	stopRoute  control.Route[struct{}, struct{}] = "stop"
	stateRoute control.Route[struct{}, State]    = "state"
)

// Supervise is the body of the Windows task. It runs the gateway in the
// service's environment, and again after each failure, until it is told to stop.
func Supervise(ctx context.Context, env config.Env) error {
	task := scheduler{env}
	d, err := Service{task}.Definition()
	if err != nil {
		return err
	}
	leaveConsole()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failing atomic.Bool
	ended := make(chan struct{})

	var server control.Server
	stopRoute.Handle(&server, func(context.Context, struct{}) (struct{}, error) {
		stop()
		<-ended
		return struct{}{}, nil
	})
	stateRoute.Handle(&server, func(context.Context, struct{}) (State, error) {
		if failing.Load() {
			return Failing, nil
		}
		return Running, nil
	})
	if err := server.Listen(task.socket()); err != nil {
		return err
	}
	defer server.Linger(context.WithoutCancel(ctx))
	defer close(ended)

	launch := agent.Launch{Command: append(d.command(), "--stop-at-eof"), Env: slices.Concat(env.Vars, d.Env), Dir: env.UserHome}
	for !runGateway(ctx, launch) {
		failing.Store(true)
		select {
		case <-time.After(restartPause):
			failing.Store(false)
		case <-ctx.Done():
			return nil
		}
	}
	return nil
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
