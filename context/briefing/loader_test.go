package briefing

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/context/internal/filetest"
)

func skillText(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\n"
}

// setUp makes a home in h and a project in p.
func setUp(t testing.TB, files filetest.Files) (base string, in Input) {
	base = filetest.New(t, files)
	filetest.Write(t, base, filetest.Files{"h/.env": "KEY=SECRET", "p/note.md": ""})
	return base, Input{Home: filepath.Join(base, "h"), Dir: filepath.Join(base, "p"), Private: true}
}

// settle loads until the files are old enough for the result to be kept.
func settle(t testing.TB, l *Loader, in Input) *Standing {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if s := l.Load(in); s == l.Load(in) {
			return s
		}
	}
	t.Fatal("the result is never kept")
	return nil
}

// wantMarkers checks that text has each of present once, in order, and none of absent.
func wantMarkers(t *testing.T, text, present, absent string) {
	t.Helper()
	at := 0
	for marker := range strings.FieldsSeq(present) {
		if strings.Count(text, marker) != 1 || strings.Index(text, marker) < at {
			t.Errorf("%s is not there once, in its place:\n%s", marker, text)
		}
		at = strings.Index(text, marker)
	}
	for marker := range strings.FieldsSeq(absent) {
		if strings.Contains(text, marker) {
			t.Errorf("%s is there:\n%s", marker, text)
		}
	}
}

var everything = filetest.Files{
	"h/SOUL.md": "M-soul", "h/USER.md": "M-user", "h/MEMORY.md": "M-global", "h/skills/g/SKILL.md": skillText("g", "M-homeskill"),
	"p/AGENTS.md": "M-agents @more.md", "p/more.md": "M-import", "p/MEMORY.md": "M-memory",
	"p/.agents/skills/kind/s/SKILL.md": skillText("s", "M-skill") + "M-body", "other/MEMORY.md": "M-other",
}

func TestUnknownAgentGetsEverything(t *testing.T) {
	var l Loader
	_, in := setUp(t, everything)
	in.Facts = "M-facts"
	s := l.Load(in)
	wantMarkers(t, s.Text, "M-soul M-agents M-import M-skill M-homeskill M-facts M-user M-global M-memory", "M-body M-other")
	filetest.WantWarnings(t, s.Warnings)
	if again := new(Loader).Load(in); again.Text != s.Text || again.Digest() != s.Digest() || s.Since("") != s.Text || s.Since("?") != s.Text {
		t.Error("the same files give another text")
	}
	in.Private = false
	wantMarkers(t, l.Load(in).Text, "M-soul M-memory", "M-user M-global")
}

func TestNothingToSay(t *testing.T) {
	_, in := setUp(t, nil)
	s := new(Loader).Load(in)
	if data, _ := json.Marshal(s); string(data) != `{"sources":[],"skills":[],"warnings":[]}` || s.Text != "" {
		t.Errorf("got %s and %q", data, s.Text)
	}
}

func TestEditsAreInForceAtOnce(t *testing.T) {
	var l Loader
	base, in := setUp(t, everything)
	for _, edit := range []struct{ path, text, present, absent string }{
		{"p/more.md", "M-IMPORT", "M-IMPORT", "M-agents M-skill M-soul"},
		{"p/claude.md", "M-new @later.md", "M-new", "M-agents"},
		{"p/later.md", "M-later", "M-later", "M-new"},
		{"h/USER.md", "M-USER", "M-USER", "M-global"},
		{"p/.agents/skills/kind/s/SKILL.md", skillText("s", "M-skill") + "M-BODY", "again", "M-skill"},
		{"p/.agents/skills/kind/t/SKILL.md", skillText("t", "M-second"), "M-second", "M-agents"},
		{"p/.qwen/skills/u/SKILL.md", skillText("u", "M-third"), "M-third", "M-agents"},
		{"p/MEMORY.md", "", "Disregard MEMORY.md", "M-memory"},
		{"AGENTS.md", "M-root", "", "wegate"},
		{".git/HEAD", "", "M-root", "M-agents M-skill"},
	} {
		before := settle(t, &l, in)
		filetest.Write(t, base, filetest.Files{edit.path: edit.text})
		wantMarkers(t, l.Load(in).Since(before.Digest()), edit.present, edit.absent)
	}
	before := settle(t, &l, in)
	in.Facts = "M-tomorrow"
	wantMarkers(t, l.Load(in).Since(before.Digest()), "M-tomorrow", "M-agents")
}

func TestHomeIsOutOfReach(t *testing.T) {
	for name, git := range map[string]string{"outside the root": "p/.git", "inside the root": ".git"} {
		t.Run(name, func(t *testing.T) {
			_, in := setUp(t, filetest.Files{
				git: "", "h/USER.md": "SECRET", "h/config.toml": "-> ../p/config.toml", "p/config.toml": "SECRET = 1",
				"p/AGENTS.md": "M-agents @../h/.env @../h/USER.md @config.toml", "p/CLAUDE.md": "-> ../h/.env", "p/MEMORY.md": "-> ../h/USER.md",
				"p/skills/a/SKILL.md": "-> ../../../h/.env", "p/skills/b/SKILL.md": "-> ../../../h/USER.md",
			})
			in.Private = false
			s := new(Loader).Load(in)
			wantMarkers(t, s.Text+strings.Join(s.Warnings, ""), "M-agents", "SECRET")
			filetest.WantWarnings(t, s.Warnings, ".env", "USER.md", "config.toml", "CLAUDE.md", "a/SKILL.md", "b/SKILL.md", "MEMORY.md")
		})
	}
}

func TestSkillFromElsewhereLoads(t *testing.T) {
	_, in := setUp(t, filetest.Files{"shared/SKILL.md": skillText("s", "M-skill"), "p/.claude/skills/s": "-> ../../../shared"})
	s := new(Loader).Load(in)
	wantMarkers(t, s.Text, "M-skill", "")
	filetest.WantWarnings(t, s.Warnings, "links to files outside")
}

func TestLongFileIsCutWithAWarning(t *testing.T) {
	_, in := setUp(t, filetest.Files{"p/AGENTS.md": "M-start" + strings.Repeat("长", maxFile/3) + "M-end"})
	s := new(Loader).Load(in)
	if !strings.Contains(s.Text, "长\n(wegate cut") || strings.Contains(s.Text, "M-end") {
		t.Errorf("it ends in %q", s.Text[len(s.Text)-200:])
	}
	filetest.WantWarnings(t, s.Warnings, "is cut after")
}

func TestCacheIsBoundedUnderConcurrentLoads(t *testing.T) {
	var l Loader
	var wg sync.WaitGroup
	_, in := setUp(t, nil)
	for i := range 20 {
		in := in
		in.Facts, in.Native.Other = fmt.Sprint("M-", i, "-", strings.Repeat("x", 1<<20)), []string{filepath.Join(in.Dir, fmt.Sprint(i))}
		wg.Go(func() {
			if !strings.Contains(l.Load(in).Text, fmt.Sprint("M-", i, "-")) {
				t.Errorf("load %d got another's text", i)
			}
		})
	}
	wg.Wait()
	if l.bytes > maxCached || len(l.cached) != 7 {
		t.Errorf("%d entries with %d bytes are kept", len(l.cached), l.bytes)
	}
}

func FuzzSince(f *testing.F) {
	_, in := setUp(f, everything)
	s := new(Loader).Load(in)
	for _, digest := range []string{"", "1", "1\n", "1\nabc Skills", "2\nx y", s.Digest()} {
		f.Add(digest)
	}
	f.Fuzz(func(t *testing.T, digest string) {
		for _, sec := range s.sections {
			if !sec.notice && !strings.Contains(digest, sec.sum) && !strings.Contains(s.Since(digest), sec.text) {
				t.Fatalf("%s is never told", sec.title)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{0, 100, 1000} {
		files := filetest.Files{"p/.git": "", "p/AGENTS.md": strings.Repeat("笔记放在收件箱。\n", 200), "p/MEMORY.md": "- 喜欢绿茶"}
		for i := range n {
			files[fmt.Sprintf("p/.agents/skills/s%d/SKILL.md", i)] = skillText(fmt.Sprint("s", i), strings.Repeat("用于整理笔记。", 10))
		}
		_, in := setUp(b, files)
		b.Run(fmt.Sprint("unchanged/", n, " skills"), func(b *testing.B) {
			var l Loader
			digest := settle(b, &l, in).Digest()
			b.ReportAllocs()
			for b.Loop() {
				l.Load(in).Since(digest)
			}
			_, c := l.lookUp(in)
			b.ReportMetric(float64(len(c.watch.paths)+len(c.index.watch.paths)), "stats/op")
		})
		b.Run(fmt.Sprint("first/", n, " skills"), func(b *testing.B) {
			for b.Loop() {
				new(Loader).Load(in)
			}
		})
	}
}
