//go:build real

package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"wegate/internal/testkit/rig"
)

// browser is a tab of Chromium. Any error on its console, such as a breach of
// the content security policy, fails the test.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("%v: install Chromium, and fonts for Chinese", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(rig.Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+t.TempDir(), "PATH=/usr/bin:/bin"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, stopProgram := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stopTab()
		stopProgram()
		listening.Wait()
	})
	must(t, chromedp.Do(ctx))
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			// Some pages are meant to be refused, and a stopped console cannot be reached.
			if err == nil && !strings.HasPrefix(m.Text, "Failed to load resource") && (m.Type == "error" || m.Type == chromedp.ConsoleException) {
				t.Errorf("the browser reports: %s", m.Text)
			}
		}
	})
	return &browser{t, ctx}
}

func run[T any](b *browser, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, rig.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(b.T, err)
	return result
}

func (b *browser) open(address string) { b.Helper(); run(b, chromedp.Navigate(address)) }

func (b *browser) click(selector string) { b.Helper(); run(b, chromedp.Click(chromedp.CSS(selector))) }

// follow clicks on something that leads to another page, and waits for that.
func (b *browser) follow(selector string) {
	b.Helper()
	run(b, func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return chromedp.Void{}, err
	})
}

func (b *browser) write(selector, text string) {
	b.Helper()
	run(b, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// check fails the test unless a JavaScript expression is true.
func (b *browser) check(expression string) {
	b.Helper()
	if !run(b, chromedp.Evaluate[bool]("!!("+expression+")")) {
		b.Errorf("on %s this is false: %s", run(b, chromedp.Location()), expression)
	}
}

// await waits until the page shows a text, without loading it again.
func (b *browser) await(text string) {
	b.Helper()
	b.until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func (b *browser) until(expression string) {
	b.Helper()
	b.Log("waiting until", expression)
	run(b, chromedp.Evaluate[bool](`new Promise((done) => { const look = () => (`+expression+`) ? done(true) : setTimeout(look, 50); look(); })`,
		chromedp.EvalAwaitPromise))
}

// shows fails the test unless the text of an element holds every one of wants.
func (b *browser) shows(selector string, wants ...string) {
	b.Helper()
	rig.Contains(b, b.text(selector), wants...)
}

// text is what an element shows, or "" if there is none.
func (b *browser) text(selector string) string {
	b.Helper()
	return run(b, chromedp.Evaluate[string](fmt.Sprintf(`document.querySelector(%q)?.innerText ?? ""`, selector)))
}

// awaitGone waits until the page no longer shows a text, without loading it again.
func (b *browser) awaitGone(text string) {
	b.Helper()
	b.until(fmt.Sprintf("!document.body.innerText.includes(%q)", text))
}

// choose picks an option of a select.
func (b *browser) choose(selector, value string) {
	b.Helper()
	b.check(fmt.Sprintf(`(s => (s.value = %q, s.dispatchEvent(new Event("input", {bubbles: true})), s.selectedIndex >= 0))(document.querySelector(%q))`,
		value, selector))
}

func (b *browser) switchLanguage() {
	b.Helper()
	before := run(b, chromedp.Evaluate[string](`document.documentElement.lang`))
	b.click("[name=language]")
	b.until(fmt.Sprintf(`document.documentElement.lang !== %q`, before))
}
