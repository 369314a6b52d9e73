package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"wegate/internal/testkit/portable"
)

func edit(t testing.TB, home string, env Env) *Editor {
	t.Helper()
	e, err := Edit(home, env)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestSet(t *testing.T) {
	for _, c := range []struct{ before, path, after string }{
		{"a = 'x' # why\n", "a", "a = 1 # why\n"},
		{"a = [\n 2, # two\n]\nb = 2\n", "a", "a = 1\nb = 2\n"},
		{"b = 2 # why\n\n# about t\n[t]\n", "a", "b = 2 # why\na = 1\n\n# about t\n[t]\n"},
		{"# about t\n[t]\n", "a", "a = 1\n\n# about t\n[t]\n"},
		{"[t]\nb = '''\n[u]\n'''\n\n[u]\n", "t.a", "[t]\nb = '''\n[u]\n'''\na = 1\n\n[u]\n"},
		{"[t] # why", "t.a", "[t] # why\na = 1"},
		{"b = 2", "t.u.a", "b = 2\n\n[t.u]\na = 1\n"},
		{"[t.u]\n", "t.a", "[t.u]\n\n[t]\na = 1\n"},
		{"t = { b = 2 }\n", "t.a", "t = { b = 2, a = 1 }\n"},
		{"t = {}\n", "t.u.a", "t = { u.a = 1 }\n"},
		{"[s]\nt.b = 2\n", "s.t.a", "[s]\nt.b = 2\nt.a = 1\n"},
		{"['日语']\n\"a\" = 2\n", "日语.a", "['日语']\n\"a\" = 1\n"},
	} {
		e := &Editor{config: document{text: c.before}}
		path := strings.Split(c.path, ".")
		e.Set(path[:len(path)-1], path[len(path)-1], Int(1))
		equal(t, e.config.text, c.after)
		if _, _, err := parseTOML("", e.config.text); err != nil || e.err != nil {
			t.Errorf("%q: %v, %v", c.before, err, e.err)
		}
	}
}

func TestAddProjectKeepsTheFile(t *testing.T) {
	const before = "# 我的配置\n" + base
	for name, enc := range encodings {
		t.Run(name, func(t *testing.T) {
			home, env := newHome(t, onWindows(t, enc, before), "")
			err := AddProject(home, env, NewProject{Name: "日语", Dir: filepath.Join(env.UserHome, "jp"), Keywords: []string{"日语学习"}})
			if err != nil {
				t.Fatal(err)
			}
			want := "default_project = \"notes\"\n\n" + before + "\n[projects.\"日语\"]\ndir = \"~/jp\"\nkeywords = [\"日语学习\"]\nagent = \"claude\"\n"
			equal(t, read(t, filepath.Join(home, FileName)), onWindows(t, enc, want))
		})
	}
}

func TestBadEditsChangeNothing(t *testing.T) {
	home, env := newHome(t, base, "")
	for want, p := range map[string]NewProject{
		"already exists":    {Name: "notes", Dir: "~/a"},
		"already names":     {Name: "NOTES", Dir: "~/a"},
		"relative path":     {Name: "a", Dir: "."},
		"unknown agent":     {Name: "a", Dir: "~/a", Agent: "x"},
		"cannot be a name:": {Name: "a]\n[b", Dir: "~/a"},
	} {
		if err := AddProject(home, env, p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	equal(t, read(t, filepath.Join(home, FileName)), base)
}

func TestSaveSparesAnEditMadeMeanwhile(t *testing.T) {
	home, env := newHome(t, base, "")
	e := edit(t, home, env)
	e.Set(nil, "language", String("en"))
	write(t, filepath.Join(home, FileName), base+"# mine\n")
	if _, err := e.Save(); err == nil {
		t.Error("Save overwrote the user's edit")
	}
	equal(t, read(t, filepath.Join(home, FileName)), base+"# mine\n")
}

func TestMerge(t *testing.T) {
	home, env := newHome(t, base, "# keys\nOLD=1 # first\n")
	e := edit(t, home, env)
	e.SetVar("OLD", "2")
	e.SetVar("KIMI_KEY", "it's $ecret")
	e.AppendTable([]string{"agents", "kimi"}, Field{"type", String("model")}, Field{"base_url", String("https://example.com")},
		Field{"model", String("k2")}, Field{"api_key", Var("KIMI_KEY")}, Field{"vision", Bool(true)}, Field{Key: "unset"})
	e.Set([]string{"projects", "notes"}, "agent", Strings("kimi", "capture"))
	e.AppendTable([]string{"jobs", "j"}, Field{"schedule", String("@daily")})
	e.AppendItem([]string{"jobs", "j", "steps"}, Field{"name", String("a")}, Field{"run", Strings("date")}, Field{"env", Inline(Field{"A", String("${B}")})})
	if _, err := e.Save(); err != nil {
		t.Fatal(err)
	}
	c := mustLoad(t, home, env)
	equal(t, []any{c.Agents["kimi"].APIKey, c.Projects[0].Agents, c.Jobs[0].Steps[0].Env["A"], e.Has("agents", "kimi"), e.Has("mcp"), e.Var("OLD")},
		[]any{"it's $ecret", []string{"kimi", "capture"}, "${B}", true, false, "2"})
	equal(t, read(t, filepath.Join(home, EnvFileName)), "# keys\nOLD='2' # first\nKIMI_KEY=\"it's $ecret\"\n")
}

func FuzzQuoting(f *testing.F) {
	for _, seed := range []string{`C:\a`, `it's \ "x"`, "a\n[b]\x00\x7f", "${A} $${B} $"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) || len(s) > maxValueBytes {
			return
		}
		e := &Editor{env: Env{UserHome: portable.Abs("/user")}, config: document{text: base}}
		e.Set([]string{"projects", "notes"}, "description", String(s))
		e.Set([]string{"wechat"}, "channel_version", String(s))
		c, err := e.Check()
		if err != nil {
			t.Fatal(err)
		}
		equal(t, []string{c.Projects[0].Description, c.WeChat.ChannelVersion}, []string{s, s})
	})
}

func TestWriteFirst(t *testing.T) {
	env := Env{UserHome: t.TempDir()}
	home := filepath.Join(env.UserHome, ".wegate")
	if err := WriteFirst(home, env, "nope"); err == nil {
		t.Error("an unknown agent was written")
	}
	if err := WriteFirst(home, env, "qwen"); err != nil {
		t.Fatal(err)
	}
	if err := WriteFirst(home, env, "claude"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("the second time: got %v, want fs.ErrExist", err)
	}
	c := mustLoad(t, home, env)
	p := c.Project("notes")
	equal(t, []any{p.Dir, p.Agents, len(c.Warnings)}, []any{filepath.Join(env.UserHome, "wegate-notes"), []string{"qwen"}, 0})
	if _, err := os.Stat(p.Dir); err != nil {
		t.Error(err)
	}
	for path, mode := range map[string]fs.FileMode{home: 0o700, c.Path: 0o600} {
		if info, err := os.Stat(path); err != nil {
			t.Error(err)
		} else if !portable.HasMode(info, mode) {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}
