//go:build real

package console_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

// TestRealLooks checks that every page fits a phone and a laptop, in both
// themes and languages. It saves screenshots in $WEGATE_SHOTS, if that is set; they
// need a Chinese font, such as Noto CJK. readme-en.png and readme-zh.png are those in docs/img.
func TestRealLooks(t *testing.T) {
	r := rig.New(t)
	c, b := startConsole(t, r, "--no-browser"), newBrowser(t)
	b.open(c.base)
	b.look("locked")
	b.open(c.link)
	b.look("no-config")
	r.Configure(`default_project = "notes"` + "\n[projects.notes]\ndir = \"~\"\nagent = \"scripted\"\n")
	for _, page := range []string{"", "turns", "usage", "jobs"} {
		b.open(c.base + "/" + page)
		b.look("empty-" + page)
	}

	fillWithSamples(t, r)
	r.Start()
	c = startConsole(t, r, "--no-browser") // the first has seen the past days empty
	b.open(c.link)
	b.await("已连接")
	for _, language := range []string{"zh", "en"} {
		b.open(c.base)
		run(b, chromedp.EmulateViewport(1120, 800))
		b.save("readme-"+language, chromedp.FullScreenshot(100))
		latest := r.Turns()[0].ID
		for name, path := range map[string]string{
			"overview": "/", "turns": "/turns", "turn": fmt.Sprint("/turns/", latest), "failed-turn": fmt.Sprint("/turns/", latest-3),
			"usage": "/usage", "jobs": "/jobs", "run": "/jobs/1", "failed-run": "/jobs/2", "login": "/login", "missing": "/turns/0", "projects": "/route",
		} {
			b.open(c.base + path)
			b.look(language + "-" + name)
		}
		b.open(c.base + "/route")
		b.write("textarea", "日语学习 駅はどこですか")
		b.await("→ japanese")
		b.look(language + "-route")
		b.switchLanguage()
	}

	b.open(c.base + "/login")
	b.follow("#begin button")
	b.until(`document.querySelector("#qr")?.naturalWidth > 0`)
	b.look("qr")
	r.WeChat.Phone("li@im.wechat").Scan(ilinktest.Scan{Code: "42"})
	b.await("数字")
	b.look("digits")
	r.Configure("defualt_project = 1\n" + sampleConfig) //nolint:misspell // that is the mistake
	b.open(c.base + "/?days=90")
	b.look("broken")

	background := `getComputedStyle(document.body).backgroundColor`
	b.click("[name=theme]")
	b.until(`document.querySelector("[name=theme]").value === "dark"`)
	light := run(b, chromedp.Evaluate[string](background))
	b.click("[name=theme]")
	b.until(fmt.Sprintf(`%s !== %q`, background, light))
}

func (b *browser) look(name string) {
	b.Helper()
	for _, width := range []int64{360, 1120} {
		run(b, chromedp.EmulateViewport(width, 640))
		b.check(`document.documentElement.scrollWidth <= innerWidth`)
		for _, theme := range []string{"dark", "light"} {
			b.check(fmt.Sprintf(`document.documentElement.dataset.theme = %q`, theme))
			b.save(fmt.Sprintf("%s-%d-%s", name, width, theme), chromedp.FullScreenshot(100))
		}
	}
}

func (b *browser) save(name string, shoot func(context.Context, *chromedp.Target) ([]byte, error)) {
	b.Helper()
	if dir := os.Getenv("WEGATE_SHOTS"); dir != "" {
		must(b.T, os.WriteFile(filepath.Join(dir, name+".png"), run(b, shoot), 0o600))
	}
}
