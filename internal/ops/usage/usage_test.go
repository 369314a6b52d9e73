package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

const priced = `timezone = "Asia/Shanghai"
[people]
"wechat:a" = "小王"
"wechat:b" = "小李"
"wechat:c" = "小李"
[agents.qwen]
price = { input = 2, output = 8, currency = "CNY" }
[projects.sales]
dir = "~/sales"
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTotals(t *testing.T) {
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, config.FileName), []byte(priced), 0o600))
	cfg, err := config.Load(home, config.Env{UserHome: home})
	must(t, err)
	st, err := store.Open(filepath.Join(home, "db"))
	must(t, err)
	defer st.Close()
	rules, err := access.Load(cfg, st)
	must(t, err)

	midnight := time.Date(2026, 3, 2, 0, 0, 0, 0, cfg.Location)
	user := func(id string) chat.Conversation { return chat.Conversation{Channel: routing.WeChat, ID: id} }
	for _, turn := range []store.Turn{
		{Sender: user("a"), Agent: "qwen", Usage: agent.Usage{InputTokens: 1e6, OutputTokens: 5e5}, StartedAt: midnight.Add(-time.Millisecond)},
		{Sender: user("a"), Agent: "qwen", Status: store.TurnFailed, StartedAt: midnight},
		{Sender: user("a"), Agent: "claude", Usage: agent.Usage{InputTokens: 10, CostUSD: 0.00002}, StartedAt: midnight},
		{Sender: user("a"), Agent: "claude", Usage: agent.Usage{InputTokens: 20}, StartedAt: midnight},
		{Sender: user("b"), Agent: "capture", StartedAt: midnight},
		{Job: "recap", Agent: "qwen", StartedAt: midnight.AddDate(1, 0, 0)},
	} {
		must(t, st.Write(func(tx *store.Tx) (err error) {
			if turn.Project = "sales"; turn.Status == "" {
				turn.Status = store.TurnAnswered
			}
			if turn.ID, err = tx.NewTurn(turn); err != nil {
				return err
			}
			return tx.EndTurn(turn)
		}))
	}
	_, err = st.Prune(t.Context(), midnight.AddDate(0, 1, 0))
	must(t, err)

	for by, want := range map[By][]string{
		Person:  {"小王 2 ¥6.00", "小王 1 $0.00002", "小王 1 unknown", "job:recap 1 unknown", "小李 (wechat:b) 1 0"},
		Project: {"sales 3 ¥6.00", "sales 1 $0.00002", "sales 2 unknown"},
		Agent:   {"qwen 2 ¥6.00", "qwen 1 unknown", "claude 1 $0.00002", "claude 1 unknown", "capture 1 0"},
		Day:     {"2026-03-01 1 ¥6.00", "2026-03-02 3 $0.00002", "2026-03-02 1 unknown", "2027-03-02 1 unknown"},
	} {
		rows, err := Totals(st, rules, by, time.Time{})
		must(t, err)
		var got []string
		for _, r := range rows {
			cost := "unknown"
			if r.Cost != nil {
				cost = Money(*r.Cost, r.Currency)
			}
			got = append(got, fmt.Sprint(r.Key, " ", r.Turns, " ", cost))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("by %s:\n%s", by, diff)
		}
	}
}
