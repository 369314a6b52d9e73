package check

import (
	"strings"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/figures"
	"wegate/internal/testkit/portable"
	"wegate/internal/util/i18n"
)

func TestWhatNeedsNoData(t *testing.T) {
	for _, c := range []struct {
		message, answer string
		want            bool
	}{
		{"谢谢", "不客气", true},
		{"好的，谢谢啦！[抱拳]", "不客气，有需要随时找我。", true},
		{"多谢啦，辛苦", "不客气～有需要我再帮你查。", true},
		{"thanks", "If you need more, I'll check.", true},
		{"查一下业绩", "为了查得准确，请告诉我具体日期。", true},
		{"你好", "你好！想查点什么？", true},
		{"Thanks a lot 👍", "You're welcome.", true},
		{"查一下业绩", "你想查哪一天的？", true},
		{"查一下业绩", "好的，请问你要查今天的，还是昨天的？告诉我之后我就去查。", true},
		{"查一下业绩", "你想看哪一段？\n1. 今天\n2. 本周", true},
		{"revenue", "Which day do you mean, today or yesterday?", true},

		{"不对吧", "好的，我去数据库重新查一下", false},
		{"谢谢", "好的，我去数据库重新查一下", false},
		{"谢谢", "有需要再找我。我这就去查昨天的。", false},
		{"谢谢", "不客气，今天一共 6 笔。", false},
		{"谢谢，那昨天呢", "昨天没有订单。", false},
		{"好的", "今天没有订单。", false},
		{"查一下业绩", "今天没有订单。还需要别的吗？", false},
		{"查一下业绩", "今天没有订单，要查昨天吗？", false},
		{"查一下业绩", "今天没什么订单。", false},
		{"查一下业绩", "是那笔 31,800 的吗？", false},
		{"查一下业绩", "好的。", false},
		{"revenue", "There were no orders. Anything else?", false},
		{"谢谢", "", false},
	} {
		if got := needsNoData([]agent.Message{{Text: c.message}}, c.answer); got != c.want {
			t.Errorf("%q after %q: got %v", c.answer, c.message, got)
		}
	}
}

func TestWhichDayWasQueried(t *testing.T) {
	now := time.Date(2026, 6, 2, 15, 30, 0, 0, time.UTC)
	const warning = "⚠️ You asked about today, but the day that was queried is 2026-06-01."
	for _, c := range []struct {
		question string
		commands []string
		want     string
	}{
		{"今天的业绩", []string{"revenue.py 2026-06-01"}, warning},
		{"今日业绩", []string{"revenue.py 20260601", "refunds.py --day 2026/6/1"}, warning},
		{"sales today?", []string{"revenue.py yesterday"}, warning},
		{"今天的业绩", []string{"WHERE at >= '2026-06-01' AND at < '2026-06-02'"}, warning},
		{"今天的业绩", []string{"WHERE day = date('now', '-1 day')"}, warning},
		{"今天的业绩", []string{"revenue.py 2026-06-02"}, ""},
		{"今天的业绩", []string{"revenue.py 2026-06-01", "revenue.py 2026-06-02"}, ""},
		{"今天的业绩", []string{"revenue.py 2026-06-01", "revenue.py"}, ""},
		{"今天的业绩", []string{"WHERE day BETWEEN '2026-06-01' AND date('now')"}, ""},
		{"昨天的业绩", []string{"revenue.py 2026-06-01"}, ""},
		{"今天的业绩", nil, ""},
	} {
		var queries []figures.Query
		for _, command := range c.commands {
			queries = append(queries, figures.Query{Call: agent.ToolCall{Kind: agent.Execute, Command: command}})
		}
		if got := otherDayLine(i18n.English, []agent.Message{{Text: c.question, SentAt: now}}, queries, now); got != c.want {
			t.Errorf("%s with %q: got %q", c.question, c.commands, got)
		}
	}
}

func TestTheSourceLineShowsNoPassword(t *testing.T) {
	for _, command := range []string{
		"curl -s -u admin:hunter2 orders", "curl 'orders?access_token=hunter2'", "curl -H 'Authorization: Basic hunter2' orders",
		"MYSQL_PWD=hunter2 mysql orders", "DB_PASS='hunter2 x' orders", "redis-cli -h db -a hunter2 get orders", "sqlcmd -U sa -P hunter2 -Q orders",
		"mongosh -u a -p hunter2 orders", "orders --api-token hunter2", `orders {"corpsecret": "hunter2"}`,
	} {
		got := describeCall(agent.ToolCall{Kind: agent.Execute, Command: command}, "/crm")
		if strings.Contains(got, "hunter2") || !strings.Contains(got, "orders") {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
}

func TestTheSourceLine(t *testing.T) {
	turn := Turn{Config: &config.Config{Language: i18n.English, Location: time.UTC}, Project: &config.Project{Dir: portable.Abs("/crm")}, CheckFigures: config.MarkFigures}
	for want, call := range map[string]agent.ToolCall{
		"`crm/orders {\"day\": \"x\"}`, 2 rows":                                    {Kind: agent.MCP, Server: "crm", Name: "orders", Arguments: `{"day":  "x"}`, Output: "[4, 5]"},
		"`count.py`, no rows":                                                      {Kind: agent.Execute, Command: portable.Abs("/crm/count.py"), Output: "id,amount\n"},
		"`mysql -u a -p[redacted] -e 'q'`, 1 row":                                  {Kind: agent.Execute, Command: "mysql -u a -phunter2 -e `q`", Output: "4"},
		"`psql pg://a:[redacted]@db:5432/crm`, it failed":                          {Kind: agent.Execute, Command: "psql pg://a:hunter2@db:5432/crm", Output: "ERROR: no table"},
		"`q`, only the start of its result was captured":                           {Kind: agent.Execute, Command: "q", Output: "4\n5", OutputCut: true},
		"`Read a.csv`, its result could not be captured, so it supports no figure": {Kind: agent.Read, Name: "Read", Paths: []string{portable.Abs("/crm/a.csv")}, OutputUnknown: true},
	} {
		call.Status = agent.Completed
		call.EndedAt = time.Date(2026, 6, 2, 15, 30, 0, 0, time.UTC)
		clock := agent.ToolCall{Kind: agent.Execute, Command: "date", Status: agent.Completed}
		got := judgeFigures(t.Context(), turn, Answer{Text: "ok", Calls: []agent.ToolCall{clock, call}}).Remark
		if want = "Source: " + want + " (2026-06-02 15:30)"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
