package wecomtest

import (
	"context"
	"crypto/rand"
	"crypto/sha1" //nolint:gosec // WeCom's signature
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Envelope is a signed and encrypted callback. Change a field to tamper with it.
type Envelope struct{ Signature, Timestamp, Nonce, Encrypt string }

// Seal makes the envelope that WeCom would send at this time.
func (a *App) Seal(plain string, at time.Time) Envelope {
	key, err := base64.StdEncoding.DecodeString(a.AESKey + "=")
	if err != nil {
		panic(err)
	}
	data := binary.BigEndian.AppendUint32([]byte(rand.Text()[:16]), uint32(len(plain))) //nolint:gosec // far below 4 GB
	e := Envelope{
		Timestamp: strconv.FormatInt(at.Unix(), 10), Nonce: rand.Text(),
		Encrypt: base64.StdEncoding.EncodeToString(encrypt(key, append(data, plain+a.CorpID...))),
	}
	signed := []string{a.Token, e.Timestamp, e.Nonce, e.Encrypt}
	slices.Sort(signed)
	e.Signature = fmt.Sprintf("%x", sha1.Sum([]byte(strings.Join(signed, "")))) //nolint:gosec // as above
	return e
}

func (e Envelope) query() url.Values {
	return url.Values{"msg_signature": {e.Signature}, "timestamp": {e.Timestamp}, "nonce": {e.Nonce}}
}

// SetCallbackURL says where callbacks go, without verifying it.
func (a *App) SetCallbackURL(address string) {
	defer a.server.lock()()
	a.callbackURL = address
}

// VerifyURL does what the admin console does when the callback URL is saved.
// WeCom itself waits one second for the answer.
func (a *App) VerifyURL(ctx context.Context) error {
	var (
		echo string
		e    Envelope
	)
	for !strings.Contains(e.Encrypt, "+") { // which a careless receiver decodes twice
		echo = rand.Text()
		e = a.Seal(echo, time.Now())
	}
	query := e.query()
	query.Set("echostr", e.Encrypt)
	status, body, err := a.request(ctx, http.MethodGet, query, "")
	if err == nil && (status != http.StatusOK || body != echo) {
		err = fmt.Errorf("got status %d and %q, want 200 and %q", status, body, echo)
	}
	return err
}

// Post delivers an envelope once, and returns the HTTP status.
func (a *App) Post(ctx context.Context, e Envelope) (status int, err error) {
	body := "<xml>" + Field("ToUserName", a.CorpID) + Field("AgentID", fmt.Sprint(a.AgentID)) + Field("Encrypt", e.Encrypt) + "</xml>"
	status, _, err = a.request(ctx, http.MethodPost, e.query(), body)
	return status, err
}

func (a *App) request(ctx context.Context, method string, query url.Values, body string) (status int, reply string, err error) {
	a.server.mu.Lock()
	address := a.callbackURL
	a.server.mu.Unlock()
	if address == "" {
		return 0, "", errors.New("the app has no callback URL: call SetCallbackURL")
	}
	req, err := http.NewRequestWithContext(ctx, method, address+"?"+query.Encode(), strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxRequest))
	return resp.StatusCode, string(data), err
}

// Field is one element of a callback's XML. Control bytes stay raw.
func Field(name, value string) string {
	return "<" + name + "><![CDATA[" + strings.ReplaceAll(value, "]]>", "]]]]><![CDATA[>") + "]]></" + name + ">"
}

// Delivery is a callback on its way.
type Delivery struct {
	// ID is its MsgId, which an event lacks.
	ID string
	// XML is the callback before encryption.
	XML string

	user string
	done chan struct{}
	err  error
}

// Wait returns nil if the callback was acknowledged, or why its last try failed.
func (d *Delivery) Wait() error {
	<-d.done
	return d.err
}

// Say makes a user write. Like all that follow, it returns at once, and each
// user's callbacks are delivered in order.
func (a *App) Say(user, text string) *Delivery { return a.Push(user, "text", Field("Content", text)) }

// SayMedia makes a user send an "image", "voice", "video" or "file". Real apps
// seldom get the last.
func (a *App) SayMedia(user, msgtype, name string, data []byte) *Delivery {
	a.server.mu.Lock()
	id := a.server.keep(file{owner: a.CorpID, kind: msgtype, name: name, data: data})
	a.server.mu.Unlock()
	return a.Push(user, msgtype, Field("MediaId", id))
}

// ClickMenu makes a user press the menu button with this key.
func (a *App) ClickMenu(user, key string) *Delivery {
	return a.Push(user, "event", Field("Event", "click"), Field("EventKey", key))
}

// Push delivers a callback of any type, with the fields that are its own.
func (a *App) Push(user, msgtype string, fields ...string) *Delivery {
	defer a.server.lock()()
	d := &Delivery{user: user}
	common := Field("ToUserName", a.CorpID) + Field("FromUserName", user) + Field("MsgType", msgtype) +
		fmt.Sprintf("<CreateTime>%d</CreateTime><AgentID>%d</AgentID>", time.Now().Unix(), a.AgentID)
	if msgtype != "event" {
		a.lastID++
		d.ID = strconv.FormatInt(a.lastID, 10)
		common += "<MsgId>" + d.ID + "</MsgId>"
	}
	d.XML = "<xml>" + common + strings.Join(fields, "") + "</xml>"
	return a.enqueue(d)
}

// Repeat delivers a callback again, even if it was acknowledged.
func (a *App) Repeat(d *Delivery) *Delivery {
	defer a.server.lock()()
	return a.enqueue(&Delivery{ID: d.ID, XML: d.XML, user: d.user})
}

func (a *App) enqueue(d *Delivery) *Delivery {
	previous := a.previousCallbacks[d.user]
	a.previousCallbacks[d.user], d.done = d, make(chan struct{})
	a.server.tasks.Go(func() {
		defer close(d.done)
		if previous != nil {
			<-previous.done
		}
		d.err = a.attempt(d)
		for n := 0; d.err != nil && n < a.options.Retries && a.server.sleep(a.options.RetryGap); n++ {
			d.err = a.attempt(d)
		}
	})
	return d
}

func (a *App) attempt(d *Delivery) error {
	ctx, cancel := context.WithTimeout(a.server.life, 5*time.Second)
	defer cancel()
	status, err := a.Post(ctx, a.Seal(d.XML, time.Now()))
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("the callback got status %d", status)
	}
	return err
}
