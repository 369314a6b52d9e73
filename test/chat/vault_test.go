package chat

import (
	"testing"

	"wegate/internal/testkit/rig"
)

func TestReceiptUndoAndMove(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, "日语学习 {write=milk.md:buy milk}").Text, "milk.md")
	rig.Contains(t, r.Ask(phone, "/undo").Text, "milk.md")
	if r.Read("japanese/milk.md") != "" {
		t.Error("/undo left the file")
	}
	r.Ask(phone, "/redo")
	if r.Read("japanese/milk.md") != "buy milk\n" {
		t.Error("/redo did not bring the file back")
	}
	r.Ask(phone, "/move notes")
	if r.Read("japanese/milk.md") != "" || r.Read("notes/milk.md") != "buy milk\n" {
		t.Error("/move did not move the note")
	}

	r.Write("notes/milk.md", "buy oat milk")
	rig.Contains(t, r.Ask(phone, "/undo milk.md").Text, "milk.md")
	if r.Read("notes/milk.md") != "buy oat milk" {
		t.Error("/undo reverted an edit by hand")
	}
}

func TestClaimsAreCheckedAgainstTheDisk(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{wait=go} {say=已保存到笔记}")
	awaitPrompts(r, 1)
	r.Write("notes/typed in Obsidian.md", "mine")
	r.Write("notes/go", "")
	answer := r.Await(phone, "已保存").Text
	rig.Contains(t, answer, "no file in notes changed")
	rig.Lacks(t, answer, "typed in Obsidian")

	answer = r.Ask(phone, "{tool=cp} {sleep=50} {touch=../japanese/stray.md} {say=I saved it.}").Text
	rig.Contains(t, answer, "no file in notes changed", "japanese", "stray.md")
}

func TestHandOver(t *testing.T) {
	r, phone := serve(t, twoVaults)
	const handOver = `{mcp=wegate hand_over "project":"notes"} {cwd}`
	rig.Contains(t, r.Ask(phone, "日语学习 "+handOver).Text, "cannot be handed over")

	answer := r.Ask(phone, "记一下买牛奶 "+handOver).Text
	rig.Contains(t, answer, "handed over from japanese to notes", r.Path("notes"))
	rig.Lacks(t, answer, r.Path("japanese"))
	rig.Contains(t, r.Prompts()[1].Text, "shopping and errands")
	rig.Contains(t, r.Ask(phone, "{cwd}").Text, r.Path("notes"))
}

func TestMemoryStaysInItsProject(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "/remember the shop closes at nine")
	r.Ask(phone, "/记住 -g I live in Osaka")
	r.Ask(phone, `{mcp=wegate remember "text":"oat milk only"}`)
	rig.Contains(t, r.Read("notes/MEMORY.md"), "closes at nine", "oat milk only")
	r.Ask(phone, "#japanese hello")
	rig.Contains(t, lastPrompt(t, r).Text, "Osaka")
	rig.Lacks(t, lastPrompt(t, r).Text, "closes at nine")

	rig.Contains(t, r.Ask(phone, "/forget nine").Text, "No entry")
	r.Ask(phone, "/use notes")
	r.Ask(phone, "/forget nine")
	rig.Lacks(t, r.Read("notes/MEMORY.md"), "closes at nine")
}
