package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/util/proxy"
	"wegate/internal/util/redact"
)

const (
	dialTimeout = 10 * time.Second
	bodyWait    = 45 * time.Second       // for the rest of a response that is no stream
	usageWait   = 2 * time.Second        // for the token counts, after the finish reason
	closeWait   = 100 * time.Millisecond // for the stream's end, so that the connection is kept

	maxErrorBody = 64 << 10
	maxEvent     = 4 << 20
	maxStream    = 64 << 20
)

var errStalled = errors.New("the provider stopped sending")

// A client makes chat completion requests. Its errors are a *failure.Error or ctx's.
type client struct {
	http                      *http.Client
	url, model, key, provider string
	// secret is the key, unless that is a local server's placeholder, such as
	// "lm-studio", which may well occur in an answer or a note.
	secret       string
	headers      map[string]string
	extraBody    map[string]json.RawMessage
	stallTimeout time.Duration // keep-alive comments do not extend it

	mu    sync.Mutex
	known quirks
}

func newClient(o Options) *client {
	c := &client{
		url: o.BaseURL, model: o.Model, key: strings.TrimSpace(o.APIKey), provider: failure.Provider(o.BaseURL),
		headers: o.Headers, extraBody: o.ExtraBody, stallTimeout: cmp.Or(o.StallTimeout, defaultStallTimeout),
		known: guessQuirks(o.Model),
	}
	if len(c.key) >= 2*redact.MinPiece || len(c.key) >= redact.MinPiece && strings.ContainsAny(c.key, "0123456789") {
		c.secret = c.key
	}
	if u, err := url.Parse(o.BaseURL); err == nil {
		u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions") + "/chat/completions"
		c.url = u.String()
	}
	c.http = &http.Client{Transport: &http.Transport{
		Proxy:               proxy.InForce,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: dialTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     90 * time.Second,
	}}
	return c
}

// complete sends one request, and passes the visible text to say as it comes.
func (c *client) complete(parent context.Context, q quirks, messages []message, tools []tool, say func(string)) (*reply, error) {
	body, err := c.encode(q, messages, tools)
	if err != nil {
		return nil, c.fail(failure.Other, "", err.Error())
	}
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.stallTimeout, func() { cancel(errStalled) })
	defer watchdog.Stop()

	a := &assembly{stallTimeout: c.stallTimeout, filter: filter{say: say, key: c.secret, wary: q.bareThoughts}}
	err = c.exchange(ctx, body, a, func(wait time.Duration) { watchdog.Reset(wait) })
	if e, ok := errors.AsType[*failure.Error](err); ok {
		e.Provider = c.provider
		e.Model = c.model
		e.Detail = redact.Error(e.Detail, c.key)
	}
	switch {
	case parent.Err() != nil:
		return nil, parent.Err()
	case err != nil && ctx.Err() != nil:
		return nil, c.fail(failure.Overloaded, failure.Stalled, errStalled.Error())
	case err != nil:
		return nil, err
	}
	r := a.reply()
	if a.filter.sawBareThoughts {
		c.mu.Lock()
		c.known.bareThoughts = true
		c.mu.Unlock()
	}
	return r, nil
}

// exchange posts body and feeds the response to a. After each sign of progress
// it calls expect with the time within which the next must come.
func (c *client) exchange(ctx context.Context, body []byte, a *assembly, expect func(time.Duration)) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return c.fail(failure.Other, failure.NotFound, "base_url is not a URL")
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "wegate")
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	for name, value := range c.headers {
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host) // net/http ignores that header
	resp, err := c.http.Do(req)
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // without the URL, which may hold a key
	}
	if err != nil {
		return c.fail(failure.Overloaded, failure.Unreachable, err.Error())
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		expect(bodyWait)
		refusal, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough of a cut one
		return failure.FromHTTP(resp.StatusCode, resp.Header, refusal)
	}
	return readResponse(bufio.NewReader(io.LimitReader(resp.Body, maxStream)), a, expect)
}

func (c *client) fail(class failure.Class, cause failure.Cause, detail string) error {
	return &failure.Error{Class: class, Cause: cause, Provider: c.provider, Detail: redact.Error(detail, c.key)}
}

// hideKey removes the key from text that is to be stored or sent on.
func (c *client) hideKey(s string) string {
	return redact.Remove(s, c.secret)
}
