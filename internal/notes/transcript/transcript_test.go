package transcript_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"wegate/internal/chat"
	"wegate/internal/notes/transcript"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

var (
	shanghai = time.FixedZone("CST", 8*3600)
	morning  = time.Date(2026, 3, 1, 9, 30, 0, 0, shanghai)
)

func meeting(picture string) *chat.Record {
	earlier := &chat.Record{Title: "上周", Omitted: 2, Entries: []chat.Entry{
		{Sender: "王五", Text: "第一行\r\n第二行"},
		{Sender: "王五", Text: "（图片，没能下载）", Attachment: 2},
	}}
	record := &chat.Record{Title: "项目群的聊天记录", Damaged: 1, Entries: []chat.Entry{
		{Sender: "张三", SentAt: morning.UTC(), Text: "周五 #发布 见 https://example.com/a_b?c=1#d，好吗"},
		{Sender: "李四", SentAt: morning.Add(time.Minute), Attachment: 1},
		{SentAt: morning.Add(2 * time.Minute), Record: earlier},
	}}
	return record.WithFiles([]string{picture, ""})
}

func newVault(t *testing.T) *vaults.Vault {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(dir, ".obsidian"), 0o755); err != nil {
		t.Fatal(err)
	}
	return vaults.Open(dir)
}

func save(t *testing.T, v *vaults.Vault, r *chat.Record) (name, content string) {
	t.Helper()
	note, err := transcript.NewNote(v, "Clippings", r, morning, i18n.Chinese)
	if err != nil {
		t.Fatal(err)
	}
	path, err := note.Save()
	if err != nil || path != note.Path {
		t.Fatalf("it was to be %s, and Save gave %s, %v", note.Path, path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(filepath.ToSlash(path), filepath.ToSlash(v.Dir)+"/"), string(data)
}

func TestNote(t *testing.T) {
	v := newVault(t)
	name, got := save(t, v, meeting(filepath.Join(v.Dir, "白板.png")))
	want := `# 项目群的聊天记录

**张三** 2026-03-01 09:30
周五 \#发布 见 <https://example.com/a_b?c=1#d>，好吗

**李四** 2026-03-01 09:31
![[白板.png]]

**（未署名）** 2026-03-01 09:32
> **上周**
>
> **王五**
> 第一行
> 第二行
>
> **王五**
> （图片，没能下载）
>
> （另有 2 条消息超出了条数或嵌套层数的上限，没有收录。）

（另有 1 条消息已损坏，读不出来。）
`
	if diff := cmp.Diff(want, got); diff != "" || name != "Clippings/2026-03-01 0930 项目群的聊天记录.md" {
		t.Errorf("%s (-want +got)\n%s", name, diff)
	}
}

func TestText(t *testing.T) {
	record := meeting("/vault/白板.png")
	got := transcript.Text(record, shanghai)
	for _, want := range []string{"张三 2026-03-01 09:30\n周五 #发布", "Attachment: /vault/白板.png", "> 王五\n> 第一行\n> 第二行", "could not be read: 1"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
	var gaps transcript.Gaps
	gaps.Add(record)
	if gaps != (transcript.Gaps{Entries: 3, Files: 1}) {
		t.Errorf("the gaps are %+v", gaps)
	}
}

func TestANoteIsSavedOnceAndReplacesNone(t *testing.T) {
	v := newVault(t)
	said := func(words string) *chat.Record { return &chat.Record{Entries: []chat.Entry{{Text: words}}} }
	first, _ := save(t, v, said("one"))
	again, _ := save(t, v, said("one"))
	other, _ := save(t, v, said("two"))
	if again != first || other == first {
		t.Errorf("saved as %q, again as %q, and another record as %q", first, again, other)
	}
}

func TestATitleCannotChooseThePath(t *testing.T) {
	for _, title := range []string{"AGENTS", "../../CLAUDE", `..\x`, "a]]b|c#d", "<% tp.x %>", strings.Repeat("长", 500), "\x00\n"} {
		name, _ := save(t, newVault(t), &chat.Record{Title: title})
		rest, dated := strings.CutPrefix(name, "Clippings/2026-03-01 0930 ")
		if !dated || !strings.HasSuffix(rest, ".md") || strings.ContainsAny(rest, "/\\]|#<\n") {
			t.Errorf("%.20q was saved as %q", title, name)
		}
	}
}

func FuzzLiteral(f *testing.F) {
	for _, seed := range []string{
		"![[secret]] [[note]] [a](b) #tag", "<% tp.user.run() %> <<%%* x", "`= this.file` ```dataviewjs\nx\n```", "due:: 2026 :::",
		"<img src=x> $x$ %%hidden%% ==a==", "title\n---\n===", `\[[x]] \<% \\`, "<https://a.b/%> !https://a.b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		literal := transcript.Literal(words)
		if strings.Contains(literal, "<%") || strings.Contains(literal, "[[") {
			t.Errorf("%q became %q", words, literal)
		}
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(literal))), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n.Kind() {
			case ast.KindLink, ast.KindImage, ast.KindCodeSpan, ast.KindFencedCodeBlock, ast.KindRawHTML, ast.KindHTMLBlock, ast.KindEmphasis:
				t.Errorf("%q became %q, which has a %s", words, literal, n.Kind())
			}
			return ast.WalkContinue, nil
		})
	})
}
