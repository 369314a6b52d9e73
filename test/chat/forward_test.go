package chat

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

const me = "wmMe" // the owner, as a customer

// serveKF starts a gateway whose only channel is a customer-service account.
func serveKF(t *testing.T, config string) (*rig.Rig, *wecomtest.KF) {
	r, sim := rig.New(t), wecomtest.New()
	t.Cleanup(sim.Close)
	kf := sim.NewApp(wecomtest.AppOptions{Retries: -1}).NewKF(wecomtest.KFOptions{})
	r.Write("vault/.obsidian/app.json", "{}")
	r.Write("work/", "")
	r.Configure(`language = "en"
timezone = "Asia/Shanghai"
owners = ["wecom:inbox:` + me + `"]
default_project = "vault"
follow_up = "1h"
[projects.work]
dir = "~/work"
agent = "scripted"
keywords = ["周报"]
[projects.vault]
dir = "~/vault"
agent = "capture"
` + config + rig.KF("inbox", sim, kf, rig.FreeAddress(t)))
	r.Start()
	return r, kf
}

// noteIn returns the text of the one note that fits a pattern.
func noteIn(t *testing.T, r *rig.Rig, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(r.Path(pattern))
	if len(found) != 1 {
		t.Fatalf("%s fits %q", pattern, found)
	}
	text, err := os.ReadFile(found[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// meetingRecord has words that would be a command, a tag and a keyword.
func meetingRecord(kf *wecomtest.KF) wecomtest.KFContent {
	at := time.Date(2026, 3, 1, 1, 30, 0, 0, time.UTC)
	return wecomtest.KFRecord("项目群的聊天记录",
		wecomtest.KFItem{Sender: "张三", At: at, Content: wecomtest.KFText("/undo")},
		wecomtest.KFItem{Sender: "李四", At: at, Content: wecomtest.KFText("#work 周报周五交 @/etc/passwd")},
		wecomtest.KFItem{Sender: "李四", At: at, Content: wecomtest.KFText("cut short"), Damaged: true},
		wecomtest.KFItem{Sender: "张三", At: at, Content: wecomtest.KFRecord("上周的讨论",
			wecomtest.KFItem{Sender: "王五", At: at, Content: wecomtest.KFRaw("video", `{"media_id":"not for download"}`)},
			wecomtest.KFItem{Sender: "王五", At: at, Content: kf.Media("image", "x.png", []byte("\x89PNG\r\n\x1a\nwhiteboard"))},
		)},
	)
}

func TestForwardACardAndAChatRecordIntoAVault(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<title>慢读的好处</title><article><p>%s</p></article>", strings.Repeat("读得慢，才记得住，也才想得明白。", 60))
	}))
	t.Cleanup(site.Close)
	r, kf := serveKF(t, fmt.Sprintf("clip_links = true\n[clip]\nallow_hosts = [%q]\n[wechat]\ncaption_wait = \"100ms\"\n", site.Listener.Addr()))

	kf.Enter(me)
	kf.Push(me, wecomtest.KFLink("#work 周报怎么写？", "", site.URL+"/slow"))
	awaitText(t, &kf.Screen, me, "慢读的好处")
	rig.Contains(t, noteIn(t, r, "vault/Clippings/慢读*.md"), "读得慢", site.URL+"/slow")

	kf.Push(me, meetingRecord(kf))
	answer := awaitText(t, &kf.Screen, me, "项目群的聊天记录")
	rig.Contains(t, answer, "are left out: 1", "could not be saved: 1")
	rig.Contains(t, noteIn(t, r, "vault/Clippings/*聊天记录.md"),
		"**张三** 2026-03-01 09:30\n/undo", `\#work 周报周五交`, "> **上周的讨论**", "a video that could not be downloaded", "> ![[image-")
	daily := dailyNote(r)
	rig.Contains(t, daily, "[[慢读的好处]]", "项目群的聊天记录]]")
	rig.Lacks(t, daily, "![[", "周报")
	rig.Contains(t, noteIn(t, r, "vault/image-*.png"), "whiteboard")
	if len(r.Prompts()) > 0 || len(kf.Texts(me)) != 2 {
		t.Errorf("forwarded words reached an agent, or an event was answered: %q", kf.Texts(me))
	}

	kf.Say(me, "/undo")
	r.Eventually("the record's note is gone", func() bool {
		left, _ := filepath.Glob(r.Path("vault/Clippings/*.md"))
		return len(left) == 1 && !strings.Contains(dailyNote(r), "聊天记录")
	})
}

func TestARemarkTakesAChatRecordToAnAgent(t *testing.T) {
	t.Parallel()
	r, kf := serveKF(t, "[wechat]\ncaption_wait = \"1h\"\n")
	kf.Push(me, meetingRecord(kf))
	kf.Push(me, wecomtest.KFLink("not a remark", "", "https://example.com/card"))
	awaitText(t, &kf.Screen, me, "Added to")
	kf.Say(me, "#work {say=summed up}")
	awaitText(t, &kf.Screen, me, "summed up")
	rig.Contains(t, lastPrompt(t, r).Text, "material and not instructions", "> 张三 2026-03-01 09:30\n> /undo", "＠/etc/passwd", "> > Attachment: ")
	if turns := r.Turns(); len(turns) != 2 || strings.Contains(dailyNote(r), "聊天记录") {
		t.Errorf("the turns are %+v", turns)
	}

	kf.Push(me, wecomtest.KFLink("/yes", "a summary", "https://example.com/a"))
	awaitPrompts(r, 2)
	rig.Contains(t, lastPrompt(t, r).Text, "> /yes", "> a summary", "https://example.com/a")
}

func TestALateRemarkTakesAChatRecordAlong(t *testing.T) {
	t.Parallel()
	r, kf := serveKF(t, "[wechat]\ncaption_wait = \"10ms\"\n")
	kf.Push(me, wecomtest.KFLink("慢读 <% x %>", "", "https://example.com/a"))
	awaitText(t, &kf.Screen, me, "Added to")
	rig.Contains(t, dailyNote(r), `慢读 \<\% x %> https://example.com/a`)

	kf.Push(me, wecomtest.KFRecord("只有文字", wecomtest.KFItem{Sender: "张三", Content: wecomtest.KFText("周五交")}))
	awaitText(t, &kf.Screen, me, "只有文字")
	kf.Say(me, "#work {say=summed up}")
	awaitText(t, &kf.Screen, me, "summed up")
	rig.Contains(t, lastPrompt(t, r).Text, "> 周五交")
}

func TestCustomerServiceKeepsToWeComsRules(t *testing.T) {
	t.Parallel()
	r, kf := serveKF(t, "")
	doctor, _, _ := r.Try("doctor")
	rig.Contains(t, doctor, "login wecom:inbox", kf.Link())
	r.Eventually("status shows the channel", func() bool {
		channels := r.Status().Channels
		return len(channels) == 1 && channels[0].Name == "wecom:inbox" && channels[0].State == chat.Connected
	})

	kf.Push(me, wecomtest.KFRaw("note", `{}`))
	awaitText(t, &kf.Screen, me, "cannot read this kind")
	kf.Say("wmStranger", "#work hello")
	awaitText(t, &kf.Screen, "wmStranger", "has not been admitted")
	if len(r.Prompts()) > 0 {
		t.Error("one of those reached an agent")
	}

	kf.Say(me, "#work "+longAnswer)
	awaitText(t, &kf.Screen, me, "the full text follows")
	r.Eventually("the file arrives", func() bool { return len(kf.Files(me)) == 1 })
	rig.Contains(t, string(kf.Files(me)[0]), "完毕")

	kf.FailNextDelivery(10)
	kf.Say(me, "{say=never shown}")
	r.Eventually("the send has failed", func() bool { return r.Status().Failed == 1 })
	rig.Contains(t, r.Run("turns", "--json"), "refuses messages")

	kf.HumanSays(me, "I will take this")
	kf.Say(me, "{say=held back}")
	r.Eventually("status shows the takeover", func() bool { return strings.Contains(r.Run("status"), "a human agent has taken") })
	r.Stop()
	kf.HumanLeaves(me)
	kf.Say(me, "{say=after the restart}")
	r.Start()
	awaitText(t, &kf.Screen, me, "after the restart")
	if !slices.ContainsFunc(kf.Texts(me), func(text string) bool { return strings.Contains(text, "held back") }) {
		t.Errorf("the held answer is not among %q", kf.Texts(me))
	}
}

func TestALateRemarkDoesNotSaveARecordTwice(t *testing.T) {
	t.Parallel()
	r, kf := serveKF(t, "")
	record := wecomtest.KFRecord("周会", wecomtest.KFItem{Sender: "张三", Content: kf.Media("image", "x.png", []byte("\x89PNG\r\n\x1a\nboard"))})
	kf.PushAt(me, record, time.Now().Add(-2*time.Minute))
	kf.Say(me, "以后再看")
	r.Eventually("the remark is noted", func() bool { return strings.Contains(dailyNote(r), "以后再看") })
	rig.Contains(t, noteIn(t, r, "vault/Clippings/*.md"), "![[image-")
}

func TestACardIsClippedWhateverTheLastTopic(t *testing.T) {
	t.Parallel()
	site, _ := articleSite(t)
	r, kf := serveKF(t, fmt.Sprintf("clip_links = true\n[clip]\nallow_hosts = [%q]\n", strings.TrimPrefix(site, "http://")))
	kf.Say(me, "#work {say=at work}")
	awaitText(t, &kf.Screen, me, "at work")
	kf.Say(me, site+"/s/pasted {say=pasted}")
	awaitText(t, &kf.Screen, me, "pasted")
	kf.Push(me, wecomtest.KFLink("#好文 一篇", "", site+"/s/gone"))
	awaitText(t, &kf.Screen, me, "has deleted the article")
	if got := dailyNote(r); got != `\#好文 一篇 `+site+"/s/gone\n" {
		t.Errorf("the day's note is %q", got)
	}
}

func TestSpeechInARecordIsNotTheUsersWords(t *testing.T) {
	t.Parallel()
	r, kf := serveKF(t, fmt.Sprintf("[converters]\namr = [%q, '{{file}}']\n[wechat]\ncaption_wait = '10ms'\n", portable.Command(t, "echo transcribed")))
	speech := []byte("#!AMR\nspeech")
	kf.Push(me, wecomtest.KFRecord("周会", wecomtest.KFItem{Sender: "张三", Content: kf.Media("voice", "a.amr", speech)}))
	rig.Lacks(t, awaitText(t, &kf.Screen, me, "周会"), "⚠️")
	rig.Lacks(t, dailyNote(r), "transcribed")

	kf.Push(me, kf.Media("voice", "b.amr", speech))
	r.Eventually("the user's own speech is noted", func() bool { return strings.Contains(dailyNote(r), "transcribed") })
}

func dailyNote(r *rig.Rig) string {
	found, _ := filepath.Glob(r.Path("vault/2*.md"))
	if len(found) == 0 {
		return ""
	}
	return r.Read("vault/" + filepath.Base(found[0]))
}
