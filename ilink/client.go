// Package ilink is a client for iLink, the protocol behind WeChat's ClawBot:
// login by QR code, long polling, sending, typing, presence and encrypted media.
//
// It keeps nothing on disk. The caller stores the token, the cursor and each
// user's newest context token, and decides when to call again. No error holds
// the token or a media address. Package ilinktest simulates the server.
package ilink

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// What a Client uses for a field that is left empty.
const (
	DefaultBaseURL        = "https://ilinkai.weixin.qq.com"
	DefaultCDNURL         = "https://novac2c.cdn.weixin.qq.com/c2c"
	DefaultChannelVersion = "2.4.9"
)

const (
	maxResponseBytes = 16 << 20
	callTimeout      = 15 * time.Second
	longPollTimeout  = 35 * time.Second
)

// Client talks to iLink for one bot. It is safe for concurrent use; its fields
// must not change after the first call.
type Client struct {
	// Token comes from a login, which itself needs none.
	Token   string
	BaseURL string
	// CDNURL is where media is kept. With a BaseURL on loopback it defaults to
	// /c2c on that server, so that a test never dials Tencent.
	CDNURL string
	// ChannelVersion is the version of Tencent's client whose protocol is spoken.
	ChannelVersion string
	// Agent names the program for Tencent's statistics, as "Name/Version".
	Agent string
	// Transport defaults to one that all Clients share.
	Transport http.RoundTripper

	pollTimeout atomic.Int64 // a time.Duration that the server asked for
	keys        keyring
}

var sharedTransport = sync.OnceValue(func() http.RoundTripper { return NewTransport(http.ProxyFromEnvironment) })

// NewTransport returns a transport like the default one, with the given choice of
// proxy. It speaks HTTP/1.1 only, where a call that times out takes its dead
// connection with it. That matters after a laptop has slept.
func NewTransport(proxy func(*http.Request) (*url.URL, error)) http.RoundTripper {
	return &http.Transport{
		Proxy:               proxy,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     50 * time.Second,
	}
}

func (c *Client) transport() http.RoundTripper {
	if c.Transport != nil {
		return c.Transport
	}
	return sharedTransport()
}

func (c *Client) baseURL() string { return strings.TrimRight(cmp.Or(c.BaseURL, DefaultBaseURL), "/") }

func (c *Client) channelVersion() string { return cmp.Or(c.ChannelVersion, DefaultChannelVersion) }

// packVersion turns the leading major.minor.patch into one number, a byte each.
func packVersion(version string) string {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // what is missing stays 0
	return strconv.Itoa(major&0xff<<16 | minor&0xff<<8 | patch&0xff)
}

// envelope is the part that every authenticated request has.
type envelope struct {
	BaseInfo struct {
		ChannelVersion string `json:"channel_version"`
		BotAgent       string `json:"bot_agent"`
	} `json:"base_info"`
}

func (c *Client) envelope() (e envelope) {
	e.BaseInfo.ChannelVersion = c.channelVersion()
	e.BaseInfo.BotAgent = cmp.Or(c.Agent, "ilink/1")
	return e
}

// status is the part that every response has. Either code can come alone.
type status struct {
	Ret     number `json:"ret"`
	ErrCode number `json:"errcode"`
	ErrMsg  string `json:"errmsg"`
}

func (s *status) outcome() (code int, message string) {
	if s.ErrCode == codeStaleToken {
		return codeStaleToken, s.ErrMsg
	}
	return int(cmp.Or(s.Ret, s.ErrCode)), s.ErrMsg
}

type response interface {
	outcome() (code int, message string)
}

// request is one call of the API. Without a body it is a GET.
type request struct {
	op        string // the path below /ilink/bot/
	query     string
	body      any
	base      string // instead of the Client's
	anonymous bool
	timeout   time.Duration // instead of callTimeout
}

func (c *Client) call(ctx context.Context, r request, into response) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.timeout, callTimeout))
	defer cancel()
	req, err := c.newRequest(ctx, r)
	if err != nil {
		return c.failed(r.op, err)
	}
	// A bare round trip follows no redirect, so the token goes nowhere else.
	resp, err := c.transport().RoundTrip(req)
	if err != nil {
		return c.failed(r.op, err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxResponseBytes+1))
	switch {
	case resp.StatusCode/100 != 2:
		return &Error{Op: r.op, HTTPStatus: resp.StatusCode}
	case err != nil:
		return c.failed(r.op, err)
	case len(data) > maxResponseBytes:
		return c.failed(r.op, fmt.Errorf("the response is larger than %d MiB", maxResponseBytes>>20))
	}
	if err := json.Unmarshal(data, into); err != nil {
		return c.failed(r.op, fmt.Errorf("the response is not iLink's JSON (is a proxy or a Wi-Fi login page in the way?): %w", err))
	}
	if code, message := into.outcome(); code != 0 {
		return &Error{Op: r.op, Code: code, Message: c.scrub(message)}
	}
	return nil
}

func (c *Client) newRequest(ctx context.Context, r request) (*http.Request, error) {
	address := cmp.Or(r.base, c.baseURL()) + "/ilink/bot/" + r.op
	if r.query != "" {
		address += "?" + r.query
	}
	header := http.Header{}
	header.Set("iLink-App-Id", "bot")
	header.Set("iLink-App-ClientVersion", packVersion(c.channelVersion()))
	method, body := http.MethodGet, io.Reader(nil)
	if r.body != nil {
		data, err := json.Marshal(r.body)
		if err != nil {
			return nil, err
		}
		method, body = http.MethodPost, bytes.NewReader(data)
		uin := strconv.FormatUint(uint64(binary.BigEndian.Uint32(random(4))), 10)
		header.Set("Content-Type", "application/json")
		header.Set("AuthorizationType", "ilink_bot_token")
		header.Set("X-WECHAT-UIN", base64.StdEncoding.EncodeToString([]byte(uin)))
	}
	if !r.anonymous {
		header.Set("Authorization", "Bearer "+c.Token)
	}
	req, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	req.Header = header
	return req, nil
}

// heldTooLong reports whether a long poll ended by its own timeout after it had
// reached the server.
func heldTooLong(ctx context.Context, err error) bool {
	_, dialing := errors.AsType[*net.OpError](err)
	return ctx.Err() == nil && !dialing && errors.Is(err, context.DeadlineExceeded)
}

func random(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // documented never to fail
	return b
}
