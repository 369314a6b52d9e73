package wecomtest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
)

// These tests break the rules that package wecom keeps, to show that the
// simulator would notice.

type rawClient struct {
	t  *testing.T
	ws *websocket.Conn
}

type serverFrame struct {
	clientFrame
	Errcode int
}

func dial(t *testing.T, r *Robot) rawClient {
	ws, _, err := websocket.Dial(t.Context(), r.URL, &websocket.DialOptions{HTTPClient: r.server.Client()}) //nolint:bodyclose // Dial owns the body
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.CloseNow() })
	return rawClient{t, ws}
}

func (c rawClient) read() (f serverFrame) {
	c.t.Helper()
	_, data, err := c.ws.Read(c.t.Context())
	if err != nil || json.Unmarshal(data, &f) != nil {
		c.t.Fatalf("read %q: %v", data, err)
	}
	return f
}

func (c rawClient) want(code int, cmd, id string, body object) {
	c.t.Helper()
	if err := c.ws.Write(c.t.Context(), websocket.MessageText, object{"cmd": cmd, "headers": object{"req_id": id}, "body": body}.bytes()); err != nil {
		c.t.Fatal(err)
	}
	if ack := c.read(); ack.Errcode != code || ack.Headers.ID != id || ack.Cmd != "" {
		c.t.Errorf("%s %.60s: got %+v, want an ack with code %d", cmd, body.bytes(), ack, code)
	}
}

func TestRobotRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewInMemory()
		defer s.Close()
		r := s.NewRobot(RobotOptions{})
		credentials := object{"bot_id": r.BotID, "secret": r.Secret}
		send := func(chat, kind, text string) object {
			return object{"chatid": chat, "msgtype": kind, kind: object{"content": text}}
		}
		stream := func(id, text string, finish bool) object {
			return object{"msgtype": "stream", "stream": object{"id": id, "content": text, "finish": finish}}
		}
		c := dial(t, r)
		c.want(846609, cmdSend, "1", send("mei", "markdown", "hi"))
		c.want(853000, "aibot_subscribe", "2", object{"bot_id": r.BotID})
		c.want(0, "aibot_subscribe", "3", credentials)
		c.want(846607, cmdSend, "4", send("mei", "markdown", "hi"))

		r.Enter("mei")
		event := c.read().Headers.ID
		c.want(846605, cmdRespond, event, stream("a", "hi", true))
		s.Advance(6 * time.Second)
		c.want(CodeInvented, "aibot_respond_welcome_msg", event, send("", "text", "hi"))

		r.Say("mei", "hello")
		id := c.read().Headers.ID
		c.want(40008, cmdSend, "5", send("mei", "text", "hi"))
		c.want(93006, cmdSend, "6", send("MEI", "markdown", "hi"))
		c.want(40058, cmdSend, "7", send("mei", "markdown", strings.Repeat("a", 20481)))
		c.want(846605, cmdRespond, "invented", stream("a", "hi", true))
		c.want(0, cmdRespond, id, stream("a", "done", true))
		c.want(CodeInvented, cmdRespond, id, stream("a", "more", true))
		c.want(0, cmdRespond, id, stream("b", "draft", false))
		c.want(0, cmdRespond, id, stream("b", " ", true))
		c.want(0, cmdRespond, id, stream("b", "draft", true))
		s.Advance(7 * time.Minute)
		c.want(846608, cmdRespond, id, stream("b", "late", true))
		c.want(846604, cmdRespond, id, stream("c", "late", true))
		if got := r.Bubbles("mei"); len(got) != 2 || got[0].Spinning || !got[1].Spinning || got[1].Text != "draft" {
			t.Errorf("the user sees %+v", got)
		}
		for range 30 {
			c.want(0, cmdSend, "8", send("mei", "markdown", "hi"))
		}
		c.want(846607, cmdSend, "9", send("mei", "markdown", "hi"))

		second := dial(t, r)
		second.want(0, "aibot_subscribe", "1", credentials)
		if f := c.read(); !bytes.Contains(f.Body, []byte("disconnected_event")) {
			t.Errorf("the evicted client got %s", f.Body)
		}
		c.want(0, "ping", "10", nil)
		second.want(846605, cmdRespond, id, stream("d", "hi", true))
		start := time.Now()
		if _, _, err := second.ws.Read(t.Context()); err == nil || time.Since(start) != silenceLimit {
			t.Errorf("a silent client got %v after %v", err, time.Since(start))
		}
	})
}

func TestControlBytesGoRaw(t *testing.T) {
	if frame := rawControls(object{"text": "\x1b[0m\r\n"}.bytes()); json.Valid(frame) {
		t.Errorf("%q is valid JSON", frame)
	}
}

type apiAnswer struct {
	Errcode     int
	Invaliduser string
	Token       string `json:"access_token"`
}

func callAPI(t *testing.T, s *Server, method, path string, body object) (a apiAnswer) {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), method, s.URL+"/cgi-bin/"+path, bytes.NewReader(body.bytes()))
	resp, err := s.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(resp.Body).Decode(&a); err != nil || resp.StatusCode != http.StatusOK {
		t.Fatalf("%s: status %d, %v", path, resp.StatusCode, err)
	}
	return a
}

func TestAppRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewInMemory()
		defer s.Close()
		a := s.NewApp(AppOptions{Users: []string{"mei"}})
		login := func(secret string) apiAnswer {
			return callAPI(t, s, "GET", "gettoken?corpid="+a.CorpID+"&corpsecret="+secret, nil)
		}
		path := "message/send?access_token=" + login(a.Secret).Token
		body := object{"touser": "Mei|Nobody", "agentid": "1000002", "msgtype": "text", "text": object{"content": strings.Repeat("长", 700)}}
		for range 31 {
			if got := callAPI(t, s, "POST", path, body); got != (apiAnswer{Invaliduser: "nobody"}) {
				t.Fatalf("got %+v", got)
			}
		}
		if got := a.Texts("mei"); len(got) != 30 || got[0] != strings.Repeat("长", 682) {
			t.Errorf("the user sees %d texts, want 30 cut ones", len(got))
		}
		s.Advance(tokenLife)
		if got := callAPI(t, s, "POST", path, body); got.Errcode != 42001 {
			t.Errorf("an old token got %+v", got)
		}
		for range 5 {
			login("wrong")
		}
		if got := login(a.Secret); got.Errcode == 0 {
			t.Error("five wrong secrets blocked nothing")
		}
	})
}

func TestWebhookRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewInMemory()
		defer s.Close()
		path := "webhook/send?key=" + s.NewWebhook().Key
		want := func(code int, kind string, payload object) {
			t.Helper()
			if got := callAPI(t, s, "POST", path, object{"msgtype": kind, kind: payload}); got.Errcode != code {
				t.Errorf("%s: got %d, want %d", kind, got.Errcode, code)
			}
		}
		want(40058, "markdown", object{"content": strings.Repeat("a", 4097)})
		want(CodeInvented, "image", object{"base64": []byte("\x89PNG\r\n\x1a\n"), "md5": "0"})
		for range 20 {
			want(0, "text", object{"content": "hi"})
		}
		want(45009, "text", object{"content": "hi"})
	})
}
