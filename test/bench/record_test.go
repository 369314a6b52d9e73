package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/daemon"
	"wegate/internal/ops/usage"
	"wegate/internal/store"
	"wegate/routing"
)

// fillYear stores a year of turns by 30 people, each with its message and its send.
func fillYear(b *testing.B, o daemon.Options, turns int) {
	st, err := store.Open(o.Home.Store())
	check(b, err)
	defer st.Close()
	const chunk, year = 5000, 365 * 24 * time.Hour
	question, answer := strings.Repeat("上个月的营收是多少？", 3), strings.Repeat("上个月的营收是一千两百万元。", 10)
	for done := 0; done < turns; done += chunk {
		var batch chat.Batch
		for i := done; i < done+chunk; i++ {
			c := chat.Conversation{Channel: routing.WeChat, ID: fmt.Sprint("staff", i%30)}
			batch.Messages = append(batch.Messages, chat.Message{ID: fmt.Sprint(i), Conversation: c, Sender: c, Text: question})
		}
		check(b, st.Receive("wechat", batch, time.Now()))
		check(b, st.Write(func(tx *store.Tx) error {
			for i, m := range batch.Messages {
				row := int64(done + i + 1)
				t := store.Turn{
					ID: row, Conversation: m.Conversation, Sender: m.Sender, Project: "p0", Status: store.TurnAnswered, Messages: []int64{row},
					StartedAt: time.Now().Add(-year / time.Duration(turns) * time.Duration(turns-done-i)),
					Text:      question, Answer: answer, Post: m.ID, Agent: "instant", Usage: agent.Usage{InputTokens: 900, OutputTokens: 100},
				}
				_, _ = tx.NewTurn(t) // an error fails the transaction
				_ = tx.EndTurn(t)
				_ = tx.Enqueue([]store.Send{{To: m.Conversation, Post: m.ID, Text: answer}})
				_ = tx.SetSend(store.Send{Row: row, State: store.Accepted})
			}
			return nil
		}))
	}
}

// BenchmarkRecord times usage, a search that finds nothing, and the erasure of one
// person in 30, while turns go on without a pause. It reports the turns' times
// too, which "nothing" has for comparison. Run it with -benchtime 1x.
func BenchmarkRecord(b *testing.B) {
	for _, turns := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("turns=", turns), func(b *testing.B) {
			var o daemon.Options
			turn := start(b, size{prepare: func(options daemon.Options) {
				o = options
				fillYear(b, o, turns)
			}})
			totals := func(since time.Time) error {
				return daemon.Read(o, func(rules *access.Rules, st *store.Store) error {
					_, err := usage.Totals(st, rules, usage.Person, since)
					return err
				})
			}
			beside(b, "nothing", turn, func() error {
				time.Sleep(5 * time.Second)
				return nil
			})
			beside(b, "usage=30d", turn, func() error { return totals(time.Now().AddDate(0, 0, -30)) })
			beside(b, "usage=all", turn, func() error { return totals(time.Time{}) })
			beside(b, "search", turn, func() error {
				return daemon.Read(o, func(_ *access.Rules, st *store.Store) error {
					_, err := st.Turns(store.TurnFilter{Search: "税", Limit: 50})
					return err
				})
			})
			beside(b, "erase", turn, func() error {
				_, err := daemon.EraseRoute.Call(b.Context(), daemon.Socket(o.Home), daemon.EraseRequest{Who: "wechat:staff7"})
				return err
			})
		})
	}
}

// beside times some work, and the turns that are taken meanwhile.
func beside(b *testing.B, name string, turn func(), work func() error) {
	b.Run(name, func(b *testing.B) {
		var took []time.Duration
		for b.Loop() {
			ended := make(chan error, 1)
			go func() { ended <- work() }()
			for len(ended) == 0 || len(took) == 0 {
				began := time.Now()
				turn()
				took = append(took, time.Since(began))
			}
			check(b, <-ended)
		}
		slices.Sort(took)
		for unit, share := range map[string]float64{"turn-p50-ms": 0.5, "turn-p99-ms": 0.99, "turn-max-ms": 1} {
			b.ReportMetric(took[int(share*float64(len(took)-1))].Seconds()*1000, unit)
		}
	})
}
