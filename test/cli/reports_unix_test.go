//go:build unix

package cli

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"wegate/internal/testkit/rig"
)

const projects = `
default_project = "notes"

[projects.notes]
dir = "~/notes"
agent = "scripted"

[projects."日语"]
dir = "~/日语"
agent = "scripted"
keywords = ["日语学习"]

[jobs.recap]
project = "notes"
on_event = "done"

[[jobs.recap.steps]]
name = "write"
prompt = "{say=好}"
`

func twoProjects(t *testing.T, language string) *rig.Rig {
	t.Helper()
	r := rig.New(t)
	r.Write("notes/", "")
	r.Write("日语/", "")
	r.Configure("language = \"" + language + "\"\n" + projects)
	return r
}

// reports has a command, and what it says in Chinese and in English.
var reports = []struct{ command, chinese, english string }{
	{"status", "通道    wechat，需要登录：请运行 `wegate login`", "channel  wechat, needs-login: run `wegate login`"},
	{"projects", "notes（默认）", "notes (default)"},
	{"turns", "已回答", "answered"},
	{"turns show 1", "日语（含有关键词：日语学习）", "日语 (keyword: 日语学习)"},
	{"turns show 9", `没有编号为 "9" 的记录`, `there is no turn "9"`},
	{"turns --since 昨天", `"昨天" 不是时间`, `"昨天" is not a time`},
	{"jobs", "1，通过", "1, passed"},
	{"jobs history", "手动", "manual"},
	{"jobs show 1", "══ 步骤 write（智能体） ══", "══ step write (prompt) ══"},
	{"jobs show 1", "还没有主人可以接收：请运行 `wegate login`，或者", "there is no owner to send to yet: run `wegate login`, or"},
	{"jobs run nothing", `没有叫 "nothing" 的任务`, `there is no job "nothing"`},
	{"emit other", `没有任务监听事件 "other"`, `no job listens to the event "other"`},
	{"usage --by project", "项目   轮次", "PROJECT  TURNS"},
	{"explain 日语学习", "这一轮不受沙箱限制", "this turn is not confined"},
	{"find 没有的词", "没有笔记同时包含这些词。", "No note has all of those words."},
	{"clip --html gone.html https://example.com", "gone.html：文件或文件夹不存在", "open gone.html: no such file or directory"},
	{"allow", "没有待处理的申请。", "No request waits."},
	{"revoke 7", "没有编号为 7 的申请", "No request 7 waits"},
	{"erase wechat:someone --yes", "下面这些删不到：\n  - 项目文件夹里的笔记", "Erasing cannot reach:\n  - notes, attachments"},
	{"send hello", "还没有主人可以接收", "there is no owner to send to yet"},
	{"logout", "还没有绑定微信账号", "no WeChat account is linked"},
	{"restore .wegate/config.toml --force", "它不是 `wegate backup` 生成的文件", "it is not a file that `wegate backup` wrote"},
	{"import hermes nowhere", "找不到 Hermes 的目录", "there is no Hermes home to read"},
	{"service start", "服务没有安装", "the service is not installed"},
	{"clip nowhere", "网页", "That is not the address of a web page"},
	{"version", "数据库格式", "store format"},
}

func TestReportsFollowTheLanguageOnlyOnATerminal(t *testing.T) {
	for _, language := range []string{"zh", "en"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			r := twoProjects(t, language)
			r.Run("chat", "日语学习 {say=好}")
			r.Run("jobs", "run", "recap")
			for _, report := range reports {
				args := strings.Fields(report.command)
				screen, _ := r.OnTerminal(args...)
				if language == "en" {
					rig.Contains(t, screen, report.english)
					continue
				}
				rig.Contains(t, screen, report.chinese)
				stdout, stderr, _ := r.Try(args...)
				rig.Contains(t, stdout+stderr, report.english)
			}
		})
	}
}

func TestJSONIsTheSameOnATerminal(t *testing.T) {
	t.Parallel()
	r := twoProjects(t, "zh")
	for _, args := range [][]string{{"status", "--json"}, {"erase", "wechat:someone", "--json"}} {
		if screen, _ := r.OnTerminal(args...); screen != r.Run(args...) {
			t.Errorf("%q on a terminal:\n%s", args, screen)
		}
	}
}

func TestColumnsLineUp(t *testing.T) {
	t.Parallel()
	r := twoProjects(t, "zh")
	screen, _ := r.OnTerminal("projects")
	lines := strings.Split(screen, "\n")
	var starts [3]int
	for i, cell := range []string{"智能体", "scripted", "scripted"} {
		before, _, _ := strings.Cut(lines[i], cell)
		starts[i] = uniseg.StringWidth(before)
	}
	if want := len("notes") + 8 + 2; starts != [3]int{want, want, want} { // （默认） fills 8 cells
		t.Errorf("the second column starts at %v:\n%s", starts, screen)
	}
}

func TestLongWorkShowsProgressOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	r := twoProjects(t, "zh")
	r.Write("hermes/SOUL.md", "Be brief.")
	for _, c := range []struct{ command, progress, result string }{
		{"backup --force saved.tar.gz", "正在", "已写入"},
		{"restore --force saved.tar.gz", "正在", "已把"},
		{"import hermes hermes --yes", "正在导入", "人设      SOUL.md：复制到"},
	} {
		args := strings.Fields(c.command)
		terminal := r.OpenTerminal(args...)
		terminal.Wait()
		rig.Contains(t, terminal.Written(), "\r| "+c.progress)
		rig.Contains(t, terminal.Screen(), c.result)
		rig.Lacks(t, terminal.Screen(), c.progress)

		if stdout, stderr, _ := r.Try(args...); stderr != "" || strings.Contains(stdout, "\r") {
			t.Errorf("%s writes to a pipe: %q and %q", c.command, stdout, stderr)
		}
		terminal = r.OpenTerminal(append(args, "--json")...)
		terminal.Wait()
		rig.Lacks(t, terminal.Written(), "\r")
	}
}

func TestADamagedStoreIsExplainedEvenWithABrokenConfig(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(".wegate/wegate.db", strings.Repeat("not a database ", 100))
	for language, want := range map[string]string{"zh": "数据库已损坏", "en": "the store is damaged"} {
		r.Write(".wegate/config.toml", "language = \""+language+"\"\n[broken\n")
		screen, _ := r.OnTerminal("turns")
		rig.Contains(t, screen, want, "wegate restore --force")
	}
}
