//go:build unix

package tutorial

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"
	"mvdan.cc/sh/v3/shell"

	"wegate/ilink/ilinktest"
	"wegate/internal/agent/agenttest"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// The page is written for this reader, on this day.
const (
	pageHome = "/home/mei"
	pageDay  = "2026-06-02"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	shellPrompt = regexp.MustCompile(`(?m)^\$ `)
	readerSays  = regexp.MustCompile(`(?m)^(?:you|你) +`)
	wegateSays  = regexp.MustCompile(`(?m)^wegate  `)
)

func TestTheTutorialWorks(t *testing.T) {
	for _, name := range []string{"tutorial.md", "tutorial.zh.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile("../../docs/" + name)
			if err != nil {
				t.Fatal(err)
			}
			_, steps, _ := strings.Cut(string(content), "\n## 2. ") // step 1 installs the binary
			r := newReader(t)
			steps = strings.NewReplacer(pageHome, r.rig.Dir, pageDay, r.today).Replace(steps)
			for _, block := range codeBlock.FindAllStringSubmatch(steps, -1) {
				r.follow(block[1], block[2])
			}
			r.checkWhatTheAgentGot()
		})
	}
}

// reader does what the page says, on a machine where wegate has never run.
type reader struct {
	t     *testing.T
	rig   *rig.Rig
	phone *ilinktest.Phone
	today string
}

func newReader(t *testing.T) reader {
	r := rig.New(t)
	now := time.Now().UTC()
	hoursWest := now.Hour() - 12 // of a zone where it is noon, so that the day cannot change
	r.Env = append(r.Env, fmt.Sprintf("TZ=Etc/GMT%+d", hoursWest))
	return reader{t: t, rig: r, phone: r.WeChat.Phone(rig.Owner), today: now.Format(time.DateOnly)}
}

func (r reader) follow(kind, block string) {
	switch kind {
	case "sh":
		for line := range strings.Lines(block) {
			r.run(strings.TrimSpace(line))
		}
	case "console":
		for _, entry := range shellPrompt.Split(block, -1)[1:] {
			line, want := cutLine(entry)
			if got := r.run(line); !shows(got, want) {
				r.t.Fatalf("%s printed:\n%s\nThe page has:\n%s", line, got, want)
			}
		}
	case "toml":
		r.editConfig(block)
	case "text":
		for _, exchange := range readerSays.Split(block, -1)[1:] {
			r.converse(cutLine(wegateSays.ReplaceAllString(exchange, "")))
		}
	default:
		r.t.Fatalf("the test cannot follow a block of the kind %q", kind)
	}
}

func cutLine(text string) (first, rest string) {
	first, rest, _ = strings.Cut(text, "\n")
	return first, rest
}

// shows reports whether got is the page's text, apart from spacing. In the
// page, an ellipsis stands for some text.
func shows(got, page string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(page)), "…", ".+")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(got))
}

// run runs a command line that must succeed, and returns what it printed.
func (r reader) run(line string) string {
	args, isWegate := strings.CutPrefix(line, "wegate ")
	switch {
	case !isWegate:
		return r.runInShell(line)
	case args == "start":
		r.startAndScan()
		return ""
	}
	words, err := shell.Fields(args, func(name string) string { return map[string]string{"HOME": r.rig.Dir}[name] })
	if err != nil {
		r.t.Fatal(err)
	}
	screen, code := r.rig.OnTerminal(words...)
	if code != 0 {
		r.t.Fatalf("%s exited with %d:\n%s", line, code, screen)
	}
	return screen
}

func (r reader) runInShell(line string) string {
	cmd := exec.CommandContext(r.t.Context(), "/bin/sh", "-c", line)
	cmd.Dir = r.rig.Dir
	cmd.Env = []string{"HOME=" + r.rig.Dir, "PATH=/usr/bin:/bin"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// startAndScan first has the scripted agent stand in for Claude Code, and turns off the pause between sends.
func (r reader) startAndScan() {
	r.withConfig(func(e *config.Editor) {
		standIn := config.Strings(portable.Self(r.t), agenttest.ACPArg, r.rig.Path("scripted"))
		e.Set([]string{"agents", "claude"}, "type", config.String("acp"))
		e.Set([]string{"agents", "claude"}, "command", standIn)
		e.Set([]string{"wechat"}, "send_gap", config.String("0s"))
	})
	r.phone.Scan(ilinktest.Scan{})
	r.rig.OpenTerminal("start").Await("login.png")
	r.rig.Eventually("the greeting waits", func() bool { return r.rig.Status().Waiting == 1 })
}

// editConfig changes the lines that the block shows, all of which must be there already.
func (r reader) editConfig(block string) {
	var tables map[string]any
	meta, err := toml.Decode(block, &tables)
	if err != nil {
		r.t.Fatal(err)
	}
	r.withConfig(func(e *config.Editor) {
		for _, key := range meta.Keys() {
			if !e.Has(key...) {
				r.t.Fatalf("the config has no %s to change", key)
			}
			if text, isText := lookUp(tables, key).(string); isText {
				e.Set(key[:len(key)-1], key[len(key)-1], config.String(text))
			}
		}
	})
}

func lookUp(value any, key toml.Key) any {
	for _, name := range key {
		value = value.(map[string]any)[name]
	}
	return value
}

func (r reader) withConfig(change func(*config.Editor)) {
	wegateHome := home.Dir(r.rig.Path(".wegate"))
	e, err := config.Edit(string(wegateHome), config.Env{UserHome: r.rig.Dir})
	if err != nil {
		r.t.Fatal(err)
	}
	change(e)
	if _, err := e.Save(); err != nil {
		r.t.Fatal(err)
	}
	daemon.CatchUp(r.t.Context(), daemon.Options{Home: wegateHome}) // no reader is quicker than the gateway's watch
}

// converse writes from the phone, and waits until the replies are those of the page.
func (r reader) converse(message, want string) {
	ctx, cancel := context.WithTimeout(r.t.Context(), rig.Patience)
	defer cancel()
	seen := len(r.phone.Texts())
	r.phone.Say(message)
	got := ""
	for n := seen + 1; !shows(got, want); n++ {
		bubbles, err := r.phone.AwaitCount(ctx, n)
		if err != nil {
			r.t.Fatalf("after %q, the phone shows:\n%s\nThe page has:\n%s", message, got, want)
		}
		got += bubbles[n-1].Text + "\n"
	}
}

func (r reader) checkWhatTheAgentGot() {
	prompts := r.rig.Prompts()
	rule := strings.TrimSpace(r.rig.Read("japanese/AGENTS.md"))
	if len(prompts) != 1 || prompts[0].SessionDir != r.rig.Path("japanese") || rule == "" {
		r.t.Fatalf("want one turn in the vault that has a rule; the rule is %q, and the turns are %+v", rule, prompts)
	}
	rig.Contains(r.t, prompts[0].Text, rule)
}
