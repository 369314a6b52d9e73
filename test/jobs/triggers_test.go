package jobs

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

// stalling is a job that spoils STATE.md, and then waits for the file "go".
const stalling = `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.stall]
on_event = "stall"
notify = ["log"]
steps = [{ name = "s", run = ["do", "write=STATE.md:half done", "wait=../go", "say=done"] }]
[jobs.read]
on_event = "read"
notify = []
steps = [{ name = "s", run = ["do", "read=STATE.md", "keep=../payloads"] }]
`

func TestWithoutAGatewayCommandsDoTheWork(t *testing.T) {
	m := newMachine(t, `
[jobs.first]
on_event = "go"
schedule = "@every 1s"
steps = [{ name = "s", run = ["do", "stdin"] }, { name = "nested", run = ["wegate", "emit", "nested"] }, { name = "t", run = ["do", "say={{s}}"] }]
[jobs.second]
after = "first"
steps = [{ name = "s", run = ["do", "write=second:{{event.id}}"] }]
[jobs.nested]
on_event = "nested"
steps = [{ name = "s", run = ["do", "fail=no"] }]
[jobs.never]
after = "nested"
steps = [{ name = "s", run = ["do"] }]
`)
	m.install("wegate", rig.Binary(t))
	rig.Contains(t, m.Run("emit", "go", `{"id":7}`), "first: run 1 passed")
	m.has("notes/second", "7")
	if runs := m.ended(3); len(runs) != 3 {
		t.Errorf("there are %d runs", len(runs))
	}
	rig.Contains(t, m.Run("jobs"), "schedule = @every 1s; on_event = go", "1, passed", "2, failed")
}

func TestAKilledCommandIsRolledBackBeforeTheNextRun(t *testing.T) {
	m := newMachine(t, stalling)
	cmd := m.Command(t.Context(), "jobs", "run", "stall")
	must(t, cmd.Start())
	m.await("notes/STATE.md", "half done")
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed

	if r := m.run(store.RunPassed, "read"); r.Steps[0].Output != "yesterday" {
		t.Errorf("the next run saw %q", r.Steps[0].Output)
	}
	rig.Contains(t, m.Read(".wegate/notices"), "stall", "step s", "interrupted")
}

func TestEventsSurviveAndRunInOrder(t *testing.T) {
	m := newMachine(t, stalling)
	m.Login(rig.Owner)
	m.Start()
	m.Run("emit", "stall")
	m.await("notes/STATE.md", "half done")
	for _, payload := range []string{"1", "1", "2"} {
		rig.Contains(t, m.Run("emit", "read", payload), "queued")
	}
	m.Kill()
	m.Start()
	runs := m.ended(4)
	m.has("payloads", "112")
	if saw := m.show(runs[1].ID).Steps[0].Output; saw != "yesterday" || runs[0].Status != store.RunFailed || len(runs) != 4 {
		t.Errorf("the next run saw %q, of %d runs", saw, len(runs))
	}

	// A graceful stop lets the run in progress finish.
	m.Run("emit", "stall")
	m.await("notes/STATE.md", "half done")
	wait := m.Terminate()
	m.Write("go", "")
	wait()
	if last := m.ended(5)[4]; last.Status != store.RunPassed || last.Delivery != store.Accepted {
		t.Errorf("it is %s, and %s", last.Status, last.Delivery)
	}
}

func TestSchedulesCatchUpOnce(t *testing.T) {
	m := newMachine(t, `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.daily]
schedule = "0 23 * * *"
late_limit = "24h"
notify = ["log"]
output = "{{date}}.md"
steps = [{ name = "s", run = ["do", "say=daily"] }]
`)
	m.Login(rig.Owner)
	m.Start()
	m.Stop()
	// As if the machine had been off for three days.
	st, err := store.Open(m.Path(".wegate/wegate.db"))
	must(t, err)
	must(t, st.Commit(func(tx *store.Tx) error {
		return tx.ServeSchedule("daily", "0 23 * * * Asia/Shanghai", time.Now().Add(-72*time.Hour))
	}))
	must(t, st.Close())

	m.Start()
	runs := m.ended(2)
	if skipped, late := runs[0], runs[1]; skipped.Status != store.RunSkipped || late.Status != store.RunPassed || !late.Late || late.Trigger.At.Hour() != 23 {
		t.Errorf("got %+v", runs)
	}
	rig.Contains(t, m.Read("notes/"+runs[1].Trigger.At.Format(time.DateOnly)+".md"), "late: due at")

	m.configure("[notifiers.log]\ncommand = ['do', 'keep=notices']\n[jobs.tick]\nschedule = '@every 1s'\nsteps = [{ name = 's', run = ['do'] }]\n")
	if later := m.ended(4); later[2].Job != "tick" || later[3].Job != "tick" {
		t.Errorf("after the edit: %+v", later[2:])
	}
	rig.Contains(t, m.Read(".wegate/notices"), "daily was skipped", "times missed: 2")
}

func TestAJobCanBeRunAsSoonAsItIsWritten(t *testing.T) {
	m := newMachine(t, "")
	m.Login(rig.Owner)
	m.Start()
	m.configure("[jobs.j]\nsteps = [{ name = 's', run = ['do'] }]")
	m.run(store.RunPassed, "j")
	m.configure("[jobs.j]\non_event = 'e'\nsteps = [{ name = 's', run = ['do'] }]")
	rig.Contains(t, m.Run("emit", "e"), "j: run 2")
}

func TestGuestsAndClients(t *testing.T) {
	address := rig.FreeAddress(t)
	m := newMachine(t, `conversations = ["api:ci"]
[projects.private]
dir = "~/private"
agent = "scripted"
[api]
listen = "`+address+`"
clients = { ci = "ci-token-0123456789abcdef" }
[notifiers.log]
command = ["do"]
[jobs.review]
project = "notes"
on_message = '^review (?P<what>\S+)'
on_event = "review"
steps = [{ name = "a", run = ["do", "args", "{{what}}"] }, { name = "b", prompt = "{write=done.md}{say=reviewed {{1}}}" }]
[jobs.shared]
project = "notes"
notify = ["owner", "log"]
steps = [{ name = "b", prompt = "{request=make report}" }]
[jobs.hidden]
project = "private"
on_message = "hidden"
on_event = "hidden"
steps = [{ name = "s", run = ["do"] }]
`)
	m.Write(".wegate/USER.md", "The owner's diagnosis")
	phone := m.Login(rig.Owner)
	m.Start()
	post := func(path, body string, status int) string {
		t.Helper()
		req, err := http.NewRequest(http.MethodPost, "http://"+address+path, strings.NewReader(body))
		must(t, err)
		req.Header = http.Header{"Authorization": {"Bearer ci-token-0123456789abcdef"}, "Content-Type": {"application/json"}}
		var resp *http.Response
		m.Eventually("the API answers", func() bool {
			resp, err = http.DefaultClient.Do(req) //nolint:bodyclose // it is closed below
			return err == nil
		})
		defer resp.Body.Close()
		answer, _ := io.ReadAll(resp.Body)
		if resp.StatusCode != status {
			t.Errorf("%s %s: got %d %s", path, body, resp.StatusCode, answer)
		}
		return string(answer)
	}
	say := func(text string, status int) string {
		t.Helper()
		return post("/v1/chat/completions", fmt.Sprintf(`{"messages":[{"role":"user","content":%q}]}`, text), status)
	}
	lastPrompt := func() string { return m.Prompts()[len(m.Prompts())-1].Text }

	rig.Contains(t, say("review TEST-1", http.StatusOK), "denied;", "reviewed TEST-1", "run 1")
	rig.Lacks(t, lastPrompt(), "diagnosis")
	rig.Contains(t, say("review --delete", http.StatusBadGateway), "read as an option")
	rig.Contains(t, say("hidden {say=a turn}", http.StatusOK), "a turn")
	rig.Contains(t, say("/run review", http.StatusOK), "Only the owner")
	post("/v1/events/hidden", "", http.StatusForbidden)
	post("/v1/events/unknown", "", http.StatusNotFound)
	post("/v1/events/review", `{}`, http.StatusAccepted)
	if runs := m.ended(3); len(runs) != 3 || !runs[2].Trigger.Guest {
		t.Errorf("got %+v", runs)
	}
	m.has("notes/done.md", "")

	rig.Contains(t, m.Run("chat", "review TEST-2"), "reviewed TEST-2")
	rig.Contains(t, lastPrompt(), "diagnosis")
	m.has("notes/done.md", "written by the agent\n")
	rig.Contains(t, m.Run("chat", "/run SHARED"), "denied;", "a tool call was refused")
	rig.Lacks(t, lastPrompt(), "diagnosis")
	rig.Contains(t, m.Run("explain", "review it"), "job review")
	phone.Say("/任务")
	rig.Contains(t, m.Await(phone, "- review (notes)").Text, "passed", "hidden (private): has not run yet")
	m.Await(phone, "allow_commands")
}

func TestAJobThatEditsItsFileRunsOnce(t *testing.T) {
	m := newMachine(t, `
[jobs.stamp]
on_files = "inbox/*"
steps = [{ name = "s", run = ["do", "append={{file}}: stamped"] }]
`)
	m.Login(rig.Owner)
	m.Write("notes/inbox/a.txt", "text")
	m.Write("notes/inbox/b.json", "{oops}")
	m.Start()
	m.await("notes/inbox/done/a.txt", "text stamped")
	m.await("notes/inbox/failed/b.json", "{oops}")
	if runs := m.ended(2); len(runs) != 2 {
		t.Errorf("there are %d runs", len(runs))
	}
}

func TestFromFindsAFileWhereItWasPutAway(t *testing.T) {
	m := newMachine(t, `
[jobs.j]
on_files = "inbox/*"
steps = [{ name = "s", run = ["do", "read={{file}}", "read=../mended"] }]
`)
	m.Login(rig.Owner)
	m.Write("notes/inbox/a.txt", "text")
	m.Start()
	m.await("notes/inbox/failed/a.txt", "text")
	m.Stop()
	m.Write("mended", "")
	if r := m.run(store.RunPassed, "j", "--from", "s"); r.Steps[0].Output != "text" {
		t.Errorf("it read %q", r.Steps[0].Output)
	}
}

// A kill between the sealing of a report and its writing cannot be timed, so
// the store is put in that state.
func TestASealedReportIsPublishedAfterACrash(t *testing.T) {
	m := newMachine(t, stalling)
	m.Write("notes/report.md", "an earlier one")
	st, err := store.Open(m.Path(".wegate/wegate.db"))
	must(t, err)
	must(t, st.Commit(func(tx *store.Tx) error {
		_, err := tx.NewRun(store.Run{Job: "stall", Project: "notes", Dir: m.Path("notes"), Status: store.RunRunning, Report: "sealed", Output: "report.md"})
		return err
	}))
	must(t, st.Close())

	m.run(store.RunPassed, "read")
	m.has("notes/report.md", "sealed\n")
	m.has(".wegate/notices", "sealed\n")
	if r := m.show(1); r.Status != store.RunPassed || fmt.Sprint(r.Replaced) != "[{report.md an earlier one}]" {
		t.Errorf("it is %s, and replaced %q", r.Status, r.Replaced)
	}
}

func TestJobsRespectMaxTurns(t *testing.T) {
	m := newMachine(t, "[jobs.j]\non_event = 'e'\nsteps = [{ name = 's', prompt = '{say=job}' }]")
	m.Write(".wegate/config.toml", "max_turns = 1\n"+m.Read(".wegate/config.toml"))
	phone := m.Login(rig.Owner)
	m.Start()
	phone.Say("{wait=../go}")
	m.Eventually("the turn has begun", func() bool { return len(m.Prompts()) == 1 })
	m.Run("emit", "e")
	m.Eventually("the step has begun", func() bool { return len(m.show(1).Steps) == 1 })
	m.Ask(phone, "/status")
	if n := len(m.Prompts()); n != 1 {
		t.Errorf("%d turns run at once", n)
	}
	m.Write("go", "")
	m.Await(phone, "job j, run 1")
}
