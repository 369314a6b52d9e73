package store

import (
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"
)

var tallyEpoch = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

func tallyStore(t testing.TB, fill func(*Tx) error) *Store {
	t.Helper()
	s, err := Open(filepath.Join(t.TempDir(), "wegate.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	if err := s.Write(fill); err != nil {
		t.Fatal(err)
	}
	return s
}

// The ids have gaps, as after retention, and the clock is often set back.
func TestTallyAgreesWithCounting(t *testing.T) {
	statuses := []TurnStatus{TurnAnswered, TurnFailed, TurnInterrupted, TurnRunning, TurnPaused, TurnStopped}
	for _, n := range []int{0, 1, 2, 500} {
		random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the test must repeat
		want := make([]TurnStats, 40)
		s := tallyStore(t, func(tx *Tx) error {
			id, clock := 1000, tallyEpoch.Add(30*time.Hour)
			for range n {
				id, clock = id+1+random.IntN(3)*random.IntN(50), clock.Add(time.Duration(random.IntN(4))*time.Hour/2)
				at, status := clock.Add(-time.Duration(random.IntN(3))*time.Hour/2), statuses[random.IntN(len(statuses))]
				day := &want[at.Sub(tallyEpoch)/(24*time.Hour)]
				day.Turns, day.CostUSD = day.Turns+1, day.CostUSD+0.25
				switch status {
				case TurnFailed, TurnInterrupted:
					day.Failed++
				case TurnRunning, TurnPaused:
					day.Open++
				}
				err := tx.exec(`INSERT INTO turns (id, conversation, session, project, status, started_at, cost_usd, record)
					VALUES (?, 'terminal', 1, 'notes', ?, ?, 0.25, '')`, id, string(status), millis(at))
				if err != nil {
					return err
				}
			}
			return nil
		})
		for day, want := range want {
			got, err := s.TurnStats(tallyEpoch.AddDate(0, 0, day), tallyEpoch.AddDate(0, 0, day+1))
			if err != nil || got != want {
				t.Errorf("%d turns, day %d: got %+v, %v; want %+v", n, day, got, err, want)
			}
		}
	}
}

// BenchmarkTally sums up each of the last 30 days of 1,000,000 turns of 1 KB.
func BenchmarkTally(b *testing.B) {
	const turns = 1_000_000
	for name, days := range map[string]int{"1000 days": 1000, "30 days": 30} {
		b.Run(name, func(b *testing.B) {
			s := tallyStore(b, func(tx *Tx) error {
				return tx.exec(`WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?)
					INSERT INTO turns (conversation, session, project, status, started_at, record)
					SELECT 'terminal', 1, 'notes', 'answered', ? + i * ?, ? FROM n`,
					turns, millis(tallyEpoch), days*86_400_000/turns, make([]byte, 1000))
			})
			for b.Loop() {
				for day := days - 30; day < days; day++ {
					if got, err := s.TurnStats(tallyEpoch.AddDate(0, 0, day), tallyEpoch.AddDate(0, 0, day+1)); err != nil || got.Turns == 0 {
						b.Fatal(got, err)
					}
				}
			}
		})
	}
}
