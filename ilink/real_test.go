//go:build real

package ilink_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/realtest"
)

// seen is what a client made of the phone's messages.
type seen struct {
	IDs        []string
	Files      [][]byte
	Selections []string
}

var outgoingFiles = []struct {
	name string
	kind ilink.Kind
}{{"周报.txt", ilink.File}, {"chart.png", ilink.Image}, {"clip.mp4", ilink.Video}}

// chosenFreely are the fields whose values are random, or issued by the server.
// Both clients must send them, in the form given.
var chosenFreely = map[string]string{
	"Authorization": `^Bearer \w+@im\.bot:\w{32}$`, "X-Wechat-Uin": `^[A-Za-z0-9+/=]{4,16}$`,
	"qrcode": `^\w{32}$`, "typing_ticket": `^\w{32}$`, "client_id": `.`,
	"filekey": `^[0-9a-f]{32}$`, "aeskey": `^[0-9a-f]{32}$`, "aes_key": `^[A-Za-z0-9+/]{43}=$`,
	"encrypt_query_param": `^\w{32}\+/=$`, "encrypted_query_param": `^\w{32}\+/=$`, "taskid": `^\w{32}$`,
}

// differences are the fields in which the clients disagree on purpose.
var differences = map[string]string{
	"bot_agent":       "each program gives its own name",
	"md5":             "only we send file_item.md5, without which files were reported to show as 0 B",
	"User-Agent":      "the HTTP library's own",
	"Accept":          "added by Node's fetch",
	"Accept-Language": "added by Node's fetch",
	"Accept-Encoding": "the HTTP library's own",
	"Sec-Fetch-Mode":  "added by Node's fetch",
	"Connection":      "Go leaves out HTTP/1.1's default",
	"Content-Length":  "follows from the other fields",
}

func TestRealTencentClientAgrees(t *testing.T) {
	theirs, theirPhone := play(t, runTencent)
	ours, ourPhone := play(t, runOurs)
	if diff := cmp.Diff(theirPhone, ourPhone); diff != "" || len(ourPhone) != 1+len(outgoingFiles) {
		t.Errorf("the phone shows %d bubbles (-Tencent +ours):\n%s", len(ourPhone), diff)
	}
	for _, e := range []ilinktest.Endpoint{
		ilinktest.GetQRCode, ilinktest.GetQRStatus, ilinktest.NotifyStart, ilinktest.GetUpdates, ilinktest.Download,
		ilinktest.GetConfig, ilinktest.SendTyping, ilinktest.SendMessage, ilinktest.GetUploadURL, ilinktest.Upload, ilinktest.NotifyStop,
	} {
		want, got := fields(t, theirs.Calls(e)), fields(t, ours.Calls(e))
		if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
			t.Errorf("%s, %d fields (-Tencent +ours):\n%s", e, len(want), diff)
		}
	}
}

// play runs a client against a fresh simulator, and checks what it received.
func play(t *testing.T, client func(t *testing.T, url string) seen) (*ilinktest.Server, []string) {
	server := ilinktest.NewServer()
	t.Cleanup(server.Close)
	phone := server.Phone(mei)
	phone.Scan(ilinktest.Scan{Statuses: []string{"scaned"}})

	const text = "one, two, one, two"
	first := phone.Say(text)
	want := seen{IDs: []string{first.ID}}
	for _, item := range []ilinktest.Item{
		ilinktest.File("a.bin", noise(70001)), ilinktest.File("b.bin", noise(32)).With(ilinktest.RawKey | ilinktest.ParamOnly),
		ilinktest.Image(noise(100)), ilinktest.Image(noise(101)).With(ilinktest.NoKey), ilinktest.Video(noise(102)),
	} {
		want.IDs, want.Files = append(want.IDs, phone.Send(item).ID), append(want.Files, item.Data)
	}
	for _, relative := range []bool{false, true} {
		quote := ilinktest.Quote{ID: first.ID, Part: &ilinktest.Selection{Text: text, From: 5, To: 13, Relative: relative}}
		want.IDs, want.Selections = append(want.IDs, phone.Send(ilinktest.Text("this").Quoting(quote)).ID), append(want.Selections, "two, one")
	}
	if diff := cmp.Diff(want, client(t, server.URL)); diff != "" {
		t.Errorf("received (-want +got):\n%s", diff)
	}
	if v := server.Violations(); len(v) > 0 {
		t.Errorf("protocol violations: %q", v)
	}
	var shown []string
	for _, b := range phone.Bubbles() {
		if b.Kind != ilinktest.KindText && !bytes.Equal(b.Data, noise(1000)) {
			t.Errorf("media of kind %d does not open on the phone", b.Kind)
		}
		shown = append(shown, fmt.Sprint(b.Kind, b.Text, b.Name))
	}
	return server, shown
}

func runTencent(t *testing.T, url string) (s seen) {
	home := t.TempDir()
	args := []string{"testdata/tencent.mjs", realtest.Path(t, "node_modules", "@tencent-weixin", "openclaw-weixin"), url}
	for _, f := range outgoingFiles {
		path := filepath.Join(home, f.name)
		must(t, os.WriteFile(path, noise(1000), 0o600))
		args = append(args, path)
	}
	cmd := exec.CommandContext(t.Context(), realtest.Node(t), args...)
	cmd.Env, cmd.Stderr = realtest.Env(t, home), t.Output()
	out, err := cmd.Output()
	must(t, err)
	lines := bytes.Split(bytes.TrimSpace(out), []byte("\n")) // its login prints too
	must(t, json.Unmarshal(lines[len(lines)-1], &s))
	return s
}

func runOurs(t *testing.T, url string) (s seen) {
	ctx, guest := t.Context(), &ilink.Client{BaseURL: url}
	qr, err := guest.NewQR(ctx, nil)
	must(t, err)
	var account ilink.Account
	for account.Token == "" {
		_, account, err = guest.PollQR(ctx, qr, "")
		must(t, err)
	}
	c := &ilink.Client{BaseURL: account.BaseURL, Token: account.Token}
	must(t, c.SetOnline(ctx, true))
	u, err := c.Poll(ctx, "")
	must(t, err)
	for _, m := range u.Messages {
		s.IDs = append(s.IDs, m.ID)
		if q := m.Items[0].Quote; q != nil {
			part, _ := q.Selection(u.Messages[0].Items[0].Text)
			s.Selections = append(s.Selections, part)
		}
		if media := m.Items[0].Media; media != nil {
			var data bytes.Buffer
			must(t, c.Download(ctx, *media, &data))
			s.Files = append(s.Files, data.Bytes())
		}
	}
	token := u.Messages[len(u.Messages)-1].ContextToken
	ticket, err := c.TypingTicket(ctx, mei, token)
	must(t, errors.Join(err, c.SetTyping(ctx, mei, ticket, true), c.SetTyping(ctx, mei, ticket, false)))
	_, err = c.Send(ctx, ilink.Outgoing{To: mei, ClientID: "text", ContextToken: token, Text: "车站在那边 <&>"})
	must(t, err)
	for _, f := range outgoingFiles {
		media, err := c.Upload(ctx, ilink.Upload{To: mei, Kind: f.kind, Name: f.name, Content: bytes.NewReader(noise(1000)), Size: 1000})
		must(t, err)
		_, err = c.Send(ctx, ilink.Outgoing{To: mei, ClientID: f.name, ContextToken: token, Media: media})
		must(t, err)
	}
	must(t, c.SetOnline(ctx, false))
	return s
}

// fields flattens calls into one value for each method, header, parameter and JSON field.
func fields(t *testing.T, calls []ilinktest.Call) map[string]any {
	flat := map[string]any{}
	var add func(path string, value any)
	add = func(path string, value any) {
		name := path[strings.LastIndex(path, "/")+1:]
		switch v := value.(type) {
		case map[string]any:
			for key, inner := range v {
				add(path+"/"+key, inner)
			}
		case []any:
			flat[path] = len(v)
			for i, inner := range v {
				add(fmt.Sprint(path, "/", i), inner)
			}
		default:
			if form, free := chosenFreely[name]; free && regexp.MustCompile(form).MatchString(fmt.Sprint(v)) {
				flat[path] = form
			} else if differences[name] == "" {
				flat[path] = v
			}
		}
	}
	for i, c := range calls {
		add(fmt.Sprint(i, "/method"), c.Method)
		for name := range c.Header {
			add(fmt.Sprint(i, "/header/", name), c.Header.Get(name))
		}
		for name := range c.Query {
			add(fmt.Sprint(i, "/query/", name), c.Query.Get(name))
		}
		if len(c.Body) > 0 {
			var body any
			must(t, json.Unmarshal(c.Body, &body))
			add(fmt.Sprint(i, "/body"), body)
		}
	}
	return flat
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
