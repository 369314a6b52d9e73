//go:build !linux

package sandbox

import (
	"fmt"
	"net"
	"os"
	"runtime"

	"wegate/internal/util/i18n"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// Available returns nil if programs can be confined, else an error that wraps
// ErrUnavailable.
func Available() error {
	if runtime.GOOS != "darwin" {
		return i18n.Errorf(sayNotOnWindows, ErrUnavailable)
	}
	if _, err := os.Stat(sandboxExec); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return nil
}

// Gaps lists what a confined program can still do here, though its policy says not.
func Gaps() []i18n.Text { return nil }

// Confine returns the command that runs c under the policy.
func (p *Policy) Confine(c Command) (Command, error) {
	if err := Available(); err != nil {
		return Command{}, err
	}
	args := append([]string{sandboxExec}, p.SeatbeltArguments()...)
	args = append(args, "--", c.Path)
	return Command{Path: sandboxExec, Args: append(args, c.Args[1:]...), Env: c.Env}, nil
}

// Lists reports true: here a closed folder does not affect the one around it.
func (*Policy) Lists(string) bool { return true }

// CreatesIn reports true, for the same reason.
func (*Policy) CreatesIn(string) bool { return true }

// IsConfined reports false: here the policy itself keeps a program from a socket.
func IsConfined(net.Conn) bool { return false }

var sayNotOnWindows = i18n.Phrase{
	ZH: "%w：Windows 没有这种机制，WSL 2 有",
	EN: "%w: Windows has no means for it; WSL 2 has",
}
