package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func locate(target string) (string, bool) {
	return "/vault/" + target, !strings.HasPrefix(target, "lost")
}

var readableCases = []struct {
	text, want string
	files      []string
}{
	{"见 [[日语/语法]]、[[a|别名]] 和 [[a#b#^c]]", "见 日语/语法、别名 和 a › b", nil},
	{"|a|\n|-|\n|[[b\\|c]]|", "|a|\n|-|\n|c|", nil},
	{"> [!warning]- 小心 [[a]]\n> body", "> ⚠️ **小心 a**\n> body", nil},
	{"> [!TIP]\n> body", "> 💡 **Tip**\n> body", nil},
	{"---\ntitle: \"N3\"\ntags: [a, b]\nsee:\n  - \"[[c]]\"\n  - d\n---\n\ntext", "- title: N3\n- tags: a, b\n- see: c, d\n\ntext", nil},
	{"one\n\n![[a.png|300]]\n\ntwo ![](a.png)", "one\n\ntwo ", []string{"/vault/a.png"}},
	{"one\n\n![x](my%20b.JPG \"t\")\n![](<c d.gif>)", "one", []string{"/vault/my b.JPG", "/vault/c d.gif"}},
	{"![[a.png]]", "", []string{"/vault/a.png"}},
	{"![[lost.png|300]] ![chart](lost.png)", "lost.png chart (lost.png)", nil},
	{"![[Note#Part]] ![](.env)", "Note › Part .env", nil},
	{"![a](https://x.y/a.png) ![](https://x.y/b.png)", "[a](https://x.y/a.png) https://x.y/b.png", nil},
	{"`` ` [[a]]`` ` [[b]]", "`` ` [[a]]`` ` b", nil},
}

func TestReadable(t *testing.T) {
	for _, c := range readableCases {
		if got, files := Readable(c.text, locate); got != c.want || !slices.Equal(files, c.files) {
			t.Errorf("%q\ngot  %q %q\nwant %q %q", c.text, got, files, c.want, c.files)
		}
	}
}

func TestReadableLeavesAlone(t *testing.T) {
	for _, text := range []string{
		"plain **text** and [a link](x)",
		"```\n[[a]] ![[a.png]]\n> [!note]\n```",
		"- item\n\n  ~~~\n  [[a]]\n  ~~~",
		"    ![[a.png]]\n",
		"`[[a\nb]]` and `![](a.png)`",
		"[[1,2],[3,4]] if [[ -f x ]] a[[1]] [[2]](https://x.y) \\[[a]]",
		"---\njust prose between rules\n---\n",
		"---\nkey: never closed",
		"> [!](x) [![badge](a.png)](https://x.y)",
	} {
		if got, files := Readable(text, locate); got != text || files != nil {
			t.Errorf("%q became %q %q", text, got, files)
		}
	}
}

func TestReadableBoundsLookups(t *testing.T) {
	var text strings.Builder
	for i := range maxPictures + 1 {
		fmt.Fprintf(&text, "![[%d.png]]\n", i)
	}
	if got, files := Readable(text.String(), locate); len(files) != maxPictures || got != "32.png\n" {
		t.Errorf("got %q and %d files", got, len(files))
	}
}

func FuzzReadable(f *testing.F) {
	for _, c := range readableCases {
		f.Add(c.text)
	}
	for _, unit := range hostile {
		f.Add(strings.Repeat(unit, 60))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, _ := Readable(text, locate); utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("a character was cut: %q", got)
		}
		if code := "~~~~\n" + text; !strings.Contains(text, "~~~~") {
			if got, files := Readable(code, locate); got != code || files != nil {
				t.Errorf("code became %q", got)
			}
		}
	})
}
