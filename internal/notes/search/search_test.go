package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"wegate/internal/util/textfile"
)

var changedAt = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func newFolder(t *testing.T, notes map[string]string) Folder {
	t.Helper()
	dir := t.TempDir()
	for name, text := range notes {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644), os.Chtimes(file, changedAt, changedAt)); err != nil {
			t.Fatal(err)
		}
	}
	return Folder{Project: "notes", Dir: dir}
}

func find(t *testing.T, q Query, folders ...Folder) (Result, []string) {
	t.Helper()
	if q.Zone = time.UTC; q.Limit == 0 {
		q.Limit = 20
	}
	result, err := Find(t.Context(), folders, q)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, hit := range result.Hits {
		paths = append(paths, hit.Path)
	}
	return result, paths
}

func TestMatching(t *testing.T) {
	f := newFolder(t, map[string]string{
		"1.md": "狸猫在睡觉", "2.md": "用Kubernetes部署，版本ＶＥＲ２", "3.md": "日语，语法", "4.md": "日语语法 C++ a.*b",
		"5.md": "ｶﾞｲﾄﾞ か\u3099くせい CAFE\u0301", "6.md": `\$12 \[1]`, "旅行.md": "京都",
		"7.md": "---\ntags: [早餐, 菜谱]\n---\n", "8.md": "#菜谱", "9.md": "菜谱",
	})
	for words, want := range map[string]string{
		"猫": "1.md", "UBERN": "2.md", "ｋｕｂｅ ver2": "2.md", "日语语法": "4.md", "语法\u3000日语": "3.md 4.md", "日语,语法": "3.md", "c++": "4.md",
		".*": "4.md", "ガイド がくせい café": "5.md", "$12 [1]": "6.md", "旅行 京都": "旅行.md", "猫 京都": "", "md": "",
		"#菜谱": "7.md 8.md", "“狸猫”": "1.md", "《旅行》 「京都」": "旅行.md", "“旅行 京都”": "旅行.md",
	} {
		if _, got := find(t, Query{Words: words}, f); strings.Join(got, " ") != want {
			t.Errorf("%q found %q; want %q", words, got, want)
		}
	}
}

func TestRanking(t *testing.T) {
	notes := map[string]string{
		"咖啡.md":         "",
		"2026-05-04.md": "---\naliases:\n  - 手冲咖啡\n---\n",
		"2026-05-03.md": "---\r\nTags: [咖啡, 早餐]\r\n---\r\n",
		"2026-05-02.md": "早上 #饮品/咖啡",
		"咖啡豆.md":        "",
		"2026-06-01.md": "## 关于咖啡\n",
		"2026-07-03.md": "咖啡咖啡咖啡",
		"2026-07-02.md": "```sh\n# 咖啡\n```",
		"2026-07-01.md": "#早餐，咖啡",
	}
	want := []string{"咖啡.md", "2026-05-04.md", "2026-05-03.md", "2026-05-02.md", "咖啡豆.md", "2026-06-01.md", "2026-07-03.md", "2026-07-02.md", "2026-07-01.md"}
	for i := range 3 * batchSize {
		notes[fmt.Sprintf("old/%d.md", i)] = "咖啡"
	}
	if result, got := find(t, Query{Words: "咖啡", Limit: len(want)}, newFolder(t, notes)); !slices.Equal(got, want) || result.Total != len(notes) {
		t.Errorf("found %d, of which the best are %q", result.Total, got)
	}
}

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("前", 100) + "Ｎｅｅｄｌｅ" + strings.Repeat("后", 100)
	for text, want := range map[string]string{
		"a needle\n- the needle, in 题目\n":            "the needle, in 题目",
		"---\ntags: needle\n---\n![[a.png]]\n\n开头\n": "开头",
		long: "…" + strings.Repeat("前", 20) + "Ｎｅｅｄｌｅ" + strings.Repeat("后", 54) + "…",
	} {
		if result, _ := find(t, Query{Words: "needle 题目"}, newFolder(t, map[string]string{"题目.md": text})); result.Hits[0].Excerpt != want {
			t.Errorf("%q gave %q", text, result.Hits[0].Excerpt)
		}
	}
}

func TestDates(t *testing.T) {
	f := newFolder(t, map[string]string{
		"2026/06/03.md": "", "2026年6月4日 周四.md": "", "202606051230 想法.md": "", "clip.md": "---\ncreated: \"2026-06-06T10:00\"\n---\n", "2026-13-45.md": "",
	})
	result, _ := find(t, Query{Since: changedAt}, f)
	var days []string
	for _, hit := range result.Hits {
		days = append(days, hit.Day())
	}
	if want := "2026-06-06 2026-06-05 2026-06-04 2026-06-03 2026-01-01"; strings.Join(days, " ") != want {
		t.Errorf("the dates are %q", days)
	}
	day := time.Date(2026, 6, 4, 0, 0, 0, 0, time.UTC)
	if _, got := find(t, Query{Since: day, Before: day.AddDate(0, 0, 1)}, f); !slices.Equal(got, []string{"2026年6月4日 周四.md"}) {
		t.Errorf("one day has %q", got)
	}
}

func TestNotesAsPeopleSaveThem(t *testing.T) {
	const text = "---\r\ntags: 园艺\r\n---\r\n今天在阳台上种了番茄\r\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(text)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	result, _ := find(t, Query{Words: "园艺 番茄"}, newFolder(t, map[string]string{"a.md": text, "b.MD": "\ufeff" + text, "c.txt": gbk, "d.md": utf16}))
	for _, hit := range result.Hits {
		if hit.Excerpt != "今天在阳台上种了番茄" || hit.score != inLabel+inText {
			t.Errorf("got %+v", hit)
		}
	}
	if result.Total != 4 {
		t.Errorf("found %d of 4", result.Total)
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	outside := newFolder(t, map[string]string{"secret.md": "猫"})
	f := newFolder(t, map[string]string{
		"a.md": "猫", "inner/b.md": "猫", ".trash/c.md": "猫", "x/.hidden/d.md": "猫", "node_modules/e.md": "猫", "home/MEMORY.md": "猫", "f.json": "猫",
		".evicted.md.icloud": "", "huge.md": "猫" + strings.Repeat(" ", textfile.MaxSize),
	})
	f.home = filepath.Join(f.Dir, "home")
	if err := errors.Join(os.Symlink(outside.Dir, filepath.Join(f.Dir, "link")), os.Symlink(filepath.Join(outside.Dir, "secret.md"), filepath.Join(f.Dir, "link.md"))); err != nil {
		t.Fatal(err)
	}
	inner, missing := Folder{Project: "inner", Dir: filepath.Join(f.Dir, "inner")}, Folder{Dir: filepath.Join(outside.Dir, "gone")}
	result, got := find(t, Query{Words: "猫"}, f, f, inner, missing)
	if !slices.Equal(got, []string{"a.md", "b.md"}) || result.Hits[1].Project != "inner" || result.Unread != 3 {
		t.Errorf("got %+v", result)
	}
}

func TestRefusals(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	folders := []Folder{newFolder(t, map[string]string{"a.md": "a"})}
	for words, want := range map[string]error{
		" \u3000": ErrNoWords, strings.Repeat("a ", maxWords+1): ErrTooLong, strings.Repeat("长", maxQueryRunes+1): ErrTooLong, "a": context.Canceled,
	} {
		if _, err := Find(stopped, folders, Query{Words: words, Limit: 1, Zone: time.UTC}); !errors.Is(err, want) {
			t.Errorf("%.20q gave %v", words, err)
		}
	}
}

func FuzzNoteIsFoundByItsOwnText(f *testing.F) {
	for _, seed := range []string{"猫 Cat", "---\n- \n---", "#\n#a。", "\xe4", "ｶﾞ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := &note{name: "a.md", text: []byte(text + "  \nNeedle")}
		m := newMatcher([][]byte{fold("needle")})
		if _, ok := m.score(n); !ok || m.excerpt(n) == "" {
			t.Errorf("the word was lost after %q", text)
		}
	})
}
