// Command demo plays wegate's main story with the built binary, against the
// WeChat simulator and in a scratch home. It needs no phone and no model: this
// same program stands in for the agent, answers with what it was told, and plays
// one task with a plan.
//
//	demo PATH-TO-WEGATE
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"wegate/ilink/ilinktest"
)

func main() {
	var err error
	switch {
	case len(os.Args) != 2:
		err = errors.New("usage: demo PATH-TO-WEGATE")
	case os.Args[1] == "agent":
		serveStandIn()
	default:
		err = play(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// progressAfter is short, so that the demo's task gets a progress line.
const progressAfter = 2 * time.Second

const config = `default_project = "notes"
progress_after = %q

[wechat]
send_gap = "0s"

[clip]
allow_hosts = [%q]

[agents.stand-in]
type = "acp"
command = [%q, "agent"]

[projects.notes]
dir = "~/GalaxyMe"
clip_links = true
agent = "stand-in"

[projects.japanese]
dir = "~/japanese"
keywords = ["日语学习"]
agent = "stand-in"
permissions = "all"
`

var vaults = map[string]string{
	"GalaxyMe/.obsidian/app.json":              "{}",
	"GalaxyMe/AGENTS.md":                       "规则：随手记都放进日记。",
	"japanese/.obsidian/app.json":              "{}",
	"japanese/AGENTS.md":                       "规则：先注假名，再讲语法。",
	"japanese/MEMORY.md":                       "- 记忆：正在准备 N4。",
	"japanese/.agents/skills/grammar/SKILL.md": "---\nname: grammar\ndescription: 技能：逐句拆解日语句子。\n---\n",
}

// stage is a scratch machine with a simulated WeChat.
type stage struct {
	ctx    context.Context
	binary string
	home   string
	wechat *ilinktest.Server
	site   *httptest.Server // has one article
}

func play(binary string) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	s := stage{ctx: ctx, wechat: ilinktest.NewServer()}
	defer s.wechat.Close()
	s.site = httptest.NewServer(http.HandlerFunc(serveArticle))
	defer s.site.Close()
	if s.binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	if s.home, err = os.MkdirTemp("", "wegate-demo"); err != nil {
		return err
	}
	defer os.RemoveAll(s.home)
	if err := s.furnish(); err != nil {
		return err
	}
	fmt.Println("Two vaults in a scratch home, a simulated WeChat, and a stand-in agent that repeats what it was told.")
	phone := s.wechat.Phone("demo@im.wechat")
	phone.Scan(ilinktest.Scan{})
	if out, err := s.command("login").CombinedOutput(); err != nil {
		return fmt.Errorf("login: %w\n%s", err, out)
	}
	if err := s.show("explain", "日语学习 駅はどこですか"); err != nil {
		return err
	}
	story := []string{
		"日语学习 駅はどこですか", "第二句呢", "/why", "#notes 买牛奶", "整理一下本周的笔记，先给我计划", "好", "都行",
		s.site.URL + "/s/coffee?utm_source=chat 周末试试", "/找 咖啡", "1",
	}
	if err := s.chat(phone, story...); err != nil {
		return err
	}
	return errors.Join(s.show("find", "水温"), s.show("turns"), s.show("turns", "show", "1"))
}

func (s stage) furnish() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	files := map[string]string{".wegate/config.toml": fmt.Sprintf(config, progressAfter, s.site.Listener.Addr(), self)}
	maps.Copy(files, vaults)
	for name, content := range files {
		path := filepath.Join(s.home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func (s stage) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, s.binary, args...)
	cmd.Env = []string{"HOME=" + s.home, "USERPROFILE=" + s.home, "PATH=" + filepath.Join(s.home, "bin"), "WEGATE_WECHAT_URL=" + s.wechat.URL}
	return cmd
}

func (s stage) show(args ...string) error {
	fmt.Printf("\n$ wegate %s\n", strings.Join(args, " "))
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// chat runs the gateway, and writes to it from the phone.
func (s stage) chat(phone *ilinktest.Phone, messages ...string) error {
	fmt.Println("\n$ wegate start")
	gateway := s.command("start")
	if err := gateway.Start(); err != nil {
		return err
	}
	defer func() {
		if gateway.Process.Signal(os.Interrupt) != nil { // Windows has no such signal
			_ = gateway.Process.Kill()
		}
		_ = gateway.Wait()
	}()
	shown := 0
	for _, text := range messages {
		phone.Say(text)
		fmt.Printf("\n  WeChat ▶ %s\n", text)
		for waits := true; waits; shown++ {
			bubbles, err := phone.AwaitCount(s.ctx, shown+1)
			if err != nil {
				return err
			}
			fmt.Printf("  wegate ◀ %s\n", strings.Join(strings.Fields(bubbles[shown].Text), " "))
			waits = strings.Contains(bubbles[shown].Text, "⏳") // a progress line, which the answer follows
		}
	}
	return nil
}
