//go:build unix

package jobs

import (
	"os"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestAnInterruptedCommandRollsBackAtOnce(t *testing.T) {
	m := newMachine(t, stalling)
	cmd := m.Command(t.Context(), "jobs", "run", "stall")
	must(t, cmd.Start())
	m.await("notes/STATE.md", "half done")
	must(t, cmd.Process.Signal(os.Interrupt))
	if cmd.Wait() == nil {
		t.Error("it exited with 0")
	}
	m.has("notes/STATE.md", "yesterday")
	rig.Contains(t, m.Read(".wegate/notices"), "stall", "shut down")
}
