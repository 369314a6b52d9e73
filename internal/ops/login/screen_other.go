//go:build !windows

package login

import "io"

func screenOf(io.Writer) screen { return screen{} }
