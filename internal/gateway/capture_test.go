package gateway

import (
	"fmt"
	"testing"
	"time"

	"wegate/internal/chat"
)

func spoken(transcript string) chat.Message {
	return chat.Message{Text: transcript, Voice: transcript != "", Attachments: []chat.Attachment{{Kind: chat.Audio, Ref: "\x02#!SILK_V3 clip"}}}
}

func TestANoteDoesNotFollowTheLastTopic(t *testing.T) {
	japanese := fmt.Sprintf("agent = \"a\"\n[projects.japanese]\ndir = %q\nkeywords = [\"日语\"]", t.TempDir())
	run(t, `default_project = "notes"`, japanese, func(b *fixture) {
		b.expect(b.say("日语 ている 是什么意思"), "[japanese]")
		b.expect(b.say("/笔记 记得交房租"), "Added to", "![japanese]")
		b.wantDailyNote("记得交房租\n")
		b.expect(b.say("/note #japanese ている"), "[japanese]")
		b.expect(b.say("/note 日语作业"), "[japanese]")
		b.say("/use japanese")
		b.expect(b.say("/note 单词"), "[japanese]")
	})
}

func TestNoSpaceIsNeededUnlessASkillMatches(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.writeInNotes(".agents/skills/笔记整理/SKILL.md", "---\nname: 笔记整理\ndescription: 整理笔记\n---\n整理")
		for _, text := range []string{"/笔记买酱油", "／笔记3点 开会", "/笔记：还书"} {
			b.expect(b.say(text), "Added to")
		}
		for _, text := range []string{"/笔记整理", "/笔记整理 今天的", "/笔记/a.md 里写了什么"} {
			b.expect(b.say(text), "ok", "!Added to")
		}
		b.wantDailyNote("买酱油\n\n3点 开会\n\n还书\n")
	})
}

func TestASpokenUndo(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.writeInNotes("2026-06-02.md", "早\n")
		b.say("/note 写错了")
		b.wantDailyNote("早\n\n写错了\n")
		b.deliver(spoken("撤销。"))
		b.wantDailyNote("早\n")
		b.expect(b.deliver(spoken("撤销订单")), "ok")
		b.expect(b.say("撤销"), "ok")
	})
}

func TestANoteDoesNotWaitForTheAgent(t *testing.T) {
	run(t, "max_turns = 1", "agent = \"a\"\npermissions = \"ask\"", func(b *fixture) {
		b.model.always(reply{tool: "write_file", args: `{"path":"a.md","content":"x"}`})
		b.expect(b.say("写下来"), "/yes")
		b.model.always(reply{text: "done"})
		b.expect(b.say("/note 买牛奶"), "Added to", "!done")
		b.wantDailyNote("买牛奶\n")
		b.expect(b.say("/yes")+b.after(time.Second), "done", "a.md")
		b.say("刚才呢")
		b.expect(b.model.seen()[1], "写下来", "买牛奶")
	})
}

const sections = `agent = "a"
[projects.notes.capture]
attachments = "assets"
heading = "## 随手记"
todo_heading = "## 待办"
time = "HH:mm"
day_starts = "04:00"`

func TestCaptureFollowsTheProjectsSettings(t *testing.T) {
	run(t, "", sections, func(b *fixture) {
		b.writeInNotes("2026-06-02.md", "## 待办\n\n## 随手记\n\n---\n页脚\n")
		b.say("/待办交房租")
		b.receive(photo)
		b.say("/todo 修灯\n买灯泡")
		b.after(13*time.Hour + 30*time.Minute)
		b.expect(b.say("/笔记 还不想睡"), "Added to 2026-06-02.md")
		b.wantDailyNote("## 待办\n\n- [ ] 交房租\n- [ ] 修灯\n- [ ] 买灯泡\n![](assets/image-20260602-120003.gif)\n\n" +
			"## 随手记\n\n01:30 还不想睡\n\n---\n页脚\n")
		b.expect(b.say("/todo"), "Write the task")
	})
}

func TestASkillKeepsTheNameTodo(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.writeInNotes(".agents/skills/todo/SKILL.md", "---\nname: todo\ndescription: tasks\n---\nList them.")
		b.expect(b.say("/todo list"), "ok", "!Added to")
		b.expect(b.say("/待办 交房租"), "Added to")
	})
}

func TestVoiceIsCapturedAsItsTranscript(t *testing.T) {
	run(t, "", `agent = "capture"`, func(b *fixture) {
		b.expect(b.deliver(spoken("买牛奶")), "Added to")
		b.expect(b.deliver(spoken("")), "nothing was written", "no transcript")
		b.wantDailyNote("买牛奶\n")
	})
}

func TestALateCaptionDoesNotEmbedItsPhotoTwice(t *testing.T) {
	run(t, "", `agent = "capture"`, func(b *fixture) {
		b.receive(photo)
		b.expect(b.after(time.Minute), "Added to")
		b.say("晚饭")
		b.wantDailyNote("![](attachments/image-20260602-120000.gif)\n\n晚饭\n")
	})
}
