package clip

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/simplifiedchinese"

	"wegate/internal/util/i18n"
)

func TestWeChatArticle(t *testing.T) {
	s := newSite(t)
	c := newClipper(t, s, `{"attachmentFolderPath": "assets"}`)
	address := s.serve("/s/coffee", read(t, "testdata", "article.html"))
	got := mustClip(t, c, address+"?utm_source=chat&from=timeline#rd", "周末试试")

	saved := files(t, c)
	if len(saved) != 3 || !slices.Equal(saved[:2], []string{daily, "Clippings/手冲咖啡的三个变量.md"}) || read(t, c.vault.Dir, saved[2]) != png {
		t.Fatalf("the vault has %q", saved)
	}
	picture := strings.TrimPrefix(saved[2], "assets/")
	want := strings.NewReplacer("SITE", s.URL, "PICTURE", picture).Replace(read(t, "testdata", "article.md"))
	if diff := cmp.Diff(want, read(t, got.Path)); diff != "" {
		t.Error(diff)
	}
	if link := read(t, c.vault.Dir, daily); link != "[[手冲咖啡的三个变量]] 周末试试\n" {
		t.Errorf("the day's note is %q", link)
	}
	wantIn(t, c.Report(got, i18n.Chinese), "《手冲咖啡的三个变量》", fmt.Sprint(got.Length, " 字，1 张图"), "另有 1 张图")
}

func TestWeChatPosts(t *testing.T) {
	for name, test := range map[string]struct {
		data, title, body string
		pictures          int
	}{
		"pictures": {
			data: `title: '九月的云', item_show_type: '8' * 1, content_noencode: '第一行\x0a第二行\x0a\x0a\x3ca href=\x22javascript:;\x22\x3e#云\x3c/a\x3e',
				picture_page_info_list: [
					{cdn_url: '/pictures/1?a=1\x26amp;b=2', watermark_info: {cdn_url: '/pictures/mark'}, share_cover: {cdn_url: '/pictures/cover'}},
					{cdn_url: '/pictures/2'}, ]`,
			title: "九月的云", body: "第一行  \n第二行\n\n\\#云\n\n![[", pictures: 2,
		},
		"text": {
			data:  `title: JsDecode('随想'), item_show_type: '10' * 1, text_page_info: {content_noencode: JsDecode('一 \x26lt; 二'), is_user_title: '1' * 1}`,
			title: "随想", body: `一 \< 二`,
		},
		"text with no title": {
			data:  `title: '早上好\x0a\x0a今天下雨', item_show_type: '10' * 1, text_page_info: {content_noencode: '早上好\x0a\x0a今天下雨'}`,
			title: "早上好", body: "早上好\n\n今天下雨\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			got := mustClip(t, newClipper(t, s, "{}"), s.serve("/s/a", "<script>window.cgiDataNew = {"+test.data+"};</script><p>轻点两下取消赞</p>"), "")
			if got.Title != test.title || got.Pictures != test.pictures || got.FailedPictures != 0 {
				t.Fatalf("got %+v", got)
			}
			wantIn(t, read(t, got.Path), "---\n"+test.body)
		})
	}
}

func TestOtherSiteInItsOwnEncoding(t *testing.T) {
	page := `<html><head><meta charset="gb2312"><title>阳台上怎样种番茄_园艺网</title><meta name="author" content="小园"></head><body>
		<nav><a href="/">首页</a></nav><article><h1>阳台上怎样种番茄</h1><time datetime="2026-04-01T08:00">四月</time>` +
		strings.Repeat("<p>番茄喜欢阳光，每天至少要晒六个小时，土干了再浇水，开花以后每两周施一次肥。</p>", 5) +
		`<div class="articleShareBtn"><span>分享到微博</span></div><p><img data-original="../pictures/1"></p>
		<pre><code class="language-sh">water --daily</code></pre><script>track()</script></article><footer>版权所有</footer><div hidden class="weui-msg__title">评论已删除</div></body></html>`
	gbk, err := simplifiedchinese.GBK.NewEncoder().String(page)
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	address := mustParse(t, s.URL+"/garden/tomato")
	c := newClipper(t, s, `{"useMarkdownLinks": true, "newLinkFormat": "relative", "attachmentFolderPath": "./img"}`)
	if got := mustClipRequest(t, c, Request{Address: address, Saved: strings.NewReader(page)}); got.Failure == nil || got.Failure.phrase != sayGarbledCopy {
		t.Errorf("a page that is not in its declared encoding gave %+v", got)
	}
	if got := mustClip(t, c, s.serve("/mislabelled", gbk), ""); got.Failure == nil || got.Failure.phrase != sayGarbled {
		t.Errorf("a page that is not in the encoding of its header gave %+v", got)
	}

	got := mustClipRequest(t, c, Request{Address: address, Saved: strings.NewReader(gbk)})
	note := read(t, got.Path)
	wantIn(t, note, "title: 阳台上怎样种番茄\n", "  - 小园\n", "published: 2026-04-01\n", "番茄喜欢阳光", "![](img/2026-06-05-", "```sh\nwater --daily\n```")
	for _, furniture := range []string{"首页", "分享到微博", "track", "版权所有"} {
		if strings.Contains(note, furniture) {
			t.Errorf("the note has %q:\n%s", furniture, note)
		}
	}
	wantIn(t, read(t, got.DailyNote), "[阳台上怎样种番茄](Clippings/阳台上怎样种番茄.md)")

	named := mustClipRequest(t, newClipper(t, s, "{}"), Request{Address: address, Saved: strings.NewReader(page), Charset: "utf-8"})
	if named.Title != got.Title || named.Length != got.Length {
		t.Errorf("with its encoding named, the page gave %+v", named)
	}
}

func TestSameArticleAgain(t *testing.T) {
	s := newSite(t)
	c := newClipper(t, s, "{}")
	address := s.serve("/post", "<title>A long read</title>"+prose)
	s.Handle("/short", http.RedirectHandler("/post?id=1&spm=2", http.StatusFound))
	first := mustClip(t, c, address+"?id=1&utm_medium=a", "")
	moved := filepath.Join(c.vault.Dir, "Read.md")
	if err := os.Rename(first.Path, moved); err != nil {
		t.Fatal(err)
	}
	for _, again := range []string{address + "?fbclid=x&id=1#top", s.URL + "/short"} {
		if got := mustClip(t, c, again, ""); !got.Existed || got.Path != moved || got.DailyNote != "" {
			t.Errorf("%s gave %+v", again, got)
		}
	}
	mustClip(t, c, address+"?id=1", "still good")
	if got := read(t, c.vault.Dir, daily); got != "[[A long read]]\n\n[[Read]] still good\n" {
		t.Errorf("the day's note is %q", got)
	}
	if got := mustClip(t, c, address+"?id=2", ""); got.Existed {
		t.Error("another page was taken for the first")
	}
}

func TestWeChatAddresses(t *testing.T) {
	for given, want := range map[string]string{ //nolint:gosec // a made-up password, which must not be stored
		"https://mp.weixin.qq.com/s/AbC?scene=1&poc_token=x#rd":                              "https://mp.weixin.qq.com/s/AbC",
		"https://mp.weixin.qq.com/s?__biz=Mz==&mid=7&idx=1&sn=c0&chksm=f&uin=9&key=k":        "https://mp.weixin.qq.com/s?__biz=Mz==&mid=7&idx=1&sn=c0",
		"https://mp.weixin.qq.com/s?__biz=Mz==&amp;mid=7&amp;idx=1&amp;sn=c0&amp;sharer=abc": "https://mp.weixin.qq.com/s?__biz=Mz==&mid=7&idx=1&sn=c0",
		"https://me:secret@Example.com/a?from=2020&share_source=wx":                          "https://example.com/a?from=2020",
	} {
		if got := sourceOf(mustParse(t, given)).String(); got != want {
			t.Errorf("%s is stored as %s", given, got)
		}
	}

	// No request is made: the page is a saved copy, without its pictures.
	c := newClipper(t, newSite(t), "{}")
	page := strings.ReplaceAll(read(t, "testdata", "article.html"), "<img", "<wbr")
	clipSaved := func(address string) Result {
		return mustClipRequest(t, c, Request{Address: mustParse(t, address), Saved: strings.NewReader(page)})
	}
	first := clipSaved("https://mp.weixin.qq.com/s?src=11&timestamp=1&signature=expires")
	wantIn(t, read(t, first.Path), "source: https://mp.weixin.qq.com/s?__biz=MzA%3D&idx=1&mid=7&sn=c0ffee\n")
	for _, again := range []string{"http://mp.weixin.qq.com/s?__biz=MzA=&mid=7&idx=1&sn=c0ffee&scene=2", "https://mp.weixin.qq.com/s/Short"} {
		if got := clipSaved(again); got.Path != first.Path {
			t.Errorf("%s gave %+v", again, got)
		}
	}
}

func TestPageWithNoArticleKeepsLinkAndRemark(t *testing.T) {
	s := newSite(t)
	notice := func(words string) string { return `<div class="weui-msg__title warn">` + words + `</div>` + prose }
	s.serve("/mp/wappoc_appmsgcaptcha", prose)
	s.Handle("/captcha", http.RedirectHandler("/mp/wappoc_appmsgcaptcha", http.StatusFound))
	s.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	s.Handle("/file", http.RedirectHandler("file:///notes", http.StatusFound))
	for address, want := range map[string]i18n.Phrase{
		s.serve("/deleted", notice("该内容已被发布者删除")):                                  sayDeleted,
		s.serve("/english", notice("The content has been deleted by the author.")): sayDeleted,
		s.serve("/removed", notice("此内容因违规无法查看")):                                  sayRemoved,
		s.serve("/strange", notice("环境异常")):                                        sayVerification,
		s.serve("/later", `<div class="mesg-block"><p>该内容暂时无法查看</p></div>`):        sayWeChatNotice,
		s.serve("/cloudflare", "<title>Just a moment...</title>"+prose):            sayVerification,
		s.serve("/app", `<div id="app">Loading</div>`):                             sayNoArticle,
		s.serve("/blank", weChatPage("标题", " ")):                                   sayNoArticle,
		s.serve("/empty", ""): sayNoArticle,
		s.serve("/huge", strings.Repeat("x", maxPageMB<<20+1)): sayTooLarge,
		s.serve("/busy", strings.Repeat("<p>", maxTags+1)):     sayTooLarge,
		s.serve("/deep", strings.Repeat("<div>", 5000)):        sayUnreadable,
		s.URL + "/captcha":    sayVerification,
		s.URL + "/loop":       sayBadRedirect,
		s.URL + "/file":       sayBadRedirect,
		s.URL + "/nowhere":    sayNotFound,
		s.URL + "/pictures/1": sayNotAPage,
	} {
		c := newClipper(t, s, "{}")
		got := mustClip(t, c, address+"?utm_source=x", "回头看")
		if got.Failure == nil || got.Failure.phrase != want {
			t.Errorf("%s gave %v; want %q", address, got.Failure, want.EN)
		}
		if kept := read(t, c.vault.Dir, daily); kept != address+" 回头看\n" || len(files(t, c)) != 1 {
			t.Errorf("%s left %q, with %q in the day's note", address, files(t, c), kept)
		}
	}
}

func TestPicturesThatCannotBeSavedStayAsAddresses(t *testing.T) {
	s := newSite(t)
	s.Handle("/moved", http.RedirectHandler("/pictures/1", http.StatusFound))
	s.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(append([]byte(png), bytes.Repeat([]byte{0}, maxPictureBytes)...))
	})
	body := `<img src="/moved"><img src="/huge"><img src="/login"><img src="file:///a.png"><img src="data:image/png;base64,iVBORw0KGgoAAAANSUhEUg==">`
	s.serve("/login", prose)
	got := mustClip(t, newClipper(t, s, "{}"), s.serve("/s/a", weChatPage("几张图", body)), "")
	if got.Pictures != 2 || got.FailedPictures != 2 {
		t.Errorf("got %+v", got)
	}
	wantIn(t, read(t, got.Path), "-01.png]]![]("+s.URL+"/huge)![]("+s.URL+"/login)![[")
}

func TestNothingIsLeftOfAClipThatFails(t *testing.T) {
	s := newSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	s.HandleFunc("/stop", func(http.ResponseWriter, *http.Request) { cancel() })
	c := newClipper(t, s, "{}")
	address := mustParse(t, s.serve("/s/a", weChatPage("两张图", `<img src="/pictures/1"><img src="/stop">`)))
	if _, err := c.Clip(ctx, Request{Address: address, SentAt: sentAt}); !errors.Is(err, context.Canceled) || len(files(t, c)) > 0 {
		t.Errorf("a stopped clip gave %v, and left %q", err, files(t, c))
	}

	write(t, filepath.Join(c.vault.Dir, "Clippings"), "a file, where the folder should be")
	if _, err := c.Clip(t.Context(), Request{Address: address, SentAt: sentAt}); err == nil || len(files(t, c)) > 1 {
		t.Errorf("a clip with no folder gave %v, and left %q", err, files(t, c))
	}
}

func FuzzParseJS(f *testing.F) {
	for _, seed := range []string{`{a: 'b', c: [{d: '1' * 1}]}`, `[[[[`, `{a:'\x`, `[,,)]`, `{:::}`, strings.Repeat("[", 100)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		if got := parseJS(`{first: JsDecode('kept'), second: [` + rest); got.get("first").text != "kept" && !strings.Contains(rest, "first") {
			t.Errorf("what followed spoiled the first field: %+v", got)
		}
	})
}
