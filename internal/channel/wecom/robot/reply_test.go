package robot_test

import (
	"strings"
	"testing"
	"time"

	"wegate/wecom/wecomtest"
)

func TestDraftsBecomeTheAnswerInOneBubble(t *testing.T) {
	for _, final := range []string{"All green.", "Something else entirely."} {
		inWorld(t, harsh, func(t *testing.T, w *world) {
			m := w.hear("status?")
			draft, end := w.work(m)
			w.wantScreen("~Working…")
			draft("All")
			w.wantScreen("~All")
			draft("All green.")
			end()
			before := time.Now()
			w.send(answer(m, final))
			w.send(answer(m, "Second piece."))
			if waited := time.Since(before); waited > 0 {
				t.Errorf("the answer was held back for %v", waited)
			}
			pass(time.Hour)
			w.wantScreen(final, "Second piece.")
		})
	}
}

func TestAnswerAtMinute11(t *testing.T) {
	inWorld(t, harsh, func(_ *testing.T, w *world) {
		m := w.hear("run all the tests")
		draft, end := w.work(m)
		draft("Running")
		pass(11 * time.Minute)
		draft("Running. All green.")
		end()
		w.send(answer(m, "Running. All green."))
		w.wantScreen("Still working. The answer will come as a new message.", "Running. All green.")
	})
}

func TestAnswerAfterTheReplyWindow(t *testing.T) {
	inWorld(t, harsh, func(_ *testing.T, w *world) {
		m := w.hear("queued behind a long turn")
		pass(5 * time.Minute)
		draft, end := w.work(m)
		draft("Done.")
		end()
		w.send(answer(m, "Done."))
		w.wantScreen("Done.")
	})
}

func TestNoBubbleIsLeftSpinning(t *testing.T) {
	t.Run("no answer follows", func(t *testing.T) {
		inWorld(t, harsh, func(_ *testing.T, w *world) {
			draft, end := w.work(w.hear("hello"))
			draft("an unchecked figure")
			end()
			pass(time.Minute)
			w.wantScreen("This turn has ended. Any answer will come as a new message.")
		})
	})
	t.Run("wegate stops", func(t *testing.T) {
		inWorld(t, harsh, func(_ *testing.T, w *world) {
			w.work(w.hear("hello"))
			w.stop()
			w.wantScreen("Disconnecting. The answer will come as a new message once wegate is back.")
		})
	})
	t.Run("the answer overtakes Working", func(t *testing.T) {
		inWorld(t, harsh, func(_ *testing.T, w *world) {
			m := w.hear("hello")
			w.send(answer(m, "hi"))
			draft, _ := w.work(m)
			draft("h")
			w.wantScreen("hi")
		})
	})
	t.Run("WeCom is busy for a while", func(t *testing.T) {
		inWorld(t, harsh, func(_ *testing.T, w *world) {
			m := w.hear("hello")
			w.work(m)
			w.Inject(wecomtest.Fault{Code: -1, Times: 4})
			out := answer(m, "hi")
			_ = w.fail(out)
			w.send(out)
			w.wantScreen("hi")
		})
	})
}

func TestStrandedDraftIsNotShownTwice(t *testing.T) {
	for name, c := range map[string]struct {
		draft, answer string
		more          []string
	}{
		"the whole answer":   {"Done.", "Done.", nil},
		"all but the footer": {"Done.", "Done.\n\n+ note.md", []string{"+ note.md"}},
		"half a sentence":    {"Done", "Done badly.", []string{"Done badly."}},
		"half a code block":  {"```\na", "```\na\n\nb\n```", []string{"```\na\n\nb\n```"}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, harsh, func(_ *testing.T, w *world) {
				m := w.hear("go")
				draft, end := w.work(m)
				draft(c.draft)
				w.Cut()
				pass(5 * time.Second)
				end()
				w.send(answer(m, c.answer))
				w.wantScreen(append([]string{"~" + c.draft}, c.more...)...)
			})
		})
	}
}

func TestLateAckIsNotTakenForTheAnswers(t *testing.T) {
	inWorld(t, wecomtest.RobotOptions{StreamLife: 5 * time.Second}, func(_ *testing.T, w *world) {
		m := w.hear("go")
		draft, _ := w.work(m)
		w.Inject(wecomtest.Fault{Delay: 11 * time.Second})
		w.Inject(wecomtest.Fault{Code: 846608, Delay: 1500 * time.Millisecond})
		draft("Half")
		w.send(answer(m, "Whole."))
		w.wantScreen("~Half", "Whole.")
	})
}

func TestSevenThousandChineseCharacters(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		text := strings.Repeat("长", 7000)
		m := w.hear(text)
		if m.Text != text {
			t.Errorf("heard %d bytes, want %d", len(m.Text), len(text))
		}
		draft, end := w.work(m)
		draft(text)
		w.wantScreen("~" + text[:20475])
		end()
		cut := w.channel.Limits().TextBytes / 3 * 3
		w.send(answer(m, text[:cut]))
		w.send(answer(m, text[cut:]))
		w.wantScreen(text[:cut], text[cut:])
	})
}
