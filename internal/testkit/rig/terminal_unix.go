//go:build unix

package rig

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
)

// Terminal is a wegate command whose three streams are a pseudo-terminal.
type Terminal struct {
	rig      *Rig
	cmd      *exec.Cmd
	keyboard *os.File
	exited   chan struct{}

	mu      sync.Mutex
	written strings.Builder
}

// OpenTerminal starts a command on a terminal of 100 columns. It is killed when the test ends.
func (r *Rig) OpenTerminal(args ...string) *Terminal {
	r.t.Helper()
	ctx, kill := context.WithCancel(context.Background())
	t := &Terminal{rig: r, cmd: r.Command(ctx, args...), exited: make(chan struct{})}
	var err error
	if t.keyboard, err = pty.StartWithSize(t.cmd, &pty.Winsize{Rows: 40, Cols: 100}); err != nil {
		kill()
		r.t.Fatal(err)
	}
	go func() {
		defer close(t.exited)
		_, _ = io.Copy(t, t.keyboard) // on Linux, a terminal ends with an error
		_ = t.cmd.Wait()              // Wait reads the status
	}()
	r.t.Cleanup(func() {
		kill()
		<-t.exited
		_ = t.keyboard.Close()
	})
	return t
}

// OnTerminal runs a command on a terminal to its end, and returns its screen and exit status.
func (r *Rig) OnTerminal(args ...string) (screen string, code int) {
	r.t.Helper()
	t := r.OpenTerminal(args...)
	code = t.Wait()
	return t.Screen(), code
}

// Write records what the command writes.
func (t *Terminal) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written.Write(data)
}

// Written returns all that the command has written, with the progress lines that it erased.
func (t *Terminal) Written() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ReplaceAll(t.written.String(), "\r\n", "\n")
}

// Screen returns of each line what follows its last carriage return.
func (t *Terminal) Screen() string {
	var screen strings.Builder
	for line := range strings.Lines(t.Written()) {
		screen.WriteString(line[strings.LastIndexByte(line, '\r')+1:])
	}
	return screen.String()
}

// Await waits until the command has written want.
func (t *Terminal) Await(want string) {
	t.rig.t.Helper()
	t.rig.Eventually("the terminal shows "+want, func() bool { return strings.Contains(t.Written(), want) })
}

// Type presses keys, such as "y\n", or "\x03" for Ctrl-C.
func (t *Terminal) Type(keys string) {
	t.rig.t.Helper()
	if _, err := t.keyboard.WriteString(keys); err != nil {
		t.rig.t.Fatal(err)
	}
}

// Wait returns the command's exit status.
func (t *Terminal) Wait() int {
	t.rig.t.Helper()
	select {
	case <-t.exited:
	case <-time.After(Patience):
		t.rig.t.Fatalf("%q has not ended:\n%s", t.cmd.Args, t.Screen())
	}
	return t.cmd.ProcessState.ExitCode()
}
