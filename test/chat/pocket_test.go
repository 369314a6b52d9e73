package chat

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

const pngHead = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

// articleSite serves a WeChat article with two pictures, a deleted one at /s/gone,
// and at /s/slow one that never loads. It returns its address, and a config with
// clip_links on in both vaults that allows it.
func articleSite(t *testing.T) (address, config string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/one", "/two":
			fmt.Fprint(w, pngHead)
		case "/s/gone":
			fmt.Fprint(w, `<div class="weui-msg__title">该内容已被发布者删除</div>`)
		case "/s/slow":
			<-r.Context().Done()
		default:
			fmt.Fprint(w, `<h1 id="activity-name">手冲咖啡</h1><div id="js_content"><p>水温要到 92 度，豆子 $12。</p><img data-src="/one"><img data-src="/two"></div>`)
		}
	}))
	t.Cleanup(site.Close)
	config = strings.ReplaceAll(twoVaults, `agent = "scripted"`, "agent = \"scripted\"\nclip_links = true")
	return site.URL, strings.Replace(config, "[projects.notes]", fmt.Sprintf("[clip]\nallow_hosts = [%q]\n[projects.notes]", site.Listener.Addr()), 1)
}

// vaultText returns the names and contents of a vault's files.
func vaultText(t *testing.T, r *rig.Rig, vault string) string {
	t.Helper()
	var text strings.Builder
	err := fs.WalkDir(os.DirFS(r.Path(vault)), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			fmt.Fprintf(&text, "%s: %q\n", name, r.Read(vault+"/"+name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestClipFindShowAndUndo(t *testing.T) {
	site, config := articleSite(t)
	r, phone := serve(t, config)
	before := vaultText(t, r, "notes")
	r.Ask(phone, "日语学习 こんにちは") // a clip does not follow this topic
	rig.Contains(t, r.Ask(phone, site+"/s/coffee?utm_source=chat周末试试").Text, "Clipped “手冲咖啡” into notes", "Pictures: 2", "Clippings/手冲咖啡.md")
	clipped := vaultText(t, r, "notes")
	rig.Contains(t, clipped, "[[手冲咖啡]] 周末试试", "files/")
	rig.Lacks(t, clipped, "utm_source")
	if len(r.Prompts()) != 1 {
		t.Error("the link went to the agent")
	}

	r.Ask(phone, "/undo")
	if got := vaultText(t, r, "notes"); got != before {
		t.Errorf("/undo left:\n%s", got)
	}
	r.Ask(phone, "/redo")
	if got := vaultText(t, r, "notes"); got != clipped {
		t.Errorf("/redo gave:\n%s", got)
	}
	rig.Contains(t, r.Ask(phone, "/剪藏"+site+"/s/coffee?from=timeline").Text, "clipped before", "Clippings/手冲咖啡.md")

	rig.Contains(t, r.Ask(phone, "/找咖啡").Text, "Notes found: 2", "1. Clippings/手冲咖啡 · 20", "水温要到 92 度")
	r.Stop()
	r.Start()
	shown := len(phone.Bubbles())
	rig.Contains(t, r.Ask(phone, "１").Text, "Clippings/手冲咖啡.md", "水温要到 92 度，豆子 $12。")
	r.Eventually("both pictures", func() bool { return len(phone.Bubbles()) == shown+3 })
	if picture := phone.Bubbles()[shown+2]; string(picture.Data) != pngHead {
		t.Errorf("the last send is %+v", picture)
	}
	rig.Contains(t, r.Ask(phone, "2").Text, "手冲咖啡 周末试试")
	rig.Contains(t, r.Ask(phone, "2。").Text, "手冲咖啡 周末试试")
	r.Ask(phone, "pick one")
	r.Ask(phone, "2")
	if len(r.Prompts()) != 3 {
		t.Error("a number after other words did not go to the agent")
	}
}

func TestLinksThatAreNotClipped(t *testing.T) {
	site, config := articleSite(t)
	r, phone := serve(t, config)
	rig.Contains(t, r.Ask(phone, site+"/s/gone 回头看").Text, "has deleted the article", "link is kept")
	rig.Contains(t, vaultText(t, r, "notes"), site+"/s/gone 回头看")
	rig.Contains(t, r.Ask(phone, "/clip ftp://a").Text, "http:// or https://")

	phone.Say("/clip " + site + "/s/slow")
	r.Eventually("the clip to begin", func() bool { return len(r.Turns()) == 2 })
	rig.Contains(t, r.Ask(phone, "/find 回头看").Text, "Notes found: 1")
	r.Ask(phone, "/stop")
	r.Ask(phone, site+"/s/coffee 说得对吗？")
	rig.Contains(t, lastPrompt(t, r).Text, "说得对吗")
	rig.Lacks(t, vaultText(t, r, "notes"), "Clippings", "/s/slow")
}

func TestClipMovesToAnotherVault(t *testing.T) {
	site, config := articleSite(t)
	r, phone := serve(t, config)
	before := vaultText(t, r, "notes")
	r.Ask(phone, site+"/s/coffee")
	rig.Contains(t, r.Ask(phone, "/move japanese").Text, "Clipped “手冲咖啡” into japanese")
	if got := vaultText(t, r, "notes"); got != before {
		t.Errorf("/move left:\n%s", got)
	}
	rig.Contains(t, vaultText(t, r, "japanese"), "Clippings/手冲咖啡.md", "附件/")
}

func TestAgentClipsAndSearches(t *testing.T) {
	site, config := articleSite(t)
	r, phone := serve(t, strings.ReplaceAll(config, "clip_links = true", ""))
	r.Write("japanese/2026-05-01.md", "喝了咖啡")
	before := vaultText(t, r, "notes")
	r.Ask(phone, site+"/s/coffee")
	rig.Contains(t, lastPrompt(t, r).Text, site)

	answer := r.Ask(phone, fmt.Sprintf(`{mcp=wegate clip "url":"%s/s/coffee"}`, site)).Text
	rig.Contains(t, answer, "quoted material", "水温要到 92 度", "Clippings/手冲咖啡.md")
	r.Eventually("the clip's pictures, which the answer embeds", func() bool { return len(phone.Bubbles()) == 4 })
	r.Ask(phone, "/undo")
	if got := vaultText(t, r, "notes"); got != before {
		t.Errorf("/undo left:\n%s", got)
	}
	r.Ask(phone, "/redo")

	answer = r.Ask(phone, `{mcp=wegate search_notes "query":"咖啡","since":"2026-05-01","until":"2026-05-01"}`).Text
	rig.Contains(t, answer, "Notes that match: 1", r.Path("japanese/2026-05-01.md"), "喝了咖啡")
	rig.Contains(t, r.Ask(phone, `{mcp=wegate search_notes "since":"May"}`).Text, "YYYY-MM-DD")
}

func TestGuestsFindOnlyTheirOwnProjectAndCannotClip(t *testing.T) {
	site, config := articleSite(t)
	r, _ := serve(t, config+`conversations = ["wechat:@mum"]`)
	r.Write("notes/日记.md", "猫的秘密")
	r.Write("japanese/单词.md", "猫：ねこ ![[../notes/secret.png]]")
	r.Write("japanese/keys.json", "猫")
	r.Write("notes/secret.png", pngHead)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	for _, step := range [][2]string{
		{"/find 猫", "Notes found: 1"},
		{"1", "ねこ"},
		{"/find #notes 猫", "No note has"},
		{"/show 日记", "No note has"},
		{"/show ../notes/日记.md", "No note has"},
		{"/show keys.json", "No note has"},
		{`{mcp=wegate search_notes "query":"猫"}`, "Notes that match: 1"},
		{"/clip " + site + "/s/coffee", "may not write"},
		{site + "/s/coffee {say=for the agent}", "for the agent"},
		{fmt.Sprintf(`{mcp=wegate clip "url":"%s/s/coffee"}`, site), ""},
	} {
		answer := r.Ask(mum, step[0]).Text
		rig.Contains(t, answer, step[1])
		rig.Lacks(t, answer, "秘密")
	}
	rig.Lacks(t, vaultText(t, r, "japanese"), "Clippings")
	if slices.ContainsFunc(mum.Bubbles(), func(b ilinktest.Bubble) bool { return b.Data != nil }) {
		t.Error("the guest was sent another project's picture")
	}
}

func TestShowTakesATitleAsItIsWritten(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Write("notes/红烧肉.md", "小火慢炖")
	r.Write("notes/菜单.md", "周六做红烧肉")
	rig.Contains(t, r.Ask(phone, "/看《红烧肉》").Text, "📄 红烧肉.md", "小火慢炖")
}

func TestABareNoteKeepsTheWordsThatItQuotes(t *testing.T) {
	r, phone := serve(t, twoVaults)
	answer := r.Ask(phone, "{say=水温要到 92 度}")
	rig.Contains(t, r.Next(phone, func() { phone.Reply(answer.ID, "/笔记") }).Text, "Added to")
	rig.Contains(t, vaultText(t, r, "notes"), "水温要到 92 度")
}

func TestShowStaysWithinTheSendBudget(t *testing.T) {
	r, phone := serve(t, twoVaults)
	note := strings.Repeat("很长的一段话。", 400) + "\n\n" + strings.Repeat("又是一段话。", 400) + "\n\n结尾\n"
	for i := range 20 {
		r.Write(fmt.Sprintf("japanese/附件/%d.png", i), pngHead)
		note += fmt.Sprintf("![[%d.png]]\n", i)
	}
	r.Write("japanese/游记/京都.md", note)
	rig.Contains(t, r.Ask(phone, "/看 [[京都]]").Text, "[japanese]", "游记/京都.md")
	r.Eventually("the budget to be used", func() bool { return len(phone.Bubbles()) == 10 })
	rig.Contains(t, strings.Join(phone.Texts(), ""), "结尾", "Not all of its pictures")
	rig.Contains(t, r.Ask(phone, "/show").Text, "Write a note's name") // and nothing was waiting
}
