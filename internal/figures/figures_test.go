package figures

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"wegate/internal/agent"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestFiguresAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]float64{
		"4,800.00": 4800, "４８００": 4800, "４，８００．５": 4800.5, "0.48万": 4800, "0.48 万元": 4800, "1.2e6": 1.2e6, "(3,491)": 3491,
		"12.5%": 0.125, "１２．５％": 0.125, "百分之三": 0.03, "三成": 0.3, "4.8k": 4800, "1.2 million": 1.2e6, "RMB4800": 4800,
		"四千八百": 4800, "四千八": 4800, "四千零八": 4008, "十五": 15, "两万": 2e4, "1万2千": 12000, "3万5": 35000, "三点五亿": 3.5e8,
		"一亿两千万": 1.2e8, "1.2万亿": 1.2e12, "三十多万": 3e5, "十万零五百": 100500, "三块五": 3.5, "六笔": 6, "5千克": 5, "seven": 7,
	} {
		found := find(text)
		if len(found) != 1 || math.Abs(found[0].values()[0]/want-1) > 1e-12 {
			t.Errorf("%s: got %+v, want %v", text, found, want)
		}
	}
}

func TestWhatIsNoFigure(t *testing.T) {
	for _, text := range []string{
		"1. 苹果\n2) 梨\n(3) 桃\n4、杏\n## 5 李\n6️⃣ 枣", "原因：1. 网络；2. 权限",
		"2026-06-02", "2026年6月2日", "6/2", "六月二日", "June 2, 2026", "2026-06-02T15:00:03+08:00", "15:30", "下午三点", "3 点半",
		"TEST-12", "reply-8123-2", "v1.2.3", "1.26.0", "9b5881c", "Q2", "2026-06-02.md", "https://example.com/a/99817?n=5", "第 3 名", "最近 7 天",
		"查一下", "一个一个来", "万一", "十分抱歉", "千万别", "一两天", "三思", "你想查哪一天的？", "不客气", "几十", "",
	} {
		if found := find(text); len(found) > 0 {
			t.Errorf("%q: got %+v", text, found)
		}
	}
}

func TestAFigureIsHeldToThePrecisionShown(t *testing.T) {
	var e Evidence
	e.AddResult("4643.3")
	for _, text := range []string{"4,643.30", "4643", "0.46万", "4.6k", "约 4,600", "四千六", "4000 多", "不到 5000", "0.5万"} {
		if got := e.Unsupported(text); got != nil {
			t.Errorf("%s is flagged", text)
		}
	}
	for _, text := range []string{"4,643.31", "4644", "0.47万", "4,600", "约 4,000", "四千七", "4700 多", "不到 4600", "4643 笔", "46.433%"} {
		if got := e.Unsupported(text); len(got) != 1 {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestRowsAndSums(t *testing.T) {
	for name, output := range map[string]string{
		"JSON":         `{"rows": [{"n": "a", "v": 120}, {"n": "b", "v": 480}, {"n": "c", "v": -100}]}`,
		"JSON lines":   "{\"v\": 120}\n{\"v\": 480}\n{\"v\": -100}\n",
		"after a log":  "connecting\n[[\"a\", 120], [\"b\", 480], [\"c\", -100]]",
		"Python":       "[('a', Decimal('120')), ('b', 480), (\"c's\", -100)]",
		"Python rows":  "('a', 120)\n('b', 480)\n('c', -100)",
		"CSV":          "\uFEFFid,v\r\n71,120\r\n72,480\r\n73,-100\r\n",
		"Markdown":     "| n | v |\n|---|---|\n| a | ¥120 |\n| b | ¥480 |\n| c | (100) |",
		"sqlite3":      "a|120\nb|480\nc|-100",
		"aligned":      "n    v\n---  ---\na    120\nb    480\nc    -100",
		"one column":   "120\n480\n-100",
		"with heading": "amount\n120\n480\n-100",
	} {
		var e Evidence
		queries := e.AddCalls([]agent.ToolCall{{Kind: agent.MCP, Status: agent.Completed, Output: output}})
		if got := e.Unsupported("3 笔共 500，不是 5 笔 700，也不是 71,120"); !slices.Equal(got, []string{"5 笔", "700", "71,120"}) || queries[0].Rows != 3 {
			t.Errorf("%s: %q are flagged, and it has %d rows", name, got, queries[0].Rows)
		}
	}
}

func TestWhichCallsSupportAFigure(t *testing.T) {
	done := func(kind agent.ToolKind, output string) agent.ToolCall {
		return agent.ToolCall{Kind: kind, Status: agent.Completed, Output: output, Paths: []string{"/p/a.md"}}
	}
	calculate := func(expressions string) agent.ToolCall {
		return agent.ToolCall{Kind: agent.MCP, Server: agent.OwnServer, Name: CalculateTool, Status: agent.Completed, Arguments: `{"expression":"` + expressions + `"}`, Output: "31800"}
	}
	for _, c := range []struct {
		name      string
		calls     []agent.ToolCall
		supported bool
	}{
		{"a result", []agent.ToolCall{done(agent.Execute, "31800")}, true},
		{"the end of a long result", []agent.ToolCall{done(agent.MCP, strings.Repeat("nothing here\n", 20000)+"31800")}, true},
		{"a file with line numbers", []agent.ToolCall{done(agent.Read, "     1\tn,v\n     2\ta,31000\n     3\tb,800")}, true},
		{"a command that failed", []agent.ToolCall{{Kind: agent.Execute, Status: agent.Failed, Output: "31800 failed"}}, true},
		{"a chain of calculations", []agent.ToolCall{done(agent.MCP, "[2600, 50]"), calculate("2600+50; 2650*12")}, true},
		{"a calculation whose arguments are hidden", []agent.ToolCall{done(agent.MCP, "2650"), {Server: agent.OwnServer, Name: CalculateTool, Output: "2650*12 = 31800"}}, true},
		{"a result that was not captured", []agent.ToolCall{{Kind: agent.Read, Status: agent.Completed, OutputUnknown: true, Output: "31800"}}, false},
		{"the sum of a cut result", []agent.ToolCall{{Kind: agent.MCP, Status: agent.Completed, OutputCut: true, Output: "31000\n800"}}, false},
		{"an echo", []agent.ToolCall{{Kind: agent.Execute, Status: agent.Completed, Command: "echo 6 31800", Output: "6 31800"}}, false},
		{"what the agent wrote", []agent.ToolCall{done(agent.Edit, "31800"), done(agent.Read, "31800")}, false},
		{"a plan", []agent.ToolCall{done(agent.Meta, "31800")}, false},
		{"a calculation on an invented number", []agent.ToolCall{done(agent.MCP, "4800"), calculate("4800+27000")}, false},
		{"a calculation on constants", []agent.ToolCall{calculate("(3*100+12+6)*100")}, false},
	} {
		var e Evidence
		e.AddCalls(c.calls)
		if got := e.Unsupported("¥31,800"); (got == nil) != c.supported {
			t.Errorf("%s: %q are flagged", c.name, got)
		}
	}
}

func TestCalculate(t *testing.T) {
	for expression, want := range map[string]string{
		"0.1 + 0.2": "0.3", "(4,800 - 4000) / 4000 * 100": "20", "1/3": "0.333333333333 (rounded)", "-2 × （３ + .5）": "-7", "1.2万 * 5%": "600",
		"9007199254740993 + 08": "9007199254741001", "1e3 ÷ 8": "125",
	} {
		if got, err := Calculate(expression); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %s", expression, got, err, want)
		}
	}
	for expression, want := range map[string]string{
		"1/0": "by zero", "": "only numbers", "2^8": "only numbers", "2**3": "only numbers", "7//2": "only numbers", "sum(1, 2)": "only numbers", "_0": "only numbers",
		"1e999999": "only numbers", "1,2": "only numbers", strings.Repeat("1+", 3000) + "1": "in parts",
	} {
		if got, err := Calculate(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %q, %v; want an error with %q", expression, got, err, want)
		}
	}
}

func TestChangingOneDigitOfASupportedFigureIsCaught(t *testing.T) {
	results := []string{`[{"amount": %s}]`, "customer,amount\n云栖,%s", "| 客户 | 金额 |\n|---|---|\n| 云栖 | ¥%s |", "合计 %s 元。"}
	spellings := []func(amount float64) string{
		func(amount float64) string { return strconv.FormatFloat(amount, 'f', 2, 64) },
		func(amount float64) string { return humanize.FormatFloat("#,###.##", amount) },
		func(amount float64) string { return strconv.FormatFloat(amount, 'f', 0, 64) },
		func(amount float64) string { return strconv.FormatFloat(amount/1e4, 'f', 2, 64) + "万" },
		func(amount float64) string { return strconv.FormatFloat(amount*100, 'f', 0, 64) + "%" },
	}
	rapid.Check(t, func(t *rapid.T) {
		cents := rapid.Int64Range(1e5, 1e12).Filter(func(n int64) bool { return n%50 != 0 }).Draw(t, "cents") // a half rounds either way
		amount := float64(cents) / 100
		var e Evidence
		e.AddResult(fmt.Sprintf(rapid.SampledFrom(results).Draw(t, "result"), spellings[0](amount)))
		written := []byte(rapid.SampledFrom(spellings).Draw(t, "spelling")(amount))
		wide := rapid.Bool().Draw(t, "wide")
		answer := func() string {
			if wide {
				return "今天的金额是 " + width.Widen.String(string(written)) + "。"
			}
			return "今天的金额是 " + string(written) + "。"
		}
		if got := e.Unsupported(answer()); got != nil {
			t.Fatalf("%s is flagged", answer())
		}
		i := rapid.IntRange(0, len(written)-1).Filter(func(i int) bool { return isDigit(written[i]) }).Draw(t, "position")
		written[i] = '0' + (written[i]-'0'+rapid.ByteRange(1, 9).Draw(t, "change"))%10
		if got := e.Unsupported(answer()); len(got) != 1 {
			t.Fatalf("%s: %q are flagged", answer(), got)
		}
	})
}

func TestAnyTextSupportsItself(t *testing.T) {
	pieces := []string{"1", "800", "0", ",", ".", " ", "\n", "万", "十", "三", "两", "点", "零", "多", "%", "e", "-", "[", "(", "'", "\"", "|", "笔", "约", "成", "k", "４", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
			var e Evidence
			e.AddText(text)
			e.AddResult(text)
			e.AddCalculation(text)
			if got := e.Unsupported(text); got != nil {
				t.Fatalf("%q: %q are flagged", text, got)
			}
		}
	})
}

// BenchmarkCheck shows that four times the text takes four times as long.
func BenchmarkCheck(b *testing.B) {
	for _, shape := range []struct{ name, start, row, end string }{
		{"csv", "id,day,amount\n", "%[1]d,2026-06-02,%[1]d.50\n", ""},
		{"json", "[", `{"id":%[1]d,"day":"2026-06-02","amount":%[1]d.50},`, "{}]"},
		{"prose", "", "云栖科技在 6 月 2 日付了 %d.50 元，", ""},
		{"digits", "", "%d", ""},
		{"brackets", "", "[%d,\n", ""},
	} {
		for _, size := range []int{1 << 20, 4 << 20} {
			var result, answer strings.Builder
			for i := 0; result.Len() < size; i++ {
				fmt.Fprintf(&result, shape.row, i)
			}
			for i := range size >> 10 {
				fmt.Fprintf(&answer, "订单金额 ¥%d.50，", i*7)
			}
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, size>>20), func(b *testing.B) {
				for b.Loop() {
					var e Evidence
					e.AddResult(shape.start + result.String() + shape.end)
					e.Unsupported(answer.String())
				}
			})
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"共 6 笔 ¥31,800，三成半", `[{"a": [1, "2万"]}]`, "[('a', Decimal('1'))]", "a,b\n\"1,200\",3", "(1 + 2%) / 3亿", "1e99万万"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var e Evidence
		if unsupported := e.Unsupported(text); Any(text) != (len(unsupported) > 0) {
			t.Errorf("with no evidence, %q are flagged", unsupported)
		}
		e.AddResult(text)
		e.AddCalculation(text)
	})
}
