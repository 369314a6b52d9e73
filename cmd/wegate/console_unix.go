//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// surviveInBackground makes a read of the terminal fail in `wegate console &`,
// where it would otherwise stop the process.
func surviveInBackground() { signal.Ignore(syscall.SIGTTIN) }
