//go:build real

package console_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"wegate/ilink/ilinktest"
	"wegate/internal/daemon/home"
	"wegate/internal/jobs"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
	"wegate/internal/util/i18n"
)

// tab is the shared browser, on the console of a home of its own.
type tab struct {
	*browser
	base string
}

func (b *tab) visit(path string) { b.Helper(); b.open(b.base + path) }

// TestRealPagesTellTheTruth puts a home into each state that a page could hide or misreport.
func TestRealPagesTellTheTruth(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		try  func(*tab, *rig.Rig)
	}{
		{"a login that has ended", loginEnds},
		{"wrong codes and a bad name", loginGoesWrong},
		{"work that waits or is cut off", workStalls},
		{"the next time of a job", nextTime},
		{"failed jobs and fallbacks", failuresOnOverview},
		{"a cut diff", cutDiff},
		{"a broken config", brokenConfig},
		{"a long message on a phone", longMessage},
		{"the route of a conversation", routeOfConversation}, // last, since it leaves cookies
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			console := startConsole(t, r, "--no-browser")
			b := &tab{browser: &browser{t, shared.ctx}, base: console.base}
			run(b.browser, chromedp.EmulateViewport(1120, 800))
			b.open(console.link)
			c.try(b, r)
		})
	}
}

func loginEnds(b *tab, r *rig.Rig) {
	phone := r.WeChat.Phone(rig.Owner)
	link := func(outcome string) {
		phone.Scan(ilinktest.Scan{})
		b.follow("#begin button")
		b.await(outcome)
	}
	b.visit("/login")
	link("Linked as @me")
	b.shows("#outcome", "The gateway is not running")
	r.Start()
	b.await("write in WeChat now")

	phone.Unlink()
	b.await("The login of @me has ended")
	rig.Lacks(b, b.text("main"), "Linked as", "write in WeChat")
	b.shows("#accounts", "needs login")
	b.look("login-ended")
	b.visit("/")
	b.shows("#attention", "login of @me has ended")

	b.follow("#attention a")
	link("write in WeChat now")
	rig.Lacks(b, b.text("main"), "has ended")
	r.Run("logout")
	b.await("The owner's account is logged out")
	rig.Lacks(b, b.text("main"), "Linked as", "write in WeChat", "Whoever links first")
}

func loginGoesWrong(b *tab, r *rig.Rig) {
	b.visit("/login")
	b.write("#begin input", "my mum")
	b.follow("#begin button")
	b.shows("#bad-name", `"my mum" cannot name an account`, "such as my-mum")
	b.check(`document.querySelector("#begin input")?.value === "my mum"`)
	b.look("bad-name")
	_, stderr, _ := r.Try("login", "--name", "my mum")
	rig.Contains(b, stderr, "such as my-mum")

	b.visit("/login")
	b.write("#begin input", "my-mum")
	r.WeChat.Phone(rig.Owner).Scan(ilinktest.Scan{Code: "4217"})
	b.follow("#begin button")
	polled := func(code string) bool {
		for _, call := range r.WeChat.Calls(ilinktest.GetQRStatus) {
			if call.Query.Get("verify_code") == code {
				return true
			}
		}
		return false
	}
	enter := func(code string) {
		b.write("#code input", code)
		b.follow("#code button")
		r.Eventually("WeChat has the code", func() bool { return polled(code) })
		b.visit("/login") // the last page may have come before the code was taken
	}
	for _, wrong := range []string{"1", "2", "3"} {
		b.until(`!document.querySelector("#restart")`)
		enter(wrong)
	}
	b.await("The digits were wrong too often, so the login began again")
	b.await("Enter the digits") // the phone has scanned the new code, and the reason still shows
	b.shows("#restart", "wrong too often")
	b.look("wrong-codes")
	enter("4217")
	b.await("Linked as @my-mum")
}

const stallingJob = `[jobs.slow]
project = "japanese"
on_event = "go"
[[jobs.slow.steps]]
name = "think"
prompt = "{tool=ls}{wait=never}"
`

func workStalls(b *tab, r *rig.Rig) {
	r.Configure(notesConfig + stallingJob)
	phone := r.Login(rig.Owner)
	r.Start()
	phone.Say("{request=git push}")
	r.Await(phone, "git push")
	b.await("A turn in notes waits for your answer")
	b.shows("#turn-1", "waits for you")
	b.follow("#attention a")
	b.shows("#title", "waits for you")
	b.shows("#tools", "git push", "waits for you")
	rig.Lacks(b, b.text("main"), "running")
	rig.Contains(b, r.Run("turns"), "waits for you")
	b.look("waiting")

	r.Run("emit", "go")
	r.Eventually("the job's turn runs", func() bool { return strings.Contains(r.Run("turns", "--jobs"), "running") })
	r.Kill()
	b.await("It resumes when you run wegate start")
	b.shows("#title", "cut off")
	b.shows("#tools", "unfinished")
	rig.Lacks(b, b.text("main"), "running", "waits for you")
	b.look("cut-off")
	b.visit("/")
	b.shows("#attention", "A turn in notes was cut off", "A run of the job slow was cut off")
	b.look("attention")
	b.visit("/turns?status=running")
	b.shows("#list", "No turn matches")
	for _, path := range []string{"/turns?status=cut-off", "/turns?jobs=on", "/jobs", "/jobs/1"} {
		b.visit(path)
		b.shows("main", "cut off")
		b.check(`!document.querySelector("main [data-state=running]")`)
	}

	r.Start()
	b.visit("/turns/1")
	b.await("waits for you")
	phone.Say("/yes")
	b.await("allowed;")
	b.visit("/")
	rig.Lacks(b, b.text("#attention"), "A turn in notes")
}

func nextTime(b *tab, r *rig.Rig) {
	r.Configure(notesConfig + `[jobs.poll]
project = "notes"
schedule = "@every 3m"
[[jobs.poll.steps]]
name = "look"
prompt = "look"
`)
	r.Start() // which notes when the schedule began
	path := home.Dir(r.Path(".wegate")).Store()
	var state store.JobState
	r.Eventually("the schedule has begun", func() bool {
		st, err := store.OpenReadOnly(path)
		must(b.T, err)
		defer st.Close()
		state, err = st.JobState("poll")
		return err == nil && state.Schedule != ""
	})
	r.Stop()
	st, err := store.Open(path)
	must(b.T, err)
	lastRan := time.Now().Add(-90 * time.Second)
	must(b.T, st.Write(func(tx *store.Tx) error { return tx.ServeSchedule("poll", state.Schedule, lastRan) }))
	must(b.T, st.Close())

	var listed []jobs.Summary
	r.JSON(&listed, "jobs")
	if next := listed[0].NextAt; next.Sub(lastRan.Add(3*time.Minute)).Abs() > time.Second {
		b.Fatalf("it last ran at %v, and wegate jobs says that it runs next at %v", lastRan, next)
	}
	b.visit("/jobs")
	b.shows("#jobs", listed[0].NextAt.Format(i18n.TimeLayout), "if the gateway is started")
}

func failuresOnOverview(b *tab, r *rig.Rig) {
	r.Write("diary/", "")
	r.Configure(notesConfig + `[projects.diary]
dir = "~/diary"
agent = ["scripted", "capture"]
[jobs.recap]
project = "notes"
[[jobs.recap.steps]]
name = "draft"
prompt = "{{event}}"
`)
	r.Run("chat", "all is well")
	b.visit("/")
	rig.Lacks(b, b.text("#attention"), "job", "fallback")

	r.Try("jobs", "run", "recap", `"{fail=400}"`)
	r.Run("chat", "#diary {fail=529}")
	b.await("only the fallback capture answered, since scripted failed: 1")
	b.shows("#attention", "The last run of the job recap failed")
	b.shows("#turn-3", "fallback", "answered")
	b.follow("#attention a[href^='/turns']")
	b.shows("#error", "The fallback capture answered, since scripted failed")

	r.Run("jobs", "run", "recap", `"fine"`)
	b.visit("/")
	rig.Lacks(b, b.text("#attention"), "recap")
}

func cutDiff(b *tab, r *rig.Rig) {
	var note strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&note, "line %04d of a long note\n", i)
	}
	phone := r.Login(rig.Owner)
	r.Start()
	r.Ask(phone, "{write=long.md:"+strings.TrimSpace(note.String())+"}")
	b.visit("/turns/1")
	b.shows("#file-0 summary", "long.md", "+5000")
	b.shows("#file-0 .note", "The rest of the diff is left out")
	b.check(`/^\+line \d{4} of a long note$/.test(document.querySelector("#file-0 .diff > :last-child").innerText)`)
}

func brokenConfig(b *tab, r *rig.Rig) {
	const good, broken = notesConfig + stallingJob, "oops = 1\n" + notesConfig + stallingJob
	r.Configure(good)
	phone := r.Login(rig.Owner)
	r.Start()
	r.Ask(phone, "buy milk")
	r.Stop()

	r.Configure(broken)
	b.visit("/jobs")
	b.shows("main", "The jobs cannot be listed")
	rig.Lacks(b, b.text("main"), "No jobs yet")
	b.look("broken-jobs")
	b.visit("/turns?from=wechat:@me")
	b.shows("#list", "buy milk", "@me")
	rig.Contains(b, r.Run("turns", "--from", "wechat:@me"), "buy milk")

	b.visit("/turns/1")
	b.shows("#bad-config", "oops")
	r.Configure(good)
	b.awaitGone("The config has an error")

	r.Configure(broken)
	b.visit("/route")
	b.write("textarea", "日语学习")
	b.shows("#bad-config", "oops")
	b.until(`performance.getEntriesByType("resource").some((e) => e.initiatorType === "fetch")`) // the draft has been sent
	r.Configure(good)
	b.await("→ japanese")
	rig.Lacks(b, b.text("main"), "The config has an error")
}

func longMessage(b *tab, r *rig.Rig) {
	r.Try("chat", strings.Repeat("A long message that was pasted from somewhere.\n", 200)+"{fail=402}")
	const height = 640
	run(b.browser, chromedp.EmulateViewport(360, height))
	b.visit("/turns/1")
	b.shows("#error", "Out of money")
	b.check(fmt.Sprintf(`document.querySelector("#error").getBoundingClientRect().bottom < %d`, height))
	b.check(fmt.Sprintf(`document.querySelector("#answer").getBoundingClientRect().top < 2 * %d`, height))
	b.shows(".theirs", "{fail=402}") // all of it is still there
	b.look("long-message")
}

func routeOfConversation(b *tab, r *rig.Rig) {
	phone := r.Login(rig.Owner)
	r.Start()
	b.visit("/route")
	b.write("textarea", "buy milk")
	b.await("→ notes")
	r.Ask(phone, "/use japanese")
	b.await("pinned with /use")
	b.shows("#route", "→ japanese")
	b.shows("[name=from]", "wechat:@me (pinned to japanese)", "terminal")

	b.choose("[name=from]", "terminal")
	b.await("→ notes")
	const draftIsKept = `document.querySelector("textarea").value === "buy milk" && document.querySelector("[name=from]").value === "terminal"`
	b.click("[name=theme]")
	b.until(`document.documentElement?.dataset.theme === "light"`)
	b.check(draftIsKept)
	b.switchLanguage()
	b.check(draftIsKept)
	b.shows("#route", "→ notes", "默认项目")
	b.shows("nav", "路由")

	b.click("#elsewhere summary")
	b.write("[name=other]", "wechat:stranger")
	b.await("它的消息会被拒绝")
}
