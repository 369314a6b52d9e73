// Package chat tests the built binary as a person uses it from a chat app.
package chat

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/agent/agenttest"
	"wegate/internal/gateway/intake"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const twoVaults = `
default_project = "notes"
language = "en"
timezone = "Asia/Shanghai"

[projects.notes]
dir = "~/notes"
agent = "scripted"
description = "shopping and errands"

[projects.japanese]
dir = "~/japanese"
agent = "scripted"
aliases = ["日语"]
keywords = ["日语学习"]
`

// serve starts a gateway on two vaults, with the owner linked.
func serve(t *testing.T, config string) (*rig.Rig, *ilinktest.Phone) {
	t.Helper()
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/.obsidian/app.json", `{"attachmentFolderPath": "files"}`)
	r.Write("notes/AGENTS.md", "NOTES-RULES")
	r.Write("japanese/.obsidian/app.json", `{"attachmentFolderPath": "附件"}`)
	r.Write("japanese/AGENTS.md", "JAPANESE-RULES")
	r.Write("japanese/MEMORY.md", "- JAPANESE-MEMORY")
	r.Write("japanese/.agents/skills/grammar/SKILL.md", "---\nname: grammar\ndescription: JAPANESE-SKILL\n---\nSteps.")
	r.Write(".wegate/USER.md", "OWNER-PROFILE")
	r.Configure(config)
	phone := r.Login(rig.Owner)
	r.Start()
	return r, phone
}

func lastPrompt(t *testing.T, r *rig.Rig) agenttest.SeenPrompt {
	t.Helper()
	prompts := r.Prompts()
	if len(prompts) == 0 {
		t.Fatal("the agent has had no prompt")
	}
	return prompts[len(prompts)-1]
}

func TestTheStory(t *testing.T) {
	r, phone := serve(t, twoVaults)
	var dry intake.Explanation
	r.JSON(&dry, "explain", "日语学习 駅はどこですか")
	if dry.Project != "japanese" || dry.Reason != "keyword" || dry.Matched != "日语学习" || dry.Dir != r.Path("japanese") {
		t.Errorf("explain = %+v", dry)
	}
	rig.Contains(t, dry.Prompt, "JAPANESE-RULES", "JAPANESE-SKILL", "JAPANESE-MEMORY")

	zone, _ := time.LoadLocation("Asia/Shanghai")
	before := time.Now().In(zone).Format(time.DateOnly)
	if got := r.Ask(phone, "日语学习 駅はどこですか {say=车站在哪里}").Text; got != "[japanese]\n\n车站在哪里" {
		t.Errorf("answer = %q", got)
	}
	first := lastPrompt(t, r)
	if first.SessionDir != r.Path("japanese") || first.ProcessDir != r.Path("japanese") {
		t.Errorf("the agent ran in %s, with its session in %s", first.ProcessDir, first.SessionDir)
	}
	rig.Contains(t, first.Text, "JAPANESE-RULES", "JAPANESE-SKILL", "JAPANESE-MEMORY", "OWNER-PROFILE", "駅はどこですか")
	rig.Lacks(t, first.Text, "NOTES-RULES")
	if before == time.Now().In(zone).Format(time.DateOnly) { // unless midnight has just passed
		rig.Contains(t, first.Text, before)
	}

	rig.Contains(t, r.Ask(phone, "第二句呢 {turns}").Text, "[japanese]", "turns=1;")
	rig.Lacks(t, lastPrompt(t, r).Text, "JAPANESE-RULES")
	rig.Contains(t, r.Ask(phone, "/why").Text, "japanese", "follow-up")

	turns := r.Turns()
	if len(turns) != 2 || turns[1].Answer != "车站在哪里" || turns[1].Delivery != "accepted" {
		t.Fatalf("turns = %+v", turns)
	}
	rig.Contains(t, r.Run("turns", "show", strconv.FormatInt(turns[1].ID, 10)), first.Text, "keyword: 日语学习")

	r.Stop()
	r.Start()
	rig.Contains(t, r.Ask(phone, "还有呢 {turns}").Text, "turns=2;")
	rig.Lacks(t, r.Log(), phone.Account().Token)
	if v := r.WeChat.Violations(); len(v) > 0 {
		t.Errorf("protocol violations: %q", v)
	}
}

func TestFirstStartNeedsNothingElse(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Start()
	r.Eventually("the QR code is saved", func() bool { return r.Read(".wegate/login.png") != "" })
	if c := r.Status().Channels; len(c) != 1 || c[0].State != "needs-login" {
		t.Errorf("channels = %+v", c)
	}
	phone := r.WeChat.Phone(rig.Owner)
	phone.Scan(ilinktest.Scan{Code: "4711"})
	r.Eventually("digits are wanted", func() bool { return strings.Contains(r.Log(), "login --code") })
	r.Run("login", "--code", "4711")
	r.Eventually("it is linked", func() bool { return len(r.Status().Accounts) == 1 })

	answer := r.Ask(phone, "买牛奶").Text
	notes, _ := filepath.Glob(r.Path("wegate-notes/*.md"))
	if len(notes) != 1 {
		t.Fatalf("notes = %q", notes)
	}
	rig.Contains(t, r.Read("wegate-notes/"+filepath.Base(notes[0])), "买牛奶")
	rig.Contains(t, answer, filepath.Base(notes[0]))

	if _, stderr, code := r.Try("start"); code != 1 || !strings.Contains(stderr, "already running") {
		t.Errorf("a second start exited with %d: %s", code, stderr)
	}
}

func TestRoutingCommands(t *testing.T) {
	r, phone := serve(t, twoVaults)
	for _, step := range [][2]string{
		{"／帮助", "/undo"},
		{"/help ／撤销", "/undo report.md"},
		{"/help nothing", `no command "nothing"`},
		{"/projects", "shopping and errands"},
		{"/use nowhere", `no project "nowhere"`},
		{"/use 日语", "japanese"},
		{"{cwd}", r.Path("japanese")},
		{"/status", "pinned"},
		{"＃NOTES {cwd}", r.Path("notes")},
		{"/auto", "automatically"},
		{"{turns}", "turns=1;"},
		{"/new", "new session"},
		{"{turns}", "turns=0;"},
		{"/review this {say=passed on}", "passed on"},
		{"/more", "passed on"},
		{"/terminal", r.Path("notes")},
	} {
		rig.Contains(t, r.Ask(phone, step[0]).Text, step[1])
	}
}

func TestANewProjectRoutesAtOnce(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Write("work/", "")
	r.Run("projects", "add", "work", "--keywords", "deploy")
	rig.Contains(t, r.Ask(phone, "deploy {cwd}").Text, r.Path("work"))
}

func TestEditsApplyWhileRunning(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "hello")
	r.Write("notes/AGENTS.md", "NEW-RULES")
	rig.Contains(t, r.Ask(phone, "{turns}").Text, "turns=1;")
	rig.Contains(t, lastPrompt(t, r).Text, "NEW-RULES")
	rig.Lacks(t, lastPrompt(t, r).Text, "OWNER-PROFILE")

	r.Configure(strings.Replace(twoVaults, `"~/notes"`, `"."`, 1))
	r.Eventually("the error shows", func() bool { return strings.Contains(r.Status().ConfigError, "config.toml:7") })
	rig.Contains(t, r.Ask(phone, "{cwd}").Text, r.Path("notes"))

	r.Configure(strings.Replace(twoVaults, `"~/notes"`, `"~/gone"`, 1))
	r.Eventually("it is reloaded", func() bool { return r.Status().ConfigError == "" })
	ran := len(r.Prompts())
	answer := r.Next(phone, func() { phone.Send(ilinktest.Text("hello"), ilinktest.File("a.txt", []byte("a"))) })
	rig.Contains(t, answer.Text, "missing", r.Path("gone"))
	if _, err := os.Stat(r.Path("gone")); err == nil || len(r.Prompts()) != ran {
		t.Error("something ran for a project whose folder is missing")
	}
	r.Write("gone/", "")
	r.Ask(phone, "/retry")
	if r.Read("gone/attachments/a.txt") != "a" {
		t.Error("the attachment did not land once the folder was back")
	}
}
