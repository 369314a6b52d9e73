//go:build real

package wecom_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wegate/internal/testkit/realtest"
	"wegate/wecom"
	"wegate/wecom/wecomtest"
)

func node(ctx context.Context, t *testing.T, script, library string, args ...string) *exec.Cmd {
	args = append([]string{"testdata/" + script, realtest.Path(t, "node_modules", "@wecom", library)}, args...)
	cmd := exec.CommandContext(ctx, realtest.Node(t), args...)
	cmd.Env, cmd.Stderr = realtest.Env(t, t.TempDir()), t.Output()
	return cmd
}

func TestRealSDKWorksAgainstTheSimulator(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	s := wecomtest.New()
	defer s.Close()
	r := s.NewRobot(wecomtest.RobotOptions{})
	var out strings.Builder
	sdk := node(ctx, t, "sdk_robot.cjs", "aibot-node-sdk", r.URL, r.BotID, r.Secret)
	sdk.Stdout = &out
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	see := func(text string) {
		t.Helper()
		_, err := r.WaitText(ctx, "mei", text)
		must(err)
	}
	must(sdk.Start())
	defer func() { cancel(); _ = sdk.Wait() }()
	must(r.WaitSubscribed(ctx, 1))

	r.Enter("mei")
	see("welcome")
	r.Say("mei", "你好")
	see("heard 你好")
	see("Go on?")
	must(r.Click("mei", "mei", "Allow"))
	see("pressed yes")

	data := bytes.Repeat([]byte("three chunks "), 90000)
	r.SayFile("mei", "周报 [1].txt", data)
	see("sent it back")
	_, err := r.Wait(ctx, "mei", func(b wecomtest.Bubble) bool { return b.Name == "周报 [1].txt" && bytes.Equal(b.Data, data) })
	must(err)

	r.Cut()
	must(r.WaitSubscribed(ctx, 2))
	r.Evict()
	must(sdk.Wait())
	if out.String() != "evicted" {
		t.Errorf("the SDK said %q, want it evicted", out.String())
	}
}

// wegate only ever opens envelopes; those that it seals are its simulator's.
func TestRealCryptoAgreesBothWays(t *testing.T) {
	s := wecomtest.New()
	defer s.Close()
	sim := s.NewApp(wecomtest.AppOptions{})
	app, err := wecom.NewApp(wecom.AppConfig{CorpID: sim.CorpID, AgentID: sim.AgentID, Secret: sim.Secret, Token: sim.Token, AESKey: sim.AESKey, BaseURL: s.URL})
	if err != nil {
		t.Fatal(err)
	}
	heard := make(chan string, 1)
	callbacks := httptest.NewServer(app.Handler(
		func(_ context.Context, m wecom.Message) error { heard <- m.Text; return nil },
		func(err error) { t.Error(err) },
	))
	defer callbacks.Close()
	sim.SetCallbackURL(callbacks.URL)

	const head, tail = "<xml><FromUserName>mei</FromUserName><MsgType>text</MsgType><MsgId>1</MsgId><Content>", "</Content></xml>"
	fullPad := strings.Repeat("a", 32-(20+len(head+tail+sim.CorpID))%32)
	for _, text := range []string{"你好 😀", fullPad, fullPad[1:], strings.Repeat("长", 7000)} {
		envelope, _ := json.Marshal(sim.Seal(head+text+tail, time.Now()))
		out, err := node(t.Context(), t, "sdk_crypto.cjs", "crypto", sim.Token, sim.AESKey, string(envelope)).Output()
		var theirs struct {
			Message, ID string
			wecomtest.Envelope
		}
		if err != nil || json.Unmarshal(out, &theirs) != nil || theirs.Message != head+text+tail || theirs.ID != sim.CorpID {
			t.Fatalf("WeCom's library read %.200q: %v", out, err)
		}
		if status, err := sim.Post(t.Context(), theirs.Envelope); status != http.StatusOK {
			t.Fatalf("its envelope got status %d and %v", status, err)
		}
		if got := <-heard; got != text {
			t.Errorf("heard %.40q, want %.40q", got, text)
		}
	}
}
