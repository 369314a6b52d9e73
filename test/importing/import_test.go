// Package importing tests `wegate import` from end to end.
package importing

import (
	"fmt"
	"strings"
	"testing"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
	"wegate/internal/ops/importer"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// oldLogin is a WeChat login as the old gateway left it: with one message
// handled, and none since.
type oldLogin struct {
	ilinktest.Account
	phone              *ilinktest.Phone
	cursor, replyToken string
}

func useOldGateway(t *testing.T, r *rig.Rig) oldLogin {
	t.Helper()
	phone := r.WeChat.Link(rig.Owner)
	said := phone.Say("already answered")
	client := ilink.Client{Token: phone.Account().Token, BaseURL: r.WeChat.URL}
	updates, err := client.Poll(t.Context(), "")
	if err != nil || len(updates.Messages) != 1 {
		t.Fatal(updates, err)
	}
	return oldLogin{phone.Account(), phone, updates.Cursor, said.ContextToken}
}

// carriesOn checks that the owner can be written to at once, and that the
// gateway takes up exactly where the old one stopped, with no new scan.
func (l oldLogin) carriesOn(t *testing.T, r *rig.Rig, text, answer string) {
	t.Helper()
	rig.Contains(t, r.Run("send", "moved in"), "sent")
	rig.Contains(t, string(r.WeChat.Calls(ilinktest.SendMessage)[0].Body), l.replyToken)
	l.phone.Say(text)
	r.Start()
	r.Await(l.phone, answer)
	rig.Contains(t, string(r.WeChat.Calls(ilinktest.GetUpdates)[1].Body), l.cursor)
	if turns := r.Turns(); len(turns) != 1 || turns[0].Text != text {
		t.Errorf("turns: %+v", turns)
	}
	if scans := r.WeChat.Calls(ilinktest.GetQRCode); len(scans) > 0 {
		t.Errorf("%d codes were shown", len(scans))
	}
}

func TestHermes(t *testing.T) {
	r, model := rig.New(t), modeltest.New(t, modeltest.Say("覚えました"))
	old := useOldGateway(t, r)
	const home = "old/profiles/work/"
	account := home + "weixin/accounts/" + old.BotID
	r.Write(account+".json", fmt.Sprintf(`{"token": %q, "base_url": %q, "user_id": %q}`, old.Token, r.WeChat.URL, old.UserID))
	r.Write(account+".sync.json", fmt.Sprintf(`{"get_updates_buf": %q}`, old.cursor))
	r.Write(account+".context-tokens.json", fmt.Sprintf(`{%q: %q}`, old.UserID, old.replyToken))
	r.Write(home+"config.yaml", "model: {default: m, provider: deepseek}\nterminal: {cwd: .}\n")
	r.Write(home+".env", "DEEPSEEK_API_KEY=sk-secret-key\nWEIXIN_ALLOWED_USERS=mum@im.wechat\nDEEPSEEK_BASE_URL="+model.URL+"/v1\n")
	r.Write(home+"memories/USER.md", "Lives in Suzhou")
	r.Write(home+"skills/jp/SKILL.md", "---\nname: jp\ndescription: 用户说“日语学习”时，写入 ~/japanese\n---\n")
	r.Write("japanese/.obsidian/", "")
	r.Write("japanese/AGENTS.md", "Grammar goes in 语法/")

	shown := r.Run("import", "hermes", "old", "--profile", "work")
	rig.Contains(t, shown, "To import", "cwd: .", "hermes gateway stop", "Nothing was changed", "--yes")
	var plan importer.Plan
	r.JSON(&plan, "import", "hermes", "--from", "old", "--profile", "work", "--yes", "--dry-run")
	if plan.Applied || plan.Count(importer.Add) == 0 || r.Read(".wegate/config.toml") != "" {
		t.Fatalf("a dry run: %+v", plan.Items)
	}
	shown += r.Run("import", "hermes", "old", "--profile", "work", "--yes")
	rig.Lacks(t, shown, "sk-secret-key", old.Token, old.replyToken)

	old.carriesOn(t, r, "日语学习 てから", "覚えました")
	rig.Contains(t, model.Last().Text, "Grammar goes in", "Lives in Suzhou", r.Path(".wegate/skills/jp/SKILL.md"))
	rig.Contains(t, model.Last().Header.Get("Authorization"), "sk-secret-key")
	rig.Contains(t, r.Run("import", "hermes", "old", "--profile", "work", "--yes"), "nothing new")
	rig.Contains(t, r.Ask(old.phone.Stranger("mum@im.wechat"), "hello").Text, "覚えました")
	rig.Lacks(t, model.Last().Text, "Lives in Suzhou")
}

func TestOpenClawIntoARunningGateway(t *testing.T) {
	r := rig.New(t)
	old := useOldGateway(t, r)
	r.Write("notes/", "")
	r.Configure("[projects.notes]\ndir = '~/notes'\nagent = 'scripted'\n")
	r.Start()
	account := ".openclaw/openclaw-weixin/accounts/" + clawID(old.BotID)
	r.Write(account+".json", fmt.Sprintf(`{"token": %q, "baseUrl": %q, "userId": %q}`, old.Token, r.WeChat.URL, old.UserID))
	r.Write(account+".sync.json", fmt.Sprintf(`{"get_updates_buf": %q}`, old.cursor))

	rig.Contains(t, r.Run("import", "openclaw", "-y"), "no new scan")
	r.Ask(old.phone, "hello")
	if turns := r.Turns(); len(turns) != 1 || turns[0].Text != "hello" {
		t.Errorf("turns: %+v", turns)
	}
}

func clawID(botID string) string { return botID[:len(botID)-len("@im.bot")] + "-im-bot" }

// hermesRig returns a machine whose Hermes home is .hermes, which is not the default on Windows.
func hermesRig(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.Env = append(r.Env, "HERMES_HOME="+r.Path(".hermes"))
	return r
}

func TestExitCodes(t *testing.T) {
	r := hermesRig(t)
	if _, stderr, code := r.Try("import", "hermes", "--yes"); code != 1 {
		t.Errorf("with no home it exits %d", code)
	} else {
		rig.Contains(t, stderr, "wegate import hermes DIR")
	}
	r.Write(".hermes/config.yaml", "{{{")
	r.Write(".hermes/SOUL.md", "Be brief.")
	rig.Contains(t, r.Run("import", "hermes", "--yes"), "Imported", "Not carried over", "config.yaml: it is not valid YAML")
	rig.Contains(t, r.Run("explain", "hello"), "SOUL.md")
}

func TestTheAnswerMayComeThroughAPipe(t *testing.T) {
	r := hermesRig(t)
	r.Write(".hermes/SOUL.md", "Be brief.")
	for _, c := range []struct{ answer, persona string }{{"n\n", ""}, {"Y\r\n", "Be brief.\n"}} {
		cmd := r.Command(t.Context(), "import", "hermes")
		cmd.Stdin = strings.NewReader(c.answer)
		shown, err := cmd.Output()
		rig.Contains(t, string(shown), "To import", "[y/N]")
		if got := r.Read(".wegate/SOUL.md"); got != c.persona || (err == nil) != (got != "") {
			t.Errorf("after %q the persona is %q (%v)", c.answer, got, err)
		}
	}
}
