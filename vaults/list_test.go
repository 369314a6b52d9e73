package vaults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func registry(paths ...string) string {
	entries := make([]string, len(paths))
	for i, path := range paths {
		entries[i] = fmt.Sprintf(`"id%d": {"path": %q, "ts": 1}`, i, path)
	}
	return `{"vaults": {` + strings.Join(entries, ",") + `}, "frame": "hidden"}`
}

func TestListOnEachSystem(t *testing.T) {
	for _, c := range []struct{ os, variable, folder string }{
		{"darwin", "", "Library/Application Support"},
		{"windows", "", "AppData/Roaming"},
		{"windows", "APPDATA", "elsewhere"},
		{"linux", "", ".config"},
		{"linux", "XDG_CONFIG_HOME", "elsewhere"},
		{"linux", "", ".var/app/md.obsidian.Obsidian/config"},
		{"linux", "", "snap/obsidian/current/.config"},
		{"linux", "", "snap/obsidian/41/.config"},
	} {
		vault := write(t, filepath.Join(t.TempDir(), "iCloud~md~obsidian", "日语"))
		home := write(t, t.TempDir(), c.folder+"/obsidian/obsidian.json", registry(vault), "snap/obsidian/9/.config/x", "")
		got, warnings := List(System{Home: home, OS: c.os, Root: home, Getenv: func(name string) string {
			return map[string]string{c.variable: filepath.Join(home, c.folder)}[name]
		}})
		if len(got) != 1 || got[0] != (Entry{"日语", "id0", vault}) || warnings != nil {
			t.Errorf("%+v: %+v, %q", c, got, warnings)
		}
	}
}

func TestListUnderWSL(t *testing.T) {
	root := write(t, t.TempDir(), "proc/sys/kernel/osrelease", "6.6.87.2-microsoft-standard-WSL2", "mnt/d/My Notes/a.md", "", "home/mei/work/a.md", "",
		"mnt/c/Users/mei/AppData/Roaming/obsidian/obsidian.json", registry(`D:\My Notes`, `\\wsl.localhost\Ubuntu\home\mei\work`))
	got, warnings := List(System{Home: filepath.Join(root, "home/mei"), OS: "linux", Root: root})
	if len(got) != 2 || got[0].Path != filepath.Join(root, "mnt/d/My Notes") || got[1].Path != filepath.Join(root, "home/mei/work") || warnings != nil {
		t.Errorf("List = %+v, %q", got, warnings)
	}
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

func FuzzRegistry(f *testing.F) {
	f.Add(registry(`C:\`, `\\wsl$\a\`, "relative", ""))
	f.Add(`{"vaults": {"a": null, "b": {"path": 1}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		home := write(t, t.TempDir(), ".config/obsidian/obsidian.json", text)
		entries, _ := List(System{Home: home, OS: "linux", Root: home})
		for _, e := range entries {
			if _, err := os.Stat(e.Path); err != nil || !filepath.IsAbs(e.Path) {
				t.Errorf("%+v is listed: %v", e, err)
			}
		}
	})
}
