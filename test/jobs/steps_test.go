package jobs

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

func TestPayloadsStayData(t *testing.T) {
	m := newMachine(t, `
[jobs.echo]
output = "out/{{event.name}}.md"
steps = [
  { name = "piped", run = ["do", "stdin"] },
  { name = "args", run = ["do", "args", "{{event.text}}", "{{piped}}", "{{date}}"] },
]`)
	const payload = `{"name":"a","text":"x --force; $(rm y) {{date}}"}`
	r := m.run(store.RunPassed, "echo", payload)
	want := fmt.Sprintf("%q", []string{"x --force; $(rm y) {{date}}", payload, r.Trigger.At.Format(time.DateOnly)})
	if report := m.Read("notes/out/a.md"); !strings.HasPrefix(report, want+"\n\n---") {
		t.Errorf("got %s\nwant %s", report, want)
	}
	again := m.run(store.RunPassed, "echo", `{"name":"a","text":"new"}`)
	if len(again.Replaced) != 1 || again.Replaced[0].Text != r.Report+"\n" {
		t.Errorf("the earlier report is not in the record: %q", again.Replaced)
	}

	m.Write("elsewhere/", "")
	must(t, os.Symlink(m.Path("elsewhere"), m.Path("notes/out/link")))
	for _, name := range []string{"../../escaped", "../STATE", "link/x"} {
		m.fails("", "outside its place", "echo", `{"name":"`+name+`","text":""}`)
	}
	m.fails("args", "outside the project", "echo", `{"name":"b","text":"../.wegate/.env"}`)
	m.fails("args", "did not bring {{event.text}}", "echo", `{"name":"b"}`)
	m.has("notes/STATE.md", "yesterday")
	if files := append(m.files("elsewhere"), m.files("notes/out")...); fmt.Sprint(files) != "[a.md link]" || m.Read("escaped.md") != "" {
		t.Errorf("wrote %q", files)
	}
	m.refuses("not JSON", "jobs", "run", "echo", "{id:1}")
	m.refuses("no job listens", "emit", "nothing")
	m.refuses(`no job "ecko"`, "jobs", "run", "ecko")
	m.refuses(`no run "x"`, "jobs", "show", "x")
}

func TestAFailedStepStopsTheRun(t *testing.T) {
	const later = `{ name = "later", prompt = "{say=invented}" }`
	m := newMachine(t, `
[jobs]
exit.steps = [{ name = "s", run = ["do", "write=STATE.md:bad", "write=other.md:kept", "fail=no route to feed"] }, `+later+`]
slow.steps = [{ name = "s", run = ["do", "wait=never"], timeout = "100ms" }, `+later+`]
flood.steps = [{ name = "s", run = ["do", "flood"] }, `+later+`]
null.steps = [{ name = "s", run = ["do", "say=null"], schema = "any.json" }, `+later+`]
absent.steps = [{ name = "s", run = ["no-such-program"] }, `+later+`]
schemaless.steps = [`+later+`, { name = "s", run = ["do"], schema = "gone.json" }]
captured.steps = [`+later+`, { name = "s", check = "all is well", agent = "capture" }]
`)
	m.Write("notes/any.json", "{}")
	for job, cause := range map[string]string{
		"exit": "status 3\nno route to feed", "slow": "timeout", "flood": "limit of 4 MB", "null": "empty or null",
		"absent": "no-such-program was not found", "schemaless": "gone.json", "captured": "capture only takes notes",
	} {
		if r := m.fails("s", cause, job); job == "exit" && fmt.Sprint(r.Left) != "[other.md]" {
			t.Errorf("left %q", r.Left)
		}
	}
	m.has("notes/STATE.md", "yesterday")
	m.has("notes/other.md", "kept")
	if prompts := m.Prompts(); len(prompts) > 0 {
		t.Errorf("an agent was asked %q", prompts[0].Text)
	}
	must(t, os.Rename(m.Path("notes"), m.Path("moved")))
	m.fails("", "folder of notes is missing", "exit")
}

func TestChecks(t *testing.T) {
	const work = `{ name = "work", prompt = "{write=STATE.md:today}{write=new.md}{say=done}" }`
	m := newMachine(t, `
[agents.careless]
type = "command"
command = ["do", "write=note.md:mended", "say=PASS"]
[jobs]
vague.steps = [`+work+`, { name = "c", check = "{say=looks fine}" }]
writes.steps = [`+work+`, { name = "c", check = "true?", agent = "careless" }]
sneaks.steps = [`+work+`, { name = "c", check = "{touch=STATE.md}{say=PASS}" }]
good.steps = [`+work+`, { name = "c", check = "{write=denied.md}{turns}{touch=users.md}{say=\nPASS}" }]
`)
	m.fails("c", "no explicit PASS", "vague")
	m.fails("c", "changed during it: note.md", "writes")
	m.has("notes/STATE.md", "yesterday")
	// No call of the checker's wrote it, so it may be the user's writing, and stays.
	if r := m.fails("c", "changed during it: STATE.md", "sneaks"); r.RolledBack[0].Outcome != changes.EditedSince {
		t.Errorf("the rollback did %v", r.RolledBack)
	}
	m.has("notes/new.md", "")
	m.Write("notes/STATE.md", "yesterday")

	// A note that changes while the checker runs no tool is the user's.
	r := m.run(store.RunPassed, "good")
	rig.Contains(t, r.Steps[0].Input, "could not be rolled back in full", "STATE.md")
	rig.Contains(t, r.Report, "may still hold what it wrote: STATE.md")
	rig.Contains(t, r.Steps[1].Output, "denied;", "turns=0;")
	rig.Contains(t, r.Steps[1].Input, "-yesterday", "+today", "b/new.md")
	if !strings.HasPrefix(r.Report, "done\n") {
		t.Errorf("the report is %q", r.Report)
	}
}

func TestIgnoredFilesThatTheAgentWroteAreRolledBack(t *testing.T) {
	m := newMachine(t, `permissions = "all"
[jobs.j]
steps = [
  { name = "work", prompt = "{write=private/old.md:bad}{write=private/new.md}{write=../outside.md}" },
  { name = "c", check = "{say=PASS: all figures agree}" },
  { name = "send", run = ["do", "read=../mended"] },
]`)
	m.Write("notes/.gitignore", "private/\n")
	m.Write("notes/private/old.md", "good")
	r := m.fails("send", "mended", "j")
	rig.Contains(t, r.Steps[1].Input, "-good", "+bad")
	if outside := r.RolledBack[len(r.RolledBack)-1]; len(r.RolledBack) != 3 || outside.Outcome != changes.NoSnapshot {
		t.Errorf("a file that cannot be rolled back is not named: %v", r.RolledBack)
	}
	m.fails("send", "mended", "j", "--from", "send")
	m.has("notes/private/old.md", "good")
	m.has("notes/private/new.md", "")

	m.Write("mended", "")
	m.run(store.RunPassed, "j", "--from", "send")
	m.has("notes/private/old.md", "bad\n")
}

func TestOneNameServesEventsAndMessages(t *testing.T) {
	m := newMachine(t, `
[jobs.j]
on_message = '^看看 (?P<id>\S+)'
steps = [{ name = "file", run = ["do", "say={{event.id}}"] }, { name = "s", run = ["do", "say=saw {{file}}"] }]`)
	rig.Contains(t, m.Run("chat", "看看 TEST-1"), "saw TEST-1")
	rig.Contains(t, m.run(store.RunPassed, "j", "\ufeff{\"id\":\"中文\"}\r\n").Report, "saw 中文")
}

func TestFromReusesStepsAndWhatTheyWrote(t *testing.T) {
	m := newMachine(t, `
[jobs.recap]
output = "report.md"
steps = [
  { name = "fetch", run = ["do", "append=../fetches:x", "read=../feed"], fresh = { field = "/t", within = "1h" } },
  { name = "write", prompt = "{write=STATE.md:today}{say=for {{event.who}}}" },
  { name = "send", run = ["do", "read=../mended"] },
]`)
	m.refuses("no earlier run", "jobs", "run", "recap", "--from", "send")
	m.Write("feed", fmt.Sprintf(`{"t":%d}`, time.Now().Add(-10*time.Minute).Unix()))
	first := m.fails("send", "mended", "recap", `{"who":"mei"}`)
	m.fails("send", "mended", "recap", "--from", "send")
	m.has("notes/STATE.md", "yesterday")
	m.refuses("fetch, write, send", "jobs", "run", "recap", "--from", "sned")

	m.Write("mended", "")
	m.run(store.RunPassed, "recap", "--from", "send")
	m.has("notes/STATE.md", "today\n")
	m.has("fetches", "x")
	rig.Contains(t, m.Read("notes/report.md"), "for mei", fmt.Sprint("passed fresh; reused from run ", first.ID))
	if n := len(m.Prompts()); n != 1 {
		t.Errorf("the agent was asked %d times", n)
	}

	// What the user has written since is never replaced, however often they try.
	must(t, os.Remove(m.Path("mended")))
	m.Write("notes/STATE.md", "yesterday")
	m.fails("send", "mended", "recap", `{"who":"mei"}`)
	m.Write("notes/STATE.md", "the user's")
	m.fails("write", "cannot be brought back", "recap", "--from", "send")
	m.refuses("use --from write", "jobs", "run", "recap", "--from", "send")
	m.has("notes/STATE.md", "the user's")

	m.Write(".wegate/config.toml", strings.Replace(m.Read(".wegate/config.toml"), `"1h"`, `"5m"`, 1))
	m.fails("fetch", "stale", "recap", "--from", "write")
	m.refuses("use --from fetch", "jobs", "run", "recap", "--from", "write")
}

func TestFallbacksAreRecordedAndCaptureIsNoReport(t *testing.T) {
	model := modeltest.New(t, func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: 402, Body: `{"error":{"message":"Insufficient Balance"}}`}
	})
	m := newMachine(t, `
[agents.broke]
type = "model"
base_url = "`+model.URL+`/v1"
model = "m"
[jobs]
captured.steps = [{ name = "s", prompt = "report", agent = ["broke", "capture"] }]
replaced.steps = [{ name = "s", prompt = "{say=report}", agent = ["broke", "scripted"] }]
`)
	if r := m.fails("s", "broke", "captured"); r.ErrorClass != failure.Billing || len(r.Receipt.Files) > 0 || len(m.Status().Unpaid) != 1 {
		t.Errorf("class %q, changes %v, unpaid %v", r.ErrorClass, r.Receipt.Files, m.Status().Unpaid)
	}
	r := m.run(store.RunPassed, "replaced")
	rig.Contains(t, r.Report, "written by `scripted`", "standing in")
	rig.Contains(t, fmt.Sprint(r.Steps[0].StoodIn), "broke", "billing")
}

func TestNoAgentBuildsOnWhatAFailedCommandWrote(t *testing.T) {
	m := newMachine(t, `
[agents]
halfway = { type = "command", command = ["do", "write=STATE.md:half", "fail=gave up"] }
whole = { type = "command", command = ["do", "write=STATE.md:today", "say=report"] }
[jobs]
broken.steps = [{ name = "s", prompt = "{say=report}", agent = ["halfway", "scripted"] }]
sound.steps = [{ name = "s", prompt = "report", agent = "whole" }, { name = "send", run = ["do", "read=../mended"] }]
`)
	m.fails("s", "halfway", "broken")
	m.fails("send", "mended", "sound")
	m.has("notes/STATE.md", "yesterday")
	m.Write("mended", "")
	m.run(store.RunPassed, "sound", "--from", "send")
	m.has("notes/STATE.md", "today")
}

func TestSecretsReachNoRecordOrNotice(t *testing.T) {
	const key = "correct-horse-battery"
	m := newMachine(t, `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.leak]
notify = ["log"]
output = "report.md"
steps = [{ name = "s", run = ["do", "env=KEY", "stdin"], env = { KEY = "${FEED_KEY}" } }]
[jobs.spill]
notify = ["log"]
steps = [{ name = "s", run = ["do", "write=STATE.md:`+key+`", "fail=bad key `+key+`"] }]
`)
	m.Write(".wegate/.env", "FEED_KEY="+key+"\n")
	m.run(store.RunPassed, "leak", `"`+key+`"`)
	m.fails("s", "bad key [redacted]", "spill")
	for _, name := range []string{"notes/report.md", ".wegate/notices", ".wegate/wegate.db"} {
		if text := m.Read(name); strings.Contains(text, key) || !strings.Contains(text, "[redacted]") {
			t.Errorf("%s has the key, or lacks its place", name)
		}
	}
}
