package wecom_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"wegate/wecom"
	"wegate/wecom/wecomtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	server := wecomtest.New() // stands in for WeCom
	defer server.Close()
	office := server.NewRobot(wecomtest.RobotOptions{KeepOffline: true})
	office.SayIn("wrTeam", "mei", "@Build Bot status?")

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	robot := wecom.NewRobot(wecom.RobotConfig{BotID: office.BotID, Secret: office.Secret, URL: office.URL})
	messages := make(chan wecom.Message, 16)
	go func() { _ = robot.Run(ctx, func(m wecom.Message) { messages <- m }) }()

	m := <-messages
	fmt.Println(m.From, "asks", wecom.StripMention(m.Text, ""))
	reply := robot.Reply(m.Chat, m.ReplyID)
	fmt.Println(reply.Update(ctx, "Checking"), reply.Finish(ctx, "All green."))
	fmt.Println(office.Texts("wrTeam"))
	// Output:
	// mei asks status?
	// <nil> <nil>
	// [All green.]
}

func file(name string, data []byte) wecom.File {
	return wecom.File{Name: name, Size: int64(len(data)), Content: bytes.NewReader(data)}
}

func TestRobotUploads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := wecomtest.NewInMemory()
		defer s.Close()
		sim := s.NewRobot(wecomtest.RobotOptions{NoFirstContact: true})
		robot := wecom.NewRobot(wecom.RobotConfig{BotID: sim.BotID, Secret: sim.Secret, URL: sim.URL, HTTPClient: s.Client()})
		go func() { _ = robot.Run(t.Context(), func(wecom.Message) {}) }()
		synctest.Wait()

		png := []byte("\x89PNG\r\n\x1a\nrest")
		for i, c := range []struct {
			data    []byte
			refuse  int
			shownAs string
		}{
			{bytes.Repeat([]byte("three chunks "), 90000), 0, "file"},
			{png, 0, "image"},
			{png, 40009, "file"},
		} {
			sim.Inject(wecomtest.Fault{Cmd: "aibot_upload_media_init", Code: c.refuse})
			media, err := robot.Upload(t.Context(), file("周报", c.data))
			if err := errors.Join(err, robot.SendMedia(t.Context(), wecom.Chat{ID: "mei"}, media)); err != nil {
				t.Fatal(err)
			}
			if b := sim.Bubbles("mei")[i]; b.Type != c.shownAs || b.Name != "周报" || !bytes.Equal(b.Data, c.data) {
				t.Errorf("upload %d is shown as %s %q with %d bytes", i, b.Type, b.Name, len(b.Data))
			}
		}
		for _, f := range []wecom.File{file("tiny", []byte("hi")), {Name: "huge", Size: wecom.MaxFile + 1}} {
			if _, err := robot.Upload(t.Context(), f); !errors.Is(err, wecom.ErrRefused) {
				t.Errorf("%s: got %v, want ErrRefused", f.Name, err)
			}
		}
	})
}

func TestErrorsHoldNoSecret(t *testing.T) {
	const secret = "s3cr3t+/="
	for name, handle := range map[string]http.HandlerFunc{
		"hangs up":        func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"gives 502":       func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.String(), http.StatusBadGateway) },
		"gives a page":    func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, strings.NewReader(r.URL.String())) },
		"gives no status": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") },
		"echoes the URL": func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(w, strings.NewReader(fmt.Sprintf(`{"errcode":40058,"errmsg":%q}`, r.URL)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := httptest.NewServer(handle)
			defer s.Close()
			app, err := wecom.NewApp(wecom.AppConfig{CorpID: "ww", AgentID: 1, Secret: secret, Token: "t", AESKey: strings.Repeat("a", 43), BaseURL: s.URL, HTTPClient: s.Client()})
			if err != nil {
				t.Fatal(err)
			}
			hook := wecom.NewWebhook(wecom.WebhookConfig{Key: secret, BaseURL: s.URL, HTTPClient: s.Client()})
			robot := wecom.NewRobot(wecom.RobotConfig{HTTPClient: s.Client()})
			_, download := robot.Download(t.Context(), wecom.Media{URL: s.URL + "/?sign=" + secret, Key: strings.Repeat("a", 43)}, io.Discard)
			for _, err := range []error{app.Check(t.Context()), hook.SendMarkdown(t.Context(), "hi"), hook.SendFile(t.Context(), file("a", []byte("a report"))), download} {
				if err == nil || strings.Contains(err.Error(), "s3cr3t") {
					t.Errorf("got %v, want an error without the secret", err)
				}
			}
		})
	}
}
