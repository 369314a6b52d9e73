package ops

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

func TestGuestsAreNotToldToMendTheSetUp(t *testing.T) {
	model := modeltest.New(t, func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: http.StatusPaymentRequired, Body: `{"error":{"message":"Insufficient Balance"}}`}
	})
	r := newRig(t, "")
	r.Configure(`language = "en"
max_attachment = "1KB"
[projects.notes]
dir = "~/notes"
agent = "scripted"
conversations = ["wechat:@mum"]
[converters]
abc = ["no-such-converter", "{{file}}"]
[wechat]
send_gap = "0s"
[agents.unpaid]
type = "model"
base_url = "` + model.URL + `/v1"
model = "m"
[jobs.lookup]
on_message = "^lookup"
steps = [{ name = "report", agent = "unpaid", prompt = "Look it up." }]
`)
	owner := r.Login(rig.Owner)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	r.Start()
	sendFiles := func(phone *ilinktest.Phone) string {
		return r.Next(phone, func() {
			phone.Send(ilinktest.Text("read these"), ilinktest.File("large.txt", make([]byte, 5000)), ilinktest.File("a.abc", []byte("a")))
		}).Text
	}
	rig.Contains(t, sendFiles(owner), "max_attachment", "[converters]")
	rig.Contains(t, sendFiles(mum), "Send a smaller one", "cannot be read just now")
	rig.Contains(t, r.Ask(mum, "lookup").Text, "failed")
	r.Await(owner, "Top up")
	r.Stop() // Windows renames no folder in which an agent runs
	must(t, os.Rename(r.Path("notes"), r.Path("moved")))
	r.Start()
	rig.Contains(t, r.Ask(mum, "hello").Text, "not available")
	rig.Contains(t, r.Ask(mum, "lookup").Text, "failed")
	rig.Lacks(t, strings.Join(mum.Texts(), "\n"), "config", "Install", "Top up", r.Dir)
}
