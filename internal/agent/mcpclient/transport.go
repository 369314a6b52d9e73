package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/proxy"
	"wegate/internal/util/redact"
)

// sseVersion is the newest protocol that starts with initialize. Servers old enough
// to use HTTP with SSE may end the session at any other first request.
const sseVersion = "2025-11-25"

// handshake starts a session. Like the specification, it takes a server that
// refuses a POST to its address for one that uses HTTP with SSE.
func (c *Client) handshake(ctx context.Context, client *mcp.Client, transport mcp.Transport) (*mcp.ClientSession, error) {
	session, err := client.Connect(ctx, transport, nil)
	web, overHTTP := transport.(*mcp.StreamableClientTransport)
	if err == nil || !overHTTP || !c.site.refusedPost() {
		return session, err
	}
	older := &mcp.SSEClientTransport{Endpoint: web.Endpoint, HTTPClient: web.HTTPClient, MaxEventSize: maxMessage}
	session, olderErr := client.Connect(ctx, older, &mcp.ClientSessionOptions{ProtocolVersion: sseVersion})
	if olderErr != nil {
		return nil, i18n.Errorf(sayNorAsSSE, err, olderErr)
	}
	return session, nil
}

func (c *Client) open(dir string, env []string) (mcp.Transport, error) {
	if len(c.server.Command) == 0 {
		return c.openHTTP()
	}
	env = slices.Clone(env)
	for name, value := range c.server.Env {
		env = append(env, name+"="+value)
	}
	p, err := proc.Start(agent.Launch{Command: c.server.Command, Env: env, Dir: dir})
	if err != nil {
		return nil, err
	}
	c.process, c.release = p, p.Kill
	return &mcp.IOTransport{Reader: io.NopCloser(p.Stdout), Writer: p.Stdin, MaxLineLength: maxMessage}, nil
}

func (c *Client) openHTTP() (mcp.Transport, error) {
	u, err := url.Parse(c.server.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("it needs a command, or a url that starts with http:// or https://")
	}
	base := &http.Transport{Proxy: proxy.InForce, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	c.release = base.CloseIdleConnections
	c.site = &roundTripper{base: base, site: u, headers: c.server.Headers}
	return &mcp.StreamableClientTransport{
		Endpoint:             c.server.URL,
		HTTPClient:           &http.Client{Transport: c.site},
		MaxRetries:           -1,
		DisableStandaloneSSE: true,
		MaxEventSize:         maxMessage,
	}, nil
}

// roundTripper adds a server's headers, though not after a redirect to another
// site, and bounds what comes back.
type roundTripper struct {
	base    http.RoundTripper
	site    *url.URL
	headers map[string]string

	postStatus atomic.Int32 // of the answer to the latest POST
}

// refusedPost reports whether the latest POST was answered as if the address took none.
func (t *roundTripper) refusedPost() bool {
	return slices.Contains([]int32{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, t.postStatus.Load())
}

func (t *roundTripper) refusedKey() bool {
	return slices.Contains([]int32{http.StatusUnauthorized, http.StatusForbidden}, t.postStatus.Load())
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme == t.site.Scheme && req.URL.Host == t.site.Host {
		req = req.Clone(req.Context())
		for name, value := range t.headers {
			req.Header.Set(name, value)
		}
		req.Host = cmp.Or(req.Header.Get("Host"), req.Host) // net/http ignores that header
	}
	resp, err := t.base.RoundTrip(req)
	if err != nil || req.Method == http.MethodGet { // a whole session's stream, whose events are bounded singly
		return resp, err
	}
	if req.Method == http.MethodPost {
		t.postStatus.Store(int32(resp.StatusCode)) //nolint:gosec // three digits
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxMessage)
	return resp, nil
}

// serverError is an error whose text is free of the server's credentials.
type serverError struct {
	i18n.Text
	cause error
}

func (e *serverError) Error() string { return e.String() }
func (e *serverError) Unwrap() error { return e.cause }

// describe names the server in an error, with its last words if it has exited.
func (c *Client) describe(ctx context.Context, err error) error {
	text := i18n.Cause(err)
	if c.site != nil && c.site.refusedKey() {
		err = errors.Join(err, ErrKeyRefused)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
		text = sayNoAnswer.With(err)
	} else if c.process != nil {
		select {
		case <-c.process.Done():
			text = sayExited.With(text, strings.TrimSpace(c.process.Stderr()))
		case <-time.After(exitGrace):
		}
	}
	return &serverError{sayOfServer.With(c.server.Name, i18n.Rewrite(text.Err(), c.redact)), err}
}

func (c *Client) redact(text string) string {
	var secrets []string
	for _, value := range c.server.Headers {
		secrets = append(secrets, value)
	}
	if u, err := url.Parse(c.server.URL); err == nil {
		secrets = append(secrets, u.RawQuery)
	}
	// Variables also hold paths, whose pieces belong in an error, so only whole values go.
	for _, value := range c.server.Env {
		if len(value) >= redact.MinPiece {
			text = redact.Remove(text, value)
		}
	}
	return redact.Error(text, secrets...)
}

var (
	sayOfServer = i18n.Phrase{ZH: "MCP 服务 %s：%s", EN: "MCP server %s: %s"}
	sayNoAnswer = i18n.Phrase{ZH: "没有响应：%v", EN: "no answer: %v"}
	sayExited   = i18n.Phrase{ZH: "%s；它已经退出：%s", EN: "%s; it exited: %s"}
	sayNorAsSSE = i18n.Phrase{ZH: "%w；按 SSE 方式连接也不行：%w", EN: "%w; and as an SSE server: %w"}
)
