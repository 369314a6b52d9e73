package markdown

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		limit Limit
		want  []string
	}{
		"empty":      {"", Limit{Runes: 5}, nil},
		"fits":       {" a\n\nb ", Limit{Runes: 6}, []string{" a\n\nb "}},
		"no limit":   {"abc", Limit{}, []string{"abc"}},
		"paragraphs": {"one\n\ntwo two\n\nsix\nsix", Limit{Runes: 17}, []string{"one\n\ntwo two", "six\nsix"}},
		"heading":    {"some words here\n\n# H\n\nits text", Limit{Runes: 22}, []string{"some words here", "# H\n\nits text"}},
		"sentences":  {"今天天气很好。我们去公园吧。", Limit{Bytes: 28}, []string{"今天天气很好。", "我们去公园吧。"}},
		"words":      {"alpha beta gamma", Limit{Runes: 13}, []string{"alpha beta", "gamma"}},
		"emoji":      {"ab👨‍👩‍👧🇨🇳🇯🇵", Limit{Runes: 6}, []string{"ab", "👨‍👩‍👧", "🇨🇳🇯🇵"}},
		"link":       {"see [a b](http://x.y/(1)) ok", Limit{Runes: 22}, []string{"see", "[a b](http://x.y/(1))", "ok"}},
		"address":    {"请看https://x.y/abc。好", Limit{Runes: 16}, []string{"请看", "https://x.y/abc。", "好"}},
		"fence": {"```go\none()\n  two()\n\nsix()\n```\nend", Limit{Runes: 22}, []string{
			"```go\none()\n```", "```go\n  two()\n\n```", "```go\nsix()\n```\nend"}},
		"heading before a fence": {"# a long heading\n\n```\nx\n```", Limit{Runes: 19}, []string{"# a long heading", "```\nx\n```"}},
		"fence in a list": {"- ~~~~\n  aaaaaaaa\n  bbbbbbbb\n  ~~~~", Limit{Runes: 30}, []string{
			"- ~~~~\n  aaaaaaaa\n  ~~~~", "  ~~~~\n  bbbbbbbb\n  ~~~~"}},
		"long line of code": {"```\n" + strings.Repeat("x", 20) + "\n```", Limit{Runes: 18}, []string{
			"```\nxxxxxxxxxx\n```", "```\nxxxxxxxxxx\n```"}},
		"table": {"|a|b|\n|-|-|\n|one|two|\n|six|ten|", Limit{Runes: 26}, []string{
			"|a|b|\n|-|-|\n|one|two|", "|a|b|\n|-|-|\n|six|ten|"}},
	} {
		if diff := cmp.Diff(c.want, Split(c.text, c.limit)); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func TestSplitPacks(t *testing.T) {
	for _, unit := range []string{"长", "一句话。", "word ", "- item\n", "a paragraph\n\n"} {
		text := strings.Repeat(unit, 7000/utf8.RuneCountInString(unit))
		if got := len(Split(text, Limit{Runes: 2000})); got != 4 {
			t.Errorf("7,000 characters of %q took %d pieces of 2,000", unit, got)
		}
	}
}

func within(piece string, l Limit) bool {
	return (l.Runes == 0 || utf8.RuneCountInString(piece) <= l.Runes) && (l.Bytes == 0 || len(piece) <= l.Bytes)
}

// The documents' words use none of the characters that Split may repeat.
var (
	wholes = []string{"[one two](http://x.y/1)", "https://x.y/one?q=1 ", "[[日语 笔记]]", "👨‍👩‍👧", "e\u0301", "🇨🇳 "}
	words  = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append([]string{"word ", "长长长长", "句。", "end. "}, wholes...)), 1, 25),
		func(parts []string) string { return strings.Join(parts, "") })
	blocks = rapid.Custom(func(t *rapid.T) string {
		rows := rapid.SliceOfN(words, 1, 5).Draw(t, "rows")
		return rapid.SampledFrom([]string{
			strings.Join(rows, "\n"),
			"# " + rows[0],
			"* " + strings.Join(rows, "\n* "),
			"> " + strings.Join(rows, "\n> "),
			"```Z\n" + strings.Repeat("  code();\n\n", len(rows[0])/9) + strings.Repeat("x", len(rows[0])) + "\n```",
			"|Z|Z|\n|-|-|\n|" + strings.Join(rows, "|1|\n|") + "|2|",
		}).Draw(t, "block")
	})
)

func TestSplitProperties(t *testing.T) {
	essence := strings.NewReplacer(" ", "", "\n", "", "`", "", "Z", "", "|", "", "-", "").Replace
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(blocks, 1, 8).Draw(t, "blocks"), "\n\n")
		limit := Limit{Runes: rapid.IntRange(60, 400).Draw(t, "runes"), Bytes: rapid.SampledFrom([]int{0, 90, 301}).Draw(t, "bytes")}
		pieces := Split(text, limit)
		for _, p := range pieces {
			if !within(p, limit) || !utf8.ValidString(p) || strings.TrimSpace(p) == "" || strings.Count(p, "```")%2 != 0 {
				t.Fatalf("a bad piece: %q", p)
			}
			if strings.Contains(p, "|2|") && !strings.Contains(p, "|Z|Z|\n|-|-|\n") {
				t.Fatalf("a row without its header: %q", p)
			}
		}
		joined := strings.Join(pieces, "\n")
		if essence(joined) != essence(text) {
			t.Fatalf("text was lost or added: %q", pieces)
		}
		for _, whole := range wholes {
			if whole = strings.TrimSpace(whole); strings.Count(joined, whole) != strings.Count(text, whole) {
				t.Fatalf("%q was cut: %q", whole, pieces)
			}
		}
	})
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"```\na\n\n```\n", "> ~~~x\n> b\nc", "a|b\n-|-\n1|2\n3|4", "[a\nb](c) `d` 长\xff\r\n", "- \t```\n\n\ta"} {
		f.Add(seed, uint8(9), uint8(0))
		f.Add(seed+seed, uint8(0), uint8(14))
	}
	f.Fuzz(func(t *testing.T, text string, runes, bytes uint8) {
		limit := Limit{int(runes), int(bytes)}
		// A closing fence may be replaced by one of another length.
		want := []byte(strings.Join(strings.Fields(strings.NewReplacer("`", " ", "~", " ", ">", " ").Replace(text)), ""))
		for _, p := range Split(text, limit) {
			if !within(p, limit) && utf8.RuneCountInString(p) > 1 || utf8.ValidString(text) && !utf8.ValidString(p) {
				t.Fatalf("a bad piece: %q", p)
			}
			for _, c := range []byte(p) {
				if len(want) > 0 && want[0] == c {
					want = want[1:]
				}
			}
		}
		if len(want) > 0 {
			t.Fatalf("lost %q", want)
		}
	})
}

// hostile has the inputs on which Markdown parsers tend to take quadratic time.
var hostile = []string{"[", "[[", "![", "[a](", "[a][", "![[a.png]]", "` `` ", "> ", "- ", "- * ", "\n", " ", "```\n", "a|b\n-|-\n", "\u0301", "http://", "> [!a]\n", "  - a\n", "长"}

// Compare the two sizes: time should grow tenfold.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range hostile {
		for name, size := range map[string]int{"100KB": 100_000, "1MB": 1_000_000} {
			text := "[[a]]\n\n" + strings.Repeat(unit, size/len(unit)) + "x"
			b.Run(unit+"/"+name, func(b *testing.B) {
				for b.Loop() {
					readable, _ := Readable(text, nil)
					Split(readable, Limit{Runes: 2000})
				}
			})
		}
	}
}

func BenchmarkShortAnswer(b *testing.B) {
	text := strings.Repeat("车站在那边。", 50)
	for b.Loop() {
		readable, _ := Readable(text, nil)
		if !slices.Equal(Split(readable, Limit{Runes: 2000}), []string{text}) {
			b.Fatal("the answer changed")
		}
	}
}
