//go:build real

package importing

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
	"wegate/internal/testkit/rig"
)

// runReal runs a real program in the rig's home.
func runReal(t *testing.T, r *rig.Rig, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(realtest.Env(t, r.Dir), "PYTHONDONTWRITEBYTECODE=1", "HERMES_BUNDLED_SKILLS="+r.Path("bundled"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

func (l oldLogin) json(r *rig.Rig) string {
	text, _ := json.Marshal(map[string]string{
		"bot": l.BotID, "user": l.UserID, "token": l.Token, "url": r.WeChat.URL, "cursor": l.cursor, "reply": l.replyToken,
	})
	return string(text)
}

func TestRealHermesHomeIsImportedAndServed(t *testing.T) {
	r, model := rig.New(t), modeltest.New(t, modeltest.Say("覚えました"))
	old := useOldGateway(t, r)
	r.Write("bin/", "")
	if err := os.Symlink("/bin/bash", r.Path("bin/bash")); err != nil { // for the job's script
		t.Fatal(err)
	}
	r.Write("japanese/.obsidian/", "")
	r.Write("GalaxyMe/.obsidian/", "")
	r.Write("stocks/", "")
	// The package comes without skills, so these stand in for those that it syncs.
	for _, name := range []string{"arxiv", "obsidian"} {
		r.Write("bundled/tools/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: Bundled\n---\n")
		r.Write("bundled/tools/"+name+"/scripts/run.py", "print()")
	}
	runReal(t, r, realtest.Path(t, "hermes", "bin", "python"), "testdata/hermes_home.py", old.json(r), model.URL+"/v1")
	r.Write(".hermes/skills/tools/obsidian/mine.md", "an edit")

	shown := r.Run("import", "hermes", "--yes")
	rig.Contains(t, shown, "1 bundled", "obsidian: it came with Hermes, but has been edited", "cwd: .", "names a default vault",
		"SOUL.md: it is the one that Hermes came with", "nous hermes-4: it signs in by OAuth", "it is paused", "it was to run once", "mum@im.wechat: may use GalaxyMe")
	rig.Lacks(t, shown, "sk-secret-key", "sk-second-key", old.Token, "valid YAML", "NAME=value")
	rig.Contains(t, r.Read(".wegate/config.toml"), `agent = ["deepseek", "kimi-coding-cn", "capture"]`, `schedule = "0 18 * * 1-5"`, `schedule = "@every 120m"`, `timezone = "Asia/Shanghai"`)

	old.carriesOn(t, r, "日语学习 てから", "覚えました")
	if project := r.Turns()[0].Project; project != "japanese" {
		t.Errorf("the message went to %s", project)
	}
	rig.Contains(t, model.Last().Text, "住在苏州", "周报周五交", "japanese-learning")
	rig.Contains(t, model.Last().Header.Get("Authorization"), "sk-secret-key")

	model.SetScript(modeltest.Say("今日复盘"))
	r.Run("jobs", "run", "recap")
	rig.Contains(t, model.Last().Text, "Fill in {{title}}", "close=3120", r.Path("stocks"))
	r.Await(old.phone, "今日复盘")
	rig.Contains(t, r.Run("import", "hermes", "--yes"), "nothing new")
}

func TestRealOpenClawLoginIsImportedAndServed(t *testing.T) {
	r := rig.New(t)
	old := useOldGateway(t, r)
	runReal(t, r, realtest.Node(t), "testdata/openclaw_state.mjs", realtest.Path(t, "node_modules", "@tencent-weixin", "openclaw-weixin"), old.json(r))
	r.Write("notes/", "")
	r.Configure("[projects.notes]\ndir = '~/notes'\nagent = 'scripted'\n")
	rig.Contains(t, r.Run("import", "openclaw", "--yes"), "mum@im.wechat: may use notes")
	old.carriesOn(t, r, "still there?", "ok")
}
