package clip

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wegate/vaults"
)

const (
	png   = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	daily = "2026-06-05.md"
	prose = "<p>This paragraph is long enough to be an article, with commas, several clauses, and more than twenty words in it, so that it counts as one.</p>"
)

var sentAt = time.Date(2026, 6, 5, 9, 0, 0, 0, time.UTC)

// site is a web server on loopback, with pictures below /pictures/.
type site struct {
	*httptest.Server
	*http.ServeMux
	requests atomic.Int32
}

func newSite(t testing.TB) *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.HandleFunc("/pictures/", func(w http.ResponseWriter, r *http.Request) {
		if r.Referer() != "" {
			t.Errorf("%s was sent the Referer %s", r.URL, r.Referer())
		}
		_, _ = w.Write([]byte(png))
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) host() string { return s.Listener.Addr().String() }

// serve adds a page in UTF-8, and returns its address.
func (s *site) serve(path, page string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte(page))
	})
	return s.URL + path
}

// newClipper returns a clipper for a new vault with these settings, which may fetch from s alone.
func newClipper(t testing.TB, s *site, appSettings string) Clipper {
	dir := filepath.Join(t.TempDir(), "vault")
	write(t, filepath.Join(dir, ".obsidian", "app.json"), appSettings)
	return Clipper{vault: vaults.Open(dir), folder: "Clippings", allowHosts: []string{s.host()}, proxy: http.ProxyURL(nil)}
}

func mustClip(t testing.TB, c Clipper, address, remark string) Result {
	t.Helper()
	return mustClipRequest(t, c, Request{Address: mustParse(t, address), Remark: remark})
}

func mustClipRequest(t testing.TB, c Clipper, r Request) Result {
	t.Helper()
	r.SentAt = sentAt
	result, err := c.Clip(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustParse(t testing.TB, address string) *url.URL {
	t.Helper()
	u, err := ParseAddress(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func write(t testing.TB, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// files lists a vault, without its settings.
func files(t testing.TB, c Clipper) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(c.vault.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasPrefix(name, ".obsidian/") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// weChatPage returns an article with a title and body.
func weChatPage(title, body string) string {
	return `<meta charset="utf-8"><h1 id="activity-name">` + title + `</h1><div id="js_content">` + body + `</div>`
}
