package vaults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAppendCreatesFromTheTemplate(t *testing.T) {
	v := newVault(t, dailyJSON, `{"folder": "d", "format": "YYYY-MM-DD ddd", "template": "模板/日记"}`, "d/2026-06-02 周二.md", "",
		"模板/日记.md", "# {{title}}\n{{date}} {{ time }} {{date:dddd}} [[{{yesterday}}]] {{date-1M:MM}} {{DATE+2d:DD}}\n<% tp.file.title %> {{other}}")
	const words = "  {{date}} C:\\new\t$(x) %s <% y %>\r\n第二行  "
	note, err := v.Append(wednesday, words, nil)
	must(t, err)
	_, err = v.Append(wednesday, "more\n", nil)
	must(t, err)
	data, err := os.ReadFile(note)
	must(t, err)
	want := "# 2026-06-03 周三\n2026-06-03 15:04 星期三 [[2026-06-02 周二]] 05 05\n2026-06-03 周三 {{other}}\n\n" + words + "\n\nmore\n"
	if string(data) != want {
		t.Errorf("the note is %q, want %q", data, want)
	}
}

func TestTemplateLocaleComesFromEarlierNotes(t *testing.T) {
	v := newVault(t, dailyJSON, `{"template": "T.md"}`, "T.md", "{{date:dddd}}\n", "2026-05-31.md", "星期日\n")
	note, err := v.Append(wednesday, "hi", nil)
	must(t, err)
	wantText(t, note, "星期三\n\nhi\n")
}

func TestShiftStopsAtTheEndOfAMonth(t *testing.T) {
	if got := shift(wednesday.AddDate(0, -5, 28), 1, "M").Format("2006-01-02"); got != "2026-02-28" {
		t.Errorf("a month after 31 January is %s", got)
	}
}

func TestAppendKeepsTheEncoding(t *testing.T) {
	const gbk = "\xb1\xca\xbc\xc7" // 笔记
	v := newVault(t, "2026-06-03.md", gbk+"\r\n")
	note, err := v.Append(wednesday, "笔记", nil)
	must(t, err)
	wantText(t, note, gbk+"\r\n\r\n"+gbk+"\r\n")
}

func TestConcurrentAppends(t *testing.T) {
	dir := newVault(t, dailyJSON, `{"template": "T"}`, "T.md", "head\n").Dir
	var writers sync.WaitGroup
	for range 10 {
		writers.Go(func() {
			if _, err := Open(dir).Append(wednesday, "x", nil); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantText(t, filepath.Join(dir, "2026-06-03.md"), "head\n"+strings.Repeat("\nx\n", 10))
}

func TestAppendCopiesFilesIn(t *testing.T) {
	v := newVault(t, appJSON, `{"attachmentFolderPath": "附件"}`, "附件/a.png", "first")
	photo := filepath.Join(write(t, t.TempDir(), "a.png", "second"), "a.png")
	note, err := v.Append(wednesday, "", []string{filepath.Join(v.Dir, "附件/a.png"), photo})
	must(t, err)
	wantText(t, note, "![[a.png]]\n![[a 1.png]]\n")
	wantText(t, filepath.Join(v.Dir, "附件/a.png"), "first")
	wantText(t, filepath.Join(v.Dir, "附件/a 1.png"), "second")
	wantText(t, photo, "second")
	if names := namesIn(filepath.Join(v.Dir, "附件"), 10); len(names) != 2 {
		t.Errorf("the attachment folder holds %q", names)
	}
}

func TestPlainFolder(t *testing.T) {
	v := Open(t.TempDir())
	from := write(t, t.TempDir(), "a b.png", "", "报告.pdf", "")
	note, err := v.Append(wednesday, "hi", []string{filepath.Join(from, "a b.png"), filepath.Join(from, "报告.pdf")})
	must(t, err)
	wantText(t, note, "hi\n![](attachments/a%20b.png)\n[报告.pdf](attachments/报告.pdf)\n")
	if v.IsVault || v.Warnings != nil || v.Facts(wednesday, true) != "" {
		t.Errorf("a plain folder opens as %+v", v)
	}
	gone := filepath.Join(v.Dir, "gone")
	if _, err := Open(gone).Append(wednesday, "hi", nil); err == nil || isDir(gone) {
		t.Errorf("in a missing folder: %v", err)
	}
}

func TestEmbed(t *testing.T) {
	for _, c := range []struct {
		format   string
		markdown bool
		file     string
		want     string
	}{
		{"", false, "img/图 1.png", "![[图 1.png]]"},
		{"shortest", false, "img/twin.png", "![[img/twin.png]]"},
		{"relative", false, "img/图 1.png", "![[../img/图 1.png]]"},
		{"absolute", false, "img/图 1.png", "![[img/图 1.png]]"},
		{"nonsense", true, "img/图 1.png", "![](图%201.png)"},
		{"absolute", false, "img/a#(1).png", "![](img/a%23%281%29.png)"},
	} {
		v := newVault(t, appJSON, fmt.Sprintf(`{"newLinkFormat": %q, "useMarkdownLinks": %v}`, c.format, c.markdown), c.file, "", "x/Twin.png", "")
		file := filepath.Join(v.Dir, c.file)
		got := v.Embed(file, filepath.Join(v.Dir, "daily/note.md"))
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
		if back, _ := v.Locate(strings.TrimSuffix(strings.TrimPrefix(got, "![]("), ")")); back != file {
			t.Errorf("%s leads to %q", got, back)
		}
	}
}

func TestLocate(t *testing.T) {
	v := newVault(t, "a/b/p.png", "", "z/p.png", "", "z/Note.md", "", "z/か\u3099.png", "", "z/100%.png", "", ".env", "", ".trash/t.png", "")
	outside := write(t, filepath.Dir(v.Dir), "secret.png", "")
	must(t, os.Symlink(filepath.Join(outside, "secret.png"), filepath.Join(v.Dir, "link.png")))
	must(t, os.Symlink(".env", filepath.Join(v.Dir, "env.png")))
	for link, want := range map[string]string{
		"![[p.png|100]]": "z/p.png", "b/P.PNG": "a/b/p.png", "[[note#Heading|label]]": "z/Note.md", "が.png": "z/か\u3099.png",
		"100%.png": "z/100%.png", filepath.Join(v.Dir, "a/b/p.png"): "a/b/p.png",
		"": "", "z": "", "ote": "", "t.png": "", ".env": "", "env.png": "", appJSON: "", "link.png": "",
		"../secret.png": "", "%2e%2e/secret.png": "", filepath.Join(outside, "secret.png"): "", "https://example.com/p.png": "",
	} {
		if got, ok := v.Locate(link); ok != (want != "") || ok && v.relative(got) != want {
			t.Errorf("Locate(%q) = %q, %v; want %q", link, got, ok, want)
		}
	}
}

func FuzzLocate(f *testing.F) {
	v := newVault(f, "a/p.png", "")
	f.Add("![[../a/p.png#x|1]]")
	f.Add("%2e%2e%00")
	f.Fuzz(func(t *testing.T, link string) {
		if got, ok := v.Locate(link); ok && v.relative(got) != "a/p.png" {
			t.Errorf("Locate(%q) = %q", link, got)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	v := newVault(f)
	f.Add("{{date-9999y:gggg LLLL}} {{time+1q}} {{title:x}} {{")
	f.Fuzz(func(t *testing.T, template string) {
		if got := v.fill(template, wednesday, &simplified); !strings.Contains(template, "{{") && got != template {
			t.Errorf("%q became %q", template, got)
		}
	})
}

func TestRefusedAppendLeavesNothing(t *testing.T) {
	const western = "caf\xe9\n"
	v := newVault(t, "2026-06-03.md", western)
	photo := filepath.Join(write(t, t.TempDir(), "a.png", "photo"), "a.png")
	note, err := v.Append(wednesday, "笔记", []string{photo})
	if err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
		t.Errorf("Append: %v", err)
	}
	wantText(t, note, western)
	if isFile(filepath.Join(v.Dir, "a.png")) {
		t.Error("the copy of the photo is left")
	}
}
