package jobs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wegate/internal/store"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

func TestHeldNoticesUseTheFallbackAndArriveAsADigest(t *testing.T) {
	m := newMachine(t, `
[notifiers.mail]
command = ["do", "keep=mail"]
[jobs.good]
notify_fallback = "mail"
steps = [{ name = "s", run = ["do", "say=all is well"] }]
[jobs.bad]
notify_fallback = "mail"
steps = [{ name = "s", run = ["do", "fail=all is lost"] }]
`)
	phone := m.Login(rig.Owner)
	m.Start()
	m.Ask(phone, "/jobs")
	if r := m.run(store.RunPassed, "good"); r.Delivery != store.Accepted || m.Read(".wegate/mail") != "" {
		t.Errorf("with WeChat open: %+v", r.Notices)
	}

	phone.CloseWindow()
	held := m.run(store.RunPassed, "good")
	m.fails("s", "all is lost", "bad")
	if n := held.Notices; held.Delivery != store.Waiting || len(n) != 2 || n[1].StandsFor != "owner" || n[1].State != store.Accepted {
		t.Errorf("with WeChat closed: %+v", n)
	}
	rig.Contains(t, m.Read(".wegate/mail"), "all is well", "all is lost")

	phone.Say("/status")
	digest := m.Await(phone, "all is lost").Text
	if strings.Index(digest, "all is well") < strings.Index(digest, "all is lost") {
		t.Errorf("the failure does not lead a digest of both:\n%s", digest)
	}
	m.Eventually("the held notice counts as delivered", func() bool { return m.show(held.ID).Delivery == store.Accepted })
}

func TestWithoutAGatewayTheNextRunSendsTheDigest(t *testing.T) {
	const config = `
[notifiers.log]
command = ["do", "keep=notices"]
[jobs.j]
notify = ["log"]
steps = [{ name = "s", run = ["do", "{{event.do}}"] }]
`
	m := newMachine(t, config+`notify_every = "30m"`)
	for _, text := range []string{"first", "second", "third"} {
		m.run(store.RunPassed, "j", `{"do":"say=`+text+`"}`)
	}
	m.fails("s", "broken", "j", `{"do":"fail=broken"}`)
	rig.Lacks(t, m.Read(".wegate/notices"), "second", "third")
	m.configure(config + `notify_every = "1ms"`)
	m.run(store.RunPassed, "j", `{"do":"say=fourth"}`)
	rig.Contains(t, m.Read(".wegate/notices"), "first", "broken", "3 report(s)", "second", "third", "fourth")
}

func TestANoticeThatANotifierRefusedIsKept(t *testing.T) {
	m := newMachine(t, `
[notifiers.mail]
command = ["do", "read=online", "keep=mail"]
[jobs.j]
notify = ["mail"]
steps = [{ name = "s", run = ["do", "say=the report"] }]
`)
	r := m.run(store.RunPassed, "j")
	if rig.Contains(t, r.Notices[0].Detail, "online"); r.Delivery != store.Waiting {
		t.Errorf("its delivery is %q", r.Delivery)
	}
	m.Write(".wegate/online", "")
	m.Login(rig.Owner)
	m.Start()
	m.await(".wegate/mail", r.Report+"\n")
}

func TestWeComGetsAnswersAndNotices(t *testing.T) {
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	robot, hook := sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true}), sim.NewWebhook()
	m := newMachine(t, `conversations = ["wecom:office:wrTeam"]`+rig.Robot("office", robot)+fmt.Sprintf(`
[wecom.webhooks.ops]
key = %q
base_url = %q
[jobs.j]
on_message = 'TEST-\d+'
notify = ["ops", "wecom:office:wrTeam"]
steps = [{ name = "s", run = ["do", "say=reviewed {{0}}"] }]
`, hook.Key, sim.URL))
	m.Start()
	robot.SayIn("wrTeam", "li", "@Bot TEST-12 测完了")
	m.Eventually("both have the report", func() bool { return m.ended(1)[0].Delivery == store.Accepted })
	if texts := robot.Texts("wrTeam"); len(texts) != 1 || !strings.HasPrefix(texts[0], "reviewed TEST-12") {
		t.Errorf("the group shows %q", texts)
	}
	if notices := m.show(1).Notices; len(notices) != 2 || notices[1].Target != "wecom:ops" {
		t.Errorf("got %+v", notices)
	}
}

func TestRemindersFromChat(t *testing.T) {
	m := newMachine(t, "")
	phone := m.Login(rig.Owner)
	m.Start()
	tomorrow := time.Now().Add(48*time.Hour).Format(time.DateOnly) + " 08:00"
	rig.Contains(t, m.Ask(phone, `{mcp=wegate remind "text":"带伞","at":"`+tomorrow+`"}`).Text, "No. 1, "+tomorrow)
	m.Ask(phone, `{mcp=wegate remind "text":"吃药","repeat":"0 9 29 2 *"}`)
	m.Kill()
	m.Start()
	rig.Contains(t, m.Ask(phone, "/提醒").Text, "带伞", "吃药")
	rig.Contains(t, m.Ask(phone, "／提醒 取消１").Text, "Cancelled", "带伞")
	rig.Contains(t, m.Ask(phone, "/reminders cancel 1").Text, "no reminder 1")
	rig.Contains(t, m.Ask(phone, "/reminders at eight").Text, "To set one")
	phone.Say(`{mcp=wegate remind "text":"关火","in":"1s"}`)
	m.Await(phone, "⏰ 关火")
}
