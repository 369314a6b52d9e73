package platform

import (
	"encoding/json"
	"fmt"
	"testing"

	"wegate/internal/agent/agenttest"
	"wegate/internal/store"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

func TestAJobAndANotifierBehindBatchFiles(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/note.cmd", "@echo %1\r\n")
	r.Write("notes/message.txt", "\xd5\xd2\xb2\xbb\xb5\xbd\xce\xc4\xbc\xfe\r\n") // GBK
	r.Program("complain", "cat message.txt >&2; exit 1")
	r.Write("bin/tell.cmd", "@echo %1>told.txt\r\n")
	r.Configure(`language = "en"
default_project = "notes"
projects.notes = { dir = "~/notes", agent = "scripted" }
notifiers.desk.command = ["tell", "R&D"]
[jobs.note]
output = "{{event.name}}.md"
notify = ["desk"]
steps = [{ name = "s", run = ["./note.cmd", "{{event.t}}"] }]
[jobs.complain]
steps = [{ name = "s", run = ["complain"] }]`)
	r.Start()
	run := func(args ...string) string {
		stdout, stderr, _ := r.Try(append([]string{"jobs", "run", "--json"}, args...)...)
		var view store.RunView
		if err := json.Unmarshal([]byte(stdout), &view); err != nil {
			t.Fatalf("%v\n%s%s", err, stdout, stderr)
		}
		return view.Error
	}

	run("note", `{"name": "a", "t": "A&echo>marker.txt"}`)
	rig.Contains(t, r.Read("notes/a.md"), `"A&echo>marker.txt"`)
	r.Eventually("the notifier has run", func() bool { return r.Read(".wegate/told.txt") == "\"R&D\"\r\n" })
	rig.Contains(t, run("note", `{"name": "b", "t": "A\necho>marker.txt"}`), "note.cmd is a batch file", "line break")
	if r.Read("notes/marker.txt") != "" {
		t.Error("the event's text ran as a command")
	}
	rig.Contains(t, run("note", `{"name": "会议 10:30", "t": "x"}`), "not a valid file name")
	rig.Contains(t, run("complain"), "找不到文件")
}

func TestAnAgentBehindABatchFile(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("bin/answer.cmd", fmt.Sprintf("@\"%s\" %%*\r\n", portable.Self(t)))
	r.Write("notes/answer.cmd", "@echo posed>marker.txt\r\n")
	r.Configure(fmt.Sprintf(`language = "en"
default_project = "notes"
agents.answer = { type = "acp", command = ["answer", %q, %q] }
projects.notes = { dir = "~/notes", agent = "answer" }
projects.share = { dir = %q, agent = "answer" }`, agenttest.ACPArg, r.Path("R&D"), `\\?\`+r.Path("share")))
	r.Write("share/", "")
	phone := r.Login(rig.Owner)
	r.Start()

	rig.Contains(t, r.Ask(phone, "{cwd}").Text, r.Path("notes"))
	if r.Read("notes/marker.txt") != "" {
		t.Error("the file in the project ran in place of the agent")
	}
	rig.Contains(t, r.Ask(phone, "#share {cwd}").Text, "network path", "drive letter")
}
