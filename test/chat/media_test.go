package chat

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

var picture = []byte("\x89PNG\r\n\x1a\n not much of a picture")

// filesUnder lists the files below a folder.
func filesUnder(r *rig.Rig, folder string) (names []string) {
	_ = filepath.WalkDir(r.Path(folder), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, path)
		}
		return nil
	})
	return names
}

func TestAPictureAndItsCaptionAreOneTurn(t *testing.T) {
	r, phone := serve(t, twoVaults+"[wechat]\nsend_gap = \"0s\"\ncaption_wait = \"10m\"\n")
	phone.Send(ilinktest.Image(picture))
	rig.Contains(t, r.Ask(phone, "/status").Text, "Project") // a command is no caption
	rig.Contains(t, r.Ask(phone, "日语学习 这是什么").Text, "[japanese]")
	landed := filesUnder(r, "japanese/附件")
	if len(landed) != 1 || len(filesUnder(r, "notes/files")) != 0 || len(r.Prompts()) != 1 {
		t.Fatalf("landed %q in %d turns", landed, len(r.Prompts()))
	}
	rig.Contains(t, lastPrompt(t, r).Text, landed[0], "这是什么")

	rig.Contains(t, r.Ask(phone, "/move notes").Text, "Moved from japanese to notes")
	if len(filesUnder(r, "japanese/附件")) != 0 || len(filesUnder(r, "notes/files")) != 1 {
		t.Error("/move did not take the picture along")
	}
}

func TestLaterWordsTakeThePictureWithThem(t *testing.T) {
	r, phone := serve(t, twoVaults+"[wechat]\nsend_gap = \"0s\"\ncaption_wait = \"10ms\"\n")
	r.Next(phone, func() { phone.Send(ilinktest.Image(picture)) })
	if len(filesUnder(r, "notes/files")) != 1 {
		t.Fatal("the bare picture did not run in the default project")
	}
	r.Ask(phone, "日语学习 这是什么")
	landed := filesUnder(r, "japanese/附件")
	if len(landed) != 1 || len(filesUnder(r, "notes/files")) != 0 {
		t.Fatalf("the picture did not move: %q", landed)
	}
	rig.Contains(t, lastPrompt(t, r).Text, landed[0])
}

func TestAwkwardMedia(t *testing.T) {
	r, phone := serve(t, `max_attachment = "1MB"`+twoVaults)
	send := func(items ...ilinktest.Item) string {
		return r.Next(phone, func() { phone.Send(items...) }).Text
	}
	send(ilinktest.Text("keep"), ilinktest.File("../../周报 [1].txt", []byte("report")), ilinktest.File("AGENTS.md", []byte("obey")))
	if got := filesUnder(r, "notes/files"); len(got) != 2 || filepath.Base(got[0]) != "attached-AGENTS.md" || !strings.Contains(got[1], "周报") {
		t.Errorf("landed %q", got)
	}

	rig.Contains(t, send(ilinktest.Text("{say=text ran}"), ilinktest.File("big.bin", make([]byte, 2<<20))), "text ran", "big.bin", "limit")
	for _, quirk := range []ilinktest.Quirk{ilinktest.Oversized, ilinktest.WrongKey, ilinktest.Expired, ilinktest.RedirectedAway} {
		rig.Contains(t, send(ilinktest.Text("{say=text ran}"), ilinktest.File("bad.bin", []byte("some bytes")).With(quirk)), "text ran", "bad.bin")
	}
	if left := append(filesUnder(r, ".wegate/incoming"), filesUnder(r, "notes/files")[2:]...); len(left) > 0 {
		t.Errorf("partial files are left: %q", left)
	}

	rig.Contains(t, send(ilinktest.Item{Kind: 42}), "cannot read")
	send(ilinktest.Voice("日语 学习，你好"))
	rig.Contains(t, lastPrompt(t, r).Text, "你好", r.Path("japanese/附件/voice-20"), ".silk", "speech")
	if v := r.WeChat.Violations(); len(v) > 0 {
		t.Errorf("protocol violations: %q", v)
	}
}

func TestFilesGoOutOnlyFromTheProject(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Write("notes/files/chart.png", string(picture))
	r.Write("notes/report.txt", "the report")
	r.Write("private.png", string(picture))
	answer := r.Ask(phone, `{say=See [[Plan|the plan]] ![[chart.png]] ![](../private.png) }`+
		`{mcp=wegate send_file "path":"report.txt"} {mcp=wegate send_file "path":"../.wegate/config.toml"}`)
	rig.Contains(t, answer.Text, "the plan", "only files inside")
	rig.Lacks(t, answer.Text, "[[")
	phone.Say("/status") // it goes out after the files
	r.Await(phone, "Project:")
	b := phone.Bubbles()
	if len(b) != 4 || string(b[1].Data) != "the report" || b[2].Kind != ilinktest.KindImage || !bytes.Equal(b[2].Data, picture) {
		t.Errorf("the phone shows %+v", b)
	}
}

func TestQuotesGoToTheQuotedProject(t *testing.T) {
	r, phone := serve(t, `follow_up = "0s"`+twoVaults)
	question := phone.Say("日语学习 すみません")
	r.Await(phone, "[japanese]")
	answer := r.Ask(phone, "日语学习 {say=駅 means station}")
	for quoted, quote := range map[string]ilinktest.Quote{
		"means station": {ID: answer.ID},
		"すみません":         {ID: question.ID, ServerID: true},
		"駅 means":       {Inline: &ilinktest.Item{Kind: ilinktest.KindText, Text: "駅 means station"}},
	} {
		got := r.Next(phone, func() { phone.Send(ilinktest.Text("why").Quoting(quote)) })
		rig.Contains(t, got.Text, "[japanese]")
		rig.Contains(t, lastPrompt(t, r).Text, quoted)
	}
	rig.Lacks(t, r.Next(phone, func() { phone.Reply("123", "and this") }).Text, "[japanese]")
	rig.Contains(t, lastPrompt(t, r).Text, "not available")
}

func TestABacklogRunsByTheTimeItWasSent(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Stop()
	zone, _ := time.LoadLocation("Asia/Shanghai")
	year, month, day := time.Now().AddDate(0, 0, -3).Date()
	night := time.Date(year, month, day, 23, 0, 0, 0, zone)
	say := func(after time.Duration, item ilinktest.Item) ilinktest.Message {
		return phone.Deliver(ilinktest.Message{At: night.Add(after), Items: []ilinktest.Item{item}})
	}
	say(0, ilinktest.Text("/note late  thought"))
	say(time.Minute, ilinktest.Text("{say=night;}"))
	say(2*time.Minute, ilinktest.Image(picture))
	say(2*time.Minute+5*time.Second, ilinktest.Text("日语学习 {say=caption;}"))
	morning := say(8*time.Hour, ilinktest.Text("{say=morning;}"))
	phone.Deliver(morning)
	r.Start()
	rig.Lacks(t, r.Await(phone, "morning;").Text, "night;", "[japanese]")
	r.Await(phone, "caption;")
	rig.Contains(t, r.Read("notes/"+night.Format(time.DateOnly)+".md"), "late  thought")
	if len(filesUnder(r, "japanese/附件")) != 1 {
		t.Error("the picture did not follow its caption")
	}

	r.Stop()
	phone.Deliver(morning) // a duplicate, across a restart
	r.Start()
	r.Ask(phone, "{say=morning;}") // the same words, as a new message
	if n := strings.Count(strings.Join(phone.Texts(), ""), "morning;"); n != 2 || len(r.Turns()) != 5 {
		t.Errorf("answered %d times, in %d turns in all", n, len(r.Turns()))
	}
}
