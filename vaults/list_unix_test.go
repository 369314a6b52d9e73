//go:build unix

package vaults

import (
	"fmt"
	"path/filepath"
	"testing"
)

// These tests act as Linux, which would take a temporary folder on C: for one of WSL's.

func TestListOnLinux(t *testing.T) {
	wantListed(t, "linux", "", ".config")
	wantListed(t, "linux", "XDG_CONFIG_HOME", "elsewhere")
	wantListed(t, "linux", "", ".var/app/md.obsidian.Obsidian/config")
	wantListed(t, "linux", "", "snap/obsidian/current/.config")
	wantListed(t, "linux", "", "snap/obsidian/41/.config")
}

func TestFind(t *testing.T) {
	home := t.TempDir()
	at := func(name string) string { return write(t, filepath.Join(home, name)) }
	write(t, home,
		".config/obsidian/obsidian.json", registry(at("Japanese"), at("か\u3099"), at("a/notes"), at("b/notes"), filepath.Join(home, "moved")),
		".var/app/md.obsidian.Obsidian/config/obsidian/obsidian.json", registry(at("Japanese")),
		"snap/obsidian/current/.config/obsidian/obsidian.json", "{")
	sys := System{Home: home, OS: "linux", Root: home}
	for name, want := range map[string]string{"Japanese": "Japanese", "japanese": "Japanese", "が": "か\u3099", "id3": "b/notes"} {
		if got, err := Find(sys, name); err != nil || got.Path != at(want) {
			t.Errorf("Find(%q) = %+v, %v", name, got, err)
		}
	}
	for name, parts := range map[string][]string{
		"notes": {at("a/notes"), at("b/notes")},
		"moved": {filepath.Join(home, "moved"), "missing"},
		"other": {"Japanese, notes, notes, が", "cannot be fully read"},
	} {
		_, err := Find(sys, name)
		wantAll(t, fmt.Sprint(err), parts...)
	}
	if _, warnings := List(sys); len(warnings) != 2 {
		t.Errorf("warnings = %q", warnings)
	}
	_, err := Find(System{Home: t.TempDir(), Root: home}, "x")
	wantAll(t, fmt.Sprint(err), "lists no vaults")
}
