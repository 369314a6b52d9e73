package ops

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/chat"
	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

func TestDoctorOnAFreshHomeOnlyWarns(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	diagnose(t, r).wantNoFault(t)
	if _, err := os.Stat(r.Path(".wegate")); err == nil {
		t.Error("doctor made a home")
	}
	r.Run("chat", "hello")
	rig.Contains(t, r.Run("doctor"), "warning  agent capture: it is the only agent", "→ run `wegate login`", "gateway: it is not running", "Faults: 0.")
}

func TestDoctorFindsEveryFaultAtOnce(t *testing.T) {
	r := newRig(t, `keywords = ["日语"]
[projects.gone]
dir = "~/unplugged"
agent = ["scripted", "claude", "leaky"]
keywords = ["日语学习"]
[agents.leaky]
type = "acp"
command = ["leaky"]
env = { MY_KEY = "${MY_KEY}" }
[mcp.stock]
command = ["no-such-server"]
[jobs.recap]
project = "notes"
[[jobs.recap.steps]]
name = "prices"
run = ["leaky"]
schema = "schemas/prices.json"
`)
	const key = "a-very-private-value"
	r.Write(".wegate/.env", "MY_KEY="+key)
	r.Write("notes/AGENTS.md", "See @missing.md\n")
	r.Write("notes/.agents/skills/bad/SKILL.md", "---\nname: [\n")
	r.Program("leaky", `echo "cannot use $MY_KEY" >&2; exit 1`)

	d := diagnose(t, r)
	rig.Contains(t, d[doctor.Fault], "project gone: ", r.Path("unplugged"), "claude is not on PATH", "cannot use", "no-such-server", "job recap: ", "prices.json")
	rig.Contains(t, d[doctor.Warning], `keywords: keyword "日语"`, filepath.Join("bad", "SKILL.md"))
	rig.Contains(t, d[doctor.OK], "agent scripted: it starts")
	rig.Lacks(t, fmt.Sprint(d), key)

	r.Configure(notes + "keywrods = []\n")
	d = diagnose(t, r)
	rig.Contains(t, d[doctor.Fault], "config.toml:5", `"keywords"`)
}

func TestDoctorWarnsOfABrokenAgentThatNothingUses(t *testing.T) {
	r := newRig(t, "[agents.spare]\ntype = 'acp'\ncommand = ['no-such-agent']\n")
	d := diagnose(t, r)
	d.wantNoFault(t)
	rig.Contains(t, d[doctor.Warning], "agent spare: ", "no-such-agent", "nothing uses it")
	rig.Lacks(t, fmt.Sprint(d), "agent claude")
	rig.Lacks(t, fmt.Sprint(diagnose(t, r, "--can-start")), "agent spare")
}

func TestDoctorFindsAJobsMissingScript(t *testing.T) {
	r := newRig(t, `[jobs.recap]
steps = [
  { name = "fetch", run = ["sh", "fetch.sh"] },
  { name = "late", run = ["sh", "made.sh"] },
  { name = "inline", run = ["sh", "-c", "cat a.json"] },
  { name = "named", run = ["sh", "{{date}}.sh"] },
]
`)
	r.Program("sh", "")
	d := diagnose(t, r)
	rig.Contains(t, d[doctor.Fault], "job recap: step fetch: its script "+r.Path("notes/fetch.sh"))
	rig.Contains(t, d[doctor.Warning], r.Path("notes/made.sh"))
	rig.Lacks(t, fmt.Sprint(d), "step inline", "step named")
	r.Write("notes/fetch.sh", "")
	diagnose(t, r).wantNoFault(t)
}

func TestDoctorAsksAModelOnlyWhenTold(t *testing.T) {
	r := newRig(t, "")
	diagnose(t, r).wantNoFault(t)
	if prompts := r.Prompts(); len(prompts) != 0 {
		t.Errorf("unasked, the agent got %+v", prompts)
	}
	rig.Contains(t, diagnose(t, r, "--ask-models")[doctor.OK], "agent scripted: it answered")
	if prompts := r.Prompts(); len(prompts) != 1 {
		t.Errorf("the agent got %+v", prompts)
	}
}

func TestDoctorFindsAStaleLogin(t *testing.T) {
	r := newRig(t, "")
	phone := r.Login(rig.Owner)
	rig.Contains(t, diagnose(t, r)[doctor.OK], "login wechat:@me: WeChat accepts it")
	phone.Unlink()
	rig.Contains(t, diagnose(t, r)[doctor.Fault], "no longer accepts this login", "wegate login")
	r.Start()
	r.Eventually("the gateway knows", func() bool { return r.Status().Channels[0].State == chat.NeedsLogin })
	rig.Contains(t, diagnose(t, r)[doctor.Fault], "channel wechat: needs-login")
}

func TestDoctorTriesAWeComApp(t *testing.T) {
	server := wecomtest.New()
	t.Cleanup(server.Close)
	app := server.NewApp(wecomtest.AppOptions{})
	r := newRig(t, rig.App("crm", server, app, rig.FreeAddress(t)))
	rig.Contains(t, diagnose(t, r)[doctor.OK], "login wecom:crm")
	app.TrustCaller(false)
	rig.Contains(t, diagnose(t, r)[doctor.Fault], wecomtest.CallerIP)
}

func TestDoctorFindsADamagedOrNewerStore(t *testing.T) {
	r := newRig(t, "")
	r.Run("chat", "hello")
	good := r.Read(".wegate/wegate.db")
	for _, damaged := range []string{good[:len(good)-4096] + strings.Repeat("x", 4096), "not a database at all"} {
		r.Write(".wegate/wegate.db", damaged)
		d := diagnose(t, r)
		rig.Contains(t, d[doctor.Fault], "the store is damaged", "wegate restore")
		rig.Contains(t, d[doctor.OK], "project notes")
	}

	r.Write(".wegate/wegate.db", good)
	newer := raiseFormat(r)
	rig.Contains(t, diagnose(t, r)[doctor.Fault], "newer wegate")
	r.Write(".hermes/SOUL.md", "Be brief.")
	for _, args := range [][]string{{"doctor", "--can-start"}, {"start"}, {"backup"}, {"import", "hermes", r.Path(".hermes"), "--yes"}} {
		refused(t, r, args, "newer wegate")
	}
	if r.Read(".wegate/wegate.db") != newer {
		t.Error("the newer store was changed")
	}
}
