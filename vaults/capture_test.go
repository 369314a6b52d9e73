package vaults

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const today = "2026-06-03.md"

func TestEntriesGoAtTheEndOfTheirSection(t *testing.T) {
	for name, c := range map[string]struct{ note, want string }{
		"before the next heading": {"## 随手记\n旧\n\n## 复盘\n", "## 随手记\n旧\n\n新\n\n## 复盘\n"},
		"empty section":           {"## 随手记\n## 复盘", "## 随手记\n\n新\n\n## 复盘"},
		"above the footer":        {"## 随手记\n\n旧\n\n---\n[[昨天]]\n", "## 随手记\n\n旧\n\n新\n\n---\n[[昨天]]\n"},
		"after subsections":       {"## 随手记\n### 早\n旧\n# 尾\n", "## 随手记\n### 早\n旧\n\n新\n\n# 尾\n"},
		"last section":            {"## 随手记\n旧", "## 随手记\n旧\n\n新\n"},
		"missing section":         {"# 今天\n### 随手记\n", "# 今天\n### 随手记\n\n## 随手记\n\n新\n"},
		"spaces in the heading":   {"##  随手记 \n\n\n## 尾\n", "##  随手记 \n\n新\n\n\n## 尾\n"},
		"tags are not headings":   {"## 随手记\n#tag\n\n## 尾\n", "## 随手记\n#tag\n\n新\n\n## 尾\n"},
		"code in the section":     {"## 随手记\n```sh\n# no\n```\n\n## 尾\n", "## 随手记\n```sh\n# no\n```\n\n新\n\n## 尾\n"},
		"unclosed code":           {"```\n## 随手记\n\n## 尾\n", "```\n## 随手记\n\n新\n\n## 尾\n"},
		"hidden namesakes": {
			"---\n## 随手记\n---\n%%\n## 随手记\n%%\n## 随手记\n\n## 尾\n",
			"---\n## 随手记\n---\n%%\n## 随手记\n%%\n## 随手记\n\n新\n\n## 尾\n",
		},
		"mark and mixed endings": {"\ufeff## 随手记\r\n旧\n\r\n## 尾\n", "\ufeff## 随手记\r\n旧\n\r\n新\r\n\r\n## 尾\n"},
		"a stray byte":           {"## 随手记\n很长的一段旧文字\n\n## 尾\n\xff", "## 随手记\n很长的一段旧文字\n\n新\n\n## 尾\n\xff"},
	} {
		t.Run(name, func(t *testing.T) {
			v := OpenWith(newVault(t, today, c.note).Dir, Capture{Heading: "## 随手记"})
			note, err := v.Append(wednesday, "新", nil)
			must(t, err)
			wantText(t, note, c.want)
		})
	}
}

func TestSectionsInOtherEncodings(t *testing.T) {
	for _, e := range []encoding.Encoding{simplifiedchinese.GBK, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		encode := func(text string) string {
			data, err := e.NewEncoder().String(text)
			must(t, err)
			return data
		}
		v := OpenWith(newVault(t, today, encode("## 随手记\r\n今天天气很好\r\n\r\n## 复盘\r\n")).Dir, Capture{Heading: "## 随手记"})
		note, err := v.Append(wednesday, "买牛奶", nil)
		must(t, err)
		wantText(t, note, encode("## 随手记\r\n今天天气很好\r\n\r\n买牛奶\r\n\r\n## 复盘\r\n"))
	}
}

func TestEntriesStayInOrderAndKeepTheRest(t *testing.T) {
	lines := []string{"", "文字", "## 二级", "# 一级", "### 三级", "---", "***", "```", "~~~go", "%%", "- [ ] 事", "  ```"}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // seeded, so that a failure repeats
	const head, tail = "# 今天\n\n## 随手记\n", "\n## 复盘\n```\ncode\n```\n%%\nx\n%%\n"
	for range 300 {
		note := head + tail
		for i := range 3 {
			var entry strings.Builder
			for range random.IntN(5) {
				entry.WriteString(lines[random.IntN(len(lines))] + "\n")
			}
			fmt.Fprintf(&entry, "第%d条\n", i)
			before := strings.TrimSuffix(note, tail)
			data, err := insert([]byte(note), "## 随手记", confine(entry.String(), "## 随手记"))
			must(t, err)
			note = string(data)
			if !strings.HasPrefix(note, before) || !strings.HasSuffix(note, fmt.Sprintf("第%d条\n", i)+tail) {
				t.Fatalf("after %q the note is %q", entry.String(), note)
			}
		}
	}
}

func TestTimesTasksAndTheStartOfTheDay(t *testing.T) {
	dir := newVault(t, dailyJSON, `{"folder": "gone", "template": "T"}`, "T.md", "# {{date}}\n\n## 待办\n\n## 随手记\n\n---\n页脚\n").Dir
	v := OpenWith(dir, Capture{
		Folder: "10_Daily", Format: "YYYYMMDD", Attachments: "./assets",
		Heading: "## 随手记", TodoHeading: "## 待办", Time: "HH:mm", DayStarts: 4 * time.Hour,
	})
	night := time.Date(2026, 6, 4, 3, 59, 0, 0, wednesday.Location())
	photo := filepath.Join(write(t, t.TempDir(), "a.png", "x"), "a.png")
	_, err := v.Append(wednesday, "下午", nil)
	must(t, err)
	_, err = v.AppendTask(wednesday, "交房租\n\n- [x] 买菜", nil)
	must(t, err)
	_, err = v.AppendTask(night, "睡觉", nil)
	must(t, err)
	_, err = v.Append(night, "- 列表", []string{photo})
	must(t, err)
	wantText(t, filepath.Join(dir, "10_Daily", "20260603.md"),
		"# 2026-06-03\n\n## 待办\n\n- [ ] 交房租\n- [x] 买菜\n- [ ] 睡觉\n\n## 随手记\n\n15:04 下午\n\n03:59\n- 列表\n![[a.png]]\n\n---\n页脚\n")
	wantText(t, filepath.Join(dir, "10_Daily", "assets", "a.png"), "x")
	if note, _ := v.DailyNote(night.Add(time.Minute)); filepath.Base(note) != "20260604.md" {
		t.Errorf("at 04:00 the note is %s", note)
	}
}

func TestFreeName(t *testing.T) {
	v := newVault(t, "old/Image.png", "", "older/.image 1.png.icloud", "", ".trash/image 2.png", "")
	if got := v.FreeName("image.png"); got != "image 2.png" {
		t.Errorf("got %q", got)
	}
}

func TestCalendarSets(t *testing.T) {
	v := newVault(t, ".obsidian/community-plugins.json", `["periodic-notes"]`, "T.md", "模板\n", ".obsidian/plugins/periodic-notes/data.json",
		`{"daily": {"enabled": true, "folder": "old"}, "activeCalendarSet": "Work", "calendarSets": [
			{"id": "Default", "day": {"enabled": true, "folder": "home"}},
			{"id": "Work", "day": {"enabled": true, "folder": "work", "format": "YYYY/MM-DD", "templatePath": "T.md"}}]}`)
	_, err := v.Append(wednesday, "x", nil)
	must(t, err)
	wantText(t, filepath.Join(v.Dir, "work", "2026", "06-03.md"), "模板\n\nx\n")
}

func TestEndsWith(t *testing.T) {
	dir := newVault(t, today, "## 待办\n## 随手记\n## 尾\n", "a.png", "").Dir
	v := OpenWith(dir, Capture{Heading: "## 随手记", TodoHeading: "## 待办", Time: "HH:mm"})
	photo := []string{filepath.Join(dir, "a.png")}
	_, err := v.Append(wednesday, "买牛奶\n## 两盒", photo)
	must(t, err)
	_, err = v.AppendTask(wednesday, "交房租", nil)
	must(t, err)
	if !v.EndsWith(wednesday, "买牛奶\n## 两盒", photo) || !v.EndsWith(wednesday, "", photo) || !v.EndsWith(wednesday, "交房租", nil) {
		t.Error("what was just added is not found")
	}
	if v.EndsWith(wednesday, "房租", nil) || v.EndsWith(wednesday.Add(time.Minute), "买牛奶\n## 两盒", photo) || v.EndsWith(wednesday, "", nil) {
		t.Error("something else is found")
	}
}
