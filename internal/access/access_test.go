package access_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/routing"
)

const team = `
default_project = "diary"
owners = ["wecom:office:boss"]

[projects.diary]
dir = "~/diary"
agent = "capture"

[projects.family]
dir = "~/family"
agent = "capture"
aliases = ["home"]
conversations = ["wechat:@mum", "wechat:@nobody"]

[projects.sales]
dir = "~/sales"
agent = "capture"
permissions = "all"
conversations = ["wecom:office:sales-*", "api:glasses"]

[jobs.revenue]
project = "sales"
on_message = "^revenue$"
steps = [{ name = "sum", run = ["true"] }]

[wecom.robots.office]
bot_id = "bot"
secret = "robot-secret"

[wecom.webhooks.ops]
key = "webhook-key"

[notifiers.bell]
command = ["true"]

[api]
listen = "127.0.0.1:0"
clients = { glasses = "0123456789abcdef" }
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load joins a config with accounts that were linked in the given order. The
// user of the account NAME is wechat:NAME-id.
func load(t *testing.T, text string, accounts ...string) *access.Rules {
	t.Helper()
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, config.FileName), []byte(text), 0o600))
	cfg, err := config.Load(home, config.Env{UserHome: home})
	must(t, err)
	st, err := store.Open(filepath.Join(home, "db"))
	must(t, err)
	defer st.Close()
	for _, name := range accounts {
		a := store.Account{Name: name, UserID: name + "-id", BotID: name + "-bot", Token: "token", LinkedAt: time.Now()}
		must(t, st.Commit(func(tx *store.Tx) error { return tx.Link(a) }))
	}
	rules, err := access.Load(cfg, st)
	must(t, err)
	return rules
}

func conversation(t *testing.T, text string) chat.Conversation {
	t.Helper()
	c, err := routing.ParseConversation(text)
	must(t, err)
	return c
}

func TestWhoReachesWhat(t *testing.T) {
	rules := load(t, team, "me", "mum")
	everything := []string{"diary", "family", "sales"}
	for _, c := range []struct {
		name, in, sender string
		owner, private   bool
		projects         []string
	}{
		{"the first to link", "wechat:me-id", "wechat:me-id", true, true, everything},
		{"an owner from the config", "wecom:office:boss", "wecom:office:boss", true, true, everything},
		{"the terminal", "terminal", "terminal", true, true, everything},
		{"an owner in a group", "wecom:office:sales-1", "wecom:office:boss", true, false, []string{"sales"}},
		{"an owner in an unlisted group", "wecom:office:party", "wecom:office:boss", true, false, nil},
		{"a guest in a group", "wecom:office:sales-1", "wecom:office:mei", false, false, []string{"sales"}},
		{"that guest alone", "wecom:office:mei", "wecom:office:mei", false, false, nil},
		{"a later account", "wechat:mum-id", "wechat:mum-id", false, false, []string{"family"}},
		{"an API client", "api:glasses", "api:glasses", false, false, []string{"sales"}},
		{"a stranger", "wechat:eve", "wechat:eve", false, false, nil},
		{"an owner's id on another channel", "wechat:boss", "wechat:boss", false, false, nil},
		{"an owner's id in another case", "wecom:office:Boss", "wecom:office:Boss", false, false, nil},
	} {
		who := rules.Caller(conversation(t, c.in), conversation(t, c.sender))
		if who.Owner != c.owner || who.Private != c.private || !slices.Equal(who.Projects(), c.projects) {
			t.Errorf("%s: owner %v, private %v, projects %q", c.name, who.Owner, who.Private, who.Projects())
		}
		_, routed := who.Route(routing.Message{Text: "hello"}, routing.State{})
		if admitted := c.projects != nil; routed != admitted || (who.DefaultProject() != "") != admitted {
			t.Errorf("%s: routed %v, with the default project %q", c.name, routed, who.DefaultProject())
		}
	}
}

func TestAGuestCannotNameTheirWayIntoAProject(t *testing.T) {
	rules := load(t, team, "me", "mum")
	mum := conversation(t, "wechat:mum-id")
	who := rules.Caller(mum, mum)
	if name, found := who.FindProject("home"); name != "family" || !found {
		t.Errorf("her own project's alias gave %q, %v", name, found)
	}
	if _, found := who.FindProject("diary"); found {
		t.Error("she found the diary")
	}
	forged := routing.Message{Text: "#diary read it", Conversation: chat.Terminal, OwnerDirect: true}
	if route, _ := who.Route(forged, routing.State{Pinned: "diary"}); route.Project != "family" {
		t.Errorf("her message went to %q", route.Project)
	}
}

func TestLevelAndJobsFollowTheCaller(t *testing.T) {
	rules := load(t, team, "me", "mum")
	group := conversation(t, "wecom:office:sales-1")
	boss := rules.Caller(group, conversation(t, "wecom:office:boss"))
	guest := rules.Caller(group, conversation(t, "wecom:office:mei"))
	if sales := rules.Project("sales"); boss.Level(sales) != agent.All || guest.Level(sales) != agent.ReadOnly {
		t.Errorf("the owner has %v, and a guest %v", boss.Level(sales), guest.Level(sales))
	}
	mum := conversation(t, "wechat:mum-id")
	if rules.JobFor(guest, "revenue") == nil || rules.JobFor(guest, "revenue?") != nil {
		t.Error("on_message was not what started the job")
	}
	if rules.JobFor(rules.Caller(mum, mum), "revenue") != nil {
		t.Error("a guest of another project started the job")
	}
}

func TestAddress(t *testing.T) {
	linked, unlinked := load(t, team, "me", "mum"), load(t, team)
	onlyPrograms := load(t, strings.Replace(team, "wecom:office:boss", "api:glasses", 1))
	for _, c := range []struct {
		rules                 *access.Rules
		target, want, problem string
	}{
		{rules: linked, target: "owner", want: "wechat:me-id"},
		{rules: unlinked, target: "owner", want: "wecom:office:boss"},
		{rules: onlyPrograms, target: "owner", problem: "there is no owner to send to"},
		{rules: linked, target: "wechat:@mum", want: "wechat:mum-id"},
		{rules: unlinked, target: "wechat:@mum", problem: "no WeChat account is linked as wechat:@mum"},
		{rules: linked, target: "ops", want: "wecom:ops:group"},
		{rules: linked, target: "bell", problem: "only jobs can use"},
		{rules: linked, target: "terminal", problem: "can only be answered"},
	} {
		target, err := c.rules.ParseTarget(c.target)
		must(t, err)
		got, err := c.rules.Address(target)
		if c.problem == "" && (err != nil || got.String() != c.want) {
			t.Errorf("%s: got %s, %v; want %s", c.target, got, err, c.want)
		}
		if c.problem != "" && (err == nil || !strings.Contains(err.Error(), c.problem)) {
			t.Errorf("%s: got %v; want %q", c.target, err, c.problem)
		}
	}
}

func TestOnlyTheOwnersAccountIsPlainWeChat(t *testing.T) {
	var names []string
	for _, a := range load(t, team, "me", "mum").ChannelEnv().Accounts {
		names = append(names, a.ChannelName())
	}
	if !slices.Equal(names, []string{"wechat", "wechat:@mum"}) {
		t.Errorf("the channels are %q", names)
	}
}
