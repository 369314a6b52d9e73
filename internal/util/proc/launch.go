package proc

import (
	"wegate/internal/util/i18n"
	"wegate/internal/util/sandbox"
)

// Launch is how to start a program.
type Launch struct {
	Command []string // the program and its arguments; no shell interprets them
	Env     []string // the whole environment
	Dir     string   // the absolute folder that it runs in
	// Sandbox, unless it is nil, confines the program and all that it starts.
	Sandbox *sandbox.Policy
}

// What an error from this package can wrap.
var (
	ErrNotFound = i18n.Errorf(sayNotFound)
	ErrCrashed  = i18n.Errorf(sayCrashed)
)
