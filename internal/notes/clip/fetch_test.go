package clip

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestOnlyWebAddresses(t *testing.T) {
	for _, text := range []string{"", "example.com", "file:///etc/hosts", "ftp://example.com/a", "javascript:a()", "http://", "http://a b/", "http://a/" + strings.Repeat("x", maxAddress)} {
		if _, err := ParseAddress(text); err == nil {
			t.Errorf("%.40q was taken for an address", text)
		}
	}
}

// The guard is asked as a function: nothing is connected to.
func TestGuard(t *testing.T) {
	for address, public := range map[string]bool{
		"93.184.216.34": true, "198.18.0.7": true, "198.19.255.1": true, "2606:2800:220:1::1": true,
		"127.0.0.1": false, "0.0.0.0": false, "10.1.2.3": false, "172.16.0.1": false, "192.168.1.1": false, "169.254.0.9": false,
		"100.64.0.1": false, "::1": false, "fe80::1": false, "fd00::1": false, "::ffff:10.0.0.1": false,
	} {
		if err := newGuard().SafeAddrPort(netip.AddrPortFrom(netip.MustParseAddr(address), 8080)); (err == nil) != public {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestPrivateAddressesAreRefused(t *testing.T) {
	allowed, private, proxy := newSite(t), newSite(t), newSite(t)
	secret := private.serve("/secret", prose)
	allowed.Handle("/away", http.RedirectHandler(secret, http.StatusFound))
	page := allowed.serve("/s/a", weChatPage("一张图", `<img src="`+private.URL+`/pictures/1">`))
	proxy.Handle("/", allowed.ServeMux)

	for _, through := range []*site{nil, proxy} {
		c := newClipper(t, allowed, "{}")
		if through != nil {
			c.proxy = http.ProxyURL(mustParse(t, through.URL))
		}
		for _, address := range []string{secret, strings.Replace(secret, "127.0.0.1", "localhost", 1), allowed.URL + "/away", proxy.URL} {
			if got := mustClip(t, c, address, ""); got.Failure == nil || got.Failure.phrase != sayPrivate {
				t.Errorf("%s gave %v", address, got.Failure)
			} else if said := got.Failure.ForGuest().Error(); strings.Contains(said, "config") {
				t.Errorf("a guest is told %q", said)
			}
		}
		if got := mustClip(t, c, page, ""); got.FailedPictures != 1 {
			t.Errorf("a page with a private picture gave %+v", got)
		}
	}
	if private.requests.Load() != 0 || proxy.requests.Load() != 2 {
		t.Errorf("the private server got %d requests, and the proxy %d; want 0 and 2", private.requests.Load(), proxy.requests.Load())
	}
}

func TestAllowHosts(t *testing.T) {
	f := newFetcher([]string{"NAS.local:8080", "wiki", "[fd00::1]", "secure:443"}, nil)
	for address, want := range map[string]bool{
		"http://nas.local:8080/a": true, "http://nas.local/": false, "http://wiki:9/": true, "http://wiki.evil/": false,
		"http://[fd00::1]:81/": true, "https://secure/": true, "http://secure/": false, "http://wiki@other/": false,
	} {
		if got := f.allows(mustParse(t, address)); got != want {
			t.Errorf("%s: allowed is %v", address, got)
		}
	}
}
