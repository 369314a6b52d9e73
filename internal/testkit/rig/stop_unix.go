//go:build unix

package rig

import (
	"os/exec"
	"syscall"
)

// stoppable readies a gateway that has not been started, and returns a function
// that asks it to stop as a service manager does.
func stoppable(gateway *exec.Cmd) (stop func() error, err error) {
	return func() error { return gateway.Process.Signal(syscall.SIGTERM) }, nil
}
