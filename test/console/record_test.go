package console_test

import (
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

// The terminal reads the record through the same views as the console.
func TestTheTerminalShowsWhatWaitsAndWhatWasCutOff(t *testing.T) {
	r := newRig(t)
	phone := r.Login(rig.Owner)
	r.Start()
	phone.Say("{question=Which day?|Monday|Friday}")
	r.Await(phone, "Which day?")
	r.Eventually("the question waits", func() bool { return r.Turns()[0].AwaitsOwner() })
	if got := r.Turns()[0].Status; got != store.TurnRunning {
		t.Errorf("a turn that waits is %s", got)
	}

	r.Kill()
	for _, call := range r.Turns()[0].Tools {
		if call.Status != agent.Unfinished {
			t.Errorf("after a kill, %s is %s", call, call.Status)
		}
	}
	rig.Contains(t, r.Run("turns", "show", "1"), "cut-off")

	// A command answers the socket too, but takes up no turn of the gateway's.
	chat := r.Command(t.Context(), "chat", "{wait="+r.Path("go")+"}")
	must(t, chat.Start())
	r.Eventually("the command's turn has begun", func() bool { return len(r.Turns()) == 2 })
	for status, want := range map[store.TurnStatus]int64{store.TurnCutOff: 1, store.TurnRunning: 2} {
		var turns []store.TurnView
		r.JSON(&turns, "turns", "--status", string(status))
		if len(turns) != 1 || turns[0].ID != want || turns[0].Status != status {
			t.Errorf("--status %s lists %+v, want only turn %d", status, turns, want)
		}
	}
	r.Write("go", "")
	must(t, chat.Wait())
}

func TestACutDiffInChatCountsAllItsLines(t *testing.T) {
	r := newRig(t)
	r.Write("notes/long.md", strings.Repeat("a line of a long note\n", 5000))
	r.Run("chat", "{write=long.md:short}")
	rig.Contains(t, r.Run("chat", "/diff"), "1 added, 5000 removed")
}
