package document

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"wegate/internal/testkit/portable"
	"wegate/internal/util/i18n"
)

const namespaces = `xmlns:w="w" xmlns:a="a" xmlns:p="p" xmlns:mc="mc" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// zipped returns an archive of parts, given as pairs of name and content.
func zipped(t testing.TB, parts ...string) []byte {
	t.Helper()
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for part := range slices.Chunk(parts, 2) {
		w, err := archive.Create(part[0])
		must(t, err)
		_, err = io.WriteString(w, part[1])
		must(t, err)
	}
	must(t, archive.Close())
	return b.Bytes()
}

// rels returns a list of links, given as pairs of kind and target, with the IDs r1, r2 and so on.
func rels(links ...string) string {
	var b strings.Builder
	for i, link := range slices.Collect(slices.Chunk(links, 2)) {
		fmt.Fprintf(&b, `<Relationship Id="r%d" Type="http://x/%s" Target="%s"/>`, i+1, link[0], link[1])
	}
	return "<Relationships>" + b.String() + "</Relationships>"
}

func root(name, content string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?><%s %s>%s</%[1]s>`, name, namespaces, content)
}

func word(t testing.TB, body string) []byte {
	return zipped(t,
		"_rels/.rels", rels("officeDocument", "/word/document2.xml"),
		"word/document2.xml", "\ufeff"+root("w:document", "<w:body>"+body+"</w:body>"),
		"word/_rels/document2.xml.rels", rels("styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "footnotes.xml"),
		"word/styles.xml", root("w:styles", `<w:style w:styleId="2"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
			<w:style w:styleId="mine"><w:basedOn w:val="2"/></w:style><w:style w:styleId="loop"><w:basedOn w:val="loop"/></w:style>`),
		"word/numbering.xml", root("w:numbering", `<w:abstractNum w:abstractNumId="0">
			<w:lvl w:ilvl="0"><w:start w:val="10"/><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>
			<w:lvl w:ilvl="1"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum>
			<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
			<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`),
		"word/footnotes.xml", root("w:footnotes", `<w:footnote w:id="0"><w:p/></w:footnote>`))
}

func run(words string) string       { return "<w:r><w:t>" + words + "</w:t></w:r>" }
func para(content ...string) string { return "<w:p>" + strings.Join(content, "") + "</w:p>" }

func item(list, level int, words string) string {
	return para(fmt.Sprintf(`<w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>`, level, list), run(words))
}

func wantText(t *testing.T, r Reader, path, want string) {
	t.Helper()
	if got, err := r.Text(t.Context(), path); err != nil || got != want {
		t.Errorf("got %q (%v)\nwant %q", got, err, want)
	}
}

func TestWord(t *testing.T) {
	cell := func(content string) string { return "<w:tc>" + content + "</w:tc>" }
	for name, c := range map[string]struct{ body, want string }{
		"heading":                    {para(`<w:pPr><w:pStyle w:val="mine"/><w:tabs><w:tab/></w:tabs></w:pPr>`, run("合同")), "## 合同\n"},
		"styles based on each other": {para(`<w:pPr><w:pStyle w:val="loop"/></w:pPr>`, run("a")), "a\n"},
		"tracked changes": {
			para(`<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>`, run("月租"), `<w:del><w:r><w:delText>三千</w:delText><w:br/></w:r></w:del>`) +
				para("<w:ins>", run("四千"), "</w:ins><w:moveFrom>", run("旧"), "</w:moveFrom><w:moveTo>", run("元"), "</w:moveTo>"),
			"月租四千元\n",
		},
		"a raised number": {
			para(run("10"), `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>-6</w:t></w:r>`, run(" 米")), "10⁻⁶ 米\n",
		},
		"hidden text and fields": {
			para(`<w:r><w:rPr><w:vanish/></w:rPr><w:t>藏</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>`, run("3")), "3\n",
		},
		"lists": {
			item(1, 0, "甲") + item(1, 1, "a") + item(1, 1, "b") + item(1, 0, "乙") + item(1, 1, "c") + item(2, 0, "丙") + item(0, 0, "无"),
			"第十条 甲\n\n  (i) a\n\n  (ii) b\n\n第十一条 乙\n\n  (i) c\n\n第一条 丙\n\n无\n",
		},
		"table": {
			"<w:tbl><w:tr>" + cell(`<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>`+para(run("合并"))) + cell(para(run("a|b"))) + "</w:tr>" +
				"<w:tr><w:trPr><w:del/></w:trPr>" + cell(para(run("删"))) + "</w:tr>" +
				"<w:tr>" + cell(para(run("1"))+para(run("2"))) + cell(para()) + cell(para(run("3"))) + "</w:tr></w:tbl>",
			"| 合并 |  | a\\|b |\n|---|---|---|\n| 1<br>2 |  | 3 |\n",
		},
		"a text box, once": {
			para(run("前"), "<mc:Choice><w:txbxContent>", para(run("框")), "</w:txbxContent></mc:Choice><mc:Fallback>", run("框"), "</mc:Fallback>"),
			"前\n框\n",
		},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, Reader{}, writeFile(t, "a.DOCX", word(t, c.body)), c.want) })
	}
}

func TestFootnotes(t *testing.T) {
	path := writeFile(t, "a.docx", zipped(t,
		"_rels/.rels", rels("officeDocument", "word/document.xml"),
		"word/document.xml", root("w:document", para(run("租金"), `<w:r><w:footnoteReference w:id="2"/></w:r>`)),
		"word/_rels/document.xml.rels", rels("footnotes", "footnotes.xml"),
		"word/footnotes.xml", root("w:footnotes", `<w:footnote w:id="2">`+para(run("含物业费"))+`</w:footnote>`)))
	wantText(t, Reader{}, path, "租金[^2]\n\n[^2]: 含物业费\n")
}

func TestSlidesComeInTheOrderShown(t *testing.T) {
	shape := func(role, words string) string {
		return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + role + `"/></p:nvPr></p:nvSpPr><a:p><a:r><a:t>` + words + `</a:t></a:r></a:p></p:sp>`
	}
	path := writeFile(t, "a.pptx", zipped(t,
		"_rels/.rels", rels("officeDocument", "ppt/presentation.xml"),
		"ppt/presentation.xml", root("p:presentation", `<p:sldId id="256" r:id="r2"/><p:sldId id="257" r:id="r1"/><p:section><p:sldId id="256"/></p:section>`),
		"ppt/_rels/presentation.xml.rels", rels("slide", "slides/slide1.xml", "slide", "slides/slide2.xml"),
		"ppt/slides/slide1.xml", `<p:sld show="0"><a:tbl><a:tr><a:tc><a:p><a:t>甲</a:t></a:p></a:tc><a:tc/></a:tr></a:tbl></p:sld>`,
		"ppt/slides/slide2.xml", root("p:sld", "<p:grpSp>"+shape("body", "正文")+"</p:grpSp>"+shape("title", "标题")+shape("sldNum", "1")),
		"ppt/slides/_rels/slide2.xml.rels", rels("notesSlide", "../notesSlides/n.xml"),
		"ppt/notesSlides/n.xml", root("p:notes", shape("body", "讲稿"))))
	wantText(t, Reader{}, path, "## Slide 1\n\n标题\n\n正文\n\nSpeaker's notes: 讲稿\n\n## Slide 2 (hidden)\n\n| 甲 |  |\n|---|---|\n")
}

func workbook(t testing.TB, fill func(*excelize.File)) []byte {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	fill(book)
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.Bytes()
}

func TestWorkbookValuesAreAsDisplayed(t *testing.T) {
	data := workbook(t, func(book *excelize.File) {
		day := time.Date(2026, 6, 3, 0, 0, 0, 0, time.UTC)
		must(t, book.SetSheetRow("Sheet1", "A1", &[]any{day, day, 1204.5, 0.12, "007"}))
		for name, format := range map[string]int{"A1": 14, "B1": 31, "C1": 4, "D1": 9} {
			style, err := book.NewStyle(&excelize.Style{NumFmt: format})
			must(t, err)
			must(t, book.SetCellStyle("Sheet1", name, name, style))
		}
		must(t, book.SetCellFormula("Sheet1", "B9", "C1*2"))
		_, err := book.NewSheet("底稿")
		must(t, err)
		must(t, book.SetCellValue("底稿", "A1", "两\n行"))
		must(t, book.SetSheetVisible("底稿", false))
	})
	wantText(t, Reader{}, writeFile(t, "a.xlsx", data), "## Sheet: Sheet1\n\n"+
		"| 1 | 2026-06-03 | 2026年6月3日 | 1,204.50 | 12% | 007 |\n|---|---|---|---|---|---|\n| 9 |  | =C1*2 (not computed) |\n\n"+
		"## Sheet: 底稿 (hidden)\n\n| 1 | 两<br>行 |\n|---|---|\n")
}

// claiming returns an archive whose one part says that it unpacks to size bytes.
func claiming(t *testing.T, size uint64) []byte {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: size})
	must(t, err)
	must(t, archive.Close())
	return b.Bytes()
}

func TestUnreadableFilesGetAPlainSentence(t *testing.T) {
	good := word(t, para(run("好")))
	cutSheet := zipped(t,
		"_rels/.rels", rels("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml", root("workbook", `<sheets><sheet name="a" sheetId="1" r:id="r1"/></sheets>`),
		"xl/_rels/workbook.xml.rels", rels("worksheet", "worksheets/sheet1.xml"),
		"xl/worksheets/sheet1.xml", `<worksheet><sheetData><row r="1"><c r="A1"><v>1</v></c></row><row`)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"encrypted.xlsx": {append(slices.Clone(oleSignature), make([]byte, 512)...), "encrypted"},
		"empty.docx":     {nil, "damaged"},
		"cut.docx":       {good[:len(good)/2], "damaged"},
		"unclosed.docx":  {word(t, para(run("好"))+"<w:p>"), "damaged"},
		"misnamed.pptx":  {good, "not what its name says"},
		"cut.xlsx":       {cutSheet, "damaged"},
		"scan.docx":      {word(t, para("<w:r><w:drawing/></w:r>")), "may be a scan"},
		"blank.xlsx":     {workbook(t, func(*excelize.File) {}), "no text"},
		"bomb.docx":      {claiming(t, 5<<30), "too large"},
		"deep.docx":      {word(t, strings.Repeat("<w:p>", 1000)), "too large"},
	} {
		_, err := Reader{}.Text(t.Context(), writeFile(t, name, c.data))
		if said := Explain(i18n.English, name, err); err == nil || !strings.Contains(said, c.want) {
			t.Errorf("%s: %v: %s", name, err, said)
		}
	}
}

func TestLongTextIsCutAndSaysSo(t *testing.T) {
	path := writeFile(t, "a.docx", word(t, strings.Repeat(para(run(strings.Repeat("长", 100_000))), 15)))
	got, err := Reader{}.Text(t.Context(), path)
	if err != nil || !strings.HasSuffix(got, "长"+cutNotice) || len(got) > maxText+len(cutNotice) {
		t.Errorf("got %d bytes (%v)", len(got), err)
	}
}

func TestConverters(t *testing.T) {
	r := Reader{Converters: map[string][]string{
		"docx":    {portable.Command(t, `cat "$1"`), "{{file}}"},
		"pdf":     {},
		"scan":    {portable.Command(t, `printf '\f\n\f'`)},
		"locked":  {portable.Command(t, "echo warning >&2; echo Incorrect password >&2; exit 1")},
		"lost":    {"no-such-program"},
		"endless": {portable.Command(t, `while printf %s "$1"; do :; done`), strings.Repeat("很长", 1000)},
	}}
	wantText(t, r, writeFile(t, "$(x) {{file}} 'a'.docx", []byte("原样\r\n")), "原样\n")
	for name, want := range map[string]string{"a.scan": "may be a scan", "a.locked": "(Incorrect password)", "a.lost": "no-such-program was not found"} {
		_, err := r.Text(t.Context(), writeFile(t, name, nil))
		if said := Explain(i18n.English, name, err); err == nil || !strings.Contains(said, want) {
			t.Errorf("%s: %v: %s", name, err, said)
		}
	}
	if got, err := r.Text(t.Context(), writeFile(t, "a.endless", nil)); err != nil || !strings.HasSuffix(got, cutNotice) {
		t.Errorf("endless output gave %d bytes (%v)", len(got), err)
	}
	if r.Reads("a.pdf") || !r.NeedsConverter("a.pdf") {
		t.Error("an empty command did not turn pdftotext off")
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := r.Text(stopped, writeFile(t, "a.endless", nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped turn gives %v", err)
	}
}

func BenchmarkWorkbook(b *testing.B) {
	path := writeFile(b, "a.xlsx", workbook(b, func(book *excelize.File) {
		for row := 1; row <= 10_000; row++ {
			must(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]any{row, "华东", 1204.5, 0.12, fmt.Sprint("订单", row)}))
		}
	}))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Reader{}.Text(b.Context(), path)
		must(b, err)
	}
}

func TestPartsLoseNothing(t *testing.T) {
	text := strings.Repeat("一行字\n", 5000) + "x" + strings.Repeat("长", 20_000)
	parts := Parts(text)
	if strings.Join(parts, "") != text || !strings.HasSuffix(parts[0], "\n") {
		t.Errorf("%d parts do not make the text, cut at a line", len(parts))
	}
	for i, part := range parts {
		if len(part) > partSize || !utf8.ValidString(part) {
			t.Errorf("part %d has %d bytes, or half a character", i, len(part))
		}
	}
}
