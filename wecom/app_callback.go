package wecom

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/silenceper/wechat/v2/util"
)

const (
	maxCallback = 256 << 10 // bytes
	// maxClockGap bounds how long a recorded callback can be replayed. WeCom's
	// own retries all come within a minute.
	maxClockGap = 5 * time.Minute
)

// Handler answers WeCom's URL verification and its callbacks. It acknowledges a
// message only after receive has returned nil, which WeCom waits five seconds
// for; otherwise WeCom sends the same [Message.ID] again, three times at most.
// Events other than menu clicks are acknowledged and dropped. The reason for
// each refused request goes to refused, not to the caller.
func (a *App) Handler(receive func(context.Context, Message) error, refused func(error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, err := http.StatusMethodNotAllowed, errors.New("a callback is a GET or a POST")
		switch r.Method {
		case http.MethodGet:
			status, err = a.verifyURL(w, r.URL.Query())
		case http.MethodPost:
			status, err = a.deliver(w, r, receive)
		}
		if err != nil {
			refused(err)
			http.Error(w, http.StatusText(status), status)
		}
	})
}

func (a *App) verifyURL(w http.ResponseWriter, query url.Values) (status int, err error) {
	// Base64 has no spaces: one is a "+" that a proxy decoded.
	echo, err := a.unseal(query, strings.ReplaceAll(query.Get("echostr"), " ", "+"))
	if err != nil {
		return http.StatusForbidden, err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write(echo)
	return http.StatusOK, nil
}

func (a *App) deliver(w http.ResponseWriter, r *http.Request, receive func(context.Context, Message) error) (status int, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallback))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %d KB", maxCallback>>10)
	}
	var envelope struct{ Encrypt string } // the only field that is signed
	if err != nil || xml.Unmarshal(body, &envelope) != nil {
		return http.StatusBadRequest, errors.New("the body is not WeCom's XML")
	}
	plain, err := a.unseal(r.URL.Query(), envelope.Encrypt)
	if err != nil {
		return http.StatusForbidden, err
	}
	callback, err := parseAppCallback(plain)
	if err != nil {
		return http.StatusBadRequest, err
	}
	if callback.AgentID != 0 && callback.AgentID != a.cfg.AgentID {
		return http.StatusForbidden, fmt.Errorf("the callback is for AgentId %d, not %d", callback.AgentID, a.cfg.AgentID)
	}
	if m, ok := callback.message(); ok {
		if err := receive(r.Context(), m); err != nil {
			return http.StatusServiceUnavailable, fmt.Errorf("the message was not stored: %w", err)
		}
	}
	return http.StatusOK, nil
}

// unseal checks a callback's signature and age, and only then decrypts it.
func (a *App) unseal(query url.Values, sealed string) ([]byte, error) {
	timestamp := query.Get("timestamp")
	want := util.Signature(a.cfg.Token, timestamp, query.Get("nonce"), sealed)
	if subtle.ConstantTimeCompare([]byte(want), []byte(query.Get("msg_signature"))) != 1 {
		return nil, errors.New("the signature is wrong: if the request came from WeCom, the Token differs from the admin console's")
	}
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxClockGap {
		return nil, fmt.Errorf("the timestamp is more than %v from now: the request is a replay, or this machine's clock is wrong", maxClockGap)
	}
	_, plain, err := util.DecryptMsg(a.cfg.CorpID, sealed, a.cfg.AESKey)
	if err != nil {
		return nil, errors.New("it cannot be decrypted: the EncodingAESKey or 企业ID differs from the admin console's")
	}
	return plain, nil
}

type appCallback struct {
	FromUserName, MsgType string
	CreateTime, AgentID   int64
	MsgID                 string `xml:"MsgId"`
	Event, EventKey       string

	Content, Recognition, FileName string
	MediaID                        string `xml:"MediaId"`
	Title, Description, Label      string
	URL                            string `xml:"Url"`
	Latitude                       string `xml:"Location_X"`
	Longitude                      string `xml:"Location_Y"`
}

func parseAppCallback(plain []byte) (appCallback, error) {
	// XML forbids control characters even in CDATA, yet pasted logs have them.
	// Each becomes its picture, such as ␛.
	plain = bytes.Map(func(r rune) rune {
		switch {
		case r < ' ' && r != '\t' && r != '\n' && r != '\r':
			return '\u2400' + r
		case r == '\ufffe' || r == '\uffff':
			return '\ufffd'
		}
		return r
	}, plain)
	var c appCallback
	if xml.Unmarshal(plain, &c) != nil {
		return c, errors.New("the decrypted message is not WeCom's XML")
	}
	return c, nil
}

// message reports false for a callback that asks for nothing.
func (c appCallback) message() (Message, bool) {
	m := Message{ID: c.MsgID, Chat: Chat{ID: c.FromUserName}, From: c.FromUserName, SentAt: sentAt(c.CreateTime)}
	if m.ID == "" { // events have none, and two can share a second
		m.ID = fmt.Sprintf("%s:%d:%s:%s", c.FromUserName, c.CreateTime, strings.ToLower(c.Event), c.EventKey)
	}
	switch c.MsgType {
	case "text":
		m.Text = c.Content
	case "image", "voice", "video", "file":
		m.Text, m.Voice = c.Recognition, c.Recognition != ""
		m.Media = []Media{{Kind: MediaKind(c.MsgType), ID: c.MediaID, Name: c.FileName}}
	case "location":
		m.Text = strings.TrimSpace(fmt.Sprintf("%s (%s, %s)", c.Label, c.Latitude, c.Longitude))
	case "link":
		m.Text = strings.TrimSpace(c.Title + "\n" + c.Description + "\n" + c.URL)
	case "event":
		if !strings.EqualFold(c.Event, "click") {
			return Message{}, false
		}
		m.Text = c.EventKey
	default:
		m.Unreadable = true
	}
	return m, m.From != ""
}
