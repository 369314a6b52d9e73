package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/store"
)

// slowWork stands in for the remind tool, and takes as long as its argument says.
type slowWork struct{ Reminders }

func (slowWork) Call(ctx context.Context, _ chat.Conversation, args json.RawMessage) (string, error) {
	var in struct{ Minutes time.Duration }
	if err := json.Unmarshal(args, &in); err != nil {
		return "", err
	}
	select {
	case <-time.After(in.Minutes * time.Minute):
		return "done", nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func works(minutes int) reply {
	return reply{tool: "remind", args: fmt.Sprintf(`{"minutes":%d}`, minutes)}
}

func writes(path string) reply {
	return reply{tool: "write_file", args: fmt.Sprintf(`{"path":%q,"content":"x"}`, path)}
}

// task has the model give these replies in order, and then say "Finished.".
func (b *fixture) task(steps ...reply) {
	if b.reminders == nil {
		b.reminders = slowWork{}
		b.restart()
	}
	b.model.play(func(string, []modelMessage) reply {
		if len(steps) == 0 {
			return reply{text: "Finished."}
		}
		next := steps[0]
		steps = steps[1:]
		return next
	})
}

func (b *fixture) lastTurn() store.Turn {
	b.t.Helper()
	t, err := b.Store.LastTurn(store.TurnFilter{Conversation: mei})
	b.check(err)
	return t
}

func TestOneApprovalForATask(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.task(reply{command: "true 1"}, reply{command: "true 1"}, reply{command: "true 2"}, reply{command: "true 3"},
			writes(".git/hooks/pre-commit"), reply{command: "true 4"})
		b.expect(b.say("go"), "true 1", "/yes all", "5 minutes")
		b.expect(b.say("确认"), "true 2", "!true 1")
		b.expect(b.say("都行"), "pre-commit", "always asked", "!true 3")
		b.expect(b.say("不要"), "Finished.", "!true 4")

		b.task(reply{command: "true 1"}, reply{command: "true 2"})
		b.expect(b.say("again"), "true 1")
		b.expect(b.say("/同意 全部"), "Finished.", "!true 2")
	})
}

func TestUnclearAndLateAnswers(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.task(reply{command: "true"})
		b.expect(b.say("go"), "wants to run")
		b.expect(b.say("好像不对"), "still open", "!Finished")
		b.expect(b.deliver(chat.Message{Text: "好", Conversation: group}), "!still open")
		b.expect(b.after(5*time.Minute), "Finished.", "did not answer in time")
		b.expect(b.lastTurn().Text, "go", "好像不对")
		b.expect(b.say("好"), "has expired")
		b.expect(b.say("好"), "Finished.")
	})
}

// The built-in agent has no plans, so the test adds one to the record of a turn.
func TestAfterAnUnansweredPlanOnlyAYesLetsTheAgentEdit(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		leavePlan := func(status agent.ToolStatus) {
			b.task()
			b.say("先给我计划")
			planned := b.lastTurn()
			planned.Tools = []agent.ToolCall{{ID: "wegate-consult-1", Kind: agent.Meta, Name: "plan", Status: status}}
			b.check(b.Store.Commit(func(tx *store.Tx) error { return tx.SetTurn(planned) }))
		}
		for _, status := range []agent.ToolStatus{agent.Running, agent.Denied} { // stopped, and timed out
			leavePlan(status)
			b.task(writes("early.md"))
			b.expect(b.say("第二步去掉"), "early.md", "/yes", "!Finished.")
			b.expect(b.say("不要"), "Finished.", "!created")
		}
		leavePlan(agent.Denied)
		b.task(writes("agreed.md"))
		b.expect(b.say("好"), "Finished.", "created agreed.md")
	})
}

func TestWordsAfterYesAndNo(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		for _, all := range []string{"/同意全部", "/yes 都行"} {
			b.task(reply{command: "true 1"}, reply{command: "true 2"})
			b.expect(b.say("go"), "true 1")
			b.expect(b.say("/拒绝 用别的办法"), "still open", "!run out")
			b.expect(b.say("/同意但是别删"), "still open", "!true 2")
			b.expect(b.say(all), "Finished.", "!true 2")
		}
	})
}

func TestWaysToSayStopAndHowFar(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		for stop, howFar := range map[string]string{"停停停": "到哪啦", "暂停": "还在么？", "停！停！": "进展如何", "先别做了吧": "到哪一步了呀"} {
			b.task(works(5))
			b.say("go")
			b.expect(b.say("停车费记一下"), "!Stopped.")
			b.expect(b.say(howFar), "⏳ Working for")
			b.expect(b.say(stop), "Stopped.")
			b.after(time.Hour)
		}
	})
}

func TestOnlyAnOwnerAnswersInAGroup(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		guest := chat.Conversation{Channel: mei.Channel, Name: mei.Name, ID: "li"}
		b.task(reply{command: "true"})
		b.expect(b.deliver(chat.Message{Text: "go", Conversation: group}), "wants to run")
		for _, words := range []string{"好", "都行", "停"} {
			b.expect(b.deliver(chat.Message{Text: words, Conversation: group, Sender: guest}), "!Finished", "!Stopped")
		}
		b.expect(b.deliver(chat.Message{Text: "👌", Conversation: group}), "Finished.", "!Refused")
	})
}

func TestProgressAndWordsDuringATurn(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.task(writes("plan.md"), works(5), works(5))
		b.expect(b.say("go"), "!⏳")
		b.expect(b.after(time.Minute), "⏳ Working for 60 seconds", "remind", "Changed so far: plan.md")
		b.expect(b.after(time.Minute), "!⏳")
		b.expect(b.say("到哪了？"), "⏳ Working for 2 minutes")
		b.expect(b.after(time.Minute), "⏳ Working for 3 minutes")
		b.expect(b.say("用中文写"), "!Finished")
		b.expect(b.after(8*time.Minute), "⏳ Working for 7 minutes", "Finished.")
		b.expect(b.model.seen()[2], "用中文写", "!到哪了")
		b.expect(b.after(time.Hour), "!Finished.", "!⏳") // the added words got no turn of their own

		b.task(works(5))
		b.say("go")
		b.expect(b.say("停"), "Stopped.")
		b.expect(b.say("停"), "Finished.") // with nothing running, it is an ordinary message
	})
}

func TestProgressCanBeSwitchedOff(t *testing.T) {
	run(t, `progress_after = "0s"`, `agent = "a"`, func(b *fixture) {
		b.task(works(20))
		b.say("go")
		b.expect(b.after(time.Hour), "Finished.", "!⏳")
	})
}

func TestWordsThatAFailedTurnTookGetTheirOwn(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.task(works(1), unpaid)
		b.say("go")
		b.say("one more thing")
		b.expect(b.after(2*time.Minute), "Finished.")
		b.expect(b.lastTurn().Text, "one more thing", "!go")
	})
}

// The owner sends nothing more, so no message renews WeChat's ten sends.
func TestAHalfHourTaskFitsTenSends(t *testing.T) {
	run(t, "turn_timeout = \"1h\"\napproval_timeout = \"30s\"\nprogress_after = \"5s\"", `agent = "a"`, func(b *fixture) {
		b.channel.mu.Lock()
		b.channel.limits.Budget = 10
		b.channel.mu.Unlock()
		b.task(works(8), reply{command: "true 1"}, works(10), reply{command: "true 2"}, works(10), reply{command: "true 3"})
		shown := b.say("go") + b.after(30*time.Minute)
		b.expect(shown, "⏳", "true 1", "true 2", "true 3", "Finished.")
		if sends := strings.Count(shown, "=====") + 1; sends > 10 || strings.Count(shown, "wants to run") != 3 {
			t.Errorf("%d sends:\n%s", sends, shown)
		}
	})
}

func TestChoosingAnAgent(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.model.play(func(model string, _ []modelMessage) reply { return reply{text: "from " + model} })
		b.expect(b.say("my name is Mei"), "from a")
		b.expect(b.say("/agent nobody"), `no agent "nobody"`, "1. a (current)", "2. b", "!claude")
		b.expect(b.say("hello"), "from a")
		b.expect(b.say("2"), "from a") // it no longer follows the list
		b.expect(b.say("/智能体"), "2. b")
		b.expect(b.say("2"), "now goes to b")
		b.restart()
		b.expect(b.say("who am I?"), "from b")
		b.expect(b.model.seen()[3], "my name is Mei")
		b.expect(b.say("/status"), "b → a")
		b.expect(b.deliver(chat.Message{Text: "hello", Conversation: group}), "from a")
		b.expect(b.say("/note 买牛奶"), "Added to")
		b.expect(b.say("/compact"), "cannot compact")
		b.expect(b.say("/resume"), "cannot list sessions")
	})
}

func TestDiffShowsTheLastChanges(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.expect(b.say("/diff"), "No turn")
		b.task(writes("a.md"), writes("b.md"))
		b.say("go")
		b.expect(b.say("/diff"), "```diff", "+++ b/a.md", "+++ b/b.md", "+x")
		b.expect(b.say("/改动 B.md"), "+++ b/b.md", "!+++ b/a.md")
		b.expect(b.say("/diff c.md"), "do not include")
	})
}
