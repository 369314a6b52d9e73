package rig

import "os/exec"

// stoppable readies a gateway that has not been started, and returns a function
// that asks it to stop as the scheduled task does, since Windows has no SIGTERM.
func stoppable(gateway *exec.Cmd) (stop func() error, err error) {
	gateway.Args = append(gateway.Args, "--stop-at-eof")
	input, err := gateway.StdinPipe()
	if err != nil {
		return nil, err
	}
	return input.Close, nil
}
