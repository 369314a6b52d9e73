package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALinkWorksOnce(t *testing.T) {
	w := newWorld(t)
	link := func() string { return strings.TrimPrefix(w.server.NewLink(), w.base) }
	first, replaced, fresh := w.client, link(), link()

	w.client = newBrowser()
	w.write(".wegate/config.toml", "private_key = 1")
	for _, path := range []string{"/", "/turns/1", "/login/qr.png", "/enter", "/enter?token=", "/enter?token=wrong", replaced} {
		w.get(path).is(http.StatusUnauthorized).says("Press Enter").lacks("private_key", "Shanghai")
	}
	w.post("/login", nil).is(http.StatusUnauthorized)
	w.do(http.MethodHead, fresh, "", nil).is(http.StatusUnauthorized)
	if r := w.get(fresh).is(http.StatusOK); r.path != "/" {
		t.Errorf("the token stays in the address: %s", r.path)
	}
	w.get(fresh).is(http.StatusOK) // this browser has its session

	w.client = newBrowser()
	w.get(fresh).is(http.StatusUnauthorized)
	w.client = first
	w.get("/").is(http.StatusOK)
}

func TestALinkExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newAuthenticator(1)
		if d.useToken("") {
			t.Error("a console without a link let someone in")
		}
		for wait, want := range map[time.Duration]bool{LinkLife - time.Second: true, LinkLife: false} {
			token := d.newToken()
			time.Sleep(wait)
			if d.useToken(token) != want {
				t.Errorf("after %v, the link working should be %v", wait, want)
			}
		}
	})
}

func TestOtherSitesAreTurnedAway(t *testing.T) {
	w := newWorld(t)
	session := &http.Cookie{Name: w.server.auth.cookie, Value: w.server.auth.session} //nolint:gosec // it is sent, not set
	for name, want := range map[string]int{
		"localhost:9": 200, "[::1]:9": 200, "127.0.0.1": 200, "example.test": 403, "localhost.example.test:9": 403, "127.0.0.1.example.test": 403,
	} {
		w.do(http.MethodGet, "/turns", "", func(r *http.Request) { r.Host = name; r.AddCookie(session) }).is(want)
	}
	for _, origin := range []string{"", "null", "http://example.test", "http://127.0.0.1:9", w.base + "0"} {
		set := func(r *http.Request) { r.Header.Set("Origin", origin) }
		w.do(http.MethodPost, "/login", "", set).is(http.StatusForbidden)
		if origin != "" {
			w.do(http.MethodGet, "/turns", "", set).is(http.StatusForbidden)
		}
	}
	if w.server.linker.now().Running {
		t.Error("another site started a login")
	}
}

func TestHeaders(t *testing.T) {
	w := newWorld(t)
	for _, path := range []string{"/", "/nowhere", "/assets/live.js"} {
		csp := w.get(path).header.Get("Content-Security-Policy")
		if !strings.Contains(csp, "default-src 'none'") || !strings.Contains(csp, "frame-ancestors 'none'") || strings.Contains(csp, "unsafe") {
			t.Errorf("%s has the policy %q", path, csp)
		}
	}
	if got := w.get("/turns").header.Get("Cache-Control"); got != "no-store" {
		t.Errorf("a page may be cached: %q", got)
	}
	w.client = newBrowser()
	w.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	set := w.get(strings.TrimPrefix(w.server.NewLink(), w.base)).header.Get("Set-Cookie")
	if !strings.Contains(set, "HttpOnly") || !strings.Contains(set, "SameSite=Lax") {
		t.Errorf("the session's cookie is %q", set)
	}
	w.get("/assets/..%2Ftemplates%2Flayout.html").lacks("{{")
}

func FuzzOwnAddress(f *testing.F) {
	for _, seed := range []string{"/turns?project=a", "//example.test", `/\example.test`, "http://example.test//x", "/%2fexample.test", "/\t/x", "javascript:1", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		got := ownAddress(address)
		u, err := url.Parse(got)
		if err != nil || u.Host != "" || got[0] != '/' || len(got) > 1 && strings.ContainsAny(got[1:2], "/\\\t\n") {
			t.Errorf("%q became %q", address, got)
		}
	})
}
