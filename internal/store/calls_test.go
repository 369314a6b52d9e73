package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/agent"
)

// begun stores a running turn, and returns it with its id.
func begun(t testing.TB, s *Store, turn Turn) Turn {
	t.Helper()
	turn.Status = TurnRunning
	check(t, s.Write(func(tx *Tx) (err error) {
		turn.ID, err = tx.NewTurn(turn)
		return err
	}))
	return turn
}

func TestCallsAreStoredAsTheyHappenAndALateOneIsIgnored(t *testing.T) {
	s, _ := linked(t)
	turn := begun(t, s, Turn{Conversation: mei})
	setCall := func(position int, c agent.ToolCall) {
		check(t, s.Write(func(tx *Tx) error { return tx.SetCall(turn.ID, position, c) }))
	}
	expect := func(want ...agent.ToolCall) {
		t.Helper()
		stored, err := s.LastTurn(TurnFilter{})
		check(t, err)
		if diff := cmp.Diff(want, stored.Tools); diff != "" {
			t.Error(diff)
		}
	}
	started, ended := agent.ToolCall{ID: "a"}, agent.ToolCall{ID: "a", Arguments: `{"q":1}`, Output: "四十二"}
	setCall(0, started)
	expect(started)
	if quiet, _ := s.Turns(TurnFilter{NoTools: true}); len(quiet) != 0 {
		t.Error("a turn with a call is listed as having none")
	}

	turn.Status, turn.Tools = TurnAnswered, []agent.ToolCall{ended}
	check(t, s.Write(func(tx *Tx) error { return tx.EndTurn(turn) }))
	setCall(0, started)
	setCall(1, started)
	expect(ended)

	bare, err := s.LastTurn(TurnFilter{SkipCalls: true})
	check(t, err)
	if bare.Tools != nil {
		t.Errorf("the record holds the calls too: %v", bare.Tools)
	}
	if listed := s.View(bare, time.UTC); listed.ToolCount != 1 || listed.Tools[0].Output != "" {
		t.Errorf("a list shows %+v", listed.Tools)
	}
}

func TestAJobsTurnsAreListedApartAndPrunedWithTheirCalls(t *testing.T) {
	s, _ := linked(t)
	now := time.Now()
	job := begun(t, s, Turn{Job: "recap", Run: 7, Step: "report", StartedAt: now.Add(-time.Hour)})
	job.Status, job.Tools = TurnAnswered, []agent.ToolCall{{ID: "a"}}
	check(t, s.Write(func(tx *Tx) error { return tx.EndTurn(job) }))
	begun(t, s, Turn{Conversation: mei, StartedAt: now})

	chats, _ := s.Turns(TurnFilter{})
	jobs, _ := s.Turns(TurnFilter{Jobs: true})
	stats, _ := s.TurnStats(now.Add(-2*time.Hour), now.Add(time.Hour))
	if len(chats) != 1 || stats.Turns != 1 || len(jobs) != 1 || jobs[0].Step != "report" || len(jobs[0].Tools) != 1 {
		t.Fatalf("chats %+v, counted %d, jobs %+v", chats, stats.Turns, jobs)
	}

	_, err := s.Prune(t.Context(), now.Add(-time.Minute))
	check(t, err)
	jobs, _ = s.Turns(TurnFilter{Jobs: true})
	if calls, _ := one(s.queries, itself[int], `SELECT count(*) FROM calls`); len(jobs) != 0 || calls != 0 {
		t.Errorf("%d turns and %d calls are left", len(jobs), calls)
	}
}
