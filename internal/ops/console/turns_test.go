package console

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/routing"
)

func TestAJobsTurnShowsItsCallsEvidence(t *testing.T) {
	w := newWorld(t)
	at := time.Date(2026, 3, 1, 1, 2, 3, 0, time.UTC)
	w.addTurns(store.Turn{Job: "recap", Run: 7, Step: "report", Project: "notes", Status: store.TurnAnswered, Tools: []agent.ToolCall{
		{Name: "query", Arguments: `{"month":3}`, Output: "<b>营收 1,280</b>", OutputCut: true, StartedAt: at, EndedAt: at.Add(250 * time.Millisecond)},
		{Name: "search", OutputUnknown: true},
	}})
	w.get("/turns").says("No turns yet")
	w.get("/turns?jobs=on").says("recap/report", "tools 2")
	w.get("/turns/1").is(http.StatusOK).says("recap #7", `{"month":3}`, "<b>营收 1,280</b>", "09:02:03", "250 ms", "Only the start", "did not reveal")
}

func TestTurnsAreSearchedAndUsageIsTotalledByName(t *testing.T) {
	w := newWorld(t)
	w.write(".wegate/config.toml", strings.Replace(goodConfig, `model = "m"`, `model = "m"
price = { input = 2, output = 8, currency = "CNY" }`, 1)+"[people]\n\"wecom:office:wang\" = \"小王\"\n")
	wang, group := chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "wang"}, chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "wrSales"}
	answered := func(t store.Turn) store.Turn {
		t.Status, t.StartedAt = store.TurnAnswered, time.Now()
		return t
	}
	w.addTurns(
		answered(store.Turn{Conversation: group, Sender: wang, Text: "三月的数", Answer: "税后 500", Agent: "model", Usage: agent.Usage{InputTokens: 1_000_000}}),
		answered(store.Turn{Conversation: chat.Terminal, Sender: chat.Terminal, Text: "hello", Agent: "qwen"}),
		answered(store.Turn{Job: "recap", Agent: "claude", Usage: agent.Usage{CostUSD: 0.5}}),
	)
	for _, query := range []string{"search=税", "sender=小王", "sender=小王&since=7d&search=三月"} {
		if page := w.get("/turns?"+query).says("三月的数", "小王 · wecom:office:wrSales"); strings.Contains(page.text(), "hello") {
			t.Errorf("%s found another's turn", query)
		}
	}
	w.get("/turns?sender=小李").says("is not a conversation")
	w.get("/turns?search=" + strings.Repeat("x", 201)).says("at most 200")
	w.get("/turns?since=soon").is(http.StatusBadRequest)
	w.get("/usage").says("小王 1 1,000,000 0 ¥2.00", "job:recap 1 0 0 $0.50", "terminal 1 0 0 unknown")
	w.get("/usage?by=colour").is(http.StatusBadRequest)
	w.get("/").says("¥2.00 + $0.50 + unknown")
}

func TestUndoneAndMovedTurnsAreMarked(t *testing.T) {
	w := newWorld(t)
	wrote := changes.Receipt{Dir: w.dir, Files: []changes.Change{{Path: "a.md", Kind: changes.Created}}}
	turn := store.Turn{Conversation: chat.Terminal, Sender: chat.Terminal, Project: "notes", Status: store.TurnAnswered, Receipt: wrote}
	w.addTurns(turn, turn, turn)
	w.record(func(tx *store.Tx) error {
		return tx.AddRevert(1, store.Revert{Message: 4, Whole: true, Receipt: wrote})
	})
	w.record(func(tx *store.Tx) error {
		return tx.AddRevert(2, store.Revert{Message: 5, Whole: true, Receipt: wrote, MovedTo: "japanese"})
	})
	w.get("/turns").says("answered undone", "answered moved to japanese")
	w.get("/turns/1").says("answered undone").lacks("moved to")
	w.get("/turns/2").says("answered moved to japanese").lacks("answered undone")
	w.get("/turns/3").lacks("answered undone", "moved to")

	w.record(func(tx *store.Tx) error { return tx.ReverseRevert(1, 4, changes.Receipt{}) })
	w.get("/turns").lacks("undone")
}
