//go:build !linux

package inbox

// beingWritten reports whether a program is known to have a file open for
// writing, which only Linux tells.
func beingWritten(string) bool { return false }
