package robot_test

import (
	"context"
	"crypto/rand"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/channel/wecom/robot"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/internal/util/i18n"
	"wegate/wecom/wecomtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func options(s *wecomtest.Server, r *wecomtest.Robot) robot.Options {
	return robot.Options{Name: "office", BotID: r.BotID, Secret: r.Secret, URL: r.URL, HTTPClient: s.Client(), Language: i18n.English}
}

func TestSuite(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		s := wecomtest.New()
		t.Cleanup(s.Close)
		r := s.NewRobot(wecomtest.RobotOptions{})
		return chattest.Fixture{
			Channel:    robot.New(options(s, r)),
			Say:        func(text string) { r.Say("mei", text) },
			Shown:      func() []string { return r.Texts("mei") },
			Secrets:    []string{r.Secret},
			Redelivers: true,
			SayFile:    func(name string, data []byte) { r.SayFile("mei", name, data) },
			Files:      func() [][]byte { return r.Files("mei") },
			FailSend:   func() { r.Inject(wecomtest.Fault{Lost: true, Cut: true}) },
			Disconnect: func() {
				r.Cut()
				chattest.Eventually(t, "it subscribes again", func() bool { return r.Subscribes() == 2 })
			},
		}
	})
}

// world is a connected channel on a fake clock.
type world struct {
	*wecomtest.Robot
	t       *testing.T
	server  *wecomtest.Server
	channel *robot.Channel
	inbox   *chattest.Inbox
	stop    func()
}

func inWorld(t *testing.T, o wecomtest.RobotOptions, test func(*testing.T, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := wecomtest.NewInMemory()
		t.Cleanup(s.Close)
		w := &world{Robot: s.NewRobot(o), t: t, server: s, inbox: new(chattest.Inbox)}
		w.channel = robot.New(options(s, w.Robot))
		w.stop = chattest.Start(t, w.channel, w.inbox)
		w.wantState(chat.Connected)
		test(t, w)
	})
}

// harsh is the simulator's default.
var harsh wecomtest.RobotOptions

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) hear(text string) chat.Message {
	w.Say("mei", text)
	return w.inbox.Next(w.t)
}

// work starts a turn, and returns how to show a draft and how to end it.
func (w *world) work(m chat.Message) (draft func(string), end func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	drafts := make(chan string)
	go w.channel.Working(ctx, m, drafts)
	synctest.Wait()
	return func(text string) { drafts <- text; pass(time.Second) }, func() { cancel(); synctest.Wait() }
}

func answer(m chat.Message, text string) chat.Outgoing {
	return chat.Outgoing{ID: rand.Text(), To: m.Conversation, Group: m.InGroup(), Purpose: chat.Answer, InReplyTo: m.ID, ReplyToken: m.ReplyToken, Text: text}
}

func notice(to, text string) chat.Outgoing {
	return chat.Outgoing{ID: rand.Text(), To: chat.Conversation{Channel: "wecom", Name: "office", ID: to}, Purpose: chat.Notice, Text: text}
}

func (w *world) send(out chat.Outgoing) chat.Delivery {
	w.t.Helper()
	d, err := w.channel.Send(w.t.Context(), out)
	if err != nil {
		w.t.Fatalf("Send: %v", err)
	}
	return d
}

// fail returns the error of a send that must not succeed.
func (w *world) fail(out chat.Outgoing) error {
	w.t.Helper()
	_, err := w.channel.Send(w.t.Context(), out)
	if err == nil {
		w.t.Fatal("Send returned nil")
	}
	return err
}

// wantScreen compares all that Mei sees. A spinning bubble begins with "~".
func (w *world) wantScreen(want ...string) {
	w.t.Helper()
	var got []string
	for _, b := range w.Bubbles("mei") {
		if b.Spinning {
			b.Text = "~" + b.Text
		}
		got = append(got, b.Text)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the user sees %.80q, want %.80q", got, want)
	}
}

func (w *world) wantState(want chat.State) {
	w.t.Helper()
	synctest.Wait()
	if h := w.channel.Health(); h.State != want {
		w.t.Fatalf("Health is %+v, want %s", h, want)
	}
}
