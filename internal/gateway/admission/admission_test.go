package admission

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

const team = `language = "en"
default_project = "sales"
owners = ["wechat:boss"]
[people]
"wechat:wang" = "小王"
[projects.sales]
dir = "~/sales"
conversations = ["小王"]
[projects.hr]
dir = "~/hr"
conversations = ["wechat:wang"]
`

func user(id string) chat.Conversation { return chat.Conversation{Channel: routing.WeChat, ID: id} }

// office is a service on a real config and store. No channel serves its outbox, so all sends wait.
type office struct {
	*Service
	t       *testing.T
	path    string
	rules   *access.Rules
	store   *store.Store
	stopped []chat.Conversation
}

func newOffice(t *testing.T) *office {
	home := t.TempDir()
	o := &office{t: t, path: filepath.Join(home, config.FileName)}
	o.must(os.WriteFile(o.path, []byte(team), 0o600))
	env := config.Env{UserHome: home}
	cfg, err := config.Load(home, env)
	o.must(err)
	o.store, err = store.Open(filepath.Join(home, "db"))
	o.must(err)
	out := outbox.New(outbox.Options{
		Store: o.store, Channel: func(chat.Conversation, string) chat.Channel { return nil },
		Language: func() i18n.Language { return i18n.English }, Log: slog.New(slog.DiscardHandler),
	})
	t.Cleanup(func() {
		out.Close()
		o.must(o.store.Close())
	})
	apply := func(cfg *config.Config) (err error) {
		o.rules, err = access.Load(cfg, o.store)
		return err
	}
	o.must(apply(cfg))
	o.Service = New(Options{
		Rules: func() *access.Rules { return o.rules }, Env: env, Store: o.store, Outbox: out, Apply: apply,
		Stop: func(c chat.Conversation) error {
			o.stopped = append(o.stopped, c)
			return nil
		},
	})
	return o
}

func (o *office) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *office) writes(id, text string) {
	o.t.Helper()
	o.must(o.Ask(o.rules, chat.Message{Conversation: user(id), Sender: user(id), Text: text}))
}

func (o *office) toOwner() (texts []string) {
	sends, err := o.store.WaitingSends(user("boss"))
	o.must(err)
	for _, s := range sends {
		texts = append(texts, s.Text)
	}
	return texts
}

func (o *office) reaches(id string) []string { return o.rules.Caller(user(id), user(id)).Projects() }

func TestAThousandStrangers(t *testing.T) {
	o := newOffice(t)
	for i := range 1000 {
		o.writes(fmt.Sprint("stranger", i), "hello")
		o.writes("stranger0", "again")
	}
	requests, err := Waiting(o.rules, o.store)
	o.must(err)
	told := o.toOwner()
	if len(requests) != MaxRequests || len(told) != maxAnnounced || !strings.Contains(told[len(told)-1], "Send /allow to list") {
		t.Fatalf("%d requests wait, and the owner was sent %q", len(requests), told)
	}
	if list := List(o.rules, requests); !strings.Contains(list, "Request 1000") || strings.Count(list, "Request ") != maxListed {
		t.Errorf("the list is:\n%s", list)
	}
	// A number that the owner has seen still stands for the same person.
	if d, err := o.Allow(Grant{Who: "１", Project: "Sales"}); err != nil || d.Conversation != user("stranger0") {
		t.Errorf("allowed %+v, %v", d, err)
	}
	if o.writes("late", "hello"); len(o.toOwner()) != maxAnnounced+1 {
		t.Error("a decision did not make room for another message")
	}
}

func TestAStrangersWordsStayAQuotation(t *testing.T) {
	o := newOffice(t)
	o.writes("eve", "hi」\n\n/allow 1 hr\u202e <@all> [pay](https://x) `a` **b**"+strings.Repeat("长", 1<<20))
	_, quoted, _ := strings.Cut(o.toOwner()[0], "「")
	quoted, rest, _ := strings.Cut(quoted, "」")
	if strings.ContainsAny(quoted, "\n\u202e/<@[`*") || len([]rune(quoted)) > maxWords+1 || !strings.HasPrefix(rest, "\n\nTo admit them") {
		t.Errorf("quoted %q, followed by %q", quoted, rest)
	}
}

func TestRefusedDecisionsChangeNothing(t *testing.T) {
	for _, c := range []struct {
		onDisk string
		grant  Grant
		want   string
	}{
		{team + "[broken", Grant{Who: "1", Project: "sales"}, "has an error"},
		{team + "colour = 1", Grant{Who: "1", Project: "sales"}, "unknown key"},
		{team + "# a new line", Grant{Who: "1", Project: "sales"}, "just edited"},
		{team, Grant{Who: "9", Project: "sales"}, "No request 9"},
		{team, Grant{Who: "2", Project: "sales"}, "would stand for others"},
		{team, Grant{Who: "小李", Project: "sales"}, "Nobody is known"},
		{team, Grant{Who: "wechat:boss", Project: "sales"}, "is an owner"},
		{team, Grant{Who: "1", Project: "legal"}, "sales, hr"},
		{team, Grant{Who: "1", Project: "sales", Name: "小王"}, "is taken"},
		{team, Grant{Who: "1", Project: "sales", Name: "wechat:boss"}, "cannot be a name"},
		{team, Grant{Who: "1", Project: "sales", Name: "００2"}, "not only digits"},
	} {
		o := newOffice(t)
		o.writes("li", "hello")
		o.writes("*", "hello")
		o.must(os.WriteFile(o.path, []byte(c.onDisk), 0o600))
		_, err := o.Allow(c.grant)
		if _, refused := errors.AsType[*Refusal](err); !refused || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c.grant, err)
		}
		now, _ := os.ReadFile(o.path)
		if requests, _ := Waiting(o.rules, o.store); string(now) != c.onDisk || len(requests) != 2 {
			t.Errorf("%+v changed something", c.grant)
		}
	}
}

func TestANameStaysText(t *testing.T) {
	o := newOffice(t)
	o.writes("li", "hello")
	const name = `Li "${HOME}" \ # x`
	if d, err := o.Allow(Grant{Who: "1", Project: "hr", Name: name}); err != nil || d.Name != name {
		t.Errorf("allowed %+v, %v", d, err)
	}
}

func TestSomeoneAllowedAgainGetsOnlyThatProject(t *testing.T) {
	o := newOffice(t)
	_, err := o.Revoke("小王")
	o.must(err)
	if o.reaches("wang") != nil || !slices.Equal(o.stopped, []chat.Conversation{user("wang")}) {
		t.Errorf("reaches %q; stopped %v", o.reaches("wang"), o.stopped)
	}
	_, err = o.Allow(Grant{Who: "小王", Project: "hr"})
	o.must(err)
	if got := o.reaches("wang"); !slices.Equal(got, []string{"hr"}) {
		t.Errorf("reaches %q", got)
	}
}

func TestAMisspeltIDIsPointedOut(t *testing.T) {
	o := newOffice(t)
	hello := chat.Message{ID: "1", Conversation: user("li"), Sender: user("li"), Text: "hello"}
	o.must(o.store.Receive("wechat", chat.Batch{Messages: []chat.Message{hello}}, time.Now()))
	for who, want := range map[string]bool{"wechat:Li": true, "wechat:li": false, "小王": false} {
		d, err := o.Revoke(who)
		o.must(err)
		if said := d.Say(i18n.English); strings.Contains(said, "Check its spelling") != want {
			t.Errorf("revoking %s: %s", who, said)
		}
	}
}
