package jobs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/changes"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

func TestLinesAddedAfterAKillSurviveTheRollback(t *testing.T) {
	m := newMachine(t, `[notifiers.log]
command = ["do", "keep=notices"]
[jobs]
stall = { notify = ["log"], state = ["STATE.md"], steps = [{ name = "s", run = ["do", "append=STATE.md:invented", "wait=../never"] }] }
other.steps = [{ name = "s", run = ["do", "say=ok"] }]
`)
	m.Write("notes/STATE.md", "yesterday\n")
	cmd := m.Command(t.Context(), "jobs", "run", "stall")
	must(t, cmd.Start())
	m.Eventually("the run's write is in its journal", func() bool {
		journals, _ := filepath.Glob(m.Path(".wegate/snapshots/watches/*.journal"))
		if len(journals) == 0 {
			return false
		}
		data, _ := os.ReadFile(journals[0])
		return strings.Contains(string(data), `"Own":true`)
	})
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	m.Write("notes/STATE.md", "mine\n"+m.Read("notes/STATE.md"))

	m.run(store.RunPassed, "other")
	m.has("notes/STATE.md", "mine\nyesterday\n")
	rig.Contains(t, m.Read(".wegate/notices"), "keeping other edits: STATE.md")
}

func TestARollbackThatFailsIsTriedAgain(t *testing.T) {
	m := newMachine(t, `[notifiers.log]
command = ["do", "keep=notices"]
[jobs]
breaks = { notify = ["log"], state = ["data/STATE.md"], steps = [{ name = "s", run = ["do", "link=data:elsewhere", "fail=broken"] }] }
other.steps = [{ name = "s", run = ["do", "say=ok"] }]
`)
	m.Write("notes/data/STATE.md", "good")
	failed := m.fails("s", "status 3", "breaks")
	rig.Contains(t, m.Read(".wegate/notices"), "Could not restore: data/STATE.md", "keeps trying")

	must(t, os.Remove(m.Path("notes/data")))
	m.run(store.RunPassed, "other")
	m.has("notes/data/STATE.md", "good")
	if got := m.show(failed.ID).RolledBack; got[0].Outcome != changes.Restored {
		t.Errorf("the record says %v", got)
	}
}
