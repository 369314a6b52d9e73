package presets

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/portable"
	"wegate/internal/util/i18n"
)

func TestWarnings(t *testing.T) {
	const trust = "GEMINI_CLI_TRUST_WORKSPACE=true"
	checkWarnings(t, []warningCase{
		{agent: "claude"}, {agent: "codex"}, {agent: "qwen"}, {agent: "gemini", env: trust}, {agent: "opencode"}, {agent: "capture"},
		{agent: "x", tables: "[agents.x]\ntype = 'acp'\ncommand = ['x']", want: "only for the tool calls that it asks about"},
		{agent: "x", tables: "[agents.x]\ntype = 'command'\ncommand = ['x']", want: `cannot be held to permissions = "edits"`},
		{agent: "codex", files: tree{".codex/rules/a.rules": `prefix_rule(pattern=["x"], decision="allow")`}, want: "a.rules"},
		{agent: "qwen", files: tree{".qwen/settings.json": `{"permissions": {"allow": ["Bash"]}}`}, want: "settings.json"},
		{agent: "qwen", env: "QWEN_CODE_SYSTEM_DEFAULTS_PATH=/defaults.json", want: "permissions.ask"},
		{agent: "opencode", files: tree{"repo/opencode.json": `{"agent": {"build": {"permission": {"bash": "allow"}}}}`}, want: "opencode.json"},
		{agent: "hermes", tables: "[agents.hermes]\nenv = { HERMES_CRON_SESSION = '' }", want: "does not ask before every command"},
		{agent: "gemini", want: "does not trust", evenAtAll: true},
		{agent: "gemini", env: trust + " GEMINI_SANDBOX=docker", want: "Obsidian's CLI", evenAtAll: true},
		{agent: "claude", files: tree{".claude/settings.json": `{"sandbox": {"enabled": true}}`}, want: "Obsidian's CLI", evenAtAll: true},
		{agent: "claude", files: tree{".claude/settings.json": `{"sandbox": {"enabled": true, "excludedCommands": ["Obsidian *"]}}`}},
	})
}

type warningCase struct {
	agent, tables, env string
	files              tree
	want               string // in the only warning
	evenAtAll          bool
}

func checkWarnings(t *testing.T, cases []warningCase) {
	for _, c := range cases {
		t.Run(c.agent+" "+c.want, func(t *testing.T) {
			e := newDesk(t, c.files).entry(c.agent, c.tables, strings.Fields(c.env)...)
			got := e.Warnings(Use{Level: agent.Edits, ObsidianCLI: true})
			if len(got) != min(len(c.want), 1) || !strings.Contains(fmt.Sprint(got), c.want) {
				t.Errorf("got %q, want one with %q", got, c.want)
			}
			for _, warning := range got {
				if problem, remedy := i18n.Chinese.Apart(warning); !strings.HasPrefix(problem, "智能体 "+c.agent) || remedy == "" {
					t.Errorf("in Chinese it is %q, with the remedy %q", problem, remedy)
				}
			}
			if got := e.Warnings(Use{Level: agent.All, ObsidianCLI: true}); (len(got) > 0) != c.evenAtAll {
				t.Errorf("with all permissions: %q", got)
			}
		})
	}
}

func TestTerminal(t *testing.T) {
	d := newDesk(t, nil)
	const tables = "[agents.work]\npreset = 'hermes'\ncommand = ['/my bin/hermes', '-p', 'w', 'acp']\nenv = { HERMES_HOME = '/h h', OPENAI_API_KEY = 'sk-secret' }"
	for name, want := range map[string]string{
		"claude": "claude --resume s1", "codex": "codex --sandbox read-only -c 'approval_policy=on-request' resume s1", "qwen": "qwen --resume s1", "gemini": "gemini --resume s1",
		"opencode": "opencode --session s1", "work": "HERMES_HOME='/h h' '/my bin/hermes' -p w --resume s1",
	} {
		e := d.entry(name, tables)
		e.launch.Dir = "/it's $here"
		if got, _ := e.terminal("s1", false); got != `cd '/it'\''s $here' && `+want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	e := d.entry("claude", "")
	e.launch.Dir = `C:\it’s`
	if got, _ := e.terminal("s1", true); got != `Set-Location -LiteralPath 'C:\it’’s' -ErrorAction Stop; & 'claude' '--resume' 's1'` {
		t.Errorf("for PowerShell: %s", got)
	}
	for _, c := range [][2]string{{"capture", "s1"}, {"claude", ""}, {"claude", "--yolo"}} {
		if got, ok := d.entry(c[0], "").Terminal(c[1]); ok {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "a b", "it's", "$(x)`y`", "~", "a=b", "日语\n*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		word = strings.NewReplacer("\x00", "", "\r", "").Replace(strings.ToValidUTF8(word, ""))
		if got, err := shell.Fields(quotePOSIX(word), func(string) string { return "" }); err != nil || !slices.Equal(got, []string{word}) {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	})
}

func TestStampFollowsTheEnvironment(t *testing.T) {
	d := newDesk(t, nil)
	first := d.entry("claude", "", "A=1").Stamp()
	if first != d.entry("claude", "", "A=1").Stamp() || first == d.entry("claude", "", "A=2").Stamp() {
		t.Error("the stamp does not follow the environment")
	}
}

func TestObsidianCLIInAnyCase(t *testing.T) {
	for name, want := range map[string]bool{"obsidian": true, "Obsidian": true, "other": false} {
		if got := newDesk(t, holding("bin/"+name+portable.Exe)).entry("claude", "").HasObsidianCLI(); got != want {
			t.Errorf("with %s: %v", name, got)
		}
	}
}

func TestHermesDoesNotStartWithoutItsOverlay(t *testing.T) {
	d := newDesk(t, tree{".wegate/agents": "a file in the way"})
	if _, err := d.entry("hermes", "").New(nil).Open(t.Context(), agent.Setup{}); err == nil || !strings.Contains(err.Error(), "ask for permission") {
		t.Errorf("got %v", err)
	}
}

func TestOpencodeAsksAndKeepsDenials(t *testing.T) {
	d := newDesk(t, tree{
		".config/opencode/opencode.json": `{"permission": {"*": "allow", "bash": {"git *": "allow", "git push*": "deny"}, "webfetch": "deny"}}`,
		"repo/opencode.jsonc":            `{"mcp": {"db": {"type": "local"}}, "permission": {"db_drop": "deny"}}`,
	})
	const want = `{"tas?":"deny","bash*":{"*":"ask","git *":"ask","git push*":"deny"},"edit*":{"*":"ask"},"webfetch*":{"*":"deny"},"websearch*":{"*":"ask"},` +
		`"db_*":{"*":"ask"},"db_drop*":"deny"}`
	if got := d.entry("opencode", "").opencodePermissions(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCheck(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") {
		case "Bearer good-key":
			http.NotFound(w, r) // it has no list of models
		case "Bearer proxied-key":
			w.WriteHeader(http.StatusProxyAuthRequired)
		default:
			http.Error(w, `{"error":{"message":"no such key as wrong-key"}}`, http.StatusUnauthorized)
		}
	}))
	defer provider.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const model = "type = 'model'\nmodel = 'm'\nbase_url = %q\napi_key = %q"
	for table, want := range map[string]string{
		fmt.Sprintf("type = 'acp'\ncommand = [%q, %q, '$HOME/log']", self, agenttest.ACPArg): "",
		fmt.Sprintf("type = 'acp'\ncommand = [%q, '-test.list=^$']", self):                   "try its command in a terminal",
		fmt.Sprintf("type = 'command'\ncommand = [%q, '-no-such-flag']", self):               "",
		fmt.Sprintf(model, provider.URL, "good-key"):                                         "",
		fmt.Sprintf(model, provider.URL, "wrong-key"):                                        "correct its api_key",
		fmt.Sprintf(model, provider.URL, "proxied-key"):                                      "the proxy wants",
		fmt.Sprintf(model, gone.URL, "good-key"):                                             "check its base_url",

		"preset = 'qwen'":                        "npm install -g @qwen-code/qwen-code",
		"type = 'command'\ncommand = ['absent']": "command in [agents.x]",
	} {
		err := newDesk(t, nil).entry("x", "[agents.x]\n"+table).Check(t.Context())
		if got := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "wrong-key") {
			t.Errorf("%s: got %v, want %q", table, err, want)
		}
	}
}
