package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// base is three lines long.
const base = "[projects.notes]\ndir = \"~/notes\"\nagent = \"claude\"\n"

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func newHome(t testing.TB, config, dotenv string, vars ...string) (string, Env) {
	t.Helper()
	user := t.TempDir()
	home := filepath.Join(user, ".wegate")
	write(t, filepath.Join(home, FileName), config)
	if dotenv != "" {
		write(t, filepath.Join(home, EnvFileName), dotenv)
	}
	return home, Env{UserHome: user, Vars: vars}
}

func mustLoad(t testing.TB, home string, env Env) *Config {
	t.Helper()
	c, err := Load(home, env)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func load(t testing.TB, config, dotenv string, vars ...string) *Config {
	t.Helper()
	home, env := newHome(t, config, dotenv, vars...)
	return mustLoad(t, home, env)
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestDefaults(t *testing.T) {
	c := load(t, base, "", "TZ=Asia/Tokyo")
	equal(t, []any{c.DefaultProject, string(c.Language), c.Location.String(), c.MaxTurns, c.MaxAgents, c.MaxAttachment},
		[]any{"notes", "zh", "Asia/Tokyo", 8, 4, int64(100 << 20)})
	equal(t, []time.Duration{c.FollowUp, c.SessionIdle, c.TurnTimeout, c.ApprovalTimeout, c.AgentIdle, c.Retention},
		[]time.Duration{5 * time.Minute, 12 * time.Hour, 30 * time.Minute, 5 * time.Minute, 30 * time.Minute, 0})
	equal(t, c.WeChat, WeChat{
		BaseURL: "https://ilinkai.weixin.qq.com",
		SendGap: 1500 * time.Millisecond, SendBudget: 10, CaptionWait: 20 * time.Second,
	})
	equal(t, c.BillingNotice, BillingNotice{PSOnly: true, DMOnly: true, MaxFrequency: Daily})
	equal(t, c.Projects, []*Project{{
		Name: "notes", Line: 1, Dir: filepath.Join(filepath.Dir(c.Home), "notes"), Agents: []string{"claude"},
		Permissions: agent.Edits, GuestPermissions: agent.ReadOnly, Sandbox: "guests", Clippings: "Clippings",
	}})
	equal(t, []any{c.API.Listen, len(c.Warnings), len(c.Agents)}, []any{"", 0, 7})
}

func TestNoConfig(t *testing.T) {
	if _, err := Load(t.TempDir(), Env{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestSettings(t *testing.T) {
	c := load(t, `default_project = "z"
retention = "90d"
max_attachment = "1.5 GB"
follow_up = 0
session_idle = "1d12h"
owners = ["wechat:@mum"]
[wechat]
base_url = "https://example.com"
[projects.z]
dir = "${ROOT}/z"
agent = ["codex", "capture"]
require_tools = ["*revenue*"]
description = "costs ${price}"
[projects."日语"]
dir = "~"
require_tools = true
patterns = ['\p{Hiragana}{2}']
conversations = ["wechat:*", "wecom:*"]
`, "ROOT=~/all\n", "WEGATE_WECHAT_URL=http://127.0.0.1:9/")
	equal(t, []any{c.Retention, c.MaxAttachment, c.FollowUp, c.SessionIdle, c.WeChat.BaseURL},
		[]any{90 * 24 * time.Hour, int64(3 << 29), time.Duration(0), 36 * time.Hour, "http://127.0.0.1:9"})
	equal(t, c.Owners, []routing.Conversation{{Channel: routing.WeChat, ID: "@mum"}})
	equal(t, c.projectNames(), []string{"z", "日语"})
	z, jp := c.Projects[0], c.Project("日语")
	equal(t, []string{z.Dir, z.Description}, []string{filepath.Join(jp.Dir, "all", "z"), "costs ${price}"})
	equal(t, []RequireTools{z.RequireTools, jp.RequireTools}, []RequireTools{{true, []string{"*revenue*"}}, {On: true}})
	equal(t, jp.Agents, z.Agents)
	equal(t, jp.Patterns[0].FindString("駅はどこ"), "はど")
}

func TestAgents(t *testing.T) {
	c := load(t, base+`[agents.claude]
command = ["/opt/claude"]
[agents.work]
preset = "qwen"
env = { A = "$${B}" }
[agents.other]
type = "codex"
[agents.qwen]
type = "model"
base_url = "https://example.com/v1/chat/completions"
model = "qwen-max"
[agents.gemini]
type = "command"
command = "cat"
`, "")
	for _, want := range []*Agent{
		{Name: "claude", Type: Claude, Preset: "claude", Command: []string{"/opt/claude"}},
		{Name: "work", Type: ACP, Preset: "qwen", Command: []string{"qwen", "--acp"}, Env: map[string]string{"A": "${B}"}},
		{Name: "other", Type: Codex, Preset: "codex", Command: []string{"codex"}},
		{Name: "qwen", Type: Model, BaseURL: "https://example.com/v1", Model: "qwen-max", ContextTokens: 64000, MaxSteps: 30},
		{Name: "gemini", Type: Command, Command: []string{"cat"}},
	} {
		equal(t, c.Agents[want.Name], want)
	}
}

func TestVault(t *testing.T) {
	home, env := newHome(t, "[projects.jp]\nvault = \"japanese\"\n", "")
	dir := filepath.Join(env.UserHome, "japanese")
	write(t, filepath.Join(dir, "note.md"), "")
	for _, folder := range []string{".config", "Library/Application Support", "AppData/Roaming"} {
		write(t, filepath.Join(env.UserHome, folder, "obsidian", "obsidian.json"), `{"vaults":{"1":{"path":"`+filepath.ToSlash(dir)+`"}}}`)
	}
	equal(t, mustLoad(t, home, env).Projects[0].Dir, dir)
}

func TestJob(t *testing.T) {
	c := load(t, "timezone = \"Asia/Shanghai\"\n"+base+`[mcp.stock]
command = ["stock"]
[wecom.webhooks.ops]
key = "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=abc-123-def"
[notifiers.mail]
command = ["mail"]
[jobs.recap]
schedule = "0 18 * * 6-7"
on_message = '(?P<id>TEST-\d+) (\w+)'
on_files = "inbox/*"
output = "daily/{{date}}-{{id}}.md"
notify = ["owner", "ops", "wecom:ops", "mail", "wechat:@mum"]
notify_fallback = "mail"
[[jobs.recap.steps]]
name = "prices"
mcp = { server = "stock", tool = "snapshot", args = { day = "{{date}}", n = 3 } }
schema = "s.json"
fresh = { field = "/at", within = "1h" }
[[jobs.recap.steps]]
name = "second"
run = ["fetch", "{{2}}", "{{event.a.b}}"]
agree = { field = "/x", step = "prices", tolerance = 0.01 }
[[jobs.recap.steps]]
name = "报告"
prompt = "Use {{prices}}, {{message}} and {{file}}."
timeout = "2m"
`, "")
	j := c.Job("recap")
	saturdayNight := time.Date(2026, 6, 6, 15, 0, 0, 0, time.UTC)
	equal(t, j.Schedule.Next(saturdayNight).UTC(), time.Date(2026, 6, 7, 10, 0, 0, 0, time.UTC))
	equal(t, []any{j.Project, j.Line, j.State, j.LateLimit}, []any{"notes", 11, []string{"STATE.md"}, 6 * time.Hour})
	equal(t, c.WeCom.Webhooks[0].Key, "abc-123-def")
	mum := routing.Conversation{Channel: routing.WeChat, ID: "@mum"}
	equal(t, j.Notify, []Target{{Kind: ToOwner}, {Kind: ToWebhook, Name: "ops"}, {Kind: ToNotifier, Name: "mail"}, {Kind: ToConversation, Conversation: mum}})
	for _, target := range j.Notify {
		again, _ := c.ParseTarget(target.String())
		equal(t, again, target)
	}
	prices, second, report := j.Steps[0], j.Steps[1], j.Steps[2]
	args, _ := prices.MCP.Args.Expand(func(string) (string, error) { return "today", nil })
	equal(t, string(args), `{"day":"today","n":3}`)
	equal(t, []any{prices.Line, second.Line, prices.Schema}, []any{18, 23, filepath.Join(c.Projects[0].Dir, "s.json")})
	equal(t, prices.Fresh, &Fresh{"/at", time.Hour})
	equal(t, second.Agree, &Agree{"/x", "prices", "/x", 0.01})
	equal(t, []any{report.Kind, report.Agents, report.Timeout, second.Timeout}, []any{PromptStep, []string{"claude"}, 2 * time.Minute, 30 * time.Minute})
}

func TestSecretsAndChildEnv(t *testing.T) {
	c := load(t, base+`[agents.m]
type = "model"
base_url = "${ENDPOINT}"
model = "m"
api_key = "${FROM_SHELL}"
[agents.claude]
env = { ANTHROPIC_API_KEY = "${MINE}" }
[mcp.web]
url = "https://example.com/mcp?token=in-the-address"
headers = { Authorization = "Bearer header-secret", Accept = "application/json" }
`, "ENDPOINT=https://example.com/v1\nMINE=agent-key-1\nOTHER_TOKEN=unused-one\nDEBUG=verbose\n",
		"PATH=/bin", "FROM_SHELL=shell-secret", "DEBUG=1", "LANG=C")
	equal(t, c.Secrets(), []string{"in-the-address", "header-secret", "shell-secret", "agent-key-1", "unused-one"})
	equal(t, c.ChildEnv(nil), []string{"PATH=/bin", "LANG=C"})
	equal(t, c.ChildEnv(map[string]string{"LANG": "zh", "A": "1"}), []string{"PATH=/bin", "A=1", "LANG=zh"})
	if load(t, base, "").ChildEnv(nil) == nil {
		t.Error("a nil environment would make a child inherit everything")
	}
}

func TestWarnings(t *testing.T) {
	for config, want := range map[string]string{
		base + `keywords = ["日语学习，学习日语"]`:                      ":4: projects.notes.keywords",
		base + `conversations = ["wecom:ofice:x"]`:             "unknown WeCom robot or app",
		base + "[api]\nlisten = \"127.0.0.1:1\"":               "nobody can use the API",
		base + `description = "x"` + "\n[mcp.a]\nurl='${U}'":   "the environment, which wins",
		base + `allow_commands = ["cd crm && python3 x.py *"]`: "holds several commands",
		"[projects.a]\ndir = '~/a'":                            "has no agent",
		"[projects.a]\ndir='~/a'\nagent=['capture','claude']":  "never tried",
	} {
		got := load(t, config, "U=http://a\n", "U=http://b").Warnings
		if !slices.ContainsFunc(got, func(w error) bool { return strings.Contains(w.Error(), want) }) {
			t.Errorf("%s\ngot %q, want %q", config, got, want)
		}
		for _, w := range got {
			wantChinese(t, w)
			if problem, remedy := i18n.English.Apart(w); remedy == "" || strings.Contains(problem, remedy) {
				t.Errorf("%q has no remedy apart from it, but %q", problem, remedy)
			}
		}
	}
}

var encodings = map[string]encoding.Encoding{
	"UTF-8":          unicode.UTF8,
	"UTF-8 with BOM": unicode.UTF8BOM,
	"UTF-16":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"GBK":            simplifiedchinese.GBK,
}

// onWindows returns text as Notepad would save it.
func onWindows(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	saved, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestEncodings(t *testing.T) {
	for name, e := range encodings {
		t.Run(name, func(t *testing.T) {
			c := load(t, onWindows(t, e, "[projects.a]\ndir = \"~/${D}\"\nkeywords = [\"日语学习\"]\n"), onWindows(t, e, "D=我的笔记\n"))
			equal(t, []string{filepath.Base(c.Projects[0].Dir), c.Projects[0].Keywords[0]}, []string{"我的笔记", "日语学习"})
		})
	}
}

func TestHome(t *testing.T) {
	user := t.TempDir()
	for vars, want := range map[string]string{"A=1": ".wegate", "WEGATE_HOME=~/w": "w"} {
		got, _ := Env{user, []string{vars}}.Home()
		equal(t, got, filepath.Join(user, want))
	}
	if _, err := (Env{}).Home(); err == nil {
		t.Error("a home was found without HOME")
	}
}
