// Package proxy chooses the proxy for a request. Unlike net/http's choice, it
// need not come from the process's environment, and it can change.
package proxy

import (
	"net/http"
	"net/url"
	"sync/atomic"

	"golang.org/x/net/http/httpproxy"
)

// Settings say which requests go through which proxy. The zero value uses none.
type Settings struct {
	HTTP, HTTPS string // the proxy's URL for each scheme, or ""
	Except      string // in the syntax of NO_PROXY
}

// IsSet reports whether there is any proxy.
func (s Settings) IsSet() bool { return s.HTTP != "" || s.HTTPS != "" }

// For returns the proxy for an address, or nil. This machine is always reached directly.
func (s Settings) For(address *url.URL) (*url.URL, error) {
	target := *address
	switch target.Scheme {
	case "ws":
		target.Scheme = "http"
	case "wss":
		target.Scheme = "https"
	}
	config := httpproxy.Config{HTTPProxy: s.HTTP, HTTPSProxy: s.HTTPS, NoProxy: s.Except}
	return config.ProxyFunc()(&target)
}

// ForRequest is For as the Proxy of an [http.Transport].
func (s Settings) ForRequest(r *http.Request) (*url.URL, error) { return s.For(r.URL) }

var inForce atomic.Pointer[Settings]

// Use puts s in force for the whole process, from the next request on.
func Use(s Settings) { inForce.Store(&s) }

// InForce is the Proxy of an [http.Transport] that follows [Use]. Until that is
// called, it follows the environment.
func InForce(r *http.Request) (*url.URL, error) {
	if s := inForce.Load(); s != nil {
		return s.ForRequest(r)
	}
	return http.ProxyFromEnvironment(r)
}
