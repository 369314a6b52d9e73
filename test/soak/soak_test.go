// Package soak kills the built binary again and again, under traffic and send
// faults, and then checks what each user has seen.
package soak

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

var (
	kills = flag.Int("kills", 25, "how often to kill wegate")
	seed  = flag.Uint64("seed", 1, "seed of the kills, faults and traffic")
)

func TestMain(m *testing.M) { rig.Main(m) }

// user writes numbered messages, each of which the agent answers with "«n»".
type user struct {
	channel string
	burst   int                              // the most messages written without waiting
	say     func(text string) (again func()) // again, if not nil, has the channel redeliver it
	texts   func() []string
	sent    int
}

var answerMark = regexp.MustCompile(`«(\d+)»`)

// talk writes a few messages, waits until the last is dealt with, and so on.
func (u *user) talk(ctx context.Context, random *rand.Rand, finishing *atomic.Bool, progress *atomic.Int64) {
	for !finishing.Load() {
		var again func()
		seen := len(u.texts())
		for left := random.IntN(u.burst); left >= 0; left-- {
			u.sent++
			text := fmt.Sprintf("{say=«%d»}", u.sent%1000) // short, so that a question can quote three
			if left == 0 {
				text += fmt.Sprintf("{sleep=%d}", random.IntN(20))
			}
			again = u.say(text)
		}
		for polls := 1; !u.caughtUp(seen); polls++ {
			if ctx.Err() != nil {
				return
			}
			if time.Sleep(10 * time.Millisecond); again != nil && polls%5 == 0 {
				again()
			}
		}
		progress.Add(1)
	}
}

// caughtUp looks for the last message's answer in every text after those seen,
// since a repeat of the answer before it may stand below it.
func (u *user) caughtUp(seen int) bool {
	mark := fmt.Sprintf("«%d»", u.sent%1000)
	return slices.ContainsFunc(u.texts()[seen:], func(text string) bool { return strings.Contains(text, mark) })
}

// check compares what the user saw with what they wrote. A turn that was cut
// off twice is not run a third time: its answer is a question that quotes the
// messages. check counts those, and the answers that were shown again.
func (u *user) check(t *testing.T) (asked, repeats int) {
	next := 1
	for _, text := range u.texts() {
		for _, match := range answerMark.FindAllStringSubmatch(text, -1) {
			switch n, _ := strconv.Atoi(match[1]); n {
			case next % 1000:
				next++
				if strings.Contains(text, "interrupted twice") {
					asked++
				}
			case (next - 1) % 1000, (next - 2) % 1000: // the next answer's bubble may be open already
				repeats++
			default:
				t.Errorf("%s: expected the answer to %d, and saw %q", u.channel, next, text)
				return asked, repeats
			}
		}
	}
	if next != u.sent+1 {
		t.Errorf("%s: only %d of %d messages were answered", u.channel, next-1, u.sent)
	}
	return asked, repeats
}

func TestSoak(t *testing.T) {
	r, wecom, listen := rig.New(t), wecomtest.New(), rig.FreeAddress(t)
	t.Cleanup(wecom.Close)
	robot := wecom.NewRobot(wecomtest.RobotOptions{KeepOffline: true, NoQuota: true})
	app := wecom.NewApp(wecomtest.AppOptions{Retries: 1 << 20, RetryGap: 20 * time.Millisecond, NoQuota: true})
	app.SetCallbackURL("http://" + listen + "/wecom/crm")
	// A callback that meets no gateway is not repeated, so only the sync at the next start finds its message.
	kf := wecom.NewApp(wecomtest.AppOptions{Retries: -1}).NewKF(wecomtest.KFOptions{PageSize: 2, NoQuota: true})
	r.Write("notes/", "")
	r.Write("desk/mine.md", "the owner's own")
	r.Configure(`language = "en"
default_project = "notes"
[projects.desk]
dir = "~/desk"
agent = "scripted"
[projects.notes]
dir = "~/notes"
agent = "scripted"
conversations = ["wechat:*", "wecom:office:*", "wecom:crm:*", "wecom:inbox:*"]
` + rig.Robot("office", robot) + rig.App("crm", wecom, app, listen) + rig.KF("inbox", wecom, kf, listen))

	owner := r.Login(rig.Owner)
	var users []*user
	for _, phone := range []*ilinktest.Phone{owner.Stranger("a@im.wechat"), owner.Stranger("b@im.wechat"), owner.Stranger("c@im.wechat")} {
		users = append(users, &user{channel: "wechat", burst: 3, texts: phone.Texts, say: func(text string) func() { phone.Say(text); return nil }})
	}
	users = append(users,
		&user{channel: "app", burst: 3, texts: func() []string { return app.Texts("mei") }, say: func(text string) func() { app.Say("mei", text); return nil }},
		&user{channel: "kf", burst: 3, texts: func() []string { return kf.Texts("wmMei") }, say: func(text string) func() { kf.Say("wmMei", text); return nil }},
		// A robot's message has no ack, so only WeCom repeating it can save one
		// whose reader died before storing it.
		&user{channel: "robot", burst: 1, texts: func() []string { return robot.Texts("mei") }, say: func(text string) func() {
			id := robot.Say("mei", text)
			return func() { robot.Repeat(id) }
		}},
	)

	var finishing atomic.Bool
	var progress atomic.Int64
	var talking sync.WaitGroup
	ctx, giveUp := context.WithCancel(t.Context())
	defer talking.Wait()
	defer giveUp()
	for i, u := range users {
		talking.Go(func() { u.talk(ctx, seeded(i+1), &finishing, &progress) })
	}
	commands := &commander{phone: owner}
	talking.Go(func() { commands.talk(ctx, &finishing) })

	random := seeded(0)
	for range *kills {
		switch faults := []ilinktest.Fault{ilinktest.ServerError, ilinktest.LoseResponse, ilinktest.Reset, ilinktest.CutOffBody}; random.IntN(8) {
		case 0, 1:
			r.WeChat.Inject(ilinktest.SendMessage, faults[random.IntN(len(faults))], 1)
		case 2:
			app.LoseNextAnswer()
		case 3:
			robot.Inject(wecomtest.Fault{Lost: true, Cut: true})
		case 4:
			kf.LoseNextAnswer()
		}
		// Mostly it dies in the thick of the traffic, and sometimes while it starts.
		goal := progress.Load() + int64(random.IntN(8))
		r.Launch()
		r.Eventually("answers arrive", func() bool { return progress.Load() >= goal })
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		r.Kill()
	}
	finishing.Store(true)
	r.Start()
	defer time.AfterFunc(rig.Patience, giveUp).Stop()
	if talking.Wait(); ctx.Err() != nil {
		t.Error("a user gave up waiting for an answer")
	}
	r.Eventually("the outbox is empty", func() bool { return r.Status().Waiting == 0 })
	r.Stop()

	commands.check(t)
	if r.Read("desk/mine.md") != "the owner's own" {
		t.Error("/undo changed a file that no turn wrote")
	}
	for _, u := range users {
		asked, repeats := u.check(t)
		t.Logf("%s: %d messages, %d asked about after two interruptions, %d answers shown again", u.channel, u.sent, asked, repeats)
		// A robot's send has no id by which WeCom could tell a repeat, so a kill
		// between a send and its record shows that one answer again.
		if allowed := map[string]int{"robot": *kills}[u.channel]; repeats > allowed {
			t.Errorf("%s: %d answers were shown twice", u.channel, repeats)
		}
	}
}

func seeded(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(*seed, uint64(stream))) //nolint:gosec // it must be repeatable
}
