//go:build linux || darwin

package proc

import (
	"os/exec"

	"wegate/internal/util/sandbox"
)

func newCmd(c sandbox.Command, dir string) (*exec.Cmd, error) {
	return &exec.Cmd{Path: c.Path, Args: c.Args, Dir: dir, Env: c.Env}, nil
}
