//go:build !unix

package briefing

import "os"

type statPath string

func newStatPath(path string) statPath { return statPath(path) }

func (p statPath) stat() stamp {
	info, err := os.Stat(string(p))
	if err != nil {
		return stamp{}
	}
	at := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: at, changed: at, mode: uint32(info.Mode())}
}
