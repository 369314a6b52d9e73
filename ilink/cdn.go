package ilink

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const (
	opUpload   = "upload"
	opDownload = "download"

	maxRedirects = 5
	cdnAttempts  = 3
	cdnRetryWait = 250 * time.Millisecond
	stallTimeout = time.Minute
)

var errStalled = errors.New("the transfer made no progress for a minute")

func (c *Client) cdnURL() string {
	if c.CDNURL != "" {
		return strings.TrimRight(c.CDNURL, "/")
	}
	if base, err := url.Parse(c.baseURL()); err == nil {
		if ip, _ := netip.ParseAddr(base.Hostname()); ip.IsLoopback() || base.Hostname() == "localhost" {
			return c.baseURL() + "/c2c"
		}
	}
	return DefaultCDNURL
}

// checkAddress admits the CDN's own origin, and https on Tencent's hosts.
func (c *Client) checkAddress(u *url.URL) error {
	cdn, err := url.Parse(c.cdnURL())
	onCDN := err == nil && u.Scheme == cdn.Scheme && strings.EqualFold(u.Host, cdn.Host)
	if u.User == nil && (onCDN || onTencent(u)) {
		return nil
	}
	return fmt.Errorf("%w: %q", ErrAddress, c.scrub(u.Scheme+"://"+u.Host))
}

func onTencent(u *url.URL) bool {
	if u.Scheme != "https" || u.Port() != "" && u.Port() != "443" {
		return false
	}
	host := strings.ToLower(u.Hostname())
	return strings.HasSuffix(host, ".qq.com") || strings.HasSuffix(host, ".wechat.com") || strings.HasSuffix(host, ".qpic.cn")
}

// cdnDo makes a request that carries none of the API's headers, and returns
// only a response with status 200.
func (c *Client) cdnDo(op string, req *http.Request) (*http.Response, error) {
	if err := c.checkAddress(req.URL); err != nil {
		return nil, c.failed(op, err)
	}
	client := http.Client{Transport: c.transport(), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("%w: it redirects more than %d times", ErrAddress, maxRedirects)
		}
		next.Header.Del("Referer") // it would hold the secret query
		return c.checkAddress(next.URL)
	}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, c.failed(op, err)
	}
	if resp.StatusCode != http.StatusOK {
		_ = resp.Body.Close()
		return nil, &Error{Op: op, HTTPStatus: resp.StatusCode, Message: c.scrub(resp.Header.Get("X-Error-Message"))}
	}
	return resp, nil
}

// persist repeats a CDN request that met a passing fault.
func persist(ctx context.Context, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if err == nil || attempt == cdnAttempts || errors.Is(err, ErrInvalid) || errors.Is(err, ErrAddress) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(cdnRetryWait):
		}
	}
}

// watchdog ends a transfer that has stalled. A deadline would not do, since a
// large file on a slow line may honestly take an hour.
type watchdog struct {
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

func watch(ctx context.Context) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, &watchdog{time.AfterFunc(stallTimeout, func() { cancel(errStalled) }), cancel}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// reader counts each read of r as progress.
func (w *watchdog) reader(r io.Reader) io.Reader { return watchedReader{r, w.timer} }

type watchedReader struct {
	r     io.Reader
	timer *time.Timer
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.timer.Reset(stallTimeout)
	return w.r.Read(p)
}
