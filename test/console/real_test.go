//go:build real

package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

func TestRealConsole(t *testing.T) {
	r := newRig(t)
	c, b := startConsole(t, r, "--no-browser"), newBrowser(t)
	phone := r.WeChat.Phone(rig.Owner)
	b.open(c.link)
	b.check(`location.search === "" && document.cookie === ""`)

	t.Log("QR login, with digits")
	b.follow("#channels a")
	b.follow("#begin button")
	b.until(`document.querySelector("#qr")?.naturalWidth > 0`)
	phone.Scan(ilinktest.Scan{Code: "4217"})
	b.write("#code input", "4217")
	b.follow("#code button")
	b.await("Linked as @me, the owner")

	t.Log("a gateway starts, and serves a second account as soon as it is linked")
	r.Start()
	r.WeChat.Phone("li@im.wechat").Scan(ilinktest.Scan{})
	b.write("#begin input", "li")
	b.follow("#begin button")
	b.await("Linked as @li, a guest")
	b.open(c.base)
	b.until(`document.querySelectorAll("#channels [data-state=connected]").length === 2`)

	t.Log("the route follows the typing")
	b.open(c.base + "/route")
	b.write("textarea", "日语")
	b.await("→ notes")
	b.click("#sources summary")
	b.write("textarea", "学习 駅")
	b.await("→ japanese")
	b.await("Explain the grammar.")
	b.check(`document.activeElement.value === "日语学习 駅" && !document.querySelector("#sources").open`)

	t.Log("markup in a message, a file name and a diff stays text")
	const script, name = `<script>document.title="owned"</script>`, `<img src=x onerror=alert(1)>.md`
	const inert = `document.title !== "owned" && !document.querySelector("main script, main img")`
	b.open(c.base + "/turns")
	r.Ask(phone, script+"{say="+script+"}{write="+name+":"+script+"}")
	b.await(script)
	b.check(inert)
	b.follow("#turn-1")
	b.await(name)
	b.await("+" + script)
	b.check(inert)

	t.Log("a running turn fills in, and leaves scroll, focus and open sections alone")
	run(b, chromedp.EmulateViewport(1000, 400))
	phone.Say("{tool=ls}{wait=" + r.Path("go") + "}{say=all }{say=done}")
	r.Eventually("the turn has begun", func() bool { return len(r.Turns()) == 2 })
	b.open(c.base + "/turns/2")
	b.click("#prompt summary")
	b.check(`scrollTo(0, 150), window.prompted = document.querySelector("#prompt summary"), scrollY === 150`)
	r.Write("go", "")
	b.await("all done")
	b.check(`document.querySelector("#prompt").open && document.activeElement === prompted && scrollY > 0`)

	t.Log("a list takes new rows while its filter is in use")
	b.open(c.base + "/turns")
	b.write("[name=from]", "terminal")
	b.await("No turn matches")
	for i := range 8 {
		r.Run("chat", fmt.Sprint("from the terminal ", i))
	}
	b.await("from the terminal 7")
	b.check(`document.activeElement.value === "terminal" && location.search.includes("from=terminal") && !document.querySelector("#turn-1")`)
	b.check(`window.row = document.querySelector("#turn-4"), row.focus(), scrollTo(0, 300), window.place = row.getBoundingClientRect().top, scrollY === 300`)
	r.Run("chat", "one more")
	b.await("one more")
	b.check(`document.activeElement === row && Math.abs(row.getBoundingClientRect().top - place) < 2`)

	t.Log("the gateway stops, then the console")
	b.open(c.base)
	b.switchLanguage()
	b.await("运行中")
	r.Stop()
	b.await("未运行")
	c.stop()
	b.await("连接断了")
	if violations := r.WeChat.Violations(); len(violations) > 0 {
		t.Error(strings.Join(violations, "\n"))
	}
}
