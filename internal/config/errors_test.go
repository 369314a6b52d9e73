package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"wegate/internal/util/i18n"
)

const (
	job  = base + "[jobs.j]\n"                                                 // the next line is 5
	step = "[[jobs.j.steps]]\nname = \"a\"\nrun = [\"date\"]\n"                // three lines
	llm  = base + "[agents.m]\ntype='model'\nmodel='m'\nbase_url='http://a'\n" // the next line is 8
)

var mistakes = []struct {
	config string
	line   int
	want   string
}{
	{"", 1, "there is no project"},
	{"[projects.a]\ndir = \".\"", 2, `"." is a relative path`},
	{"[projects.a]\ndir = \"～/notes\"", 2, "full-width ～"},
	{"[projects.a]\nagent = 'claude'", 1, "dir: is missing"},
	{"[projects.a]\ndir = \"${NOPE}/a\"", 2, "${NOPE} is not set"},
	{"[projects.a]\nvault = \"nope\"", 2, "nope"},
	{"[projects.a]\ndir = \"C:\\Users\\me\"", 2, "Windows path in single quotes"},
	{"[projects.a]\ndir = \"C:\\notes\\test\"", 2, "Windows path in single quotes"},
	{"[projects.日语]\ndir = '~/a'", 1, `[projects."日语"]`},
	{"[projects.a\ndir = '~/a'", 1, "as in [projects.notes]"},
	{"[projects.a]\nclip_links = True", 2, "in lower case"},
	{"[projects.a]\ndir = '~/a' // mine", 2, "start a comment with #"},
	{"[projects.a]\ndir = '\"C:\\notes\"'", 2, "remove the inner ones"},
	{"[projects.a]\ndir = '\u202aC:\\notes'", 2, "invisible character"},
	{"[projects.a]\ndir = '%USERPROFILE%\\notes'", 2, "write ${VARIABLE}"},
	{"[projects]\ndir = '~/a'", 2, "[projects.NAME]"},
	{"[[projects]]\ndir = '~/a'", 1, "must be a table"},
	{"[projects.'a b']\ndir = '~/a'", 1, "cannot be a name"},
	{base + "vault = 'x'", 4, "remove one"},
	{base + "keyword = ['x']", 4, `did you mean "keywords"`},
	{base + "Keywords = ['x']", 4, `did you mean "keywords"`},
	{base + "language = 'en'", 4, "move it to the top"},
	{base + "keywords = [\n'a', # ]\n3]", 6, "text in quotes"},
	{base + "keywords = ['']", 4, "empty entry"},
	{base + "keywords = [\"日语\"，\"学习\"]", 4, "full-width ，: switch to English input and type , instead\n  4 | keywords = [\"日语\"，\"学习\"]"},
	{base + "description = “日语”", 4, "full-width “"},
	{base + "description = \"日语”", 4, "full-width ”"},
	{base + "description ＝ \"日语\"", 4, "full-width ＝"},
	{base + "\u3000description = \"a\"", 4, "full-width or non-breaking space"},
	{base + "description = hello", 4, "text in quotes"},
	{base + "dir = '/b'", 4, "already"},
	{base + "patterns = [\"\\d+\"]", 4, "single quotes"},
	{base + "patterns = [\"\\bgo\"]", 4, "backspace"},
	{base + "patterns = ['(?=a)']", 4, "RE2"},
	{base + "permissions = 'edit'", 4, "read-only, ask, edits, all"},
	{base + "check_figures = 'refuses'", 4, "refuse"},
	{base + "check_figures = true", 4, `"off", "mark" or "refuse"`},
	{base + "require_tools = 'true'", 4, "true, false or a list"},
	{base + "mcp = ['x']", 4, "unknown MCP server"},
	{base + "conversations = ['wecom：a：b']", 4, "full-width ："},
	{base + "x = " + strings.Repeat("[", 5000), 4, "nested more than"},
	{base + "[projects.b]\ndir = '~/b'", 1, "default_project: is missing"},
	{"default_project = 'note'\n" + base, 1, `did you mean "notes"`},
	{"default_project = 'notes'\n" + base + "[projects.b]\ndir='~/b'\naliases=['ＮOTES']", 7, "already names the project"},
	{"[projects.a]\ndir='~/a'\nagent='cluade'", 3, `unknown agent; did you mean "claude"`},
	{"timezone = 'Asia/Beijing'\n" + base, 1, "Asia/Shanghai"},
	{"follow_up = 5\n" + base, 1, "a number and a unit"},
	{"follow_up = '-5m'\n" + base, 1, "a number and a unit"},
	{"turn_timeout = '0s'\n" + base, 1, "longer than zero"},
	{"retention = '3m'\n" + base, 1, "m is minutes"},
	{"max_turns = 0\n" + base, 1, "whole number from 1"},
	{"max_attachment = 100\n" + base, 1, "not a size"},
	{"owners = ['wecom:a:*']\n" + base, 1, "wildcard"},
	{base + "[wechta]", 4, `did you mean "wechat"`},
	{base + "[wechat]\nbase_url = 'example.com'", 5, "https://"},
	{base + "[agents.x]\ncommand = ['x']", 4, "type: is missing"},
	{base + "[agents.x]\ntype = 'acp'", 4, "command: is missing"},
	{base + "[agents.x]\ntype = 'acp'\ncommand = 'x --acp'", 6, "write a list"},
	{base + "[agents.x]\npreset = 'qwen'\ntype = 'codex'", 6, "not the type of the preset"},
	{base + "[agents.capture]", 4, "built in"},
	{base + "[mcp.wegate]\ncommand = ['x']", 4, "wegate's own"},
	{base + "[mcp.x]", 4, "exactly one of"},
	{base + "[api]\nlisten = '8750'", 5, "a host and a port"},
	{base + "[api]\nclients = { a = 'SECRET-short' }", 5, "at least 16"},
	{base + "[api.clients]\na = 'SECRET-0123456789'\nb = 'SECRET-0123456789'", 6, "same token"},
	{base + "[wecom.webhooks.a]\nkey='k'\n[wecom.robots.a]\nbot_id='b'\nsecret='s'", 4, "different names"},
	{base + "[wecom.apps.a]\naes_key = 'SECRET-short'", 5, "not 43"},
	{base + "[notifiers.owner]\ncommand = ['x']", 4, "choose another"},
	{llm + "api_key = SECRET", 8, "api_key = ***"},
	{llm + "api_key = “SECRET”", 8, "api_key = “***”"},
	{llm + "api_key = \"SECRET", 8, "api_key = \"***"},
	{llm + "api_key = 1SECRET", 8, "api_key = ***"},
	{llm + "api_key = ['SECRET']", 8, "text in quotes"},
	{llm + "apikey = 'SECRET'", 8, `did you mean "api_key"`},
	{base + "[api.clients]\nglasses ＝ \"SECRET\"", 5, "full-width ＝"},
	{base + "[api.clients]\nglasses = SECRET", 5, "glasses = ***"},
	{job, 4, "no steps"},
	{job + "project = 'x'\n" + step, 5, "unknown project"},
	{job + "schedule = '0 25 * * *'\n" + step, 5, "not a cron line"},
	{job + "schedule = '0 0 30 2 *'\n" + step, 5, "never comes"},
	{job + "schedule = 'TZ=UTC'\n" + step, 5, "set by timezone"},
	{job + "after = 'k'\n" + step + "[jobs.k]\nafter = 'j'\nsteps = [{name='a', run=['x']}]", 5, "j → k → j"},
	{job + "after = 'x'\n" + step, 5, "unknown job"},
	{job + "output = 'a/../../x.md'\n" + step, 5, "outside the project"},
	{job + "output = '{{dat}}.md'\n" + step, 5, `did you mean "date"`},
	{job + "state = ['~/x']\n" + step, 5, "outside the project"},
	{job + "on_files = '../*.json'\n" + step, 5, "outside the project"},
	{job + "on_files = '*/x.json'\n" + step, 5, "one folder"},
	{job + "notify = ['ownr']\n" + step, 5, `did you mean "owner"`},
	{job + "notify = ['api:a']\n" + step, 5, "its own requests"},
	{job + step + step, 9, "already has a meaning"},
	{job + step + "prompt = 'x'", 8, "a step of its own"},
	{job + step + "fresh = { field = 'at', within = '1h' }", 8, "JSON Pointer"},
	{job + step + "figures = ['a']", 8, "unknown earlier step"},
	{job + step + "figures = []", 8, "gate of a prompt step"},
	{job + step + "agree = { field = '/x', step = 'a' }", 8, "unknown earlier step"},
	{job + step + "[[jobs.j.steps]]\nname='b'\nprompt='''\n[x]\n'''\nshema='x'", 13, `did you mean "schema"`},
	{job + "[[jobs.j.steps]]\nname='b'\nprompt='{{a}}'\n" + step, 7, "{{a}} is unknown"},
	{job + "[[jobs.j.steps]]\nname='b'\nprompt='{{file}}'", 7, "{{file}} is unknown"},
	{job + "on_message='(a)'\n[[jobs.j.steps]]\nname='b'\nprompt='{{2}}'", 8, "{{2}} is unknown"},
	{job + "[[jobs.j.steps]]\nname='b'\nrun=['{{event}}']", 7, "must not choose the program"},
	{job + "[[jobs.j.steps]]\nname='b'", 5, "does nothing"},
}

func TestMistakes(t *testing.T) {
	home, env := newHome(t, "", "")
	for _, m := range mistakes {
		src := source{home: home, config: m.config}
		_, err := src.load(env)
		e, ok := errors.AsType[*Error](err)
		if !ok {
			t.Errorf("%.300s\ngot %v, want %q", m.config, err, m.want)
			continue
		}
		found := false
		for _, p := range e.Problems {
			found = found || strings.HasPrefix(p.Error(), fmt.Sprintf("%s:%d: ", src.configPath(), m.line)) && strings.Contains(p.Err.Error(), m.want)
		}
		wantChinese(t, err)
		both := err.Error() + i18n.Chinese.Explain(err)
		if !found || strings.Contains(strings.ReplaceAll(both, "_SECRET}", ""), "SECRET") {
			t.Errorf("%.300s\ngot %v\nwant %q on line %d, and no secret", m.config, err, m.want, m.line)
		}
	}
}

// wantChinese fails if an error's Chinese has three English words in a row,
// outside quotes and the lines that show the file.
func wantChinese(t *testing.T, err error) {
	t.Helper()
	text := i18n.Chinese.Explain(err)
	own := regexp.MustCompile("(?m)\"[^\"]*\"|`[^`]*`|^  \\d+ \\|.*").ReplaceAllString(text, "")
	if !regexp.MustCompile(`\p{Han}`).MatchString(own) || regexp.MustCompile(`[a-z]+ [a-z]+ [a-z]+|%!`).MatchString(own) {
		t.Errorf("this is not all Chinese: %.500s", text)
	}
}

func TestMistakesInChinese(t *testing.T) {
	for _, c := range []struct{ config, dotenv, want string }{
		{base + "keyword = ['x']", "", `config.toml:4: projects.notes.keyword: 没有这个键；是不是想写 "keywords"？`},
		{base + "description = \"日语", "", "config.toml:4: 文件已经结束，但引号或括号还没有闭合"},
		{base + "description = \"日语\nagent = 'x'", "", "config.toml:4: 引号没有闭合"},
		{base + "description = hello", "", "等号后面不是合法的值"},
		{base + "description hello", "", "键名后面少了等号"},
		{base + "description = 'a' 'b'", "", "这一行的末尾有多余的内容"},
		{base + "keywords = ['a' 'b']", "", "列表里少了逗号"},
		{base + "capture = { a = 1 b = 2 }", "", "花括号里少了逗号"},
		{base + "[wechat\n", "", "表名的方括号不完整"},
		{base + "dir = '/b'", "", "同一个键或表出现了两次：请删掉其中一个"},
		{"follow_up = '５m'\n" + base, "", "（里面有全角的 ５：请切换到英文输入法，改成 5）"},
		{base + "[agents.x]\ncommand = ['x']", "", `请加上 type = "acp"、"claude"、"codex"、"command" 或 "model"`},
		{base, "KEY='abc", ".env:1: KEY：值的结尾少了 '：请补上"},
		{base, "\nKEY＝abc", ".env:2: 全角的 ＝"},
		{base, "A=${NOPE}", "${NOPE} 没有设置"},
	} {
		_, err := Load(newHome(t, c.config, c.dotenv))
		if got := i18n.Chinese.Explain(err); !strings.Contains(got, c.want) {
			t.Errorf("%s%s\ngot  %s\nwant %s", c.config, c.dotenv, got, c.want)
		}
	}
}

func TestEveryMistakeIsReportedOnce(t *testing.T) {
	_, err := Load(newHome(t, "language = 'fr'\n[projects.a]\ndir = '${NOPE}'\nagent = 'x'\n", ""))
	e, _ := errors.AsType[*Error](err)
	var lines []int
	for _, p := range e.Problems {
		lines = append(lines, p.Line)
	}
	equal(t, lines, []int{1, 3, 4})
}

func FuzzLoad(f *testing.F) {
	for _, m := range mistakes {
		f.Add(m.config)
	}
	f.Fuzz(func(t *testing.T, config string) {
		if strings.Contains(config, "vault") {
			return // it would read the disk
		}
		c, err := source{home: "/home", config: config}.load(Env{UserHome: "/user"})
		if e, ok := errors.AsType[*Error](err); ok {
			if line := e.Problems[0].Line; line < 1 || line > strings.Count(config, "\n")+1 {
				t.Errorf("line %d is not in the file", line)
			}
		} else if err != nil || c.Project(c.DefaultProject) == nil {
			t.Errorf("got %v, want an *Error or a default project", err)
		}
	})
}
