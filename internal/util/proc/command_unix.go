//go:build linux || darwin

package proc

import (
	"os/exec"
	"syscall"

	"wegate/internal/util/sandbox"
)

// errNotAProgram is the system's refusal of a file that it cannot run.
const errNotAProgram = syscall.ENOEXEC

func newCmd(c sandbox.Command, dir string) (*exec.Cmd, error) {
	return &exec.Cmd{Path: c.Path, Args: c.Args, Dir: dir, Env: c.Env}, nil
}
