package console

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

const (
	enterPath = "/enter"
	// LinkLife is how long a link works if nobody uses it.
	LinkLife = 10 * time.Minute
	maxForm  = 1 << 20

	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// authenticator swaps the token of a link for a session, which lasts as long as the process.
type authenticator struct {
	cookie  string // named after the port, since a browser shares cookies between ports
	session string

	mu      sync.Mutex
	token   string
	expires time.Time
}

func newAuthenticator(port int) *authenticator {
	return &authenticator{cookie: "wegate_" + strconv.Itoa(port), session: rand.Text()}
}

func (a *authenticator) newToken() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.token, a.expires = rand.Text(), time.Now().Add(LinkLife)
	return a.token
}

// enter uses up the request's token and starts a session, if the token is good.
func (a *authenticator) enter(w http.ResponseWriter, r *http.Request) bool {
	if !a.useToken(r.URL.Query().Get("token")) {
		return false
	}
	setCookie(w, a.cookie, a.session, 0)
	return true
}

func (a *authenticator) useToken(token string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !time.Now().Before(a.expires) || !same(token, a.token) {
		return false
	}
	a.expires = time.Time{}
	return true
}

// hasSession reports whether the request comes from a browser that has entered.
func (a *authenticator) hasSession(r *http.Request) bool { return same(cookie(r, a.cookie), a.session) }

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}

// setCookie is Lax, not Strict, so that a link clicked in a web terminal works.
func setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure would need TLS, and this never leaves loopback
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

// guard turns away what other sites make a browser send, and bounds what a
// page may do and what a form may hold.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin") // no-referrer would blank the Origin of our own forms
		h.Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		switch {
		case !isLoopback(r.Host):
			http.Error(w, "The console answers only as 127.0.0.1 or localhost: use the link that `wegate console` printed.", http.StatusForbidden)
		case !isOwnOrigin(r):
			http.Error(w, "The console takes requests only from its own pages.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopback allows any port, since an SSH tunnel may change it.
func isLoopback(hostPort string) bool {
	name := (&url.URL{Host: hostPort}).Hostname()
	return name == "127.0.0.1" || name == "localhost" || name == "::1"
}

// isOwnOrigin lets only a read come without an Origin.
func isOwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "http://"+r.Host || origin == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}
