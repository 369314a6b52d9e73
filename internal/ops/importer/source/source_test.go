package source

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/config"
)

type files = map[string]string

type product func(env config.Env, dir, profile string) (*Setup, error)

func userWith(t *testing.T, dir string, set files) config.Env {
	t.Helper()
	env := config.Env{UserHome: t.TempDir()}
	for name, text := range set {
		path := filepath.Join(env.UserHome, dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return env
}

func read(t *testing.T, from product, set files) *Setup {
	t.Helper()
	s, err := from(userWith(t, "old", set), "~/old", "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func check(t *testing.T, s *Setup, got, want, remark string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s\n%v", got, want, s.Remarks)
	}
	if !strings.Contains(fmt.Sprint(s.Remarks), remark) {
		t.Errorf("no remark says %q: %v", remark, s.Remarks)
	}
}

func TestProviders(t *testing.T) {
	for _, c := range []struct{ name, yaml, env, auth, want, remark string }{
		{name: "a plain name", yaml: "model: a/b", env: "OPENROUTER_API_KEY=k", want: "a/b https://openrouter.ai/api/v1 k"},
		{name: "auto", yaml: "model: {default: deepseek/m, base_url: 'https://openrouter.ai/api/v1'}", env: "OPENROUTER_API_KEY=\nDEEPSEEK_API_KEY=k", want: "m https://api.deepseek.com/v1 k"},
		{name: "auto at an address", yaml: "model: {default: m, base_url: 'http://localhost:11434/v1/'}", env: "OPENAI_API_KEY=k", want: "m http://localhost:11434/v1 "},
		{name: "custom at a vendor", yaml: "model: {default: m, provider: custom, base_url: 'https://api.deepseek.com'}", env: "DEEPSEEK_API_KEY=k", want: "m https://api.deepseek.com/v1 k"},
		{name: "address in .env", yaml: "model: {default: m, provider: glm}", env: "GLM_API_KEY=k\nGLM_BASE_URL=https://open.bigmodel.cn/api/anthropic", want: "m https://open.bigmodel.cn/api/paas/v4 k"},
		{
			name: "auth.json", yaml: "model: {default: m, provider: zai}", want: "m https://cn.example/v4 k",
			auth: `{"providers": {"zai": {"detected_endpoint": {"base_url": "https://cn.example/v4"}}}, "credential_pool": {"zai": [{"auth_type": "api_key", "access_token": "k"}]}}`,
		},
		{name: "a coding key", yaml: "model: {default: m, provider: kimi}", env: "KIMI_API_KEY=sk-kimi-1", want: "m https://api.kimi.com/coding/v1 sk-kimi-1"},
		{name: "anthropic", yaml: "model: {default: anthropic/m-4.5, provider: anthropic}", env: "ANTHROPIC_API_KEY=k", want: "m-4-5 https://api.anthropic.com/v1 k"},
		{
			name: "named endpoints in order", env: "A=ka\nB=kb", want: "m https://a.example ka|n https://b.example kb|o https://a.example ka",
			yaml: `x: &x {api: "https://a.example", key_env: A}
providers: {a: {<<: *x, default_model: m}}
custom_providers: [{name: My B, base_url: "https://b.example", api_key: "${env:B}"}]
model: {provider: a}
fallback_model: {provider: a, model: o}
fallback_providers: [{provider: "custom:my-b", model: n}, {provider: a, model: m}]`,
		},
		{name: "pasted", yaml: "```yaml\nmodel:\n  default:\u00a0m\n  provider：ｄｅｅｐｓｅｅｋ\n```", env: "DEEPSEEK_API_KEY=k", want: "m https://api.deepseek.com/v1 k"},
		{name: "a slip", yaml: "model: {default: m, provider: depseek}", remark: "check the provider's name"},
		{name: "oauth", yaml: "model: {default: m, provider: openai-codex}", remark: `agent = "hermes"`},
		{name: "oauth by auto", yaml: "model: m", auth: `{"active_provider": "nous"}`, remark: "signs in by OAuth, so"},
		{name: "no key", yaml: "model: {default: m, provider: deepseek}", env: "DEEPSEEK_API_KEY=your_api_key", remark: "DEEPSEEK_API_KEY is not set"},
		{name: "unset variable", yaml: "model: {default: m, base_url: 'https://a.example', api_key: '${GONE}'}", remark: "GONE is not set"},
		{name: "another protocol", yaml: "model: {default: m, provider: anthropic, base_url: 'https://a.example', api_key: k}", remark: "anthropic_messages"},
		{name: "key command", yaml: "model: {provider: a, default: m}\nproviders: {a: {url: 'https://a.example', key_cmd: pass}}", remark: "from a command"},
		{name: "password", yaml: "model: {default: m, base_url: 'https://u:p@a.example'}", remark: "holds a password"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := read(t, Hermes, files{"config.yaml": c.yaml, ".env": c.env, "auth.json": c.auth})
			var got []string
			for _, p := range s.Providers {
				got = append(got, p.Model+" "+p.BaseURL+" "+p.Key)
			}
			check(t, s, strings.Join(got, "|"), c.want, c.remark)
		})
	}
}

//nolint:gosec // made-up tokens
func TestLogins(t *testing.T) {
	const h, o = hermesAccounts + "/", clawAccounts + "/"
	for _, c := range []struct {
		name         string
		from         product
		files        files
		want, remark string
	}{
		{".env beats the rest", Hermes, files{
			h + "a.json": `{"token": "old", "user_id": "u"}`, h + "b.json": `{"token": "t", "user_id": "v"}`, h + "a.sync.json": `{"get_updates_buf": "c"}`,
			".env": "WEIXIN_ACCOUNT_ID=a\nWEIXIN_TOKEN=new", "config.yaml": "platforms: {weixin: {token: yaml, extra: {allow_from: [g, '*']}}}",
			"platforms/pairing/weixin-approved.json": `{"paired": {}}`,
		}, "u a new c|[g paired]", "no longer uses"},
		{"the newest scan", Hermes, files{
			h + "a.json": `{"token": "new", "user_id": "u", "saved_at": "2026-02-01T00:00:00Z"}`, h + "b.json": `{"token": "old", "user_id": "u", "saved_at": "2026-01-01T00:00:00Z"}`,
		}, "u a new |[]", "later scan"},
		{"only .env", Hermes, files{".env": "WEIXIN_ACCOUNT_ID=a\nWEIXIN_TOKEN=t\nWEIXIN_HOME_CHANNEL=u"}, "u a t |[]", "taken to be u"},
		{"an unknown owner", Hermes, files{".env": "WEIXIN_ACCOUNT_ID=a\nWEIXIN_TOKEN=t\nWEIXIN_ALLOWED_USERS=u,v"}, "[u v]", "who the owner is"},
		{"disabled", Hermes, files{".env": "WEIXIN_DM_POLICY=disabled\nWEIXIN_ALLOWED_USERS=u"}, "[]", "switched off"},
		{"openclaw", OpenClaw, files{
			clawAccounts + ".json": `["b-im-bot", "a-im-bot", "../x"]`, o + "a@im.bot.json": `{"token": "ta", "userId": "u"}`, o + "gone.json": "{}",
			o + "b-im-bot.json": `{"token": "tb", "userId": "v"}`, o + "b-im-bot.sync.json": `{"get_updates_buf": "c"}`,
			"credentials/openclaw-weixin-b-im-bot-allowFrom.json": `{"version": 1, "allowFrom": ["g"]}`,
		}, "v b@im.bot tb c|u a@im.bot ta |[g]", "gone true OpenClaw no longer"},
		{"early openclaw", OpenClaw, files{
			clawAccounts + ".json": `["default"]`, "credentials/openclaw-weixin/credentials.json": `{"token": "t"}`,
			"agents/default/sessions/.openclaw-weixin-sync/default.json": `{"get_updates_buf": "c"}`,
			"credentials/openclaw-weixin-default-allowFrom.json":         `{"allowFrom": ["u"]}`,
		}, "u default t c|[u]", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, got := read(t, c.from, c.files), ""
			for _, l := range s.Logins {
				got += strings.Join([]string{l.UserID, l.BotID, l.Token, l.Cursor}, " ") + "|"
			}
			check(t, s, got+fmt.Sprint(s.Allowed), c.want, c.remark)
		})
	}
}

func TestWorkDirThatIsNoProject(t *testing.T) {
	for terminal, remark := range map[string]string{
		"{cwd: .}": "names no folder", "{cwd: auto}": "names no folder", "{cwd: '~'}": "too wide", "{cwd: ~/gone}": "not a folder",
		"{cwd: notes}": "not an absolute", "{cwd: ~/old, backend: docker}": "docker backend",
	} {
		s := read(t, Hermes, files{"config.yaml": "terminal: " + terminal})
		check(t, s, s.WorkDir, "", remark)
	}
}

func TestProfiles(t *testing.T) {
	env := userWith(t, ".hermes", files{"SOUL.md": "default", "active_profile": "work\n", "profiles/work/SOUL.md": "work", "profiles/play/SOUL.md": "play"})
	for asked, want := range map[string]string{"": "work", "play": "play", "default": "default"} {
		if s, err := Hermes(env, "", asked); err != nil || s.Persona != want {
			t.Errorf("profile %q: %+v, %v", asked, s, err)
		}
	}
	if _, err := Hermes(env, "", "../.."); err == nil || !strings.Contains(err.Error(), "default, play, work") {
		t.Errorf("an unknown profile: %v", err)
	}
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"b": "//c,]"}], "d": null}`, "{/* c */ \"a\": \"x\ny\", // d\n}", `{"jobs": [{"a"`, strings.Repeat("[", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parseJSON(text)
		var want map[string]string
		if json.Unmarshal([]byte(text), &want) != nil {
			got.fields()
			return
		}
		for key, value := range want {
			if err != nil || value != "" && got.get(key).text() != strings.TrimSpace(value) && strings.Count(text, ":") == 1 {
				t.Errorf("%s is %q, want %q: %v", key, got.get(key).text(), value, err)
			}
		}
	})
}

func TestUntidyJSON(t *testing.T) {
	got, err := parseJSON("```json\n// note\n{/* c */ \"n\": [1, NaN, Infinity], \"a\": [\"x\n//y,]\",], }\n```\n")
	if diff := cmp.Diff([]string{"x\n//y,]"}, got.get("a").words()); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func FuzzYAML(f *testing.F) {
	for _, seed := range []string{"a: &a {<<: *a, b: *a}", "a: [\nb:\n\tc: 1", "- a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := parseYAML(text)
		if !root.isMap() {
			t.Fatal("no mapping")
		}
		for key, value := range root.fields() {
			value.get(key, "b").words()
		}
	})
}

func TestDotenv(t *testing.T) {
	vars, bad := parseDotenv("export A = a$b#c # note\nB=\"C:\\notes\" # x\nC='it\\'s'\nD=${A}/${GONE}\nE=“k”\nF=\"open\n=x\nG= # none\n", func(string) string { return "" })
	want := map[string]string{"A": "a$b#c", "B": `C:\notes`, "C": "it's", "D": "a$b#c/${GONE}", "E": "k", "G": ""}
	if diff := cmp.Diff(want, vars) + cmp.Diff([]int{6, 7}, bad); diff != "" {
		t.Error(diff)
	}
}

func FuzzDotenv(f *testing.F) {
	f.Add("A=1\nA=${A}${A}\nB='\\")
	f.Fuzz(func(t *testing.T, text string) {
		vars, _ := parseDotenv(text, func(string) string { return "" })
		for name, value := range vars {
			if !isVarName(name) || len(value) > maxValueBytes+len(text) {
				t.Errorf("%q has %d bytes", name, len(value))
			}
		}
	})
}
