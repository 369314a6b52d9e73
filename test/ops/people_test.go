package ops

import (
	"fmt"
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
	rig.Contains(t, r.Run("erase", "wechat:Mum@im.wechat", "--yes"), "no record of", "check the id")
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

func TestAGuestsJobsCountAgainstTheirCap(t *testing.T) {
	r := newRig(t, `conversations = ["wechat:@mum"]
guest_daily_turns = 2
[wechat]
send_gap = "0s"
[jobs.lookup]
on_message = "^lookup"
notify = []
steps = [{ name = "report", prompt = "{wait=go}{say=found}" }]
`)
	owner := r.Login(rig.Owner)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	r.Start()
	mum.Say("lookup 1")
	mum.Say("lookup 2")
	rig.Contains(t, r.Ask(mum, "lookup 3").Text, "上限") // the first two have not ended
	r.Write("notes/go", "")
	r.Eventually("both runs answer", func() bool { return strings.Count(strings.Join(mum.Texts(), ""), "found") == 2 })
	rig.Contains(t, r.Ask(mum, "hello").Text, "上限")
	rig.Contains(t, r.Ask(mum, "lookup 4").Text, "上限")
	owner.Say("lookup 5")
	r.Await(owner, "found")
	if n := len(r.Prompts()); n != 3 {
		t.Errorf("the agent was asked %d times", n)
	}
}

func TestStrangersLeaveTheSendsKeptForTheOwnersAnswer(t *testing.T) {
	r := newRig(t, "[wechat]\nsend_gap = \"0s\"\nsend_budget = 4\n")
	owner := r.Login(rig.Owner)
	r.Start()
	owner.Say("{wait=go}{say=the answer}")
	r.Eventually("the turn runs", func() bool { return len(r.Prompts()) == 1 })
	for i := range 20 {
		r.Ask(owner.Stranger(fmt.Sprintf("stranger%d@im.wechat", i)), "hello")
	}
	r.Await(owner, "申请 2")
	r.Write("notes/go", "")
	r.Await(owner, "the answer")
	if texts := owner.Texts(); len(texts) > 4 || !strings.Contains(texts[2], "the answer") {
		t.Errorf("the owner was sent %q", texts)
	}
}
