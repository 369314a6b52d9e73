//go:build real

package stdio_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/failure"
	"wegate/internal/testkit/modeltest"
)

func TestRealAnswerAndUsage(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		for turn := range 3 {
			if turn == 2 {
				r.restart()
				s = r.open(agent.Setup{Resume: s.ID()})
			}
			r.willCall(modeltest.Shell("echo hello"))
			seen, out := r.ask(s, prompt(agent.All, "駅はどこ？"), false)
			if got := seen.Answer(); got != "Before.After." {
				r.Errorf("the answer is %q", got)
			}
			if u := out.Usage; u.InputTokens != 20 || u.OutputTokens != 10 || (u.CostUSD > 0) != (r.name == "claude") {
				r.Errorf("turn %d made two requests, and used %+v", turn, u)
			}
			if out.Sent != "It is noon.\n\n駅はどこ？" {
				r.Errorf("Sent is %q", out.Sent)
			}
			r.wantCount(turn+1, out.Sent)
		}
	})
}

func briefed(standing, news, words string) agent.Prompt {
	p := prompt(agent.Edits, words)
	p.Briefing, p.BriefingDelta, p.Trusted = standing, news, true
	return p
}

func TestRealStandingArrivesOnce(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{Briefing: "STALE-MARK"})
		_, out := r.ask(s, briefed("SOUL-MARK", "SOUL-MARK", "one"), false)
		r.wantCount(0, "STALE-MARK")
		if !strings.Contains(r.model.Last().System, "SOUL-MARK") || strings.Count(out.Sent, "SOUL-MARK") != 1 {
			r.Errorf("the standing text is not system text, or Sent lacks it: %q", out.Sent)
		}
		r.ask(s, briefed("SOUL-MARK NEWS-MARK", "NEWS-MARK", "two"), false)
		r.wantCount(1, "SOUL-MARK", "NEWS-MARK")

		r.restart()
		s = r.open(agent.Setup{Resume: s.ID(), Briefing: "SOUL-MARK NEWS-MARK"})
		r.ask(s, briefed("SOUL-MARK NEWS-MARK", "", "three"), false)
		r.wantCount(1, "SOUL-MARK", "NEWS-MARK")
	})
}

func TestRealStandingSurvivesCompaction(t *testing.T) {
	both(t, func(r *rig) {
		const changed = "SOUL-MARK NEWS-MARK"
		s := r.open(agent.Setup{Briefing: "SOUL-MARK"})
		r.ask(s, briefed("SOUL-MARK", "SOUL-MARK", "one"), false)
		r.model.SetScript(modeltest.Say("OLD-ANSWER"))
		r.ask(s, briefed(changed, "NEWS-MARK", "two"), false)
		if r.name == "codex" {
			// It compacts when the history has filled the model's window.
			r.model.SetScript(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "ok", InputTokens: 5_000_000} })
		} else {
			r.model.SetScript(modeltest.Say("ok"))
		}
		r.ask(s, briefed(changed, "", "three"), false)
		r.model.SetScript(modeltest.Say("ok"))
		r.ask(s, briefed(changed, "", "/compact"), false)
		r.ask(s, briefed(changed, "", "four"), false)
		r.wantCount(0, "OLD-ANSWER")
		r.wantCount(1, "SOUL-MARK", "NEWS-MARK")
	})
}

func TestRealCodexKeepsTheUsersConfig(t *testing.T) {
	r := newRig(t, "codex")
	path := filepath.Join(r.home, ".codex", "config.toml")
	config, err := os.ReadFile(path)
	r.must(err)
	own := string(config) + "developer_instructions = \"OWN-MARK\"\nmcp_servers.own.url = " + strconv.Quote(r.tokenServer("")[0].URL) + "\nmcp_servers.own.required = true\n"
	r.write(path, own)
	r.ask(r.open(agent.Setup{Briefing: "SOUL-MARK", MCP: r.tokenServer("")}), briefed("SOUL-MARK", "SOUL-MARK", "one"), false)
	r.wantCount(1, "OWN-MARK", "SOUL-MARK")
	tools := r.model.Last().Tools
	if !slices.Contains(tools, "mcp__own.token") || !slices.Contains(tools, "mcp__wegate.token") || slices.Contains(tools, "goals.create_goal") {
		t.Errorf("the tools are %q", tools)
	}
	if after, _ := os.ReadFile(path); string(after) != own {
		t.Errorf("the user's config became %s", after)
	}
}

func TestRealReopeningLoadsEditedRules(t *testing.T) {
	both(t, func(r *rig) {
		r.write(filepath.Join(r.dir, "AGENTS.md"), "OLD-RULE")
		s := r.open(agent.Setup{})
		r.ask(s, prompt(agent.Ask, "FIRST-WORDS"), false)
		r.write(filepath.Join(r.dir, "AGENTS.md"), "NEW-RULE")
		r.must(s.Close())
		r.ask(r.open(agent.Setup{Resume: s.ID()}), prompt(agent.Ask, "again"), false)
		r.wantCount(1, "FIRST-WORDS", "NEW-RULE")
	})
}

func TestRealResumeAfterKill(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		r.ask(s, prompt(agent.Ask, "FIRST-WORDS"), false)
		r.model.SetScript(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Hang: true} })
		failed := make(chan error)
		go func() {
			_, err := s.Ask(r.ctx, prompt(agent.Ask, "second"), new(agenttest.Recorder))
			failed <- err
		}()
		r.await("the model is asked", func() bool { return len(r.model.Requests()) == 2 })
		r.kill()
		if err := <-failed; !errors.Is(err, agent.ErrCrashed) {
			r.Fatalf("the error is %v", err)
		}
		r.must(s.Close())

		r.model.SetScript(modeltest.Say("back"))
		if seen, _ := r.ask(r.open(agent.Setup{Resume: s.ID()}), prompt(agent.Ask, "third"), false); seen.Answer() != "back" {
			r.Errorf("the answer is %q", seen.Answer())
		}
		r.wantCount(1, "FIRST-WORDS")
	})
}

// terminal returns a second agent with the same home, as a terminal would be.
func (r *rig) terminal() *rig {
	other := *r
	other.agent = nil
	other.restart()
	return &other
}

func TestRealSessionMovesToATerminalAndBack(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		r.ask(s, prompt(agent.Ask, "PHONE-WORDS"), false)
		r.must(s.Close())

		desk := r.terminal()
		var there agent.Session
		r.await("the session itself can be opened elsewhere", func() bool {
			there = desk.open(agent.Setup{Resume: s.ID()})
			return there.ID() == s.ID()
		})
		desk.ask(there, prompt(agent.Ask, "DESK-WORDS"), false)

		// The terminal has been left open.
		r.ask(r.open(agent.Setup{Resume: s.ID()}), prompt(agent.Ask, "again"), false)
		r.wantCount(1, "PHONE-WORDS", "DESK-WORDS")
	})
}

func TestRealLostSession(t *testing.T) {
	both(t, func(r *rig) {
		unasked := r.open(agent.Setup{})
		r.restart()
		for _, id := range []string{"0b0e7a3c-5d1f-4c57-9a52-6f3f0c1d2e4b", "--help", unasked.ID()} {
			if _, err := r.agent.Open(r.ctx, agent.Setup{Resume: id}); !errors.Is(err, agent.ErrSessionLost) {
				r.Errorf("resuming %q gives %v", id, err)
			}
		}
	})
}

func TestRealCancelEndsTheCommand(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		r.willCall(modeltest.Shell("sh -c 'echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600'"))
		ctx, cancel := context.WithCancel(r.ctx)
		defer cancel()
		failed := make(chan error)
		go func() {
			_, err := s.Ask(ctx, prompt(agent.All, "FIRST-WORDS"), new(agenttest.Recorder))
			failed <- err
		}()
		r.await("the command runs", func() bool { return r.has("pid") })
		cancel()
		if err := <-failed; !errors.Is(err, context.Canceled) {
			r.Fatalf("the error is %v", err)
		}
		text, err := os.ReadFile(filepath.Join(r.dir, "pid"))
		r.must(err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		r.must(err)
		r.await("the command ends", func() bool { return !running(pid) })

		r.model.SetScript(modeltest.Say("next"))
		if seen, _ := r.ask(s, prompt(agent.All, "again"), false); seen.Answer() != "next" {
			r.Errorf("the answer is %q", seen.Answer())
		}
		r.wantCount(1, "FIRST-WORDS")
	})
}

func TestRealRefusals(t *testing.T) {
	both(t, func(r *rig) {
		s := r.open(agent.Setup{})
		for _, c := range []struct {
			status     int
			body, wait string
			want       failure.Class
		}{
			{402, `{"error":{"message":"Insufficient Balance"}}`, "", failure.Billing},
			{401, `{"error":{"message":"Incorrect API key provided"}}`, "", failure.Auth},
			{429, `{"error":{"message":"You exceeded your current quota, please check your plan and billing details.","type":"insufficient_quota","code":"insufficient_quota"}}`, "", failure.Billing},
			{429, `{"error":{"message":"Rate limit reached"}}`, "", failure.RateLimit},
			{429, `{"error":{"message":"Rate limit reached"}}`, "50", failure.RateLimit},
			{500, `{"error":{"message":"Internal server error"}}`, "", failure.Overloaded},
		} {
			r.Run(strconv.Itoa(c.status), func(t *testing.T) {
				reply := modeltest.Reply{Status: c.status, Body: c.body}
				if c.wait != "" {
					reply.Header = http.Header{"Retry-After": {c.wait}}
				}
				r.model.SetScript(func(modeltest.Request) modeltest.Reply { return reply })
				before, seen := len(r.model.Requests()), new(agenttest.Recorder)
				_, err := s.Ask(r.ctx, prompt(agent.Ask, "hello"), seen)
				if failure.ClassOf(err) != c.want || seen.Answer() != "" {
					t.Errorf("the error is %v, and the answer %q; want only the class %s", err, seen.Answer(), c.want)
				}
				// Left alone, Claude makes 11 requests and Codex 30.
				if n := len(r.model.Requests()) - before; n > 10 {
					t.Errorf("the agent made %d requests", n)
				}
			})
		}
		r.model.SetScript(modeltest.Say("paid"))
		if seen, _ := r.ask(s, prompt(agent.Ask, "again"), false); seen.Answer() != "paid" {
			r.Errorf("the answer is %q", seen.Answer())
		}
	})
}

func TestRealOnlyTheOwnerInlinesFiles(t *testing.T) {
	both(t, func(r *rig) {
		outside := filepath.Join(r.home, "outside.txt")
		r.write(outside, "OUTSIDE-MARK")
		s := r.open(agent.Setup{Briefing: "See @" + outside})
		p := prompt(agent.ReadOnly, "read @"+outside)
		p.Header = "Quoted: @" + outside
		r.ask(s, p, false)
		r.wantCount(0, "OUTSIDE-MARK")
		if r.name == "claude" {
			p.Trusted = true
			r.ask(s, p, false)
			r.wantCount(1, "OUTSIDE-MARK")
		}
	})
}

func TestRealPictures(t *testing.T) {
	both(t, func(r *rig) {
		var picture bytes.Buffer
		r.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))))
		p := prompt(agent.Ask, "look")
		for name, data := range map[string]string{"photo.jpg": picture.String(), "text.png": "no picture", "cut.png": picture.String()[:20]} {
			r.write(filepath.Join(r.dir, name), data)
			p.Messages[0].Files = append(p.Messages[0].Files, filepath.Join(r.dir, name))
		}
		r.ask(r.open(agent.Setup{}), p, false)
		if got := r.model.Last().Images; !slices.Equal(got, []string{"image/png"}) {
			r.Errorf("the model got the pictures %q", got)
		}
	})
}
