package console

import (
	"net/http"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/store"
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
