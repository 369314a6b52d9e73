package presets

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"wegate/internal/util/safefs"
)

// sharingLogins is held while any guest's link to a login is looked at.
var sharingLogins sync.Mutex

// ShareLogin links a guest's home to the owner's login. A copy would not do: a
// refresh makes the old tokens worthless. Some programs replace the link with
// the refreshed login, which is then given to the owner, so call ShareLogin both
// before and after a turn.
func (e *Entry) ShareLogin() error {
	g := e.guest
	if g == nil {
		return nil
	}
	sharingLogins.Lock()
	defer sharingLogins.Unlock()
	root, err := g.open()
	if err != nil {
		return err
	}
	defer root.Close()
	for name, owners := range g.logins {
		if err := g.shareLogin(root, name, realPath(owners)); err != nil {
			return fmt.Errorf("share the login %s with a guest's %s: %w", owners, e.Name, err)
		}
	}
	return nil
}

func (g *guestHome) shareLogin(root *os.Root, name, owners string) error {
	// This file, out of the program's reach, says which version of the login was linked.
	note := g.dir + "-" + strings.ReplaceAll(name, string(filepath.Separator), "-")
	linked, _ := os.ReadFile(note)
	if string(linked) == versionOf(owners) {
		refreshed, replaced := replacedLogin(root, name, owners)
		if _, err := root.Lstat(name); len(linked) == 0 || err == nil && !replaced {
			return nil
		}
		if json.Valid(refreshed) {
			if err := safefs.WriteFile(owners, refreshed, 0o600); err != nil {
				return err
			}
		}
	}
	if err := g.linkLogin(root, name, owners); err != nil {
		return err
	}
	return os.WriteFile(note, []byte(versionOf(owners)), 0o600)
}

// replacedLogin returns the file that the program has put in the place of a link.
func replacedLogin(root *os.Root, name, owners string) (data []byte, replaced bool) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSettings {
		return nil, false
	}
	if original, err := os.Stat(owners); err == nil && os.SameFile(info, original) {
		return nil, false
	}
	data, err = root.ReadFile(name)
	return data, err == nil
}

func (g *guestHome) linkLogin(root *os.Root, name, owners string) error {
	if !g.followsLinks {
		return link(root, name, owners)
	}
	if err := makeRoom(root, name); err != nil || !exists(owners) {
		return err
	}
	err := os.Link(owners, filepath.Join(g.dir, name))
	if errors.Is(err, syscall.EXDEV) {
		return nil // it goes without, and says so itself if it has no key either
	}
	return err
}

// versionOf changes when a file does, and is empty if there is none.
func versionOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// loginStamp changes when the owner's login is replaced. A running program's
// sandbox opens only the file that was there at its start.
func (l layout) loginStamp() (stamp string) {
	for _, path := range slices.Sorted(maps.Values(l.logins)) {
		stamp += versionOf(path)
	}
	return stamp
}
