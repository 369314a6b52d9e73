//go:build unix

package ops

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/rig"
)

const troubled = `keywords = ["日语", "甲，乙"]
[projects.gone]
dir = "~/unplugged"
agent = "claude"
keywords = ["日语学习"]
[mcp.stock]
command = ["no-such-server"]
[jobs.recap]
project = "notes"
[[jobs.recap.steps]]
name = "prices"
run = ["no-such-program"]
schema = "prices.json"
`

func newTroubledRig(t *testing.T, language string) *rig.Rig {
	r := newRig(t, "")
	r.Configure("language = '" + language + "'\n" + notes + troubled)
	r.Write("notes/.obsidian/app.json", "")
	r.Write("notes/AGENTS.md", "@./missing.md\n")
	r.Write("notes/.agents/skills/bare/SKILL.md", "Words.\n")
	must(t, os.Chmod(r.Path(".wegate/config.toml"), 0o644))
	return r
}

func TestDoctorSpeaksChineseInColumnsOnATerminal(t *testing.T) {
	r := newTroubledRig(t, "zh")
	terminal := r.OpenTerminal("doctor")
	if code := terminal.Wait(); code != 1 {
		t.Errorf("doctor exited with %d", code)
	}
	screen := terminal.Screen()
	t.Log(screen)
	rig.Contains(t, terminal.Written(), "正在检查")
	rig.Lacks(t, screen, "正在检查", "%!", "请处理上面提到的问题", "请修改那一行", "请解决这个问题", "请补上缺少的东西")
	rig.Contains(t, screen, `→ 多个关键词请写成 ["a", "b"]`, "→ 请改正 @ 后面的路径", "→ 请加上 description", "→ 安装方法：",
		"→ 请从备份恢复这个文件", "→ 请修好文件", "→ 请先安装，或写上完整路径", "[mcp.stock] 的 command", "→ 请运行 chmod 600", "故障 5 个")

	install := regexp.MustCompile("安装方法：.*|（apt install.*|`[^`]*`")
	if english := regexp.MustCompile(`[a-z]+ [a-z]+ [a-z]+`).FindString(install.ReplaceAllString(screen, "")); english != "" {
		t.Errorf("%q is English", english)
	}

	lines := strings.Split(screen, "\n")
	columns := map[int]bool{}
	for i, line := range lines {
		before := regexp.MustCompile(`^(?:正常|警告|故障)  .+?  +|^ +`).FindString(line)
		if before != "" {
			columns[uniseg.StringWidth(before)] = true
		}
		if (strings.HasPrefix(line, "警告  ") || strings.HasPrefix(line, "故障  ")) && !strings.Contains(lines[i+1], "  → ") {
			t.Errorf("no remedy follows %q", line)
		}
	}
	if len(columns) != 1 {
		t.Errorf("the third column begins at %v", columns)
	}
}

func TestDoctorGivesParticularRemediesInEnglishToo(t *testing.T) {
	screen, _ := newTroubledRig(t, "en").OnTerminal("doctor")
	rig.Contains(t, screen, `→ write several as ["a", "b"]`, "→ correct the path after the @", "Faults: 5.")
	rig.Lacks(t, screen, "mend what is named", "edit that line", "mend that", "supply what is missing")
}

func TestDoctorKeepsItsEnglishForScripts(t *testing.T) {
	r := newTroubledRig(t, "zh")
	piped, _, _ := r.Try("doctor")
	rig.Contains(t, piped, "warning  config: ", `in it: write several as ["a", "b"]`+"\n         → edit that line, unless it is meant\n")

	screen, _ := r.OnTerminal("doctor", "--json")
	var report doctor.Report
	must(t, json.Unmarshal([]byte(screen), &report))
	if f := report.Findings[1]; f.Check != "config" || f.Remedy != "edit that line, unless it is meant" || f.Advice != `write several as ["a", "b"]` {
		t.Errorf("got %+v", f)
	}
}

func TestABrokenConfigIsReportedInItsOwnLanguage(t *testing.T) {
	r := newRig(t, "")
	for language, want := range map[string]string{"zh": "等号后面不是合法的值", "en": "expected value"} {
		r.Configure("follow_up = soon\nlanguage = '" + language + "'\n" + notes)
		for _, command := range []string{"doctor", "projects"} {
			screen, _ := r.OnTerminal(command)
			rig.Contains(t, screen, "config.toml:1: "+want, "1 | follow_up = soon")
			refused(t, r, []string{command}, "config.toml:1: expected value")
		}
	}
}

func TestDoctorFindsSecretsThatOthersCanRead(t *testing.T) {
	r := newRig(t, "")
	r.Write(".wegate/.env", "MY_KEY=value")
	must(t, os.Chmod(r.Path(".wegate/.env"), 0o644))
	rig.Contains(t, diagnose(t, r)[doctor.Warning], "chmod 600 "+r.Path(".wegate/.env"))

	r.Configure(notes + "keywrods = []\n")
	d := diagnose(t, r)
	rig.Contains(t, d[doctor.Fault], "config.toml:5")
	rig.Contains(t, d[doctor.Warning], "chmod 600")
}
