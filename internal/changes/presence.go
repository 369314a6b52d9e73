package changes

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// ErrEmptied means that a folder which held files is empty, as a mount point is
// while its disk is away.
var ErrEmptied = i18n.Errorf(sayNowEmpty)

// fewNames is more than the litter that an empty folder can hold.
const fewNames = 16

// presence is what is remembered of a folder that held files.
type presence struct {
	Vault bool
	Inode uint64 // 0 if an earlier wegate wrote this on Windows
}

// Check returns an error unless dir is really there. It wraps ErrEmptied or
// [safefs.ErrNoAnswer] if that is the cause, and comes within seconds.
//
// An empty folder counts as missing if it was a vault, or if it is not the same
// folder as the one that held files.
func (s *Service) Check(dir string) error { return s.check(dir, false) }

// checkBeforeRestoring is like Check for a receipt that is about to be applied.
// A vault may be empty if the receipt brings back its settings: a turn emptied it.
func (s *Service) checkBeforeRestoring(r Receipt) error {
	emptiedByTurn := slices.ContainsFunc(r.Folders, func(c Change) bool { return c.Kind == Created && c.Path == ".obsidian" })
	return s.check(r.Dir, emptiedByTurn)
}

func (s *Service) check(dir string, vaultMayBeEmpty bool) error {
	return safefs.WhileAnswering(context.Background(), dir, func() error {
		path, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return err
		}
		now, empty, err := inspect(path)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		file := filepath.Join(s.store.dir, "folders", contentID(sha256.Sum256([]byte(path))).String())
		var was presence
		data, _ := os.ReadFile(file) // missing until the folder has held a file
		known := json.Unmarshal(data, &was) == nil
		switch {
		case empty && known && (was.Vault && !vaultMayBeEmpty || was.Inode != 0 && was.Inode != now.Inode):
			return fmt.Errorf("%s: %w", dir, ErrEmptied)
		case empty && known:
			_ = os.Remove(file) // it was emptied on purpose
		case !empty && (!known || was != now):
			s.remember(file, now)
		}
		return nil
	})
}

func inspect(path string) (p presence, empty bool, err error) {
	d, err := openRoot(path)
	if err != nil {
		return p, false, err
	}
	defer d.close()
	self, err := d.self()
	if err != nil {
		return p, false, err
	}
	names, err := d.names(fewNames)
	_, noSettings := d.stat(".obsidian")
	empty = !slices.ContainsFunc(names, func(name string) bool { return !isLitter(name) || strings.HasSuffix(name, ".icloud") })
	return presence{Vault: noSettings == nil, Inode: self.inode}, empty, err
}

func (s *Service) remember(file string, p presence) {
	data, err := json.Marshal(p)
	if err == nil {
		err = inFolder(filepath.Dir(file), func() error { return safefs.WriteFile(file, data, 0o600) })
	}
	if err != nil {
		s.opts.Log.Warn("cannot note that a project's folder holds files", "error", err)
	}
}
