package console

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/ilink/ilinktest"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const goodConfig = `default_project = "notes"
language = "en"
timezone = "Asia/Shanghai"
[projects.notes]
dir = "~/notes"
agent = "capture"
[projects.japanese]
dir = "~/japanese"
keywords = ["日语学习"]
agent = "model"
[agents.model]
type = "model"
base_url = "http://127.0.0.1:1/v1"
model = "m"
api_key = "sk-0123456789abcdef"
[jobs.recap]
project = "notes"
schedule = "0 18 * * *"
[[jobs.recap.steps]]
name = "prices"
run = ["/bin/true"]
`

// world is a console on a scratch home, with a browser that has entered it.
type world struct {
	*testing.T
	dir    string
	home   home.Dir
	wechat *ilinktest.Server
	server *Server
	base   string
	client *http.Client
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{T: t, dir: t.TempDir(), wechat: ilinktest.NewServer()}
	t.Cleanup(w.wechat.Close)
	w.home = home.Dir(filepath.Join(w.dir, ".wegate"))
	w.write(".wegate/config.toml", goodConfig)
	w.write("notes/AGENTS.md", "Keep notes short.\n")
	w.write("japanese/AGENTS.md", "Explain the grammar. The key is sk-0123456789abcdef.\n")
	env := config.Env{UserHome: w.dir, Vars: []string{"HOME=" + w.dir, "PATH=", "WEGATE_WECHAT_URL=" + w.wechat.URL}}
	var err error
	w.server, err = Listen(daemon.Options{Home: w.home, Env: env, Log: io.Discard}, 0)
	w.must(err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- w.server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		w.must(<-served)
	})
	w.base, w.client = "http://"+w.server.listener.Addr().String(), newBrowser()
	w.get(strings.TrimPrefix(w.server.NewLink(), w.base)).is(http.StatusOK)
	return w
}

func newBrowser() *http.Client {
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(name, content string) {
	w.Helper()
	path := filepath.Join(w.dir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

// record writes to the store, as a gateway that comes and goes would.
func (w *world) record(fill func(*store.Tx) error) {
	w.Helper()
	st, err := store.Open(w.home.Store())
	w.must(err)
	w.must(st.Write(fill))
	w.must(st.Close())
}

func (w *world) addTurns(turns ...store.Turn) {
	w.Helper()
	w.record(func(tx *store.Tx) (err error) {
		for _, t := range turns {
			if t.ID, err = tx.NewTurn(t); err != nil {
				return err
			}
			if err := tx.SetTurn(t); err != nil {
				return err
			}
		}
		return nil
	})
}

type reply struct {
	*testing.T
	status int
	header http.Header
	path   string // after redirects
	html   string
}

func (w *world) do(method, path, form string, change func(*http.Request)) reply {
	w.Helper()
	req, err := http.NewRequestWithContext(w.Context(), method, w.base+path, strings.NewReader(form))
	w.must(err)
	if method == http.MethodPost {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		req.Header.Set("Origin", w.base)
	}
	if change != nil {
		change(req)
	}
	res, err := w.client.Do(req)
	w.must(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	w.must(err)
	r := reply{w.T, res.StatusCode, res.Header, res.Request.URL.RequestURI(), string(body)}
	if strings.Contains(r.html, "%!") || strings.Contains(r.html, "ZgotmplZ") {
		w.Errorf("%s has a phrase or value out of place:\n%s", path, r.html)
	}
	return r
}

func (w *world) get(path string) reply {
	w.Helper()
	return w.do(http.MethodGet, path, "", nil)
}

func (w *world) post(path string, form url.Values) reply {
	w.Helper()
	return w.do(http.MethodPost, path, form.Encode(), nil)
}

// await asks for a page until it says something.
func (w *world) await(path, want string) reply {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if r := w.get(path); strings.Contains(r.text(), want) {
			return r
		} else if time.Now().After(deadline) {
			w.Fatalf("%s never said %q:\n%s", path, want, r.text())
		}
	}
}

var tags = regexp.MustCompile(`<[^>]*>`)

// text is what a reader sees, with a space for each run of tags and spaces.
func (r reply) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(r.html, " "))), " ")
}

func (r reply) is(status int) reply {
	r.Helper()
	if r.status != status {
		r.Fatalf("%s: status %d, want %d:\n%s", r.path, r.status, status, r.text())
	}
	return r
}

func (r reply) says(wants ...string) reply {
	r.Helper()
	for _, want := range wants {
		if !strings.Contains(r.text(), want) {
			r.Errorf("%s does not say %q:\n%s", r.path, want, r.text())
		}
	}
	return r
}

// lacks looks in the markup too.
func (r reply) lacks(unwanted ...string) reply {
	r.Helper()
	for _, text := range unwanted {
		if strings.Contains(r.html, text) || strings.Contains(r.text(), text) {
			r.Errorf("%s has %q:\n%s", r.path, text, r.text())
		}
	}
	return r
}

// next returns the address of the next page of a list.
func (r reply) next() string {
	r.Helper()
	_, rest, found := strings.Cut(r.html, `rel="next" href="`)
	if !found {
		r.Fatalf("%s has no next page", r.path)
	}
	address, _, _ := strings.Cut(rest, `"`)
	return html.UnescapeString(address)
}
