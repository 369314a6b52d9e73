package platform

import (
	"testing"

	"golang.org/x/sys/windows"

	"wegate/internal/testkit/rig"
)

func TestCaptureSaysWhyWindowsRefusesANote(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/.obsidian/daily-notes.json", `{"format": "[today]"}`)
	r.Write("notes/today.md", "# Today\n")
	r.Write("timed/.obsidian/daily-notes.json", `{"format": "YYYY-MM-DD HH:mm"}`)
	r.Configure(`language = "en"
default_project = "notes"
projects.notes = { dir = "~/notes", agent = "capture" }
projects.timed = { dir = "~/timed", agent = "capture" }`)
	phone := r.Login(rig.Owner)
	r.Start()

	note := windows.StringToUTF16Ptr(r.Path("notes/today.md"))
	holder, err := windows.CreateFile(note, windows.GENERIC_READ, windows.FILE_SHARE_READ, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)
	rig.Contains(t, r.Ask(phone, "买牛奶").Text, "Another program holds the note open")
	must(t, windows.CloseHandle(holder))
	r.Ask(phone, "/retry")
	rig.Contains(t, r.Read("notes/today.md"), "# Today", "买牛奶")

	rig.Contains(t, r.Ask(phone, "#timed 买牛奶").Text, "not valid on Windows")
}
