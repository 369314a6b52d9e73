package config

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

const staffed = `owners = ["老板"]
revoked = ["@Li Lei"]
[people]
"wechat:boss" = "老板"
"wechat:wang" = "小王"
"wechat:li" = "li lei"
[alerts]
to = ["小王", "@mum"]
[agents.claude]
price = { input = 2, output = 8.5, currency = "cny" }
[projects.sales]
dir = "~/sales"
agent = "claude"
conversations = ["小王"]
`

func TestANameStandsForItsSender(t *testing.T) {
	c := load(t, staffed, "")
	equal(t, []string{c.Owners[0].String(), c.Revoked[0].String(), c.AlertsTo[0].String(), c.Projects[0].Conversations[0]},
		[]string{"wechat:boss", "wechat:li", "wechat:wang", "wechat:wang"})
	equal(t, c.AlertsTo[1].String(), "wechat:@mum")
	equal(t, *c.Agents["claude"].Price, Price{2, 8.5, "CNY"})
	if _, err := c.Named("小李"); !errors.Is(err, ErrUnknownName) {
		t.Errorf("error = %v", err)
	}
	unpriced := load(t, strings.Replace(staffed, "price =", "# price =", 1), "")
	equal(t, c.Agents["claude"].Fingerprint(), unpriced.Agents["claude"].Fingerprint())
}

func TestMistakesAboutPeopleAndPrices(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`"wechat:li" = "li lei"`, `"小李" = "wechat:li"`, "the key must be one sender"},
		{`"wechat:li" = "li lei"`, `"wechat:li" = "小王"`, "wechat:wang, wechat:li"},
		{`= "老板"`, `= ""`, "cannot be a name"},
		{`["@Li Lei"]`, `["老板"]`, "is also in owners"},
		{`["@Li Lei"]`, `["wechat:*"]`, "has a wildcard"},
		{`input = 2,`, `input = -2,`, "not negative"},
		{`input = 2,`, ``, "input: is missing"},
		{`"cny"`, `"元"`, "is not a currency"},
	} {
		home, env := newHome(t, strings.Replace(staffed, c.old, c.now, 1), "")
		if _, err := Load(home, env); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v", c.now, err)
		}
	}
}

func TestListsAreEditedInPlace(t *testing.T) {
	const start = "[projects.sales]\ndir = \"~/sales\"\n"
	table := []string{"projects", "sales"}
	for _, c := range []struct{ was, added, removed string }{
		{``, `conversations = ["api:new"]`, `conversations = []`},
		{`conversations = []`, `conversations = ["api:new"]`, `conversations = []`},
		{`conversations = 'api:a' # mine`, `conversations = ['api:a', "api:new"] # mine`, `conversations = ["api:new"] # mine`},
		{`conversations = ["api:a", "${WHO}",]`, `conversations = ["api:a", "${WHO}", "api:new",]`, `conversations = ["${WHO}", "api:new",]`},
		{
			"conversations = [\n  \"api:a\",\n  \"api:b\" # 小李\n]",
			"conversations = [\n  \"api:a\",\n  \"api:b\", # 小李\n  \"api:new\",\n]",
			"conversations = [\n  \"api:b\", # 小李\n  \"api:new\",\n]",
		},
	} {
		home, env := newHome(t, start+c.was, "WHO=api:b\n")
		e := edit(t, home, env)
		expect := func(want string) {
			t.Helper()
			if _, err := e.Save(); err != nil {
				t.Fatal(err)
			}
			equal(t, strings.TrimSpace(read(t, filepath.Join(home, FileName))), start+want)
		}
		e.AddToList(table, "conversations", "api:new")
		expect(c.added)
		e.RemoveFromList(table, "conversations", 0)
		expect(c.removed)
	}
}
