package figures

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

func TestAnInventedFigureIsRefusedWhateverRan(t *testing.T) {
	s := newShop(t)
	s.serve(`agent = "main"
mcp = ["crm"]
check_figures = "refuse"`)
	for _, story := range []struct {
		call   modeltest.Call
		source string
	}{
		{query(s.today), "revenue " + s.today + "`，1 行"},
		{query(s.yesterday), "revenue " + s.yesterday + "`，1 行"},
		{query("2020-01-01"), "没有数据"},
		{query("--help"), "revenue --help"},
		{modeltest.Call{Name: "mcp__crm__revenue"}, "查询出错"},
	} {
		s.model.SetScript(after(invented, story.call))
		before := len(s.model.Requests())
		rig.Contains(t, s.ask("今天的业绩"), "没有发给你", story.source)
		if n := len(s.model.Requests()) - before; n != 4 {
			t.Errorf("%d requests, want two tries of two", n)
		}
	}
	rig.Lacks(t, strings.Join(s.phone.Texts(), "\n"), "31,800", "6 笔")
}

func TestACorrectedAnswerIsDeliveredWithItsSource(t *testing.T) {
	s := newShop(t)
	s.serve(`agent = "main"
check_figures = "refuse"`)
	s.model.SetScript(corrected(after(invented, query(s.today)), after(honest)))
	answer := s.ask("今天的业绩")
	if want := honest + "\n\n来源：`revenue " + s.today + "`，1 行（" + s.today; !strings.HasPrefix(answer, want) {
		t.Errorf("got %q, want %q first", answer, want)
	}
	rig.Contains(t, s.model.Last().Text, `"amount":4800`) // the second try sees the first one's result

	s.model.SetScript(modeltest.Say("不客气"))
	if got := s.ask("谢谢"); got != "不客气" {
		t.Errorf("thanks got %q", got)
	}
	rig.Contains(t, s.model.Last().Text, honest)
	rig.Lacks(t, s.model.Last().Text, "31,800")

	s.model.SetScript(modeltest.Say("你想查哪一天的？"))
	rig.Contains(t, s.ask("查一下业绩"), "你想查哪一天的？")
	s.model.SetScript(modeltest.Say("好的，我去数据库重新查一下"))
	rig.Contains(t, s.ask("不对吧"), "没有查到数据")

	const growth = "比昨天增长 28%"
	s.model.SetScript(after(growth, query(s.today), query(s.yesterday)))
	rig.Contains(t, s.ask("比昨天呢"), "没有发给你")
	s.model.SetScript(after(growth, query(s.today), query(s.yesterday), modeltest.Call{Name: "calculate", Args: `{"expression": "(4800 - 3750) / 3750"}`}))
	rig.Contains(t, s.ask("比昨天呢"), growth)
	rig.Contains(t, s.model.Last().Results[2], "= 0.28")
}

func TestTheNextAgentAnswersInPlaceOfOneThatInvents(t *testing.T) {
	s := newShop(t)
	s.serve(`agent = ["main", "spare", "capture"]
check_figures = "refuse"`)
	s.model.SetScript(after(invented, query(s.today)))
	s.spare.SetScript(after(honest, query(s.today)))
	rig.Contains(t, s.ask("今天的业绩"), honest, "main 的回答没有通过核对", "spare")
	rig.Lacks(t, s.spare.Last().Text, "31,800")

	s.spare.SetScript(after(invented, query(s.today)))
	rig.Contains(t, s.ask("再查一次"), "没有发给你")
	rig.Lacks(t, strings.Join(s.phone.Texts(), "\n"), "31,800")

	// What has been written is not written again by another agent.
	asked := len(s.spare.Requests())
	s.model.SetScript(after(invented, query(s.today), modeltest.Call{Name: "write_file", Args: `{"path": "log.md", "content": "x"}`}))
	rig.Contains(t, s.ask("查完记下来"), "没有发给你", "log.md")
	if len(s.spare.Requests()) != asked {
		t.Error("the next agent was asked after a write")
	}
}

func TestByDefaultFiguresAreMarked(t *testing.T) {
	s := newShop(t)
	s.serve(`agent = "main"`)
	s.model.SetScript(after(invented, query(s.today)))
	lines := strings.Split(s.ask("今天的业绩"), "\n\n")
	if len(lines) != 3 || !strings.HasSuffix(lines[0], "6 笔 / 31,800") || lines[1] != invented || !strings.HasPrefix(lines[2], "来源") {
		t.Errorf("got %q", lines)
	}
	s.model.SetScript(after("今天 1 笔 ¥3,750", query(s.yesterday)))
	if got, want := s.ask("今天的业绩"), "⚠️ 你问的是今天，但查询的是 "+s.yesterday; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q first", got, want)
	}
}

func TestTheAPIIsCheckedOnlyIfTheKeyIsSet(t *testing.T) {
	for _, mode := range []string{"", "mark", "refuse"} {
		t.Run(mode, func(t *testing.T) {
			s := newShop(t)
			token := rand.Text()
			listen := rig.FreeAddress(t)
			config := "agent = 'main'\nconversations = ['api:glasses']\n"
			if mode != "" {
				config += fmt.Sprintf("check_figures = %q\n", mode)
			}
			s.serve(config + fmt.Sprintf("[api]\nlisten = %q\nclients = { glasses = %q }\n", listen, token))
			s.Eventually("the API listens", func() bool { return strings.Contains(s.Run("status"), "api, connected") })
			s.model.SetScript(corrected(after(invented, query(s.today)), after(honest)))

			request, err := http.NewRequest(http.MethodPost, "http://"+listen+"/v1/chat/completions",
				strings.NewReader(`{"stream": true, "messages": [{"role": "user", "content": "今天的业绩"}]}`))
			must(t, err)
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := http.DefaultClient.Do(request)
			must(t, err)
			defer response.Body.Close()
			stream, err := io.ReadAll(response.Body)
			must(t, err)
			got := []bool{strings.Contains(string(stream), "31,800"), strings.Contains(string(stream), "4,800"), strings.Contains(string(stream), "来源")}
			if checked := mode != ""; !slices.Equal(got, []bool{!checked, checked, checked}) {
				t.Errorf("the stream is %s", stream)
			}
		})
	}
}
