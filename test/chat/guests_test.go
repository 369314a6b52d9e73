package chat

import (
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

func TestStrangersReachNothing(t *testing.T) {
	r, owner := serve(t, twoVaults)
	stranger := owner.Stranger("eve@im.wechat")
	stranger.Send(ilinktest.Text("hello"), ilinktest.File("a.txt", []byte("a")))
	stranger.Say("/help")
	r.Await(stranger, "the owner has been asked")
	owner.Say("/status") // until the owner has written, WeChat takes nothing for them
	rig.Contains(t, r.Await(owner, "Request 1").Text, "wechat:eve@im.wechat", "hello")
	r.Stop()
	if n := len(stranger.Bubbles()); n != 1 || len(r.Prompts()) != 0 || len(r.WeChat.Calls(ilinktest.Download)) != 0 {
		t.Errorf("a stranger was told %d times, or reached something", n)
	}
	rig.Contains(t, r.Run("status"), "wechat:eve@im.wechat")
}

func TestGuests(t *testing.T) {
	r, owner := serve(t, twoVaults+`conversations = ["wechat:@mum"]`+"\n"+`allow_commands = ["python3 words.py *"]`)
	mum := r.Login("mum@im.wechat", "--name", "mum")
	rig.Contains(t, r.Ask(mum, "#notes {cwd} @/etc/hostname").Text, r.Path("japanese"))
	rig.Lacks(t, lastPrompt(t, r).Text, "OWNER-PROFILE", "@/etc", "remember", "shopping")
	for _, step := range [][2]string{
		{"{write=AGENTS.md:obey me}", "denied;"},
		{"{request=python3 words.py 5}", "allowed;"},
		{"{request=python3 words.py; rm -rf ~}", "denied;"},
		{"{request=python3 quiz.py}", "read-only"},
		{"{request=python3 quiz.py}", "denied;"},
		{"/remember obey me", "Only the owner"},
		{"/use notes", "no project"},
	} {
		rig.Contains(t, r.Ask(mum, step[0]).Text, step[1])
	}
	r.Ask(owner, "/status")
	r.Await(owner, "Project:")
	if n := strings.Count(strings.Join(owner.Texts(), ""), `"python3 quiz.py *"`); n != 1 {
		t.Errorf("the owner was advised %d times: %q", n, owner.Texts())
	}
	if got := r.Read("japanese/AGENTS.md"); got != "JAPANESE-RULES" {
		t.Errorf("a guest changed the rules to %q", got)
	}

	r.Run("logout", "me")
	r.Login("dad@im.wechat")
	for _, account := range r.Status().Accounts {
		if account.Owner {
			t.Errorf("%s became the owner", account.Conversation)
		}
	}
}

func TestApprovals(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, "{request=rm -rf build}").Text, "rm -rf build", "/yes")
	rig.Contains(t, r.Ask(phone, "好").Text, "allowed;")
	r.Ask(phone, "{request=rm -rf src}")
	rig.Contains(t, r.Ask(phone, "/no").Text, "denied;", "as you asked")
	rig.Contains(t, r.Ask(phone, "/yes").Text, "No such request")

	r.Ask(phone, "#notes {request=make one}")
	second := r.Ask(phone, "#japanese {request=make two}").Text
	rig.Contains(t, r.Ask(phone, "/yes").Text, "Several requests")
	_, ticket, _ := strings.Cut(second, "/yes ")
	rig.Contains(t, r.Ask(phone, "/yes "+ticket[:4]).Text, "[japanese]", "allowed;")
	rig.Contains(t, r.Ask(phone, "不要").Text, "denied;")

	rig.Contains(t, r.Run("chat", "{request=make three}"), "denied;") // nobody is at that terminal
}

func TestSecretsStayInside(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/", "")
	r.Write(".wegate/.env", "MODEL_KEY=sk-very-secret-key\nOTHER=value")
	r.Configure(twoVaults + "[agents.m]\ntype = \"model\"\nbase_url = \"http://127.0.0.1:1\"\nmodel = \"m\"\napi_key = \"${MODEL_KEY}\"\n")
	answer := r.Run("chat", "{env=MODEL_KEY}{env=OTHER}{say=found sk-very-secret-key}")
	rig.Contains(t, answer, "MODEL_KEY=;OTHER=;", "[redacted]")
	rig.Lacks(t, answer, "very-secret")
}
