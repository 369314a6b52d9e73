// Package platform runs the built binary into what differs between systems.
package platform

import (
	"os"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestProjectsAtAndBelowALinkedFolder(t *testing.T) {
	r := rig.New(t)
	r.Write("D/Documents/vault/.obsidian/daily-notes.json", `{"folder": "日记", "format": "[today]"}`)
	r.Write("D/work/AGENTS.md", "Answer briefly.")
	r.Write("D/grammar/SKILL.md", "---\nname: grammar\ndescription: Takes a sentence apart.\n---\n")
	r.Write("D/work/.agents/skills/", "")
	linkFolder(t, r.Path("D/Documents"), r.Path("Documents"))
	linkFolder(t, r.Path("D/work"), r.Path("work"))
	linkFolder(t, r.Path("D/grammar"), r.Path("D/work/.agents/skills/grammar"))
	r.Configure(`language = "en"
default_project = "notes"
projects.notes = { dir = "~/Documents/vault", agent = "capture" }
projects.work = { dir = "~/work", agent = "scripted", permissions = "all" }`)
	phone := r.Login(rig.Owner)
	r.Start()

	r.Ask(phone, "买牛奶")
	rig.Contains(t, r.Read("D/Documents/vault/日记/today.md"), "买牛奶")

	rig.Contains(t, r.Ask(phone, "#work {write=plan.md}").Text, "plan.md")
	rig.Contains(t, r.Prompts()[0].Text, "Answer briefly.", "Takes a sentence apart.")
	_, err := os.Stat(r.Path("D/work/plan.md"))
	must(t, err)
	r.Ask(phone, "/undo")
	if _, err := os.Stat(r.Path("D/work/plan.md")); err == nil {
		t.Error("/undo left the file")
	}
}
