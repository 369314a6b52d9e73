// Package console_test runs `wegate console` from the built binary.
package console_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// console is a running `wegate console`.
type console struct {
	link, base string
	newLink    func() string // presses Enter
	stop       func()
}

func startConsole(t *testing.T, r *rig.Rig, flags ...string) console {
	t.Helper()
	cmd := r.Command(context.Background(), append([]string{"console"}, flags...)...)
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	must(t, cmd.Start())
	c := console{stop: sync.OnceFunc(func() {
		if cmd.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			return
		}
		if err := cmd.Wait(); err != nil {
			t.Errorf("the console ended with %v:\n%s", err, &stderr)
		}
	})}
	t.Cleanup(c.stop)
	lines := bufio.NewScanner(out)
	read := func() string {
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			t.Fatalf("the console printed %q, not a link to loopback", lines.Text())
		}
		return lines.Text()
	}
	c.newLink = func() string {
		_, err := io.WriteString(in, "\n")
		must(t, err)
		return read()
	}
	c.link = read()
	c.base, _, _ = strings.Cut(c.link, "/enter")
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newVisitor returns a way to get pages, with cookies of its own.
func newVisitor(t *testing.T) func(address string) string {
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}, Timeout: rig.Patience}
	return func(address string) string {
		t.Helper()
		res, err := client.Get(address)
		must(t, err)
		defer res.Body.Close()
		page, err := io.ReadAll(res.Body)
		must(t, err)
		return string(page)
	}
}

const notesConfig = `default_project = "notes"
language = "en"
[projects.notes]
dir = "~/notes"
agent = "scripted"
[projects.japanese]
dir = "~/japanese"
keywords = ["日语学习"]
agent = "scripted"
`

func newRig(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.Write("notes/", "")
	r.Write("japanese/AGENTS.md", "Explain the grammar.\n")
	r.Configure(notesConfig)
	return r
}

func TestTheGatewayComesAndGoes(t *testing.T) {
	r := newRig(t)
	c, get := startConsole(t, r), newVisitor(t)
	rig.Contains(t, get(c.link), "Stopped", "No turns yet")

	phone := r.Login(rig.Owner)
	r.Start()
	r.Ask(phone, "{write=milk.md:buy milk}")
	rig.Contains(t, get(c.base), "Running", "buy milk")
	rig.Contains(t, get(c.base+"/turns/1"), "milk.md", `<i>&#43;</i>buy milk`)

	r.Configure("oops = 1\n" + notesConfig)
	rig.Contains(t, get(c.base), "Running", "The config has an error", "oops")
	r.Configure(notesConfig)
	r.Stop()
	rig.Contains(t, get(c.base), "Stopped", "buy milk")
}

func TestLinksAndFlags(t *testing.T) {
	r := newRig(t)
	for _, opener := range []string{"xdg-open", "open", "rundll32"} {
		r.Program(opener, `for link; do :; done; echo "$link" >>"$HOME/opened"`) // the last argument
	}
	r.Env = append(r.Env, "DISPLAY=:99")

	quiet := startConsole(t, r, "--no-browser")
	rig.Contains(t, newVisitor(t)(quiet.link), "Gateway")
	rig.Contains(t, newVisitor(t)(quiet.link), "You need a new link")
	rig.Contains(t, newVisitor(t)(quiet.newLink()), "Gateway")

	address, err := url.Parse(quiet.base)
	must(t, err)
	if _, stderr, code := r.Try("console", "--port", address.Port()); code != 1 || !strings.Contains(stderr, "choose another --port") {
		t.Errorf("on a port in use it exited with %d: %s", code, stderr)
	}

	c := startConsole(t, r)
	r.Eventually("only the second link is opened", func() bool { return r.Read("opened") == c.link+"\n" })
}

func TestARunOfAJob(t *testing.T) {
	r := newRig(t)
	r.Configure(notesConfig + `[jobs.recap]
project = "notes"
[[jobs.recap.steps]]
name = "draft"
prompt = "{write=STATE.md:a new day}{say=the report}"
`)
	r.Run("jobs", "run", "recap")
	c, get := startConsole(t, r), newVisitor(t)
	get(c.link)
	rig.Contains(t, get(c.base+"/jobs"), `id="run-1"`, "By hand")
	rig.Contains(t, get(c.base+"/jobs/1"), "<b>draft</b>", `data-state="passed"`, "the report", `<i>&#43;</i>a new day`)
}
