// Package proc runs other programs, and makes sure that neither they nor their
// children outlive this process.
package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/sandbox"
)

// stopGrace is how long a program has to end by itself once its input is closed.
const stopGrace = 2 * time.Second

// Process is a running program. When it ends, so do the children that it
// leaves behind. A daemon that it started goes on only if the program ended in
// good order. Whoever starts one calls Stop or Kill, which may be repeated.
type Process struct {
	// Stdin's writes fail, and no longer block, once the program has ended.
	Stdin io.WriteCloser
	// Stdout reaches its end soon after the program does.
	Stdout io.Reader

	cmd    *exec.Cmd
	stdout *output
	stderr *output
	tail   tail
	exited atomic.Bool
	done   chan struct{}
	// endExpected says that an exit would be no crash.
	endExpected atomic.Bool

	mu   sync.Mutex
	tree *tree // nil once the program has ended
}

// Start starts a program, looking for it as LookPath does.
func Start(l Launch) (*Process, error) { return start(l, false) }

// start is Start. endsByItself says that the program need not be told to stop.
func start(l Launch, endsByItself bool) (*Process, error) {
	path, err := LookPath(l)
	if err != nil {
		return nil, err
	}
	// An empty Dir would mean wegate's own folder, and a nil Env its secrets.
	if info, err := os.Stat(l.Dir); err != nil || !info.IsDir() {
		return nil, i18n.Errorf(sayNoFolder, l.Command[0], l.Dir)
	}
	c := sandbox.Command{Path: path, Args: l.Command, Env: append([]string{}, l.Env...)}
	if l.Sandbox != nil {
		if c, err = l.Sandbox.Confine(c); err != nil {
			return nil, i18n.Errorf(sayCannotStart, l.Command[0], err)
		}
	}
	cmd, err := newCmd(c, l.Dir)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	p.endExpected.Store(endsByItself)
	started := make(chan error)
	go p.run(started)
	if err := <-started; err != nil {
		if errors.Is(err, os.ErrNotExist) {
			return nil, i18n.Errorf(sayNoInterpreter, ErrNotFound, path)
		}
		if errors.Is(err, errNotAProgram) {
			return nil, i18n.Errorf(sayNotAProgram, l.Command[0])
		}
		return nil, i18n.Errorf(sayCannotStart, l.Command[0], err)
	}
	return p, nil
}

// run sees the program through from start to end.
func (p *Process) run(started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends, not the
	// process, so no other goroutine may take this thread and end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.done)

	err := p.start()
	started <- err
	if err != nil {
		return
	}
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(&p.tail, p.stderr) })
	_ = p.cmd.Wait() // the outcome is in ProcessState
	p.exited.Store(true)

	p.mu.Lock()
	p.tree.release(!p.endExpected.Load() || !p.cmd.ProcessState.Exited())
	p.tree = nil
	p.mu.Unlock()

	_ = p.Stdin.Close()
	p.stdout.drain()
	p.stderr.drain()
	copying.Wait()
}

func (p *Process) start() (err error) {
	var ours, theirs [3]*os.File
	defer func() {
		for i := range ours {
			_ = theirs[i].Close()
			if err != nil {
				_ = ours[i].Close()
			}
		}
	}()
	if theirs[0], ours[0], err = os.Pipe(); err != nil {
		return err
	}
	for i := 1; i < len(ours); i++ {
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return err
		}
	}
	p.cmd.Stdin = theirs[0]
	p.cmd.Stdout = theirs[1]
	p.cmd.Stderr = theirs[2]
	p.stdout, p.stderr = &output{file: ours[1]}, &output{file: ours[2]}
	p.Stdin, p.Stdout = ours[0], p.stdout
	p.tree, err = startTree(p.cmd)
	return err
}

// Pid returns the program's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Exited reports whether the program has ended. Done waits for its children too.
func (p *Process) Exited() bool { return p.exited.Load() }

// Done is closed when the program has ended. Stdout may still hold output.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stderr returns the end of what the program has written to standard error, as text.
func (p *Process) Stderr() string { return p.tail.String() }

// Err waits for the program to end, and describes that end as a crash: it wraps
// ErrCrashed with the exit status and Stderr. It is never nil.
func (p *Process) Err() error {
	<-p.done
	return fmt.Errorf("%w: %w", ErrCrashed, p.exit())
}

func (p *Process) exit() *ExitError {
	state := p.cmd.ProcessState
	return &ExitError{Code: state.ExitCode(), Stderr: p.Stderr(), status: state.String()}
}

// Stop closes the program's input, gives it a moment to end, and then kills it.
func (p *Process) Stop() {
	p.endExpected.Store(true)
	p.mu.Lock()
	if p.tree != nil {
		p.tree.remember()
	}
	p.mu.Unlock()
	_ = p.Stdin.Close()
	select {
	case <-p.done:
	case <-time.After(stopGrace):
	}
	p.Kill()
}

// Kill ends the program and all its descendants at once, and waits for it.
// Output that has not been read is dropped.
func (p *Process) Kill() {
	p.mu.Lock()
	if p.tree != nil {
		p.tree.kill()
	}
	p.mu.Unlock()
	<-p.done
	_ = p.stdout.file.Close()
}

// ExitError tells how a program ended.
type ExitError struct {
	Code   int    // -1 if a signal ended it
	Stderr string // the end of its standard error
	status string
}

func (e *ExitError) Error() string {
	if e.Stderr == "" {
		return e.status
	}
	return e.status + ": " + e.Stderr
}
