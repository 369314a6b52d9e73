//go:build unix

package portable

import (
	"io/fs"
	"os"
	"syscall"
	"testing"
)

// Exe is what the file name of a program ends in.
const Exe = ""

const root = "/"

func homeVars(home string) []string { return []string{"HOME=" + home} }

func link(program, path string) error { return os.Symlink(program, path) }

func writeScript(path, script string) error {
	// A process that is forked meanwhile would hold the file open, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte("#!/bin/sh\nPATH=$PATH:/usr/bin:/bin\n"+script), 0o700)
}

// ShellPath returns a PATH on which sh is found, with what Script offers.
func ShellPath(testing.TB) string { return "/usr/bin:/bin" }

// HasMode reports whether a file has these permissions, as far as this system keeps them.
func HasMode(info fs.FileInfo, perm fs.FileMode) bool { return info.Mode().Perm() == perm }

// Running reports whether a process exists.
func Running(pid int) bool { return syscall.Kill(pid, 0) == nil }
