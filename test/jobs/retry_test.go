package jobs

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

func TestTwelveEventsInOneOutage(t *testing.T) {
	m, model := withModel(t, `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.j]
on_event = "done"
retries = 3
notify = ["log"]
steps = [{ name = "review", prompt = "review {{event.id}}.", agent = "m" }]`)
	model.SetScript(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: http.StatusServiceUnavailable, Body: `{"error": {"message": "overloaded"}}`}
	})
	m.Login(rig.Owner)
	m.Start()
	var want []string
	for i := range 12 {
		want = append(want, fmt.Sprintf(`{"id": "T%d"}`, i))
		m.Run("emit", "done", want[i])
	}
	m.Eventually("the outage is reported", func() bool { return strings.Contains(m.Read(".wegate/notices"), "will be repeated") })
	m.Kill() // the waiting retry is stored
	model.SetScript(modeltest.Say("reviewed"))
	m.Start()

	var passed []store.RunView
	m.Eventually("all have been reviewed", func() bool {
		passed = slices.DeleteFunc(m.ended(1), func(r store.RunView) bool { return r.Status != store.RunPassed })
		return len(passed) == 12
	})
	slices.SortStableFunc(passed, func(a, b store.RunView) int { return a.StartedAt.Compare(b.StartedAt) })
	for i, r := range passed {
		if got := m.show(r.ID).Trigger.Payload; got != want[i] {
			t.Errorf("review %d was of %s", i, got)
		}
	}
	m.Stop()
	if notices := m.Read(".wegate/notices"); strings.Count(notices, "Sources") < 12 || strings.Contains(notices, "That was retry") || countRuns(notices) != 1 {
		t.Errorf("the notices are:\n%s", notices)
	}
}

// countRuns counts the runs whose failure some notices tell of. A notifier that
// was killed may have been given one twice.
func countRuns(notices string) int {
	runs := map[string]bool{}
	for line := range strings.Lines(notices) {
		if strings.Contains(line, "wegate jobs show") {
			runs[line] = true
		}
	}
	return len(runs)
}

func TestOnlyAPassingFaultIsRetried(t *testing.T) {
	m := newMachine(t, `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.j]
retries = 2
notify = ["log"]
steps = [{ name = "s", run = ["do", "{{event.do}}", "say={{date}}"] }]`)
	if r := m.fails("s", "a bug", "j", `{"do": "fail=a bug"}`); !r.RetryAt.IsZero() {
		t.Errorf("a plain failure is retried at %s", r.RetryAt)
	}
	first := m.fails("s", "status 75", "j", `{"do": "needs=up"}`)
	retry := func(want store.RunStatus) (r store.RunView) {
		t.Helper()
		stdout, _, code := m.Try("jobs", "retry", "--json", fmt.Sprint(first.ID))
		must(t, json.Unmarshal([]byte(stdout), &r))
		if r.Status != want || (code == 0) != (want == store.RunPassed) || r.RetryOf != first.ID || !r.Trigger.At.Equal(first.Trigger.At) {
			t.Fatalf("it exited with %d: %s", code, stdout)
		}
		return r
	}
	// Each takes the place of the retry that waits.
	second := retry(store.RunFailed)
	if waits := []time.Duration{first.RetryAt.Sub(first.EndedAt), second.RetryAt.Sub(second.EndedAt)}; second.ID != first.ID+1 || waits[0] <= 0 || waits[1] <= waits[0] {
		t.Errorf("run %d followed, and the waits are %s", second.ID, waits)
	}
	if last := retry(store.RunFailed); !last.RetryAt.IsZero() {
		t.Error("there is a third retry")
	}
	notices := m.Read(".wegate/notices")
	if strings.Count(notices, "will be repeated") != 1 || strings.Count(notices, "That was retry 2, and the last") != 1 {
		t.Errorf("the notices are:\n%s", notices)
	}

	m.Write("notes/up", "")
	passed := retry(store.RunPassed)
	m.refuses("has passed", "jobs", "retry", fmt.Sprint(passed.ID))
	for _, failed := range []int64{first.ID, second.ID} {
		m.refuses(fmt.Sprintf("as run %d, which has passed", passed.ID), "jobs", "retry", fmt.Sprint(failed))
	}
	m.refuses("there is no run 99", "jobs", "retry", "99")
	m.refuses("there is no run", "jobs", "retry", "j")
}

func TestAnInboxFileWaitsForItsRetry(t *testing.T) {
	m := newMachine(t, `
[jobs.j]
on_files = "inbox/*.txt"
retries = 1
steps = [{ name = "s", run = ["do", "needs=up", "read={{file}}"] }]`)
	m.Write("notes/inbox/a.txt", "text")
	m.Login(rig.Owner)
	m.Start()
	m.ended(1)
	m.Write("notes/up", "")
	m.await("notes/inbox/done/a.txt", "text")
	if runs := m.ended(2); len(runs) != 2 || len(m.files("notes/inbox/failed")) > 0 {
		t.Errorf("got %+v", runs)
	}
}

func TestRetryInChatRepeatsTheRunOfAFailureNotice(t *testing.T) {
	m := newMachine(t, `
[jobs.j]
steps = [{ name = "s", run = ["do", "read=data", "stdin"] }]`)
	phone := m.Login(rig.Owner)
	m.Start()
	m.Ask(phone, "{say=chat answer}")
	fail := func(payload string) ilinktest.Bubble {
		notice := m.Next(phone, func() { m.fails("s", "data", "j", payload) })
		m.Eventually("the notice is on record as sent", func() bool { return m.Status().Waiting == 0 })
		return notice
	}
	first := fail(`"first"`)
	second := fail(`"second"`)
	fail(`"third"`)
	m.Write("notes/data", "passed ")

	phone.Say("/retry")
	m.Await(phone, `passed "third"`)
	rig.Contains(t, m.Ask(phone, "/retry").Text, "chat answer")
	phone.Reply(first.ID, "/retry")
	m.Await(phone, `passed "first"`)
	phone.Send(ilinktest.Text("/重试").Quoting(ilinktest.Quote{Title: second.Text}))
	m.Await(phone, `passed "second"`)
	m.ended(6)
	rig.Contains(t, m.Next(phone, func() { phone.Reply(first.ID, "/retry") }).Text, "j (run 5) has been retried")
	if runs, prompts := m.ended(6), m.Prompts(); len(runs) != 6 || len(prompts) != 2 {
		t.Errorf("%d runs and %d prompts", len(runs), len(prompts))
	}
}

func TestFailuresAndSilenceStayOutOfTheGroup(t *testing.T) {
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	robot := sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true})
	m := newMachine(t, `conversations = ["wecom:office:wrSales"]`+rig.Robot("office", robot)+`
[notifiers.admin]
command = ["do", "keep=admin"]
[jobs.j]
on_message = '^do (.*)'
notify = ["wecom:office:wrSales"]
notify_failures = ["admin"]
output = "report.md"
steps = [{ name = "s", run = ["do", "{{1}}"] }]
[jobs.timed]
notify = ["wecom:office:wrSales"]
notify_failures = ["admin"]
steps = [{ name = "s", run = ["do", "{{event.do}}"] }]
`)
	m.Start()
	m.fails("s", "Traceback", "timed", `{"do": "fail=Traceback one"}`)
	for _, report := range []string{" ", "[SILENT]", "【SILENT】"} {
		if r := m.run(store.RunPassed, "timed", `{"do": "say=`+report+`"}`); len(r.Notices) > 0 {
			t.Errorf("%q sent %+v", report, r.Notices)
		}
	}
	for i, text := range []string{"do fail=Traceback two", "do say=[SILENT]"} {
		robot.SayIn("wrSales", "li", "@Bot "+text)
		m.Eventually("the group is answered", func() bool { return len(robot.Texts("wrSales")) > i })
	}
	m.Stop()
	texts := robot.Texts("wrSales")
	if len(texts) != 2 || texts[0] != "❌ The job j failed, so there is no report (run 5)." || !strings.Contains(texts[1], "nothing to report") {
		t.Errorf("the group shows %q", texts)
	}
	rig.Contains(t, m.Read(".wegate/admin"), "Traceback one", "Traceback two")
	m.has("notes/report.md", "")
}

func TestADigestGoesOutWhenTheWindowEnds(t *testing.T) {
	m := newMachine(t, `
[jobs.j]
notify_every = "3s"
steps = [{ name = "s", run = ["do", "stdin"] }]`)
	phone := m.Login(rig.Owner)
	m.Start()
	m.Ask(phone, "/jobs")
	reports := []string{`"通过"`, `"必须返工"`, `"也通过"`}
	for _, report := range reports {
		m.run(store.RunPassed, "j", report)
	}
	m.Await(phone, reports[2])
	for _, report := range reports {
		if n := strings.Count(strings.Join(phone.Texts(), ""), report); n != 1 {
			t.Errorf("%s came %d times: %q", report, n, phone.Texts())
		}
	}
}

func TestAnEventWithOneKeyRunsOnce(t *testing.T) {
	token, other := rand.Text(), rand.Text()
	listen := rig.FreeAddress(t)
	m := newMachine(t, fmt.Sprintf(`conversations = ["api:*"]
[api]
listen = %q
clients = { ci = %q, other = %q }
[jobs.j]
on_event = "done"
steps = [{ name = "s", run = ["do", "say=ok"] }]`, listen, token, other))
	start := func() {
		m.Start()
		m.Eventually("the API listens", func() bool { return strings.Contains(m.Run("status"), "api, connected") })
	}
	post := func(token, key string, want int) {
		t.Helper()
		request, err := http.NewRequest(http.MethodPost, "http://"+listen+"/v1/events/done", nil)
		must(t, err)
		request.Close = true
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Idempotency-Key": {key}}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("the key %.20q got %s", key, response.Status)
		}
	}
	start()
	post(token, "a", http.StatusAccepted)
	m.Kill()
	start()
	for _, key := range []string{"a", "b", "b", "", ""} {
		post(token, key, http.StatusAccepted)
	}
	post(other, "a", http.StatusAccepted)
	post(token, strings.Repeat("k", 256), http.StatusBadRequest)
	if runs := m.ended(5); len(runs) != 5 {
		t.Errorf("%d runs, want 5", len(runs))
	}
}

func TestATimeoutAndAnUnreachableServerMayPass(t *testing.T) {
	m := newMachine(t, fmt.Sprintf(`
[mcp.down]
url = "http://%s/mcp"
[jobs.slow]
retries = 1
steps = [{ name = "s", run = ["do", "wait=never"], timeout = "50ms" }]
[jobs.remote]
retries = 1
steps = [{ name = "s", mcp = { server = "down", tool = "t" } }]`, rig.FreeAddress(t)))
	for _, job := range []string{"slow", "remote"} {
		if r := m.run(store.RunFailed, job); r.RetryAt.IsZero() {
			t.Errorf("%s is not retried after: %s", job, r.Error)
		}
	}
}
