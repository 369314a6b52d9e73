package jobs

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/configs"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

func TestRecap(t *testing.T)  { recapStory(t, portable.Self(t)) }
func TestReview(t *testing.T) { reviewStory(t, portable.Self(t)) }

// example sets up one of the examples as its comment says to, with a model
// provider on loopback.
func example(t *testing.T, name, python string) (machine, *modeltest.Server) {
	m := bare(t)
	m.install("python3", python)
	must(t, os.CopyFS(m.Path(name), os.DirFS("../../configs/"+name)))
	text, err := configs.Examples.ReadFile(name + ".toml")
	must(t, err)
	model := modeltest.New(t, modeltest.Say("ok"))
	m.Env = append(m.Env, "DEEPSEEK_API_KEY=test-key-0123456789")
	// Neither the schedule nor a retry must start a run by chance during the test.
	m.Configure(strings.NewReplacer("https://api.deepseek.com", model.URL, "0 18 * * 1-5", "0 18 29 2 *", "retries = 3", "").Replace(string(text)))
	return m, model
}

// analyst is a model that puts one close in the recap and one in STATE.md. As a
// checker it passes all but a close that is the day's change in per cent.
func analyst(reportClose, stateClose string, hang bool) modeltest.Script {
	return func(req modeltest.Request) modeltest.Reply {
		switch checking := strings.Contains(req.LastUser, "Verify this"); {
		case checking && !strings.Contains(req.LastUser, "+收盘 0.8"):
			return modeltest.Reply{Text: "都一致。\nPASS"}
		case checking:
			return modeltest.Reply{Text: "FAIL: STATE.md 的收盘点位和数据不符"}
		case len(req.Results) == 0:
			return modeltest.Reply{Calls: []modeltest.Call{
				{Name: "write_file", Args: map[string]string{"path": "scratch/草稿.md", "content": "draft"}},
				{Name: "write_file", Args: map[string]string{"path": "STATE.md", "content": "收盘 " + stateClose + "\n"}},
			}}
		}
		return modeltest.Reply{Text: "## 大盘\n\n收于 " + reportClose + "。\n\n## 明日关注\n\n量能。", Hang: hang}
	}
}

func recapStory(t *testing.T, python string) {
	m, model := example(t, "recap", python)
	m.Write("recap/.gitignore", "STATE.md\n")
	m.Write("recap/ideas.md", "old")
	state := m.Read("recap/STATE.md")
	feeds := func(shape string, age time.Duration, second string) {
		m.Write("recap/feeds/primary.json", fmt.Sprintf(`{"timestamp":%q,%s{"index":{"close":3100.5,"change_percent":0.8}}}}`, time.Now().Add(-age).Format(time.RFC3339), shape))
		m.Write("recap/feeds/second.json", `{"last":`+second+`}`)
	}
	leftNothing := func() {
		t.Helper()
		m.has("recap/STATE.md", state)
		if files := append(m.files("recap/daily"), m.files("recap/scratch")...); len(files) > 0 {
			t.Errorf("a failed run left %q", files)
		}
	}
	const usual = `"data":{"prices":`
	phone := m.Login(rig.Owner)
	m.Start()
	phone.Say("/status") // which lets WeChat take notices
	m.Await(phone, "recap")

	for _, day := range []struct {
		shape               string
		age                 time.Duration
		second, step, cause string
	}{
		{`"result":{"market_data":`, 0, "3100.2", "prices", "schema"},
		{usual, 26 * time.Hour, "3100.2", "prices", "fresh"},
		{usual, 0, "2900", "second", "agree"},
	} {
		feeds(day.shape, day.age, day.second)
		alert := m.Next(phone, func() { m.fails(day.step, day.cause, "recap") })
		rig.Contains(t, alert.Text, "recap", day.step, day.cause)
		leftNothing()
	}
	if n := len(model.Requests()); n > 0 {
		t.Errorf("a model was called %d times on bad data", n)
	}

	feeds(usual, 0, "3100.2")
	model.SetScript(analyst("3289.45", "3289.45", false))
	m.fails("report", "prices does not support these: 3289.45", "recap")
	leftNothing()
	model.SetScript(analyst("3100.5", "3289.45", false))
	m.fails("report", "written to STATE.md, and prices does not support them: 3289.45", "recap")
	leftNothing()

	model.SetScript(analyst("3100.5", "0.8", false)) // a true figure under the wrong label is the checker's to find
	wrong := m.fails("verify", "和数据不符", "recap")
	m.Await(phone, "和数据不符")
	leftNothing()
	rig.Contains(t, m.Run("jobs", "show", fmt.Sprint(wrong.ID)), "replaced in STATE.md ──\n收盘 0.8", "rejected draft ──\n## 大盘", "example-stock 1.0")

	model.SetScript(analyst("3100.5", "3100.5", true))
	phone.Say("/运行 recap")
	m.Eventually("the agent's writes are on record", func() bool {
		runs := m.ended(6)
		steps := m.show(runs[len(runs)-1].ID).Steps
		return len(runs) == 7 && len(steps) == 3 && len(steps[2].Wrote) == 2 && m.Read("recap/STATE.md") != state
	})
	m.Write("recap/ideas.md", "written during the run")
	m.Kill()
	m.Start()
	rig.Contains(t, m.Await(phone, "中断").Text, "recap", "report", "STATE.md", "ideas.md")
	leftNothing()
	m.has("recap/ideas.md", "written during the run")

	model.SetScript(analyst("3100.5", "3100.5", false))
	good := m.run(store.RunPassed, "recap")
	m.has("recap/STATE.md", "收盘 3100.5\n")
	report := m.Read("recap/daily/" + good.Trigger.At.Format(time.DateOnly) + "-复盘.md")
	rig.Contains(t, report, "收于 3100.5", "MCP stock (example-stock 1.0), snapshot", "python3 second_source.py", "schema, fresh", "agree", "sections, figures", "run 8",
		good.Steps[0].EndedAt.Format("2006-01-02 15:04"))
	m.Await(phone, "收于 3100.5")
	rig.Lacks(t, m.Read("recap/STATE.md")+report, "3289.45")
}

func reviewStory(t *testing.T, python string) {
	m, model := example(t, "review", python)
	model.SetScript(func(req modeltest.Request) modeltest.Reply {
		test := regexp.MustCompile(`TEST-\d+`).FindString(req.LastUser)
		switch {
		case !strings.Contains(req.LastUser, "This test has finished"):
			return modeltest.Reply{Text: "还没有。"}
		case test == "TEST-14":
			return modeltest.Reply{Text: "## Findings\n\nTEST-14 必须返工。\n\n## Verdict\n\nREWORK"}
		}
		return modeltest.Reply{Text: "## Findings\n\n" + test + " holds.\n\n## Verdict\n\nACCEPTED"}
	})
	phone := m.Login(rig.Owner)
	m.Start()
	m.Ask(phone, "/jobs")
	m.Stop()
	m.Write("review/inbox/12.json", `{"id":"TEST-12"}`) // while wegate is down
	m.Write("review/inbox/11.json", `{"id":"TEST-11"}`)
	m.Write("review/inbox/11.done", "")
	m.Start()
	m.Write("review/inbox/13.json", `{"id":"TEST-13"}`)
	m.Write("review/inbox/14.json", `{"id":"TEST-14"}`)

	m.Eventually("the inbox is empty", func() bool { return len(m.files("review/inbox")) == 0 })
	m.Await(phone, "TEST-12 holds")
	m.Stop()
	var deliveries []store.SendState
	for _, r := range m.ended(3) {
		deliveries = append(deliveries, r.Delivery)
	}
	if want := []store.SendState{store.Accepted, store.Throttled, store.Throttled}; !slices.Equal(deliveries, want) || len(phone.Texts()) != 2 {
		t.Errorf("deliveries are %q, and the phone shows %q", deliveries, phone.Texts())
	}
	if reviews, done := len(model.Requests()), m.files("review/inbox/done"); reviews != 3 || len(done) != 5 {
		t.Errorf("%d reviews, and done/ holds %q", reviews, done)
	}
	rig.Contains(t, m.Read("review/TASKS.md"), "[x] TEST-12", "[x] FIX-7", "[x] TEST-13", "[x] FIX-8", "[ ] TEST-14", "[ ] FIX-9")

	// Whoever asks in chat is answered, whatever the throttle says, and so is a failure.
	m.Start()
	rig.Contains(t, m.Ask(phone, "TEST-13 finished, please review").Text, "TEST-13 holds", "run 4")
	m.Write("review/inbox/99.json", `{"id":"TEST-99"}`)
	rig.Contains(t, m.Await(phone, "TASKS.md has no").Text, "review", "tasks")
	m.await("review/inbox/failed/99.json", `{"id":"TEST-99"}`)

	for _, question := range []string{"TEST-12 完成了吗？还没吧", "is TEST-12 done?", "等 TEST-12 完成了再说"} {
		rig.Contains(t, m.Ask(phone, question).Text, "还没有。")
	}
	rig.Contains(t, m.Ask(phone, "TEST-14 测完了，请评审").Text, "必须返工", "run 6")

	// When the window ends, the reviews that it held back go out together.
	m.Write(".wegate/config.toml", strings.Replace(m.Read(".wegate/config.toml"), `notify_every = "30m"`, `notify_every = "1s"`, 1))
	rig.Contains(t, m.Await(phone, "2 份报告").Text, "TEST-13 holds", "TEST-14 必须返工")
	rig.Contains(t, m.Run("jobs", "show", "2"), "digest of run 3")
}
