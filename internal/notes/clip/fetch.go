package clip

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"
)

const (
	maxPageMB    = 16
	pageTimeout  = time.Minute
	maxRedirects = 10

	// WeChat asks a client that does not look like a browser to verify itself.
	userAgent = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)

// fetcher gets pages and pictures from public addresses, and from allowed hosts.
// It judges every request, so each redirect too.
type fetcher struct {
	allowHosts []string
	guard      *ssrf.Guardian
	guarded    *http.Transport // connects to public addresses only
	open       *http.Transport // connects anywhere, through the proxy if there is one
}

func newFetcher(allowHosts []string, proxy func(*http.Request) (*url.URL, error)) *fetcher {
	guard := newGuard()
	dialer := &net.Dialer{Control: guard.Safe}
	return &fetcher{
		allowHosts: allowHosts,
		guard:      guard,
		guarded:    &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true},
		open:       &http.Transport{Proxy: proxy},
	}
}

func newGuard() *ssrf.Guardian {
	clashFakeIPs := netip.MustParsePrefix("198.18.0.0/15")
	return ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(clashFakeIPs))
}

func (f *fetcher) close() {
	f.guarded.CloseIdleConnections()
	f.open.CloseIdleConnections()
}

// RoundTrip implements [http.RoundTripper].
func (f *fetcher) RoundTrip(req *http.Request) (*http.Response, error) {
	if !isWeb(req.URL) {
		return nil, fail(sayBadRedirect)
	}
	resp, err := f.send(req)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return nil, &Failure{phrase: sayPrivate, text: sayPrivate.With(req.URL.Host), host: req.URL.Host}
	}
	return resp, err
}

func (f *fetcher) send(req *http.Request) (*http.Response, error) {
	if f.allows(req.URL) {
		return f.open.RoundTrip(req)
	}
	proxy, err := f.open.Proxy(req)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return f.guarded.RoundTrip(req)
	}
	// The proxy makes the connection, so only this machine's view of the name can
	// be judged. A name that does not resolve here is left to the proxy.
	addresses, _ := net.DefaultResolver.LookupNetIP(req.Context(), "ip", req.URL.Hostname())
	for _, address := range addresses {
		if err := f.guard.SafeAddr(address.Unmap()); err != nil {
			return nil, err
		}
	}
	return f.open.RoundTrip(req)
}

// allows reports whether allow_hosts lists u's host, with its port or with none.
func (f *fetcher) allows(u *url.URL) bool {
	port := cmp.Or(u.Port(), "80")
	if u.Port() == "" && u.Scheme == "https" {
		port = "443"
	}
	return slices.ContainsFunc(f.allowHosts, func(host string) bool {
		return strings.EqualFold(host, net.JoinHostPort(u.Hostname(), port)) || strings.EqualFold(strings.Trim(host, "[]"), u.Hostname())
	})
}

// get returns a successful response, whose body the caller closes.
func (f *fetcher) get(ctx context.Context, u *url.URL, accept string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", userAgent)
	req.Header.Set("Accept", accept)
	req.Header.Set("Accept-Language", "zh-CN,zh;q=0.9,en;q=0.8")
	client := http.Client{Transport: f, CheckRedirect: checkRedirect}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		_ = resp.Body.Close()
		return nil, statusFailure(resp.StatusCode)
	}
	return resp, nil
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fail(sayBadRedirect)
	}
	req.Header.Del("Referer") // WeChat gives a placeholder picture to a foreign one
	return nil
}

func statusFailure(status int) error {
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return fail(sayNotFound, status)
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return fail(sayForbidden, status)
	}
	return fail(sayBadStatus, status)
}

// page is a web page, not yet decoded.
type page struct {
	address     *url.URL // after any redirects
	contentType string
	data        []byte
}

func (f *fetcher) page(ctx context.Context, u *url.URL) (page, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	resp, err := f.get(ctx, u, "text/html,application/xhtml+xml,*/*;q=0.8")
	if err != nil {
		return page{}, networkFailure(err)
	}
	defer resp.Body.Close()
	contentType := resp.Header.Get("Content-Type")
	if kind, _, _ := strings.Cut(strings.ToLower(contentType), ";"); kind != "" && !strings.Contains(kind, "html") {
		return page{}, fail(sayNotAPage, kind)
	}
	if resp.ContentLength > maxPageMB<<20 {
		return page{}, fail(sayTooLarge, maxPageMB, maxTags)
	}
	data, err := readPage(resp.Body)
	if err != nil {
		return page{}, networkFailure(err)
	}
	return page{address: resp.Request.URL, contentType: contentType, data: data}, nil
}

func readPage(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPageMB<<20+1))
	if len(data) > maxPageMB<<20 {
		return nil, fail(sayTooLarge, maxPageMB, maxTags)
	}
	return data, err
}

func networkFailure(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fail(sayTimeout, int(pageTimeout.Seconds()))
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // without the address and its tracking parameters
	}
	return fail(sayUnreachable, err)
}
