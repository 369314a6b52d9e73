package wecom

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"errors"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

// The sample in WeCom's own documentation.
func TestOfficialURLVerification(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Unix(1409659589, 0)))
		app, err := NewApp(AppConfig{CorpID: "wx5823bf96d3bd56c7", AgentID: 218, Secret: "s", Token: "QDG6eK", AESKey: "jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C"})
		if err != nil {
			t.Fatal(err)
		}
		query := url.Values{"timestamp": {"1409659589"}, "nonce": {"263014780"}, "msg_signature": {"5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3"}}
		got, err := app.corp.unseal(query, "P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==")
		if err != nil || string(got) != "1616140317555161061" {
			t.Errorf("got %q and %v", got, err)
		}
	})
}

const mediaKey = "4OHi4+Tl5ufo6err7O3u7/Dx8vP09fb3+Pn6+/z9/v8"

var mediaVectors = map[string]string{
	"hello wecom":                      "20b7239b087bee7d7b7bb89047d9372ceccba5aa0164231c66e31bb149bc40d7",
	"0123456789abcdef0123456789abcdef": "16ba5b0852a023896224a1bdac84bbc83e633eac4e0a18ca89f0555ae37c46ab08100cb9d7a0d4ab9976c217b7a9f15e04a508411c1f3ec5e6ff3678eea19107",
}

func decrypt(key string, sealed []byte, step int) (string, error) {
	var out strings.Builder
	d, err := newDecrypter(&out, key)
	if err != nil {
		return "", err
	}
	for ; len(sealed) > 0; sealed = sealed[min(step, len(sealed)):] {
		_, _ = d.Write(sealed[:min(step, len(sealed))])
	}
	err = d.finish()
	return out.String(), err
}

func TestDecryptMedia(t *testing.T) {
	for want, text := range mediaVectors {
		sealed, _ := hex.DecodeString(text)
		for _, key := range []string{mediaKey, mediaKey + "=", strings.NewReplacer("+", "-", "/", "_").Replace(mediaKey)} {
			if got, err := decrypt(key, sealed, 7); err != nil || got != want {
				t.Errorf("with %s: got %q and %v, want %q", key, got, err, want)
			}
		}
		for _, damaged := range [][]byte{nil, sealed[:len(sealed)-1], sealed[:len(sealed)-16]} {
			if got, err := decrypt(mediaKey, damaged, 7); err == nil {
				t.Errorf("%d bytes decrypted to %q", len(damaged), got)
			}
		}
	}
}

func FuzzDecrypter(f *testing.F) {
	for _, text := range mediaVectors {
		sealed, _ := hex.DecodeString(text)
		f.Add(sealed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, sealed []byte, step uint8) {
		whole, wholeErr := decrypt(mediaKey, sealed, len(sealed))
		pieces, err := decrypt(mediaKey, sealed, int(step)+1)
		if whole != pieces || (err == nil) != (wholeErr == nil) {
			t.Errorf("whole: %q, %v; in pieces: %q, %v", whole, wholeErr, pieces, err)
		}
	})
}

func readMessage(data []byte) (Message, bool) {
	f, err := parseFrame(data)
	if err != nil {
		return Message{}, false
	}
	return parseRobotCallback(f.Body).message(f)
}

func FuzzRawControlBytes(f *testing.F) {
	f.Add("\x1b[0m\r\n\t\x00 \\ \"quoted\" \\\x1b 你好")
	f.Fuzz(func(t *testing.T, text string) {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		m, ok := readMessage([]byte("{\n\"cmd\":\"aibot_msg_callback\",\"body\":{\"from\":{\"userid\":\"mei\"},\"msgtype\":\"text\",\"text\":{\"content\":\"" + quoted + `"}}}`))
		if !ok || utf8.ValidString(text) && m.Text != text {
			t.Errorf("got %q and %v, want %q", m.Text, ok, text)
		}
	})
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte(`{"cmd":"aibot_event_callback","body":{"from":{"userid":"mei"},"event":{"eventtype":"template_card_event","task_id":"t","event_key":"k"}}}`))
	f.Add([]byte(`{"cmd":"aibot_msg_callback","body":{"chattype":"group","from":{"userid":"mei"},"msgtype":"mixed","mixed":{"msg_item":[{"msgtype":"mixed"}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, ok := readMessage(data)
		if _, err := json.Marshal(m); ok && (m.From == "" || m.Chat.ID == "" || err != nil) {
			t.Errorf("accepted %+v", m)
		}
	})
}

func TestFieldOfAnotherTypeDoesNotCostTheMessage(t *testing.T) {
	m, ok := readMessage([]byte(`{"cmd":"aibot_msg_callback","body":{"create_time":"today","from":{"userid":"mei"},"msgtype":"text","text":{"content":"hi"}}}`))
	if !ok || m.Text != "hi" || m.SentAt.IsZero() {
		t.Errorf("got %+v and %v", m, ok)
	}
}

func FuzzAppCallback(f *testing.F) {
	f.Add([]byte("plain \x1b\x00\xff \uffff"))
	f.Add([]byte("<xml><MsgType>event</MsgType><Event>click</Event><FromUserName>mei</FromUserName></xml>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := parseAppCallback(data); err == nil {
			if m, ok := c.message(); ok && (m.ID == "" || m.From == "") {
				t.Errorf("accepted %+v", m)
			}
		}
		if !bytes.Contains(data, []byte("]]")) {
			if _, err := parseAppCallback([]byte(xml.Header + "<xml><Content><![CDATA[" + string(data) + " ]]></Content></xml>")); err != nil {
				t.Errorf("the text %q cost the message: %v", data, err)
			}
		}
	})
}

func FuzzFileNames(f *testing.F) {
	f.Add("周报 [1] 100%.txt")
	f.Add("a\"\r\nb\\/" + strings.Repeat("长", 100) + ".pdf")
	f.Fuzz(func(t *testing.T, name string) {
		if shown := (File{Name: name}).shownName(); shown == "" || len(shown) > maxFileName || strings.ContainsAny(shown, "\"\\\r\n") {
			t.Errorf("%q is shown as %q", name, shown)
		}
		downloadName(name) // must not panic
		escaped := strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
		for _, header := range []string{"attachment; filename=" + escaped, `attachment; filename="` + escaped + `"`, "attachment; filename*=UTF-8''" + escaped} {
			if got := downloadName(header); got != name {
				t.Errorf("%s gave %q", header, got)
			}
		}
	})
}

func TestHourlyQuotaIsNotWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := quota{perMinute: 30, perHour: 1000}
		for range 1000 {
			if err := q.wait(t.Context(), "mei"); err != nil {
				t.Fatal(err)
			}
		}
		if mei, li := q.wait(t.Context(), "mei"), q.wait(t.Context(), "li"); !errors.Is(mei, ErrThrottled) || li != nil {
			t.Errorf("got %v for the busy chat and %v for another", mei, li)
		}
		time.Sleep(2 * time.Hour)
		if err := q.wait(t.Context(), "mei"); err != nil || len(q.sends) != 1 {
			t.Errorf("later: got %v, with %d chats remembered", err, len(q.sends))
		}
	})
}
