// Package home knows where wegate keeps its files, and who may write them.
package home

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dir is the absolute path of wegate's home.
type Dir string

// Create makes the home, for its owner alone, if it is not there.
func (d Dir) Create() error { return os.MkdirAll(string(d), 0o700) }

// Join returns a path inside the home.
func (d Dir) Join(elem ...string) string {
	return filepath.Join(append([]string{string(d)}, elem...)...)
}

// Config is the config file.
func (d Dir) Config() string { return d.Join("config.toml") }

// Store is the database.
func (d Dir) Store() string { return d.Join("wegate.db") }

// Incoming holds attachments until their project is known.
func (d Dir) Incoming() string { return d.Join("incoming") }

// Outgoing holds copies of files that wait to be sent.
func (d Dir) Outgoing() string { return d.Join("outgoing") }

// Snapshots holds what /undo needs.
func (d Dir) Snapshots() string { return d.Join("snapshots") }

// Running notes the programs that wegate has started, so that they can be ended after a crash.
func (d Dir) Running() string { return d.Join("running") }

// maxSocketPath is below every system's limit on a Unix socket's address.
const maxSocketPath = 100

// Socket returns the address of a socket that belongs to this home. It is in
// the home unless that path is too long for a socket, and then in a folder of
// its own under the system's temporary folder.
func (d Dir) Socket(name string) string {
	if path := d.Join(name); len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(d))
	return filepath.Join(sharedTemp(), fmt.Sprintf("wegate-%d-%x", os.Getuid(), sum[:8]), name)
}

// sharedTemp is the same for a service and a shell, whatever their TMPDIR.
func sharedTemp() string {
	if runtime.GOOS == "windows" { // where /tmp is another folder on each drive
		return os.TempDir()
	}
	if info, err := os.Stat("/tmp"); err == nil && info.IsDir() {
		return "/tmp"
	}
	return os.TempDir()
}
