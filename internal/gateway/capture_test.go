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
