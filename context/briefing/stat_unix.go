//go:build unix && !(linux && (amd64 || arm64))

package briefing

import "golang.org/x/sys/unix"

type statPath string

func newStatPath(path string) statPath { return statPath(path) }

func (p statPath) stat() stamp {
	var st unix.Stat_t
	if unix.Stat(string(p), &st) != nil {
		return stamp{}
	}
	return stamp{st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino, uint32(st.Mode)}
}
