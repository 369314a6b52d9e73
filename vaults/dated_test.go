package vaults

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindDatedNotes(t *testing.T) {
	var archive []string
	for day := range 90 {
		folder := "Archive"
		if day < 20 {
			folder = "日记"
		}
		archive = append(archive, fmt.Sprintf("%s/%s.md", folder, wednesday.AddDate(0, 0, -day).Format("2006-01-02")))
	}
	for name, c := range map[string]struct {
		settings string
		notes    []string
		want     string
	}{
		"no settings":     {"{}", []string{"10_Daily/2026-06-01.md", "10_Daily/2026-05-30.md", "2026-06-02.md"}, "10_Daily YYYY-MM-DD"},
		"renamed":         {`{"folder": "02 Areas"}`, []string{"02Areas/2025-01-01.md", "M/2026-06-01.md", "M/2026-06-02.md"}, "02Areas YYYY-MM-DD"},
		"folders by date": {"{}", []string{"日记/2026/05/2026-05-31 周日.md", "日记/2026/06/2026-06-01 周一.md"}, "日记 YYYY/MM/YYYY-MM-DD ddd"},
		"the set format":  {`{"folder": "x", "format": "YYYY-MM-DD [log]"}`, []string{"y/2026-06-01 log.md"}, "y YYYY-MM-DD [log]"},
		"in the root":     {`{"folder": "x"}`, []string{"20260601.md"}, "/ YYYYMMDD"},
		"large archive":   {"{}", archive, "日记 YYYY-MM-DD"},
		"as by default":   {"{}", []string{"2026-06-01.md"}, ""},
		"settings hold":   {`{"folder": "d"}`, []string{"d/x.md", "M/2026-06-01.md"}, ""},
		"none is daily":   {"{}", []string{"M/2026-06-01 周会.md", ".trash/2026-06-01.md", "p/2027-01-01.md", "a/2026-06-01.png", "a/2026-13-45.md"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			files := []string{dailyJSON, c.settings}
			for _, note := range c.notes {
				files = append(files, note, "")
			}
			v := newVault(t, files...)
			found, ok := v.FindDatedNotes(wednesday)
			if got := found.Folder + " " + found.Format; ok != (c.want != "") || ok && got != c.want {
				t.Fatalf("found %q (%v), want %q", got, ok, c.want)
			}
			if _, again := OpenWith(v.Dir, Capture{Folder: found.Folder, Format: found.Format}).FindDatedNotes(wednesday); ok && again {
				t.Error("it is proposed again once it is set")
			}
		})
	}
}

func TestCaptureNeverGuessesAndNoDefaultIsAFact(t *testing.T) {
	v := Open(write(t, t.TempDir(), ".obsidian/core-plugins.json", "[]", "10_Daily/2026-06-01.md", ""))
	if note, _ := v.DailyNote(wednesday); note != filepath.Join(v.Dir, today) {
		t.Errorf("the note is %s", note)
	}
	facts := v.Facts(wednesday, false)
	wantAll(t, facts, "No setting says where daily notes go", "No setting says where attachments go")
	if strings.Contains(facts, today) || strings.Contains(facts, "wikilinks") {
		t.Errorf("a default is told: %s", facts)
	}
	wantAll(t, OpenWith(v.Dir, Capture{Folder: "10_Daily", Heading: "## Log"}).Facts(wednesday, false), "daily note: 10_Daily/"+today, `"## Log"`)
	wantAll(t, newVault(t, dailyJSON, `{"folder": "02 Areas"}`).Facts(wednesday, false), "the folder 02 Areas does not exist")
}
