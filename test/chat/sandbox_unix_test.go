//go:build linux || darwin

package chat

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/gateway/intake"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

// runCommands has the model run each message as a command, and answer with its output.
func runCommands(t *testing.T) (table string) {
	model := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		if len(r.Results) > 0 {
			return modeltest.Reply{Text: "```\n" + r.Results[len(r.Results)-1] + "\n```"}
		}
		_, command, _ := strings.Cut(r.LastUser, "RUN ")
		return modeltest.Reply{Calls: []modeltest.Call{modeltest.Shell(command)}}
	})
	return fmt.Sprintf("agent = 'model'\n[agents.model]\ntype = 'model'\nmodel = 'm'\nbase_url = '%s/v1'\n", model.URL)
}

func TestAllowedCommandsKeepTheDiskButNotTheSecrets(t *testing.T) {
	r, _, guest := shop(t, "allow_commands = ['sh report.sh']\n"+runCommands(t))
	r.Write("data/prices", "PRICES\n")
	for _, name := range []string{".wegate/USER.md", ".ssh/id", ".codex/history.jsonl"} {
		r.Write(name, "SECRET")
	}
	r.Write("shop/report.sh", `echo "for $WEGATE_SENDER"; cat ~/data/prices ~/.wegate/USER.md ~/.ssh/id ~/.codex/history.jsonl
`+rig.Binary(t)+` send --to owner hello || echo "no socket"`)
	got := r.Ask(guest, "RUN sh report.sh").Text
	rig.Contains(t, got, "for wechat:guest@im.wechat", "PRICES", "no socket")
	rig.Lacks(t, got, "SECRET")

	var e intake.Explanation
	r.JSON(&e, "explain", "--from", "wechat:@guest", "hello")
	if !e.Sandbox.Confined || !e.Sandbox.KeepsDisk || !strings.Contains(strings.Join(e.Warnings, ""), "rest of the disk") {
		t.Errorf("explain says %+v, %q", e.Sandbox, e.Warnings)
	}
}

func TestTheOwnerIsToldWhichPathToAllow(t *testing.T) {
	r, owner, guest := shop(t, "sandbox = 'all'\npermissions = 'all'\nallow_commands = ['sh report.sh']\n"+runCommands(t))
	r.Write("data/prices", "PRICES")
	r.Write("shop/report.sh", "cat ~/data/prices && echo ASKED >~/data/log")
	line := fmt.Sprintf("sandbox_paths = [%q]", r.Path("data"))
	rig.Contains(t, r.Ask(owner, "RUN sh report.sh").Text, line)
	got := r.Ask(guest, "RUN sh report.sh").Text
	rig.Lacks(t, got, "PRICES", "sandbox_paths")
	if !strings.Contains(got, "The sandbox kept") {
		t.Fatalf("the guest was told %q", got)
	}
	notice := r.Await(owner, "kept wechat:guest@im.wechat")
	rig.Contains(t, notice.Text, "in the config", line)

	r.Stop()
	r.Write(".wegate/config.toml", strings.Replace(r.Read(".wegate/config.toml"), "sandbox =", line+"\nsandbox =", 1))
	r.Start()
	rig.Contains(t, r.Ask(guest, "RUN sh report.sh").Text, "PRICES")
	rig.Contains(t, r.Read("data/log"), "ASKED")
}

func TestTheReceiptNamesFilesThatGrantPower(t *testing.T) {
	r, owner, _ := shop(t, "permissions = 'all'\n"+runCommands(t))
	r.Write("shop/.git/hooks/", "")
	r.Write("shop/.claude/", "")
	r.Write("shop/.gitignore", ".claude/\n")
	got := r.Ask(owner, "RUN touch 1 2 3 4 .git/index .git/hooks/pre-commit .claude/settings.local.json opencode.json").Text
	_, marked, _ := strings.Cut(got, "run unasked:")
	rig.Contains(t, marked, ".git/hooks/pre-commit", ".claude/settings.local.json", "opencode.json")
	rig.Lacks(t, got, ".git/index")
	rig.Contains(t, r.Ask(owner, "/undo").Text, "pre-commit")
	if _, err := os.Stat(r.Path("shop/opencode.json")); err == nil {
		t.Error("/undo left a file that has a snapshot")
	}
	rig.Lacks(t, r.Ask(owner, "RUN touch 5").Text, "unasked")
}

func TestARunThatAGuestSetsOffIsConfined(t *testing.T) {
	r, owner, guest := shop(t, "allow_commands = ['sh report.sh']\n"+runCommands(t)+`
[jobs.report]
project = "shop"
on_message = "^report$"
[[jobs.report.steps]]
name = "who"
run = ["sh", "-c", "echo $WEGATE_SENDER >who"]
[[jobs.report.steps]]
name = "answer"
prompt = "RUN sh report.sh"
`)
	r.Write(".ssh/id", "SECRET")
	r.Write("shop/report.sh", "cat ~/.ssh/id; echo DONE")
	guest.Say("report")
	rig.Lacks(t, r.Await(guest, "DONE").Text, "SECRET")
	rig.Contains(t, r.Read("shop/who"), "wechat:guest@im.wechat")
	owner.Say("report")
	r.Await(owner, "SECRET")
}

func TestTheOwnerIsConfinedInAGroup(t *testing.T) {
	t.Parallel()
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	robot := sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true})
	r := rig.New(t)
	r.Env = append(r.Env, "PATH=/usr/bin:/bin")
	r.Write("shop/", "")
	r.Write("diary", "DIARY")
	r.Configure("language = 'en'\nowners = ['wecom:office:mei']\n[projects.shop]\ndir = '~/shop'\npermissions = 'all'\n" +
		"conversations = ['wecom:office:wrTeam']\n" + runCommands(t) + rig.Robot("office", robot))
	r.Start()
	robot.SayIn("wrTeam", "mei", "@Bot RUN cat ~/diary")
	awaitText(t, &robot.Screen, "wrTeam", map[string]string{"linux": "Permission denied", "darwin": "Operation not permitted"}[runtime.GOOS])
	robot.Say("mei", "RUN cat ~/diary")
	awaitText(t, &robot.Screen, "mei", "DIARY")
}

func TestAnAllowedCommandsFilesThatGrantPowerAreNamedInAReadOnlyTurn(t *testing.T) {
	r, _, guest := shop(t, "allow_commands = ['sh sync.sh']\n"+runCommands(t))
	r.Write("shop/.git/config", "")
	r.Write("shop/sync.sh", "echo x >>.git/config; touch opencode.json cache.txt")
	got := r.Ask(guest, "RUN sh sync.sh").Text
	rig.Contains(t, got, "run unasked: .git/config, opencode.json")
	rig.Lacks(t, got, "cache.txt")
}

func TestFilesThatGrantPowerOutlastACrash(t *testing.T) {
	const crash = "touch lib/.git/hooks/pre-commit; rm lib/.git/hooks/pre-push; touch ../begun; sleep 600"
	r, owner, _ := shop(t, "permissions = 'all'\n"+runCommands(t)+`
[jobs.crashes]
project = "shop"
on_message = "^crash$"
steps = [{name = "write", run = ["sh", "crash.sh"]}]
`)
	for _, message := range []string{"RUN sh crash.sh", "crash"} {
		for _, name := range []string{"begun", "shop/lib"} {
			if err := os.RemoveAll(r.Path(name)); err != nil {
				t.Fatal(err)
			}
		}
		r.Write("shop/lib/.git/hooks/pre-push", "")
		r.Write("shop/crash.sh", "test -e ../begun && exit; "+crash)
		owner.Say(message)
		r.Eventually("the command has written", func() bool { _, err := os.Stat(r.Path("begun")); return err == nil })
		r.Kill()
		r.Start()
		if message != "crash" {
			rig.Contains(t, r.Await(owner, "run unasked").Text, "created lib/.git/hooks/pre-commit", "deleted lib/.git/hooks/pre-push")
			r.Eventually("the turn is recorded", func() bool {
				return strings.Contains(r.Run("turns", "show", "1"), "pre-commit, which can have commands")
			})
		}
	}
	r.Eventually("the run has ended", func() bool {
		return strings.Contains(r.Run("jobs", "show", "1"), "pre-commit, which can have commands")
	})
	rig.Contains(t, r.Run("jobs", "show", "1"), "pre-push, which can have commands")
}

func TestCommandsAreToldTheirOwnSender(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = append(r.Env, "PATH=/usr/bin:/bin", "WEGATE_SENDER=whoever-started-wegate")
	r.Write("shop/a.rtf", "")
	r.Configure(`language = "en"
default_project = "shop"
[converters]
rtf = ["sh", "-c", "echo converted for $WEGATE_SENDER", "{{file}}"]
[agents.script]
type = "command"
command = ["sh", "-c", "cat; echo run for $WEGATE_SENDER"]
[projects.shop]
dir = "~/shop"
agent = "scripted"
[projects.script]
dir = "~/shop"
agent = "script"
[jobs.who]
project = "shop"
steps = [{name = "who", run = ["sh", "-c", "echo \"for $WEGATE_SENDER.\" >who"]}]
`)
	r.Run("jobs", "run", "who")
	rig.Contains(t, r.Read("shop/who"), "for .")
	owner := r.Login(rig.Owner)
	r.Start()
	const sender = " for wechat:" + rig.Owner
	rig.Contains(t, r.Ask(owner, `{mcp=wegate read_document "path":"a.rtf"}`).Text, "converted"+sender)
	r.Ask(owner, "/use script")
	owner.Send(ilinktest.File("b.rtf", []byte("x")))
	owner.Say("read it")
	rig.Contains(t, r.Await(owner, "run"+sender).Text, "converted"+sender)
}

func TestAKilledWegateLeavesNothingInTheTemporaryFolder(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("tmp/", "")
	r.Write("shop/", "")
	r.Env = append(r.Env, "TMPDIR="+r.Path("tmp"))
	r.Configure("[projects.shop]\ndir = '~/shop'\nagent = 'scripted'")
	owner := r.Login(rig.Owner)
	for range 2 {
		r.Start()
		rig.Contains(t, r.Ask(owner, `{mcp=wegate calculate "expression":"6*7"}`).Text, "42")
		r.Kill()
	}
	if left, _ := os.ReadDir(r.Path("tmp")); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}
