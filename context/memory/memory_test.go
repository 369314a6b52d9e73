package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"wegate/context/internal/filetest"
	"wegate/internal/testkit/portable"
)

func fileWith(t *testing.T, data string) File {
	return Project(filetest.New(t, filetest.Files{"MEMORY.md": data}), "")
}

func onDisk(f File) string {
	data, _ := os.ReadFile(f.Path())
	return string(data)
}

var layouts = map[string][]string{
	"": nil,
	"---\ntags: [a]\n---\n# Memory\n\n- a\n  more\n\t- below\n* b\n\n---\n1. c\nplain\n#tag d": {"a\nmore\n\t- below", "b", "c", "plain", "#tag d"},
	"a\nsecond line\n§\nb\n§\n":  {"a\nsecond line", "b"},
	"# Memory\n\na\n§ \n§\nb":    {"a", "b"},
	"a\n```\n# code\n```\n```\n": {"a", "```\n# code\n```", "```"},
}

func TestList(t *testing.T) {
	for text, want := range layouts {
		if got, err := fileWith(t, text).List(); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRememberKeepsTheFilesForm(t *testing.T) {
	for before, after := range map[string]string{
		"# M\n- a":            "# M\n- a\n- 日语\n",
		"a\n§\nb":             "a\n§\nb\n§\n日语\n",
		"- \xd6\xd0\r\n":      "- \xd6\xd0\r\n- \xc8\xd5\xd3\xef\r\n",
		"\xff\xfea\x00\n\x00": "\xff\xfea\x00\n\x00-\x00 \x00\xe5\x65\xed\x8b\n\x00",
		"- күн\n":             "- күн\n- 日语\n",
		"- 中文的\xff一行\n":       "- 中文的\xff一行\n- 日语\n",
	} {
		f := fileWith(t, before)
		for _, want := range []bool{true, false} {
			if added, err := f.Remember(" 日语\n"); added != want || err != nil || onDisk(f) != after {
				t.Errorf("%q: got %q, %t, %v", before, onDisk(f), added, err)
			}
		}
	}
}

func TestRememberRefusesToRewriteAnotherEncoding(t *testing.T) {
	const western = "- caf\xe9\n"
	f := fileWith(t, western)
	if _, err := f.Remember("日语"); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") || onDisk(f) != western {
		t.Errorf("got %q, %v", onDisk(f), err)
	}
}

func TestForget(t *testing.T) {
	for _, c := range []struct{ before, words, removed, after string }{
		{"# M\r\n- Likes tea\r\n  green\r\n- b\r\n", "ＴＥＡ", "Likes tea\ngreen", "# M\r\n- b\r\n"},
		{"- tea at noon\n- tea\n- tea\n", "tea", "tea", "- tea at noon\n"},
		{"a\n§\nb\nmore\n§\nc\n", "more", "b\nmore", "a\n§\nc\n"},
		{"a\n§\nb\n§\nc", "c", "c", "a\n§\nb\n"},
	} {
		f := fileWith(t, c.before)
		if removed, err := f.Forget(c.words); removed != c.removed || onDisk(f) != c.after {
			t.Errorf("%q: removed %q, %v, leaving %q", c.before, removed, err, onDisk(f))
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	text := "# tea\n- green tea\n- black tea\n- 中文的\xff一行\n- " + strings.Repeat("x", MaxSize)
	f := fileWith(t, text)
	_, err := f.Forget("tea")
	if several, ok := errors.AsType[*AmbiguousError](err); !ok || !slices.Equal(several.Matches, []string{"green tea", "black tea"}) {
		t.Errorf("got %v", err)
	}
	for words, want := range map[string]error{"coffee": ErrNotFound, " ": ErrEmpty} {
		if _, err := f.Forget(words); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	for entry, want := range map[string]error{"\n": ErrEmpty, strings.Repeat("长", MaxEntry+1): ErrTooLong, "more": ErrFull} {
		if _, err := f.Remember(entry); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := f.Forget("green"); err == nil || onDisk(f) != text {
		t.Errorf("a damaged file was rewritten: %v", err)
	}
}

func TestConcurrentEdits(t *testing.T) {
	home := t.TempDir()
	var wg sync.WaitGroup
	for i := range 10 {
		wg.Go(func() {
			_, keepErr := Global(home).Remember(fmt.Sprint("keep ", i))
			_, addErr := Global(home).Remember(fmt.Sprint("drop ", i))
			_, dropErr := Global(home).Forget(fmt.Sprint("drop ", i))
			if err := errors.Join(keepErr, addErr, dropErr); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if text := onDisk(Global(home)); strings.Count(text, "keep") != 10 || strings.Contains(text, "drop") {
		t.Errorf("got %q", text)
	}
	if info, err := os.Stat(Global(home).Path()); err != nil || !portable.HasMode(info, 0o600) {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestLinks(t *testing.T) {
	for target, want := range map[string]error{
		"notes/m.md": nil, "../shared.md": nil, "../../outside.md": ErrOutside, ".home/USER.md": ErrOutside, "run.sh": ErrOutside,
	} {
		base := filetest.New(t, filetest.Files{"r/.git": "", "r/p/MEMORY.md": "-> " + target, "r/p/notes/x": "", "r/p/.home/USER.md": "private"})
		f := Project(filepath.Join(base, "r/p"), filepath.Join(base, "r/p/.home"))
		_, writeErr := f.Remember("a")
		text, readErr := f.Text()
		if !errors.Is(writeErr, want) || !errors.Is(readErr, want) || (text == "- a\n") != (want == nil) {
			t.Errorf("%s: got %v, %q, %v", target, writeErr, text, readErr)
		}
	}
}

func FuzzEntries(f *testing.F) {
	for text := range layouts {
		f.Add(text, "new\n§\n- entry")
	}
	f.Fuzz(func(t *testing.T, text, entry string) {
		doc := parse(text)
		for _, e := range doc.entries {
			if got := doc.find(e.text); len(got) != 1 || len(doc.without(e.text)) >= len(text) {
				t.Fatalf("%q cannot be forgotten: %q", e.text, got)
			}
		}
		if entry = tidy(entry); entry != "" && parse(text+doc.addition(entry)).hermes != doc.hermes {
			t.Fatal("an entry changed the layout")
		}
	})
}
