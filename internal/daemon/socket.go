package daemon

import (
	"context"
	"errors"
	"time"

	"wegate/internal/daemon/control"
	"wegate/internal/daemon/home"
	"wegate/internal/util/i18n"
)

// Socket returns where the holder of a home's lock answers calls.
func Socket(dir home.Dir) string { return dir.Socket("wegate.sock") }

// Start makes this process the gateway. It waits for any command that is at
// work in the home, but refuses at once if another gateway is.
func Start(ctx context.Context, o Options) (*Daemon, error) {
	unlockGateway, err := o.Home.LockGateway()
	if errors.Is(err, home.ErrLocked) {
		return nil, i18n.Errorf(sayAlreadyRunning, o.Home)
	}
	if err != nil {
		return nil, err
	}
	var unlock func()
	err = await(ctx, o, func() (err error) {
		unlock, err = o.Home.LockWriter()
		return err
	})
	if err != nil {
		unlockGateway()
		return nil, err
	}
	return open(o, true, func() {
		unlock()
		unlockGateway()
	})
}

// WithSocket makes sure that the home's socket is answered while use runs: by the
// gateway or another command if one holds the lock, else by this process.
func WithSocket(ctx context.Context, o Options, use func(socket string) error) error {
	socket := Socket(o.Home)
	var release, unlock func()
	err := await(ctx, o, func() (err error) {
		if release, err = control.Hold(ctx, socket); err != nil {
			unlock, err = o.Home.LockWriter()
		}
		return err
	})
	if err != nil {
		return err
	}
	if release != nil {
		defer release()
		CatchUp(ctx, o)
		return use(socket)
	}
	h, err := open(o, false, unlock)
	if err != nil {
		return err
	}
	err = use(socket)
	h.jobs.Settle(ctx)    // while the socket is open, since a step may call wegate
	h.control.Linger(ctx) // other commands may have joined in
	h.jobs.Settle(ctx)
	return errors.Join(err, h.Close())
}

// CatchUp has a running gateway adopt the config on disk now, not in a moment.
func CatchUp(ctx context.Context, o Options) {
	_, _ = catchUpRoute.Call(ctx, Socket(o.Home), struct{}{}) // at worst it follows by itself
}

// await calls try until the home is no longer locked against it, and says why
// it waits if that takes long.
func await(ctx context.Context, o Options, try func() error) error {
	const pause, patience = 25 * time.Millisecond, 40
	for tries := 1; ; tries++ {
		if err := try(); !errors.Is(err, home.ErrLocked) {
			return err
		}
		if tries == patience && o.Notify != nil {
			o.Notify(sayWaitingForLock.With(o.Home))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var (
	sayAlreadyRunning = i18n.Phrase{
		ZH: "wegate 已经在 %s 运行了，两个会互相抢消息：请先停掉那一个，或者设置 WEGATE_HOME",
		EN: "wegate is already running in %s, and two would take each other's messages: stop that one first, or set WEGATE_HOME",
	}
	sayWaitingForLock = i18n.Phrase{
		ZH: "正在等 %s 里的另一条 wegate 命令结束……",
		EN: "Waiting for another wegate command to finish in %s ...",
	}
)
