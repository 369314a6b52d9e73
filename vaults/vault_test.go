package vaults

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

func TestDailyNote(t *testing.T) {
	const (
		weekday  = `{"format": "YYYY-MM-DD ddd"}`
		plugins  = ".obsidian/community-plugins.json"
		periodic = ".obsidian/plugins/periodic-notes/data.json"
	)
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"defaults":              {nil, "2026-06-03.md"},
		"subfolders":            {[]string{dailyJSON, `{"folder": "/日记/", "format": "YYYY/MM/[Day] D"}`}, "日记/2026/06/Day 3.md"},
		"saved by Notepad":      {[]string{dailyJSON, "\ufeff{\"folder\": \"a\\\\b\"}\r\n"}, "a/b/2026-06-03.md"},
		"Chinese notes":         {[]string{dailyJSON, weekday, "2025-06-02 周一.md", ""}, "2026-06-03 周三.md"},
		"traditional notes":     {[]string{dailyJSON, weekday, "2026-06-01 週一.md", ""}, "2026-06-03 週三.md"},
		"Japanese notes":        {[]string{dailyJSON, weekday, "2026-06-01 月.md", ""}, "2026-06-03 水.md"},
		"evicted notes count":   {[]string{dailyJSON, weekday, ".2026-06-01 周一.md.icloud", ""}, "2026-06-03 周三.md"},
		"the newest decides":    {[]string{dailyJSON, weekday, "2026-06-01 周一.md", "", "2026-06-02 Tue.md", ""}, "2026-06-03 Wed.md"},
		"no notes":              {[]string{dailyJSON, weekday}, "2026-06-03 Wed.md"},
		"no notes, Chinese":     {[]string{dailyJSON, `{"folder": "日记", "format": "MM-DD dddd"}`}, "日记/06-03 星期三.md"},
		"locale in the folders": {[]string{dailyJSON, `{"format": "YYYY/MMMM/DD"}`, "2026/四月/30.md", ""}, "2026/六月/03.md"},
		"decomposed folder":     {[]string{dailyJSON, `{"folder": "が"}`, "か\u3099/x.md", ""}, "が/2026-06-03.md"},
		"Periodic Notes": {[]string{dailyJSON, `{"folder": "core"}`, plugins, `["periodic-notes"]`,
			periodic, `{"daily": {"enabled": true, "folder": "P", "format": "YYYYMMDD"}}`}, "P/20260603.md"},
		"Periodic Notes without days": {[]string{dailyJSON, `{"folder": "core"}`, plugins, `["periodic-notes"]`,
			periodic, `{"daily": {"enabled": false, "folder": "P"}}`}, "core/2026-06-03.md"},
		"Periodic Notes switched off": {[]string{plugins, `[]`, periodic, `{"daily": {"enabled": true, "folder": "P"}}`}, "2026-06-03.md"},
	} {
		t.Run(name, func(t *testing.T) {
			v := newVault(t, c.files...)
			got, err := v.DailyNote(wednesday)
			if err != nil || nfc(v.relative(got)) != c.want || len(v.Warnings) > 0 {
				t.Errorf("DailyNote = %q, %v, warnings %q; want %q", got, err, v.Warnings, c.want)
			}
			if name == "decomposed folder" && !isDir(filepath.Dir(got)) {
				t.Errorf("%q is not in the folder that exists", got)
			}
		})
	}
}

func TestAttachmentDir(t *testing.T) {
	for setting, want := range map[string]string{"": ".", "/": ".", "./": "d/2026", "./附件": "d/2026/附件", "assets/img/": "assets/img", ".hidden": ".hidden"} {
		v := newVault(t, appJSON, fmt.Sprintf(`{"attachmentFolderPath": %q}`, setting), dailyJSON, `{"folder": "d", "format": "YYYY/MM-DD"}`)
		if got, err := v.AttachmentDir(wednesday); err != nil || v.relative(got) != want {
			t.Errorf("for %q: %q, %v; want %q", setting, got, err, want)
		}
	}
}

func TestBrokenSettingsMeanDefaults(t *testing.T) {
	for text, want := range map[string]string{
		"": "is empty", `{"folder": "a"`: "cannot be used", "[]": "cannot be used", `{"folder": 3}`: "folder cannot be a number",
		`{"template": "gone"}`: `"gone" does not exist`, `{"format": "` + strings.Repeat("Y", 300) + `"}`: "longer than",
	} {
		v := newVault(t, dailyJSON, text)
		note, err := v.Append(wednesday, "hi", nil)
		if err != nil || v.relative(note) != "2026-06-03.md" {
			t.Errorf("for %q: %q, %v", text, note, err)
		}
		wantAll(t, strings.Join(v.Warnings, "\n"), want)
	}
	v := Open(write(t, t.TempDir(), ".obsidian/workspace.json", "{}"))
	wantAll(t, strings.Join(v.Warnings, "\n"), "app.json is missing", "daily-notes.json is missing")
}

func TestRenamedSettingsFolder(t *testing.T) {
	v := Open(write(t, t.TempDir(), ".phone/core-plugins.json", "{}", ".phone/daily-notes.json", `{"folder": "d"}`))
	if note, _ := v.DailyNote(wednesday); !v.IsVault || v.relative(note) != "d/2026-06-03.md" {
		t.Errorf("IsVault = %v, note %q", v.IsVault, note)
	}
}

func TestSettingsCannotLeadOutside(t *testing.T) {
	outside := write(t, t.TempDir(), "secret.md", "secret")
	for _, c := range [][]string{
		{dailyJSON, `{"folder": "../out"}`}, {dailyJSON, `{"format": "[../]YYYY"}`}, {dailyJSON, `{"folder": "link"}`},
		{dailyJSON, `{"template": "link/secret"}`}, {dailyJSON, `{"template": "../secret"}`},
		{appJSON, `{"attachmentFolderPath": "./../x"}`}, {appJSON, `{"attachmentFolderPath": "link"}`},
	} {
		dir := newVault(t, c...).Dir
		must(t, os.Symlink(outside, filepath.Join(dir, "link")))
		if _, err := Open(dir).Append(wednesday, "hi", []string{filepath.Join(outside, "secret.md")}); !errors.Is(err, safefs.ErrOutside) {
			t.Errorf("for %s: %v", c[1], err)
		}
	}
	if names := namesIn(outside, 10); len(names) != 1 {
		t.Errorf("outside the vault there is now %q", names)
	}
}

func TestControlCharactersAreRefused(t *testing.T) {
	_, err := newVault(t, dailyJSON, `{"format": "YYYY\nMM"}`).Append(wednesday, "hi", nil)
	wantAll(t, fmt.Sprint(err), "format", "control character")
}

func TestEvictedFilesAreReported(t *testing.T) {
	for _, name := range []string{"2026-06-03.md", "T.md", dailyJSON} {
		dir := newVault(t, dailyJSON, `{"template": "T"}`, "T.md", "").Dir
		must(t, os.RemoveAll(filepath.Join(dir, name)))
		must(t, os.WriteFile(textfile.Placeholder(filepath.Join(dir, name)), nil, 0o644))
		if _, err := Open(dir).Append(wednesday, "hi", nil); !errors.Is(err, textfile.ErrNotDownloaded) || isFile(filepath.Join(dir, "2026-06-03.md")) {
			t.Errorf("with %s evicted: %v", name, err)
		}
	}
}

func TestFacts(t *testing.T) {
	v := Open(write(t, filepath.Join(t.TempDir(), "Mei's 日语"), appJSON, `{"attachmentFolderPath": "附件"}`,
		dailyJSON, `{"folder": "日记", "template": "T"}`, "T.md", ""))
	wantAll(t, v.Facts(wednesday, true), `"Mei's 日语"`, "日记/2026-06-03.md", "T.md", "附件/", "wikilinks", `vault='Mei'\''s 日语'`+"` must be its first", "sandbox")
	if facts := v.Facts(wednesday, false); strings.Contains(facts, "CLI") {
		t.Errorf("without the CLI: %s", facts)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"attachmentFolderPath": "./a"}`, `{"folder": "日记", "format": "YYYY/[a]/ddd", "template": "T"}`)
	f.Add(`{"attachmentFolderPath": "..\\.."}`, `{"folder": "/../..", "format": 1}`)
	f.Fuzz(func(t *testing.T, app, daily string) {
		v := newVault(t, appJSON, app, dailyJSON, daily)
		if note, err := v.DailyNote(wednesday); err == nil && !safefs.Within(v.Dir, note) {
			t.Errorf("the note is %s", note)
		}
		if dir, err := v.AttachmentDir(wednesday); err == nil && !safefs.Within(v.Dir, dir) {
			t.Errorf("attachments go to %s", dir)
		}
	})
}

// BenchmarkFacts is what a vault costs each turn.
func BenchmarkFacts(b *testing.B) {
	for name, files := range map[string][]string{
		"numeric":          nil,
		"weekday":          {dailyJSON, `{"format": "YYYY-MM-DD ddd"}`, "2026-06-01 周一.md", ""},
		"weekday,no notes": {dailyJSON, `{"format": "YYYY-MM-DD ddd"}`},
	} {
		b.Run(name, func(b *testing.B) {
			dir := newVault(b, files...).Dir
			for b.Loop() {
				Open(dir).Facts(wednesday, true)
			}
		})
	}
}

func BenchmarkFactsWithoutNotes(b *testing.B) {
	v := newVault(b, dailyJSON, `{"format": "YYYY-MM-DD ddd"}`, "Welcome.md", "")
	for b.Loop() {
		v.Facts(wednesday, false)
	}
}

func TestFoldersOutsideAreWarnedOf(t *testing.T) {
	v := newVault(t, dailyJSON, `{"folder": "../other"}`, ".obsidian/app.json", `{"attachmentFolderPath": "../files"}`)
	wantAll(t, strings.Join(v.Warnings, "\n"), "daily notes' folder", "attachment folder")
}
