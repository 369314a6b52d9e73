package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon/home"
	"wegate/internal/gateway/admission"
	"wegate/internal/gateway/attachments"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/testkit/portable"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
	"wegate/routing"
)

var (
	mei   = chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "mei"}
	group = chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "team"}
	zone  = time.FixedZone("CST", 8*3600)
)

// provider is a model provider on loopback. It keeps no connection open, so
// the fake clock stands still during a request and runs between them.
type provider struct {
	mu       sync.Mutex
	script   func(model string, messages []modelMessage) reply
	requests []string
}

type modelMessage struct{ Role, Content string }

// reply is an HTTP error if status is set, else text and perhaps a command.
type reply struct {
	status        int
	text, command string
	tool, args    string // any other call
}

var unpaid = reply{status: http.StatusPaymentRequired, text: "Insufficient Balance"}

func (p *provider) play(script func(model string, messages []modelMessage) reply) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script, p.requests = script, nil
}

func (p *provider) always(r reply) { p.play(func(string, []modelMessage) reply { return r }) }

func (p *provider) seen() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model    string
		Messages []modelMessage
	}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &req) // a part that is not text reads as empty
	p.mu.Lock()
	p.requests = append(p.requests, string(body))
	answer := p.script(req.Model, req.Messages)
	p.mu.Unlock()

	w.Header().Set("Connection", "close")
	if answer.status != 0 {
		http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, answer.text), answer.status)
		return
	}
	calls := "[]"
	if answer.command != "" {
		answer.tool, answer.args = "run_command", fmt.Sprintf(`{"command":%q}`, answer.command)
	}
	if answer.tool != "" {
		calls = fmt.Sprintf(`[{"index":0,"id":%q,"function":{"name":%q,"arguments":%q}}]`, rand.Text(), answer.tool, answer.args)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q,\"tool_calls\":%s},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", answer.text, calls)
}

// fakeChannel is a channel that shows drafts, and whose attachments are their own Ref.
type fakeChannel struct {
	chat.Channel // only the methods below are called

	mu     sync.Mutex
	shown  []string
	drafts []string
	limits chat.Limits
}

func (d *fakeChannel) Limits() chat.Limits {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.limits
}

func (*fakeChannel) Health() chat.Health { return chat.Health{State: chat.Connected} }

func (d *fakeChannel) Send(_ context.Context, out chat.Outgoing) (chat.Delivery, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shown = append(d.shown, out.Text)
	return chat.Delivery{ID: out.Text}, nil
}

func (d *fakeChannel) Working(ctx context.Context, _ chat.Message, drafts <-chan string) {
	for {
		select {
		case draft := <-drafts:
			d.mu.Lock()
			d.drafts = append(d.drafts, draft)
			d.mu.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

func (*fakeChannel) Download(_ context.Context, a chat.Attachment, w io.Writer) (string, error) {
	_, err := io.WriteString(w, a.Ref)
	return "", err
}

// fixture is a gateway on real parts under a fake clock, which starts at noon on 2026-06-02.
type fixture struct {
	*Gateway
	Store   *store.Store
	t       *testing.T
	home    string
	model   *provider
	channel *fakeChannel
	stop    func()
	// reminders, if set, serves the remind tool from the next start.
	reminders Reminders
}

// run gives a test a gateway with a project "notes", whose table the project
// lines continue, and the model agents a and b.
func run(t *testing.T, top, project string, test func(*fixture)) {
	t.Parallel()
	b := &fixture{home: t.TempDir(), model: &provider{}, channel: &fakeChannel{}}
	server := httptest.NewServer(b.model)
	defer server.Close()
	b.model.always(reply{text: "ok"})
	text := fmt.Sprintf(`language = "en"
timezone = "Asia/Shanghai"
owners = ["wecom:office:mei"]
%s
[wecom.robots.office]
bot_id = "id"
secret = "secret"
[agents.a]
type = "model"
base_url = %[2]q
model = "a"
api_key = "${KEY}"
[agents.b]
type = "model"
base_url = %[2]q
model = "b"
[projects.notes]
dir = %[3]q
conversations = ["wecom:office:team"]
%[4]s`, top, server.URL, t.TempDir(), project)
	synctest.Test(t, func(t *testing.T) {
		b.t = t
		b.write("config.toml", text)
		b.write(".env", "KEY=first-key")
		time.Sleep(time.Until(time.Date(2026, 6, 2, 12, 0, 0, 0, zone)))
		b.start()
		defer func() { b.stop() }()
		test(b)
	})
}

func (b *fixture) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *fixture) write(name, text string) {
	b.t.Helper()
	b.check(os.WriteFile(filepath.Join(b.home, name), []byte(text), 0o600))
}

func (b *fixture) start() {
	b.t.Helper()
	cfg, err := config.Load(b.home, config.Env{UserHome: b.home, Vars: []string{"PATH=" + portable.ShellPath(b.t)}})
	b.check(err)
	st, err := store.Open(filepath.Join(b.home, "wegate.db"))
	b.check(err)
	rules, err := access.Load(cfg, st)
	b.check(err)
	p := Options{
		Rules: func() *access.Rules { return rules }, Channel: func(string) chat.Channel { return b.channel },
		Store: st, Secrets: &redact.Filter{}, Log: slog.New(slog.DiscardHandler),
		Changes: changes.NewService(filepath.Join(b.home, "snapshots"), changes.Options{}),
	}
	p.Reminders = b.reminders
	p.Runner = turn.New(turn.Options{Changes: p.Changes, Secrets: p.Secrets, ControlSocket: home.Dir(b.home).Socket("wegate.sock")})
	p.Downloader = attachments.NewDownloader(filepath.Join(b.home, "incoming"), st, p.Channel, p.Log)
	p.Outbox = outbox.New(outbox.Options{
		Store: st, Log: p.Log, Language: func() i18n.Language { return i18n.English },
		Channel: func(chat.Conversation, string) chat.Channel { return b.channel },
	})
	p.Scheduler = scheduler.New(scheduler.Options{Config: func() *config.Config { return cfg }, Runner: p.Runner, Store: st, Secrets: p.Secrets, Log: p.Log})
	p.Adviser = dispatch.Adviser{Rules: p.Rules, Store: st, Outbox: p.Outbox, Log: p.Log}
	p.Admission = admission.New(admission.Options{Rules: p.Rules, Store: st, Outbox: p.Outbox})
	b.Store = st
	b.Gateway = New(p)
	b.stop = func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		b.Close(ctx)
		p.Outbox.Close()
		p.Downloader.Close()
		b.check(errors.Join(p.Runner.Close(), p.Changes.Close(), st.Close()))
	}
	b.check(b.Recover())
}

func (b *fixture) restart() {
	b.stop()
	b.start()
}

// deliver receives a message, mei's unless it says otherwise, and returns all
// that is shown within the next few seconds.
func (b *fixture) deliver(m chat.Message) string {
	b.t.Helper()
	m.ID, m.Sender = rand.Text(), cmp.Or(m.Sender, mei)
	m.Conversation = cmp.Or(m.Conversation, m.Sender)
	b.check(b.Inbox("channel").Receive(b.t.Context(), chat.Batch{Messages: []chat.Message{m}}))
	return b.after(3 * time.Second)
}

func (b *fixture) say(text string) string { return b.deliver(chat.Message{Text: text}) }

// after lets time pass, and returns what has been shown since the last call.
func (b *fixture) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	b.channel.mu.Lock()
	defer b.channel.mu.Unlock()
	shown := strings.Join(b.channel.shown, "\n=====\n")
	b.channel.shown = nil
	return shown
}

// expect checks that text has each of parts, or lacks one that starts with "!".
func (b *fixture) expect(text string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if want, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, want) == lacks {
			b.t.Errorf("expected %q of:\n%s", part, text)
		}
	}
}
