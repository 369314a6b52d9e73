package changes

import (
	"errors"
	"os"
	"path/filepath"

	"wegate/internal/util/i18n"
)

// Snapshots share a disk with wegate's store, without which no message is answered.
const (
	// reservedRoom is left free by the snapshots of files that no turn has touched.
	reservedRoom = 64 << 20
	// lastRoom is left free even by those of the files that a turn changes.
	lastRoom = 4 << 20
	// keptWhenShort is how much of the newest snapshots is not given back, so
	// that the latest notes can still be undone.
	keptWhenShort = 1 << 20
)

var errNoRoom = i18n.Errorf(sayNoRoom)

// hasRoom reports whether the disk can take size bytes and keep floor free.
func (s *store) hasRoom(size, floor int64) bool {
	free, err := s.freeSpace(s.dir)
	if errors.Is(err, os.ErrNotExist) {
		free, err = s.freeSpace(filepath.Dir(s.dir))
	}
	return err != nil || free-size >= floor
}

// GiveRoom deletes snapshots, oldest first, while their disk is nearly full.
func (s *Service) GiveRoom() {
	if !s.store.hasRoom(0, reservedRoom) {
		s.sweep()
	}
}

// retakeIfRoom has the snapshots that were left out or given back taken again,
// once there is ample room.
func (s *Service) retakeIfRoom() {
	if !s.store.starved.Load() || !s.store.hasRoom(0, 2*reservedRoom) {
		return
	}
	s.store.starved.Store(false)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.folders {
		f.tree.Store(nil)
	}
}
