package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wegate/internal/testkit/rig"
)

const notesConfig = "[projects.notes]\ndir = \"~/notes\"\nagent = \"capture\"\n"

// BenchmarkFind runs the built binary and ripgrep in turn over one vault, which
// is in the disk cache. Both must find the same number of notes.
func BenchmarkFind(b *testing.B) {
	for _, notes := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("notes=", notes), func(b *testing.B) {
			r := rig.New(b)
			r.Configure(notesConfig)
			writeNotes(r, notes)
			for _, c := range []struct{ name, word string }{{"rare", "狸猫"}, {"common", "语法"}, {"latin", "kubernetes"}} {
				b.Run(c.name, func(b *testing.B) { compareWithRipgrep(b, r, c.word) })
			}
		})
	}
}

// writeNotes writes notes of about 3.6 KB, a hundred to a folder. One in a
// hundred has 狸猫, as many have Kubernetes, and three in ten have 语法.
func writeNotes(r *rig.Rig, count int) {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // the same notes each time
	phrases := strings.Fields("今天 我们 读完了 这本书， 然后 去市场 买菜。 会议 讨论了 下个季度的 计划； 记得 周末 整理 笔记 和照片。 天气 很好， 试了 Python 脚本 API")
	for i := range count {
		var note strings.Builder
		fmt.Fprintf(&note, "---\ntags: [日记]\ncreated: 2026-%02d-%02d\n---\n# 第 %d 篇\n", 1+i%12, 1+i%28, i)
		for n := 1; note.Len() < 3600; n++ {
			note.WriteString(phrases[random.IntN(len(phrases))])
			if n%30 == 0 {
				note.WriteString("\n\n")
			}
		}
		switch {
		case i%100 == 0:
			note.WriteString("看见一只狸猫。")
		case i%100 == 1:
			note.WriteString("用Kubernetes部署。")
		case i%10 >= 7:
			note.WriteString("复习语法。")
		}
		r.Write(fmt.Sprintf("notes/%d/笔记 %d.md", i/100, i), note.String())
	}
}

func compareWithRipgrep(b *testing.B, r *rig.Rig, word string) {
	rig.Binary(b)
	var ours, theirs cost
	for b.Loop() {
		listed := ours.run(b, r.Command(b.Context(), "find", word))
		files := theirs.run(b, exec.CommandContext(b.Context(), "rg", "--no-config", "--files-with-matches", "--ignore-case", "--fixed-strings", word, r.Path("notes")))
		rig.Contains(b, listed, fmt.Sprintf("\n%d more", strings.Count(files, "\n")-10))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.wall.Milliseconds())/float64(b.N), "ms")
	b.ReportMetric(float64(theirs.wall.Milliseconds())/float64(b.N), "rg-ms")
	b.ReportMetric(float64(ours.wall)/float64(theirs.wall), "x-rg")
	b.ReportMetric(float64(ours.processor)/float64(theirs.processor), "x-rg-cpu")
	var used memory
	used.watchCommand(b, r.Command(b.Context(), "find", word))
	used.report(b)
}

// cost adds up the times of commands.
type cost struct{ wall, processor time.Duration }

func (c *cost) run(b *testing.B, cmd *exec.Cmd) string {
	start := time.Now()
	out, err := cmd.Output()
	check(b, err)
	c.wall += time.Since(start)
	c.processor += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return string(out)
}

// BenchmarkClip has the built binary fetch a page of 4 MB with 60 pictures of
// 500 KB. WeChat's page is mostly script; the other is all markup and text.
func BenchmarkClip(b *testing.B) {
	var pictures strings.Builder
	for i := range 60 {
		fmt.Fprintf(&pictures, `<p><img data-src="/picture/%d"></p>`, i)
	}
	paragraph := `<p style="margin: 0 8px; line-height: 1.75em;"><span style="font-size: 15px;">` +
		strings.Repeat("水温、粉水比和研磨度，一次只改一个。", 5) + `</span><a href="/more">更多</a></p>`
	pad := func(unit string, bytes int) string { return strings.Repeat(unit, bytes/len(unit)) }
	for _, c := range []struct{ name, page string }{
		{"wechat", `<h1 id="activity-name">手冲咖啡</h1><div id="js_content">` + pad(paragraph, 300<<10) + pictures.String() +
			"</div><script>" + pad("var a = function () { return 1; };\n", 3800<<10) + "</script>"},
		{"other", "<title>手冲咖啡</title><article>" + pad(paragraph, 4<<20) + pictures.String() + "</article>"},
	} {
		b.Run(c.name, func(b *testing.B) {
			picture := "\x89PNG\r\n\x1a\n" + strings.Repeat("x", 500<<10)
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				if strings.HasPrefix(req.URL.Path, "/picture/") {
					fmt.Fprint(w, picture)
					return
				}
				w.Header().Set("Content-Type", "text/html; charset=utf-8")
				fmt.Fprint(w, c.page)
			}))
			defer site.Close()
			r := rig.New(b)
			r.Write("notes/", "")
			r.Configure(notesConfig + fmt.Sprintf("[clip]\nallow_hosts = [%q]\n", site.Listener.Addr()))
			rig.Binary(b)
			var used memory
			for n := 0; b.Loop(); n++ {
				var out strings.Builder
				cmd := r.Command(b.Context(), "clip", "--json", fmt.Sprint(site.URL, "/", n))
				cmd.Stdout = &out
				used.watchCommand(b, cmd)
				rig.Contains(b, out.String(), `"pictures": 60`)
			}
			used.report(b)
		})
	}
}
