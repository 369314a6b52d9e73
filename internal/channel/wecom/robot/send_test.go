package robot_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/channel/wecom/robot"
	"wegate/internal/chat"
	"wegate/wecom/wecomtest"
)

const repeated = "(The connection broke, so you may have seen this already.)\n\n"

func TestSocketCutBeforeAnAck(t *testing.T) {
	for name, c := range map[string]struct {
		breakIt func(*world)
		want    []string
	}{
		"the frame arrived":     {func(w *world) { w.Inject(wecomtest.Fault{Cut: true}) }, []string{"Done.", repeated + "Done."}},
		"the frame was lost":    {func(w *world) { w.Inject(wecomtest.Fault{Cut: true, Lost: true}) }, []string{repeated + "Done."}},
		"the network went away": {func(w *world) { w.GoQuiet() }, []string{repeated + "Done."}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, harsh, func(t *testing.T, w *world) {
				out := answer(w.hear("go"), "Done.")
				c.breakIt(w)
				if err := w.fail(out); errors.Is(err, chat.ErrRejected) || errors.Is(err, chat.ErrHeld) {
					t.Fatalf("got %v, want a passing fault", err)
				}
				pass(5 * time.Second)
				w.send(out)
				w.wantScreen(c.want...)
			})
		})
	}
}

func TestRepeatsOnlyOnce(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		out := answer(w.hear("go"), "Done.")
		w.Inject(wecomtest.Fault{Cut: true})
		_ = w.fail(out)
		pass(5 * time.Second)
		w.Inject(wecomtest.Fault{Cmd: "aibot_send_msg", Cut: true})
		if !w.send(out).Unconfirmed {
			t.Error("a second cut was reported as confirmed")
		}
	})
}

func TestMissingAckOnALiveSocketIsUnconfirmed(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		m := w.hear("go")
		w.Inject(wecomtest.Fault{NoAck: true})
		if !w.send(answer(m, "Done.")).Unconfirmed {
			t.Error("the send was reported as confirmed")
		}
		w.wantScreen("Done.")
		w.wantState(chat.Connected)
	})
}

func TestLostSubscription(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		out := answer(w.hear("go"), "Done.")
		w.LoseSubscription()
		if err := w.fail(out); !errors.Is(err, chat.ErrOffline) {
			t.Fatalf("got %v, want ErrOffline", err)
		}
		w.wantState(chat.Connecting)
		pass(5 * time.Second)
		w.send(out)
		w.wantScreen("Done.")
	})
}

func TestOnlyRunConnects(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		_, err := robot.New(options(w.server, w.Robot)).Send(t.Context(), notice("mei", "from a script"))
		if !errors.Is(err, chat.ErrOffline) || w.Connections() != 1 {
			t.Errorf("got %v and %d connections, want ErrOffline and the gateway's one", err, w.Connections())
		}
	})
}

func TestChatThatNeverWroteIsHeld(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		out := notice("mei", "The report is ready.")
		if err := w.fail(out); !errors.Is(err, chat.ErrHeld) {
			t.Fatalf("got %v, want ErrHeld", err)
		}
		w.hear("hello")
		w.Inject(wecomtest.Fault{Code: 846607, Times: 3})
		if err := w.fail(out); errors.Is(err, chat.ErrHeld) {
			t.Fatalf("got %v for a chat that wrote, want a passing fault", err)
		}
		w.send(out)
		w.wantScreen(out.Text)
	})
}

func TestRejectedSends(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.SayIn("wrTeam", "mei", "@Bot hi")
		m := w.inbox.Next(t)
		for _, out := range []chat.Outgoing{notice("WRTEAM", "hi"), notice("wrTeam", " \n"), answer(m, strings.Repeat("a", 20481))} {
			if err := w.fail(out); !errors.Is(err, chat.ErrRejected) {
				t.Errorf("%.20q to %s: got %v, want ErrRejected", out.Text, out.To, err)
			}
		}
	})
}

func TestGroupThatRefusesProactiveSends(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.SayIn("wrTeam", "mei", "@Bot hi")
		m := w.inbox.Next(t)
		w.Inject(wecomtest.Fault{Cmd: "aibot_send_msg", Code: 600039})
		w.send(answer(m, "one"))
		w.send(answer(m, "two"))
		if got := w.Texts("wrTeam"); !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("the group sees %q", got)
		}
	})
}

func TestKeepsToTheRate(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.hear("hello")
		start := time.Now()
		for i := range 70 {
			w.send(notice("mei", fmt.Sprint(i)))
			if i == 29 && time.Since(start) > 0 {
				t.Errorf("the first 30 sends were held back for %v", time.Since(start))
			}
		}
		if n := len(w.Texts("mei")); n != 70 {
			t.Errorf("%d of 70 were shown", n)
		}
	})
}

func approval(m chat.Message, text string) chat.Outgoing {
	out := answer(m, text)
	out.Purpose, out.Ticket = chat.Approval, "k7"
	return out
}

func TestApprovalCard(t *testing.T) {
	for label, command := range map[string]string{"Allow": "/yes k7", "Deny": "/no k7"} {
		inWorld(t, harsh, func(t *testing.T, w *world) {
			w.send(approval(w.hear("clean up"), "Run rm -r build?"))
			w.wantScreen("Your approval is needed\nOr reply /yes k7 or /no k7\nRun rm -r build?")
			if err := w.Click("mei", "mei", label); err != nil {
				t.Fatal(err)
			}
			if m := w.inbox.Next(t); m.Text != command || m.Sender.ID != "mei" || m.InGroup() {
				t.Fatalf("got %+v, want %q from mei", m, command)
			}
			pass(time.Second)
			if err := w.Click("mei", "mei", label+" ✓"); err != nil {
				t.Fatal(err)
			}
			pass(time.Second)
			if n := len(w.inbox.Messages()); n != 2 {
				t.Errorf("got %d messages, want none from the spent card", n)
			}
		})
	}
}

func TestClickInAGroupComesFromTheClicker(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.SayIn("wrTeam", "mei", "@Bot clean up")
		w.send(approval(w.inbox.Next(t), "Run rm -r build?"))
		for _, user := range []string{"guest", "mei"} { // a guest's click leaves the owner's buttons
			if err := w.Click("wrTeam", user, "Allow"); err != nil {
				t.Fatal(err)
			}
			m := w.inbox.Next(t)
			if m.Sender.ID != user || m.Conversation.ID != "wrTeam" || m.Text != "/yes k7" {
				t.Errorf("got %+v, want /yes k7 from %s in the group", m, user)
			}
			w.send(answer(m, "noted"))
		}
	})
}

func TestApprovalIsNeverCutShortOrLost(t *testing.T) {
	const fallback = "\n\nOr reply /yes k7 or /no k7"
	inWorld(t, harsh, func(_ *testing.T, w *world) {
		long := strings.Repeat("echo; ", 30) + "rm -r ~"
		w.send(approval(w.hear("go"), long))
		w.wantScreen(long+fallback, "Your approval is needed\nOr reply /yes k7 or /no k7\nThe details are in the message above.")
	})
	inWorld(t, harsh, func(_ *testing.T, w *world) {
		m := w.hear("go")
		w.Inject(wecomtest.Fault{Code: 40008})
		w.send(approval(m, "Run it?"))
		w.wantScreen("Run it?" + fallback)
	})
}
