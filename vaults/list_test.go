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

// wantListed checks that Obsidian's list is found in a folder of the home, which
// a variable may name.
func wantListed(t *testing.T, system, variable, folder string) {
	t.Helper()
	vault := write(t, filepath.Join(t.TempDir(), "iCloud~md~obsidian", "日语"))
	home := write(t, t.TempDir(), folder+"/obsidian/obsidian.json", registry(vault), "snap/obsidian/9/.config/x", "")
	got, warnings := List(System{Home: home, OS: system, Root: home, Getenv: func(name string) string {
		return map[string]string{variable: filepath.Join(home, folder)}[name]
	}})
	if len(got) != 1 || got[0] != (Entry{"日语", "id0", vault}) || warnings != nil {
		t.Errorf("in %s on %s: %+v, %q", folder, system, got, warnings)
	}
}

func TestListOnMacOSAndWindows(t *testing.T) {
	wantListed(t, "darwin", "", "Library/Application Support")
	wantListed(t, "windows", "", "AppData/Roaming")
	wantListed(t, "windows", "APPDATA", "elsewhere")
}

func TestListUnderWSL(t *testing.T) {
	root := write(t, t.TempDir(), "proc/sys/kernel/osrelease", "6.6.87.2-microsoft-standard-WSL2", "mnt/d/My Notes/a.md", "", "home/mei/work/a.md", "",
		"mnt/c/Users/mei/AppData/Roaming/obsidian/obsidian.json", registry(`D:\My Notes`, `\\wsl.localhost\Ubuntu\home\mei\work`))
	got, warnings := List(System{Home: filepath.Join(root, "home/mei"), OS: "linux", Root: root})
	if len(got) != 2 || got[0].Path != filepath.Join(root, "mnt/d/My Notes") || got[1].Path != filepath.Join(root, "home/mei/work") || warnings != nil {
		t.Errorf("List = %+v, %q", got, warnings)
	}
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
