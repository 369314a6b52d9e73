// Package wecomtest simulates WeCom at the wire: smart robots, self-built apps,
// group webhooks and customer-service accounts, with a view of what their users see.
//
// It is written from WeCom's documentation and from reports of its behaviour,
// and shares no code with package wecom. Where those are silent or disagree, it
// does the harsher thing unless an option says otherwise.
package wecomtest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// CodeInvented is the errcode of each refusal whose real code is not known.
const CodeInvented = 999001

// Server is WeCom. Its methods, and those of what it makes, may be called concurrently.
type Server struct {
	// URL is the base URL for apps and webhooks.
	URL string

	web    *httptest.Server
	client *http.Client
	life   context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup

	mu       sync.Mutex // guards all state in this package
	ahead    time.Duration
	failures []int
	robots   map[string]*Robot
	apps     []*App
	webhooks map[string]*Webhook
	files    map[string]*file // by media id, or by the last part of a download URL
}

// New starts a server on a loopback port. The caller must close it.
func New() *Server {
	s := newServer()
	s.web = httptest.NewServer(s.routes())
	s.URL, s.client = s.web.URL, s.web.Client()
	return s
}

// NewInMemory starts a server that only [Server.Client] can reach. It uses no
// socket, so it runs on the fake clock of [testing/synctest].
func NewInMemory() *Server {
	s := newServer()
	pipes := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	s.web = &httptest.Server{Listener: pipes, Config: &http.Server{Handler: s.routes(), ReadHeaderTimeout: time.Minute}}
	s.web.Start()
	s.URL, s.client = s.web.URL, &http.Client{Transport: &http.Transport{DialContext: pipes.dial}}
	return s
}

func newServer() *Server {
	s := &Server{robots: map[string]*Robot{}, webhooks: map[string]*Webhook{}, files: map[string]*file{}}
	s.life, s.stop = context.WithCancel(context.Background())
	return s
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /robot/{id}", s.serveSocket)
	mux.HandleFunc("GET /storage/{id}", s.serveSealedFile)
	mux.Handle("GET /cgi-bin/gettoken", s.api(s.issueToken))
	mux.Handle("GET /cgi-bin/agent/get", s.appAPI((*App).describe))
	mux.Handle("POST /cgi-bin/message/send", s.appAPI((*App).send))
	mux.Handle("POST /cgi-bin/media/upload", s.appAPI((*App).upload))
	mux.Handle("GET /cgi-bin/media/get", s.appAPI((*App).download))
	mux.Handle("POST /cgi-bin/kf/account/list", s.appAPI((*App).listKF))
	mux.Handle("POST /cgi-bin/kf/add_contact_way", s.kfAPI((*KF).link))
	mux.Handle("POST /cgi-bin/kf/sync_msg", s.kfAPI((*KF).sync))
	mux.Handle("POST /cgi-bin/kf/send_msg", s.kfAPI((*KF).send))
	mux.Handle("POST /cgi-bin/webhook/send", s.webhookAPI((*Webhook).send))
	mux.Handle("POST /cgi-bin/webhook/upload_media", s.webhookAPI((*Webhook).upload))
	return mux
}

// Client returns an HTTP client that reaches the server.
func (s *Server) Client() *http.Client { return s.client }

// Close ends every connection and delivery, and waits for them.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.client.CloseIdleConnections()
	s.web.Close()
	s.tasks.Wait()
}

// Advance moves the clock on which streams, replies, tokens, media and quotas
// expire. The timestamps of callbacks and the timeouts of sockets ignore it.
func (s *Server) Advance(d time.Duration) {
	defer s.lock()()
	s.ahead += d
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) now() time.Time { return time.Now().Add(s.ahead) }

func (s *Server) since(t time.Time) time.Duration { return s.now().Sub(t) }

// later runs f under the lock after d, unless the server closes first.
func (s *Server) later(d time.Duration, f func()) {
	s.tasks.Go(func() {
		if s.sleep(d) {
			defer s.lock()()
			f()
		}
	})
}

func (s *Server) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-s.life.Done():
		return false
	}
}

// rate is the times of the sends that count against a quota.
type rate []time.Time

// allow counts a send, unless it would be one too many.
func (r *rate) allow(now time.Time, perMinute, perHour int) bool {
	within := func(limit int, window time.Duration) bool {
		return len(*r) < limit || now.Sub((*r)[len(*r)-limit]) >= window
	}
	if !within(perMinute, time.Minute) || !within(perHour, time.Hour) {
		return false
	}
	*r = append(*r, now)
	return true
}

// object is JSON on its way out.
type object map[string]any

func (o object) bytes() []byte {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return data
}

func newID(prefix string) string { return prefix + rand.Text() }

// pipeListener accepts the connections that its own dial makes.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case c := <-l.conns:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
