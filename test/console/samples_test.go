//go:build real

package console_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
	"wegate/routing"
)

const sampleConfig = `default_project = "notes"
timezone = "Asia/Shanghai"
[projects.notes]
dir = "~/notes"
description = "日记和随手记"
agent = "scripted"
conversations = ["wechat:@family"]
[projects.japanese]
dir = "~/japanese"
description = "日语语法和单词"
aliases = ["日语"]
keywords = ["日语学习", "学习日语"]
agent = ["scripted", "capture"]
[projects.sales]
dir = "~/sales"
keywords = ["业绩"]
agent = "scripted"
[jobs.recap]
project = "notes"
schedule = "0 18 * * 1-5"
[[jobs.recap.steps]]
name = "prices"
run = ["/usr/bin/python3", "fetch.py"]
[[jobs.recap.steps]]
name = "report"
prompt = "Write the recap from {{prices}}."
[[jobs.recap.steps]]
name = "verify"
check = "{{report}} agrees with {{prices}}."
[jobs.review]
project = "sales"
on_event = "test-finished"
[[jobs.review.steps]]
name = "review"
prompt = "Review it."
`

// fillWithSamples gives a home a month of made-up history.
func fillWithSamples(t *testing.T, r *rig.Rig) {
	r.Write("notes/", "")
	r.Write("sales/", "")
	r.Write("japanese/AGENTS.md", "# 日语学习\n\n每个句子都记到 句型/ 下，并把生词加进 单词表.md。\n")
	r.Write("japanese/.agents/skills/grammar/SKILL.md", "---\nname: grammar\ndescription: 讲解日语语法\n---\n")
	r.Write("japanese/单词表.md", "# 单词表\n\n- 電車（でんしゃ）电车\n- 切符（きっぷ）票\n")
	r.Write(".wegate/USER.md", "在学日语，N4 水平。\n")
	r.Configure(sampleConfig)
	r.Login("o9cq80x2Lm@im.wechat")
	r.Login("o9cq81b7Qe@im.wechat", "--name", "family")

	dir := home.Dir(r.Path(".wegate"))
	snapshots := changes.NewService(dir.Snapshots(), changes.Options{})
	watch, err := snapshots.Begin(t.Context(), r.Path("japanese"))
	must(t, err)
	watch.Start(t.Context(), changes.Call{Anywhere: true})
	r.Write("japanese/单词表.md", "# 单词表\n\n- 電車（でんしゃ）电车\n- 切符（きっぷ）车票\n- 駅（えき）车站\n")
	r.Write("japanese/句型/〜はどこですか.md", "# 〜はどこですか\n\n用来问地点。更客气的说法是「〜はどちらですか」。\n")
	receipt, err := watch.Receipt(t.Context())
	watch.Discard()
	must(t, errors.Join(err, snapshots.Close()))

	st, err := store.Open(dir.Store())
	must(t, err)
	must(t, st.Write(func(tx *store.Tx) error { return errors.Join(sampleTurns(tx, receipt), sampleRuns(tx)) }))
	must(t, st.Close())
}

func sampleTurns(tx *store.Tx, receipt changes.Receipt) error {
	me := chat.Conversation{Channel: routing.WeChat, ID: "o9cq80x2Lm@im.wechat"}
	done := func(kind agent.ToolKind, name, path string) agent.ToolCall {
		return agent.ToolCall{
			Kind: kind, Name: name, Paths: []string{path}, Status: agent.Completed, Arguments: fmt.Sprintf(`{"file_path":%q}`, path),
			Output: "ok", StartedAt: time.Now().Add(-time.Second), EndedAt: time.Now(),
		}
	}
	kinds := []store.Turn{
		{Project: "notes", Text: "把这周的读书笔记整理成一篇，按主题分组", Tools: []agent.ToolCall{done(agent.Read, "Read", "/home/me/notes/读书.md")}},
		{Project: "notes", Text: "帮我看看下周的行程有没有冲突", Status: store.TurnFailed, ErrorClass: failure.Overloaded,
			Error: "overloaded: HTTP 529 from the provider", Reply: new("服务商现在太忙了，请过几分钟再发 /retry。")},
		{Project: "notes", Text: "明早八点提醒我带护照", Tools: []agent.ToolCall{{Kind: agent.MCP, Server: "wegate", Name: "remind", Status: agent.Completed}}},
		{Project: "sales", Text: "今天的业绩怎么样？和昨天比呢", Tools: []agent.ToolCall{{Kind: agent.Execute, Command: "python3 revenue.py today", Status: agent.Completed}}},
		{Project: "japanese", Text: "日语学习 駅はどこですか", Reason: routing.ByKeyword, Matched: "日语学习", Receipt: receipt,
			Answer: "「駅はどこですか」的意思是“车站在哪里？”\n\n「〜はどこですか」用来问地点，更客气的说法是「〜はどちらですか」。句型和生词都记下了。",
			Tools: []agent.ToolCall{
				done(agent.Read, "Read", "/home/me/japanese/单词表.md"), done(agent.Edit, "Edit", "/home/me/japanese/单词表.md"),
				done(agent.Edit, "Write", "/home/me/japanese/句型/〜はどこですか.md"), {Kind: agent.Execute, Command: "git push", Status: agent.Denied},
			}},
	}
	random := rand.New(rand.NewPCG(3, 5)) //nolint:gosec // the pictures should repeat
	var errs []error
	add := func(t store.Turn, ago time.Duration) {
		t.Conversation, t.Sender, t.Dir, t.Agent = me, me, "/home/me/"+t.Project, "claude"
		t.Status, t.Reason, t.Prompt = cmp.Or(t.Status, store.TurnAnswered), cmp.Or(t.Reason, routing.ByDefault), t.Text
		t.StartedAt = time.Now().Add(-ago)
		t.EndedAt, t.Post = t.StartedAt.Add(8400*time.Millisecond), fmt.Sprint(ago)
		t.Usage = agent.Usage{InputTokens: 5120, OutputTokens: 310, CostUSD: 0.01 + random.Float64()*random.Float64()/8}
		var err error
		t.ID, err = tx.NewTurn(t)
		errs = append(errs, err, tx.SetTurn(t))
		if t.SentText() != "" {
			errs = append(errs, tx.Enqueue([]store.Send{{To: me, Post: t.Post, Text: t.SentText()}}))
		}
	}
	for day := 30; day >= 0; day-- {
		for i := 8 + (30-day)/3 + random.IntN(16); i > 0; i-- {
			kind := []int{0, 2, 3}[random.IntN(3)]
			if random.IntN(28) == 0 {
				kind = 1
			}
			add(kinds[kind], time.Duration(day*24*60+120+i*7)*time.Minute)
		}
	}
	for i, t := range kinds {
		add(t, time.Duration(len(kinds)-i)*17*time.Minute)
	}
	sends, err := tx.WaitingSends(me)
	for i := range sends {
		sends[i].State = store.Accepted
	}
	return errors.Join(append(errs, err, tx.SetSends(sends))...)
}

func sampleRuns(tx *store.Tx) error {
	at := time.Now().Add(-48 * time.Hour).Truncate(time.Hour)
	const report = "# 今日复盘\n\n沪深 300 收于 3,912.4，上涨 0.8%。\n"
	steps := []store.Checkpoint{
		{Name: "prices", Kind: "run", Source: "/usr/bin/python3 fetch.py", Output: `{"close": 3912.4, "change": 0.008}`, Gates: []string{"schema", "fresh"}},
		{Name: "report", Kind: "prompt", Source: "claude", Input: "Write the recap.", Output: report},
		{Name: "verify", Kind: "check", Source: "claude", Input: "The report agrees with the prices.", Output: "PASS"},
	}
	var errs []error
	for _, run := range []store.Run{
		{Status: store.RunPassed, Report: report, Output: "daily/复盘.md"},
		{Status: store.RunFailed, FailedStep: "verify", Error: "核查没有通过", Rejected: report, Left: []string{"日记/周三.md"},
			RolledBack: []changes.Result{{Path: "STATE.md", Outcome: changes.Restored}}, Replaced: []store.Replaced{{Path: "STATE.md", Text: "3,921.4"}}},
	} {
		run.Job, run.Project, run.Dir, run.Trigger = "recap", "notes", "/home/me/notes", store.Trigger{Kind: store.BySchedule, At: at}
		run.StartedAt, run.EndedAt = at, at.Add(74*time.Second)
		id, err := tx.NewRun(run)
		errs = append(errs, err, tx.SetNotice(store.Notice{Run: id, Target: "owner", State: store.Accepted}))
		for i, step := range steps {
			step.Verdict, step.StartedAt, step.EndedAt = store.StepPassed, at, at.Add(time.Duration(400+i*23_000)*time.Millisecond)
			if step.Name == run.FailedStep {
				step.Verdict, step.Output = store.StepFailed, "FAIL: STATE.md 里写的是 3,921.4，数据是 3,912.4。"
			}
			errs = append(errs, tx.SetCheckpoint(id, i, step))
		}
		at = at.Add(24 * time.Hour)
	}
	return errors.Join(errs...)
}
