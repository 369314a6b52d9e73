//go:build unix

package chat

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"wegate/internal/testkit/rig"
)

// These tests rename a folder in which an agent runs, which Windows refuses.

func TestUndoWaitsForAFolderThatIsAway(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "{write=a.md:a}")
	noError(t, os.Rename(r.Path("notes"), r.Path("away")))
	rig.Contains(t, r.Ask(phone, "/undo").Text, "is missing", "Bring it back")
	noError(t, os.Rename(r.Path("away"), r.Path("notes")))
	rig.Contains(t, r.Ask(phone, "/undo").Text, "Removed: a.md")
}

func TestNothingIsWrittenToAnEmptyMountPoint(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "/note first")
	noError(t, errors.Join(os.Rename(r.Path("notes"), r.Path("on the NAS")), os.Mkdir(r.Path("notes"), 0o755)))
	for _, message := range []string{"/undo", "/note second", "/remember this", "hello"} {
		rig.Contains(t, r.Ask(phone, message).Text, "is now empty", "put any file in it")
	}
	if names, _ := filepath.Glob(r.Path("notes/*")); len(names) > 0 {
		t.Errorf("the mount point holds %q", names)
	}
	r.Write("notes/meant.md", "")
	rig.Contains(t, r.Ask(phone, "/note third").Text, "📝")
}
