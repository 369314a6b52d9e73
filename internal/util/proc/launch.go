package proc

import "errors"

// Launch is how to start a program.
type Launch struct {
	Command []string // the program and its arguments; never given to a shell
	Env     []string // the whole environment
	Dir     string   // the absolute folder that it runs in
}

// What an error from this package can wrap.
var (
	ErrNotFound = errors.New("the program was not found")
	ErrCrashed  = errors.New("the program stopped unexpectedly")
)
