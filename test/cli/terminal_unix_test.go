//go:build unix

package cli

import (
	"testing"

	"wegate/internal/testkit/rig"
)

func TestErrorsFollowTheLanguageOnATerminal(t *testing.T) {
	r := rig.New(t)
	screen, code := r.OnTerminal("projects")
	if code != 1 {
		t.Errorf("exit status %d", code)
	}
	rig.Contains(t, screen, "还没有配置")

	_, piped, _ := r.Try("projects")
	rig.Contains(t, piped, "there is no config")
	screen, _ = r.OnTerminal("projects", "--json")
	rig.Contains(t, screen, "there is no config")

	r.Env = append(r.Env, "LANG=en_GB.UTF-8")
	screen, _ = r.OnTerminal("projects")
	rig.Contains(t, screen, "there is no config")
}

func TestAStoredCauseFollowsTheLanguageOnATerminal(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/", "")
	r.Configure(`
[projects.notes]
dir = "~/notes"
agent = "absent"

[agents.absent]
type = "command"
command = ["no-such-program"]

[jobs.j]
steps = [{ name = "fetch", run = ["no-such-program"] }]
`)
	r.Try("jobs", "run", "j")
	r.Try("chat", "你好")
	for _, command := range [][]string{{"jobs", "history"}, {"jobs", "show", "1"}, {"turns", "show", "1"}} {
		screen, _ := r.OnTerminal(command...)
		rig.Contains(t, screen, "找不到")
		rig.Lacks(t, screen, "not found")
		rig.Contains(t, r.Run(command...), "not found")
	}
}

func TestAMistypedOrMissingProjectIsNamed(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Configure("[projects.gone]\ndir = '~/gone'\n")
	screen, _ := r.OnTerminal("turns", "--project", "gnoe")
	rig.Contains(t, screen, `配置里没有叫 "gnoe" 的项目`)
	screen, _ = r.OnTerminal("find", "牛奶")
	rig.Contains(t, screen, "没有搜索项目 gone", "文件夹不存在：")
}
