//go:build unix

package cli

import (
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

const greeting = "👋"

func scanOnTerminal(t *testing.T, r *rig.Rig, user string) *ilinktest.Phone {
	t.Helper()
	phone := r.WeChat.Phone(user)
	phone.Scan(ilinktest.Scan{})
	if screen, code := r.OnTerminal("login"); code != 0 {
		t.Fatalf("the login failed:\n%s", screen)
	}
	return phone
}

func countGreetings(phone *ilinktest.Phone) int {
	return strings.Count(strings.Join(phone.Texts(), "\n"), greeting)
}

func TestTheFirstRunGreetsWithThingsThatWork(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	phone := r.WeChat.Phone(rig.Owner)
	phone.Scan(ilinktest.Scan{})
	terminal := r.OpenTerminal("start")
	terminal.Await("正在为项目建立快照")
	r.Eventually("the greeting waits", func() bool { return r.Status().Waiting == 1 })

	phone.Say("/笔记 记得交房租")
	text := r.Await(phone, greeting).Text
	rig.Contains(t, text, "/笔记 记得交房租", "/撤销", "/项目")
	rig.Lacks(t, text, "直接提问") // this machine has no agent
	r.Await(phone, "已记")
	rig.Contains(t, r.Ask(phone, "/撤销").Text, "已删除")

	terminal.Type("\x03")
	if code := terminal.Wait(); code != 0 {
		t.Errorf("exit status %d:\n%s", code, terminal.Screen())
	}
	rig.Lacks(t, terminal.Screen(), "正在为项目建立快照", "level=WARN")
}

func TestTheGreetingSurvivesRestartsAndComesOnce(t *testing.T) {
	t.Parallel()
	r := twoProjects(t, "en")
	phone := scanOnTerminal(t, r, rig.Owner)
	if waiting := r.Status().Waiting; waiting != 0 {
		t.Errorf("%d sends wait before any gateway could answer", waiting)
	}
	r.Start()
	r.Kill()
	r.Start()
	phone.Say("{say=first answer}")
	r.Await(phone, "first answer")
	rig.Contains(t, r.Await(phone, greeting).Text, "Just ask", "/note pay the rent", "日语学习")

	r.Stop()
	r.Run("logout")
	scanOnTerminal(t, r, rig.Owner)
	guest := scanOnTerminal(t, r, "guest@im.wechat")
	r.Start()
	phone.Say("{say=second answer}")
	r.Await(phone, "second answer")
	r.Eventually("nothing waits", func() bool { return r.Status().Waiting == 0 })
	if countGreetings(phone) != 1 || countGreetings(guest) != 0 {
		t.Errorf("the owner has %q, and the guest %q", phone.Texts(), guest.Texts())
	}
}

func TestNoGreeting(t *testing.T) {
	for name, link := range map[string]func(*testing.T, *rig.Rig) *ilinktest.Phone{
		"after a login from a script, even if a later one is on a terminal": func(t *testing.T, r *rig.Rig) *ilinktest.Phone {
			r.Login(rig.Owner)
			r.Run("logout")
			return scanOnTerminal(t, r, rig.Owner)
		},
		"where it would take the answer's send": func(t *testing.T, r *rig.Rig) *ilinktest.Phone {
			r.Configure(projects + "\n[wechat]\nsend_budget = 1\n")
			return scanOnTerminal(t, r, rig.Owner)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := twoProjects(t, "zh")
			phone := link(t, r)
			r.Start()
			rig.Contains(t, r.Ask(phone, "{say=the answer}").Text, "the answer")
		})
	}
}
