package ops

import (
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

// storeTurns writes finished turns to the store of a machine on which no gateway runs.
func storeTurns(t *testing.T, r *rig.Rig, turns ...store.Turn) {
	t.Helper()
	st, err := store.Open(r.Path(".wegate/wegate.db"))
	must(t, err)
	must(t, st.Write(func(tx *store.Tx) (err error) {
		for _, turn := range turns {
			turn.Status = store.TurnAnswered
			if turn.ID, err = tx.NewTurn(turn); err != nil {
				return err
			}
			if err := tx.EndTurn(turn); err != nil {
				return err
			}
		}
		return nil
	}))
	must(t, st.Close())
}

func TestTurnsShowsAJobsCallsWithTheirEvidence(t *testing.T) {
	r := newRig(t, "")
	at := time.Now()
	storeTurns(t, r, store.Turn{Job: "recap", Run: 7, Step: "report", Tools: []agent.ToolCall{
		{Name: "query", Arguments: `{"month":3}`, Output: "营收 1,280", StartedAt: at, EndedAt: at.Add(250 * time.Millisecond)},
	}})
	rig.Contains(t, r.Run("turns"), "No turns.")
	rig.Contains(t, r.Run("turns", "--jobs"), "recap/report")
	rig.Lacks(t, r.Run("turns", "--jobs", "--json"), "营收")
	rig.Contains(t, r.Run("turns", "show", "1"), "recap, run 7, step report", `{"month":3}`, "took: 250ms", "营收 1,280")
	rig.Contains(t, r.Run("turns", "show", "1", "--json"), `"output": "营收 1,280"`)
}
