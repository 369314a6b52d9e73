//go:build !windows

package presets

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/util/safefs"
)

// filesOf returns the text of all the files in a folder that are no links.
func filesOf(t *testing.T, dir string) (text string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			data, _ := os.ReadFile(path) //nolint:gosec // in the test's own folder
			text += string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAGuestsSettingsKeepTheModelAndLoseTheOwnersRules(t *testing.T) {
	for name, files := range map[string]tree{
		"claude": {
			".claude/settings.json": `{"env": {"A": "KEPT"}, "permissions": {"allow": ["OWNERS"]}, "hooks": {"x": "OWNERS"},} // saved by hand`,
			".claude.json":          `{"projects": {"OWNERS": {}}}`, ".claude/CLAUDE.md": "OWNERS",
		},
		"codex": {
			".codex/config.toml": "model = 'KEPT'\n[mcp_servers.OWNERS]\ncommand = 'x'\n[projects.'$HOME/repo']\ntrust_level = 'trusted'\nx = 'OWNERS'",
			".codex/AGENTS.md":   "OWNERS", "repo/.codex/rules/a.rules": "",
		},
		"qwen":     {".qwen/settings.json": "\ufeff" + `{"model": "KEPT", "permissions": {"allow": ["OWNERS"]}}`, ".qwen/QWEN.md": "OWNERS"},
		"gemini":   {".gemini/settings.json": `{"tools": {"allowed": ["OWNERS"], "exclude": ["KEPT"]}}`, ".gemini/GEMINI.md": "OWNERS"},
		"opencode": {".config/opencode/opencode.json": `{"model": "KEPT", "mcp": {"OWNERS": {}}}`, ".config/opencode/AGENTS.md": "OWNERS"},
		"hermes":   {".hermes/config.yaml": "skills: {disabled: [OWNERS]}\nskills: {disabled: [KEPT]}\ncommand_allowlist: [OWNERS]\nmemory: {provider: OWNERS}", ".hermes/memories/USER.md": "OWNERS"},
	} {
		d := newDesk(t, files)
		guest := d.entry(name, "").ForGuests(d.path("guest"))
		for _, file := range guest.Native().Files {
			if data, _ := os.ReadFile(file.Path); string(data) == "OWNERS" {
				t.Errorf("%s is said to load %s for a guest", name, file.Path)
			}
		}
		if exists(d.path("guest")) {
			t.Errorf("%s: a look has made the guest's home", name)
		}
		_ = guest.New(nil).Close()
		if text := filesOf(t, d.path("guest")); !strings.Contains(text, "KEPT") || strings.Contains(text, "OWNERS") {
			t.Errorf("%s: a guest's home holds %s", name, text)
		}
	}
}

func TestAGuestSharesALoginThatRotates(t *testing.T) {
	for name, login := range map[string]string{"claude": ".claude/.credentials.json", "hermes": ".hermes/auth.json"} {
		d := newDesk(t, tree{login: `"first"`})
		guest := d.entry(name, "").ForGuests(d.path("guest/home"))
		owners, guests := d.path(login), d.path("guest/home/"+login)
		refresh := func(path, text string) { // as the programs do it, by renaming
			t.Helper()
			if err := safefs.WriteFile(path+".new", []byte(text), 0o600); err != nil || os.Rename(path+".new", path) != nil {
				t.Fatal("cannot replace", path, err)
			}
		}
		wantShared := func(want string) {
			t.Helper()
			if err := guest.ShareLogin(); err != nil {
				t.Fatal(err)
			}
			a, _ := os.Stat(owners)
			b, _ := os.Stat(guests)
			if got, _ := os.ReadFile(owners); string(got) != want || a == nil || b == nil || !os.SameFile(a, b) {
				t.Fatalf("%s: the owner has %s, want %s in the same file as the guest's", name, got, want)
			}
		}
		wantShared(`"first"`)
		refresh(guests, `"by the guest"`)
		wantShared(`"by the guest"`)
		refresh(owners, `"by the owner"`)
		wantShared(`"by the owner"`)
		refresh(guests, `"cut of`)
		wantShared(`"by the owner"`)
		refresh(owners, `"logged in again"`)
		refresh(guests, `"from the old login"`)
		wantShared(`"logged in again"`)

		if err := os.Remove(owners); err != nil || guest.ShareLogin() != nil || exists(guests) {
			t.Errorf("%s: the guest keeps a login that the owner has ended: %v", name, err)
		}
	}
}

func TestReadsFindAnInstallation(t *testing.T) {
	d := newDesk(t, tree{
		"tools/node_modules/agent/cli.js": "#!/usr/bin/env node\n", "runtime/v22/bin/node": "", "runtime/v22/lib/x": "", "runtime/v22/diary": "",
	})
	if err := os.MkdirAll(d.path("bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"qwen": "tools/node_modules/agent/cli.js", "node": "runtime/v22/bin/node"} {
		if err := os.Symlink(d.path(target), d.path("bin/"+name)); err != nil {
			t.Fatal(err)
		}
	}
	reads := d.entry("qwen", "", "PATH=$HOME/bin:$HOME").Reads()
	for name, want := range map[string]bool{
		"tools/node_modules/other": true, "runtime/v22/lib/x": true, "bin/rg": true, "runtime/v22/diary": false, "tools/diary": false, "diary": false,
	} {
		if slices.ContainsFunc(reads, func(dir string) bool { return safefs.Within(dir, d.path(name)) }) != want {
			t.Errorf("%s is read: %v, want %v", name, !want, want)
		}
	}
}

func TestReadsFindWhatAWrappedProgramNeeds(t *testing.T) {
	d := newDesk(t, tree{
		"tools/claude": "#!/bin/sh\nexec claude \"$@\"\n", "versions/2.0": "x", "kimi.json": "{}",
		".claude/key.sh": "#!/bin/sh\n", ".claude/settings.json": `{"apiKeyHelper": "~/.claude/key.sh --work"}`,
	})
	if err := os.MkdirAll(d.path("bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(d.path("versions/2.0"), d.path("bin/claude")); err != nil {
		t.Fatal(err)
	}
	reads := d.entry("claude", "[agents.claude]\ncommand = ['$HOME/tools/claude', '--settings=$HOME/kimi.json']", "PATH=$HOME/bin").Reads()
	for name, want := range map[string]bool{
		"tools/claude": true, "versions/2.0": true, "kimi.json": true, ".claude/key.sh": true, ".claude/settings.json": false,
	} {
		if slices.ContainsFunc(reads, func(dir string) bool { return safefs.Within(dir, d.path(name)) }) != want {
			t.Errorf("%s is read: %v, want %v", name, !want, want)
		}
	}
}

func TestCodexGetsTheUsersSandboxBack(t *testing.T) {
	for _, c := range []struct{ config, command, want string }{
		{"[projects.'$HOME/repo']\ntrust_level = 'trusted'", "", "--sandbox workspace-write -c approval_policy=on-request"},
		{"sandbox_mode = 'danger-full-access'\napproval_policy = 'never'", "", "--sandbox danger-full-access -c approval_policy=never"},
		{"default_permissions = 'mine'", "", `-c default_permissions="mine" -c approval_policy=on-request`},
		{"", `"-c", "sandbox_mode=workspace-write", "-a", "never"`, "--sandbox workspace-write"},
	} {
		e := newDesk(t, tree{".codex/config.toml": c.config}).entry("codex", `[agents.codex]`+"\n"+`command = ["codex", `+c.command+`]`)
		if got := strings.Join(e.resumeOptions(), " "); got != c.want {
			t.Errorf("%s %s: got %s", c.config, c.command, got)
		}
	}
}
