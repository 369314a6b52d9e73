package console

import (
	"context"
	"sync"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/ops/login"
)

// linker runs one login at a time, which every open page sees.
type linker struct {
	codes chan string

	mu     sync.Mutex
	state  linkState
	cancel context.CancelFunc
	closed bool
	done   sync.WaitGroup
}

type linkState struct {
	Running bool
	Step    login.Step
	QR      int            // counts QR codes, so that each has an address of its own
	Account daemon.Account // once it is stored
	err     error
}

// start begins a login, unless one is under way.
func (l *linker) start(o daemon.Options, rules *access.Rules, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state.Running || l.closed {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	l.state = linkState{Running: true, QR: l.state.QR}
	l.cancel = cancel
	l.codes = make(chan string, 1)
	flow := daemon.Login{Rules: rules, Name: name, Codes: l.codes, Notify: l.note}
	l.done.Go(func() {
		defer cancel()
		account, err := flow.Run(ctx, o)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.state.Running = false
		l.state.Step.Link = ""
		l.state.Account = account
		l.state.err = err
	})
}

func (l *linker) note(step login.Step) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state.Step = step
	if step.Kind == login.Scan {
		l.state.QR++
	}
}

// offer passes on digits if they are wanted, so that a second click on the
// button does not use up a second try.
func (l *linker) offer(code string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state.Running && l.state.Step.Kind == login.NeedCode && len(l.codes) == 0 {
		l.codes <- code
	}
}

func (l *linker) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state.Running {
		l.cancel()
	}
}

// close ends a login under way, and waits for it.
func (l *linker) close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.stop()
	l.done.Wait()
}

func (l *linker) now() linkState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}
