package ops

import (
	"strings"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

func storedBytes(r *rig.Rig) string {
	return r.Read(".wegate/wegate.db") + r.Read(".wegate/wegate.db-wal")
}

func TestErasureWithoutAGatewayTakesWaitingFiles(t *testing.T) {
	r := newRig(t, `conversations = ["wechat:@mum"]`+"\n[wechat]\nsend_gap = \"0s\"\ncaption_wait = \"1h\"\n")
	r.Login(rig.Owner)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	r.Start()
	r.Ask(mum, "{say=一个秘密}")
	mum.Send(ilinktest.File("scan.txt", []byte("护照")))
	r.Eventually("the file waits for its caption", func() bool { return r.Read(".wegate/incoming/2/0/scan.txt") != "" })
	r.Stop()

	refused(t, r, []string{"erase", "@me", "--yes"}, "is an owner")
	refused(t, r, []string{"erase", "@dad", "--yes"}, "no WeChat account")
	rig.Contains(t, r.Run("erase", "@mum"), "Nothing was changed", "backups", "transcripts", "notes", "wegate logout mum")
	var done daemon.Erasure
	r.JSON(&done, "erase", "@mum", "--yes")
	if done.Files != 1 || r.Read(".wegate/incoming/2/0/scan.txt") != "" || strings.Contains(storedBytes(r), "一个秘密") {
		t.Errorf("something is left after %+v", done)
	}
	r.Start()
	rig.Contains(t, r.Ask(mum, "{say=afresh}").Text, "afresh")
}

func TestErasureStopsATurnInProgress(t *testing.T) {
	r := newRig(t, `conversations = ["wechat:@mum"]`)
	r.Login(rig.Owner)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	r.Start()
	mum.Say("一个秘密 {wait=never}")
	r.Eventually("the turn runs", func() bool { return len(r.Prompts()) == 1 })
	r.Run("erase", "@mum", "--yes")
	r.Stop()
	if len(r.Turns()) != 0 || strings.Contains(storedBytes(r), "一个秘密") {
		t.Error("the turn outlived the erasure")
	}
}

func TestRetentionClearsTheRawBytes(t *testing.T) {
	r := newRig(t, "")
	storeTurns(t, r, store.Turn{Text: "一个秘密", StartedAt: time.Now().AddDate(0, 0, -9)}, store.Turn{StartedAt: time.Now()})
	r.Configure(`retention = "7d"` + "\n" + notes)
	r.Start()
	r.Eventually("the old turn is removed", func() bool { return strings.Contains(r.Log(), "removed old records") })
	rig.Lacks(t, storedBytes(r), "一个秘密")
}

func TestATokenCap(t *testing.T) {
	r := newRig(t, `conversations = ["wechat:@mum"]`+"\nguest_daily_tokens = 200\n")
	owner := r.Login(rig.Owner)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	r.Start()
	for range 3 { // each turn has 120 tokens
		rig.Contains(t, r.Ask(owner, "{say=no cap}").Text, "no cap")
	}
	for _, want := range []string{"ok", "ok", "上限"} {
		rig.Contains(t, r.Ask(mum, "hello").Text, want)
	}
	rig.Contains(t, r.Await(owner, "上限").Text, "@mum", "guest_daily_tokens = 200")
	rig.Contains(t, r.Ask(mum, "/help").Text, "/stop")
}
